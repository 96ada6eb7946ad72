import { createHmac } from "node:crypto";

/** The `webhook-signature` of Standard Webhooks. A key is base64 after the prefix `whsec_`, and otherwise plain text. */
export function signatureOf(key: string, id: string, seconds: string, body: string): string {
  const bytes = key.startsWith("whsec_") ? Buffer.from(key.slice("whsec_".length), "base64") : key;
  return `v1,${createHmac("sha256", bytes).update(`${id}.${seconds}.${body}`).digest("base64")}`;
}

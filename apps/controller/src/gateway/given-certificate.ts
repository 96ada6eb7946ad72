import { X509Certificate } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createSecureContext } from "node:tls";
import { InputError, messageOf, readTextFiles } from "@fedkit/kube-client";

interface GivenCertificate {
  cert: string;
  key: string;
  /** What agents are told to trust. */
  ca: string;
}

/** Reads a folder that is laid out as a mounted TLS Secret. */
export async function readGivenCertificate(folder: string): Promise<GivenCertificate> {
  if (!existsSync(join(folder, "ca.crt")))
    throw new InputError(
      `--gateway-cert-dir ${folder} needs tls.crt, tls.key and ca.crt. Put the root certificate of the issuer in ca.crt, since agents trust no other.`,
    );
  const files = await readTextFiles(["tls.crt", "tls.key", "ca.crt"].map((name) => join(folder, name)));
  const [cert = "", key = "", ca = ""] = files.map(({ text }) => text);
  try {
    createSecureContext({ cert, key });
    for (const pem of [cert, ca]) new X509Certificate(pem);
  } catch (cause) {
    throw new InputError(
      `The files in --gateway-cert-dir ${folder} must be PEM, and tls.key must be the key of tls.crt (${messageOf(cause)}).`,
    );
  }
  // Only the certificates, since this goes into every member's manifests.
  return {
    cert,
    key,
    ca: `${ca.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g)?.join("\n") ?? ""}\n`,
  };
}

import { X509Certificate, createHash, createPublicKey, generateKeyPairSync } from "node:crypto";
import { inviteAgain } from "@fedkit/federation-core/agents";
import {
  ApiError,
  InputError,
  KubeError,
  builtInTypes,
  valueAt,
  type KubeClient,
  type Stored,
} from "@fedkit/kube-client";
import { retryOnConflict } from "@fedkit/wait-utils";
import type { Logger } from "pino";
import { requestCertificate, type ClientCertificate } from "./gateway-calls.js";
import type { FoundSettings } from "./settings.js";

/** The manifests give the first, and the agent adds the rest. */
type Key = "invitation" | "usedInvitation" | "memberId" | "tls.key" | "tls.crt";

function textIn(secret: Stored, key: Key): string | undefined {
  const encoded = valueAt(secret, "data", key);
  return typeof encoded === "string" && encoded ? Buffer.from(encoded, "base64").toString() : undefined;
}

/** After a quarter of its life, so that a member can be offline for the other three. */
function isDue(cert: string): boolean {
  const { validFrom, validTo } = new X509Certificate(cert);
  const [fromMs, toMs] = [Date.parse(validFrom), Date.parse(validTo)];
  return Date.now() > fromMs + (toMs - fromMs) / 4;
}

const newKey = () =>
  generateKeyPairSync("ec", { namedCurve: "P-256" })
    .privateKey.export({ type: "pkcs8", format: "pem" })
    .toString();

/**
 * The agent's key and certificate, from its Secret. It makes the key, uses an invitation that is new, and renews the
 * certificate when that is due. A certificate that it has is good until the gateway says otherwise.
 */
export function ensureCertificate(
  member: KubeClient,
  settings: FoundSettings,
  { log, signal }: { log: Logger; signal: AbortSignal },
): Promise<ClientCertificate> {
  const secrets = member.resource(builtInTypes.secrets);
  function store(secret: Stored, texts: Partial<Record<Key, string>>) {
    const added = Object.entries(texts).map(
      ([key, text]) => [key, Buffer.from(text).toString("base64")] as const,
    );
    const data = { ...(secret.data as object), ...Object.fromEntries(added) };
    return secrets.replace({ ...secret, data }, { signal }).catch((error: unknown) => {
      // A webhook's refusal may quote the Secret.
      if (!(error instanceof ApiError)) throw error;
      const message = `The agent's Secret can't be written (${error.reason})`;
      throw new ApiError(error.code, { message, reason: error.reason });
    });
  }

  async function attempt(): Promise<ClientCertificate> {
    const namespaces = member.resource(builtInTypes.namespaces);
    const memberId = (await namespaces.get({ name: "kube-system" }, { signal })).metadata.uid;
    const found = await secrets.find(settings.ref, { signal });
    if (!found)
      throw new InputError(`The Secret with the agent's key is missing. ${inviteAgain(settings.cluster)}`);
    let secret = found;
    // A key that was restored into another cluster must not speak for the first. It is stored before it is used, so
    // that an agent which dies in between can still finish.
    if (!textIn(secret, "tls.key") || textIn(secret, "memberId") !== memberId)
      secret = await store(secret, { "tls.key": newKey(), memberId, "tls.crt": "", usedInvitation: "" });
    const [key = "", cert, invitation] = (["tls.key", "tls.crt", "invitation"] as const).map((name) =>
      textIn(secret, name),
    );
    const held = cert ? { cert, key } : undefined;
    const publicKey = createPublicKey(key).export({ type: "spki", format: "pem" }).toString();

    async function obtain(proof: { invitation: string } | undefined, texts = {}) {
      const issued = await requestCertificate(
        settings,
        { publicKey, memberId, ...proof },
        proof ? undefined : held,
        signal,
      );
      await store(secret, { "tls.crt": issued, ...texts });
      log.info(
        { expiresAt: new Date(new X509Certificate(issued).validTo) },
        proof ? "invitation accepted" : "certificate renewed",
      );
      return { cert: issued, key };
    }
    const keepHeld = (error: unknown) => {
      if (!held || !(error instanceof KubeError)) throw error;
      log.warn({ error: error.message }, "no new certificate");
      return undefined;
    };
    const usedInvitation = createHash("sha256")
      .update(invitation ?? "")
      .digest("hex");
    const isInvited = invitation && (!held || usedInvitation !== textIn(secret, "usedInvitation"));
    const invited = isInvited ? await obtain({ invitation }, { usedInvitation }).catch(keepHeld) : undefined;
    if (invited) return invited;
    if (!held)
      throw new InputError("The agent's Secret has no invitation. Apply the agent's manifests again.");
    return (isDue(held.cert) ? await obtain(undefined).catch(keepHeld) : undefined) ?? held;
  }
  return retryOnConflict(attempt, { signal });
}

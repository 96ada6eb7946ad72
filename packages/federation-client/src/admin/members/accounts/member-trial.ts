import { hasCode, type KubeFedCluster } from "@fedkit/federation-core/api";
import { CredentialsError, InputError, KubeClient, KubeError, messageOf } from "@fedkit/kube-client";
import { retry } from "@fedkit/wait-utils";
import { memberAccess } from "../../../client/members/member-access.js";
import type { MemberCredential } from "../../../client/members/member-credential.js";
import type { AdminOptions } from "../../host/changes.js";

const isLoginRefused = hasCode(401, 403);

const nouns = {
  Token: "its service account's token",
  Certificate: "the client certificate",
  Plugin: "the provider's credentials",
  Agent: "the gateway's pass",
};

function adviceOn(cause: unknown, { kind }: MemberCredential): string {
  if (cause instanceof CredentialsError) return "Check the provider file, and run its command by hand.";
  if (kind !== "Token")
    return isLoginRefused(cause)
      ? "Check that the member trusts their issuer."
      : "Give the context its server's CA.";
  return isLoginRefused(cause)
    ? "Use a context whose server is the API server itself, not a gateway with a login of its own."
    : "Use a context whose server needs no client certificate, and give it that server's CA.";
}

export type Registrations = [KubeFedCluster, ...KubeFedCluster[]];

/** The registrations to try. A token's Secret holds a CA too, but a public endpoint's certificate is not signed by that one. */
export function withEachCa(
  cluster: KubeFedCluster,
  ca: string | undefined,
  stored: string | undefined,
): Registrations {
  const trusting = (caBundle: string | undefined) => ({ ...cluster, spec: { ...cluster.spec, caBundle } });
  if (ca) return [trusting(Buffer.from(ca).toString("base64"))];
  return stored ? [trusting(stored), trusting(undefined)] : [trusting(undefined)];
}

type TrialOptions = Pick<AdminOptions, "signal" | "credentialProviders">;

/**
 * The first registration through which the member answers to the credential. If there is none, it throws the last
 * one's problem. Without a credential, as in a dry run, nothing is tried.
 */
export async function firstWorking(
  registrations: Registrations,
  credential: MemberCredential | undefined,
  options: TrialOptions,
): Promise<KubeFedCluster> {
  if (!credential) return registrations[0];
  let cause: unknown;
  for (const registration of registrations) {
    try {
      await reach(registration, credential, options);
      return registration;
    } catch (error) {
      if (!(error instanceof KubeError)) throw error;
      cause = error;
    }
  }
  throw new InputError(
    `The member can't be reached with ${nouns[credential.kind]}: ${messageOf(cause)}. ${adviceOn(cause, credential)}`,
    { cause },
  );
}

async function reach(cluster: KubeFedCluster, credential: MemberCredential, options: TrialOptions) {
  const { signal, credentialProviders } = options;
  const member = new KubeClient(memberAccess(cluster, () => credential, credentialProviders));
  try {
    // Another replica of the API server may take a moment to learn of a new token.
    await retry(() => member.request({ path: "/api", timeoutMs: 15_000, signal }), {
      retriable: isLoginRefused,
      attempts: 5,
      initialMs: 200,
      signal,
    });
  } finally {
    await member.close();
  }
}

import { ApiError, InputError, KubeClient, KubeError, messageOf } from "@fedkit/kube-client";
import { retry, type Cancellable } from "@fedkit/wait-utils";
import type { KubeFedCluster } from "../api/cluster.js";
import { memberAccess } from "../client/member-access.js";

const isRefusal = (error: unknown) => error instanceof ApiError && [401, 403].includes(error.code);

/**
 * The first registration through which the member answers to `token`. If there is none, it throws the last one's
 * problem. A dry run may have no token, and then nothing is tried.
 */
export async function firstWorking(
  registrations: KubeFedCluster[],
  token: string,
  { signal }: Cancellable,
): Promise<KubeFedCluster> {
  let cause: unknown;
  for (const registration of registrations) {
    try {
      if (token) await reach(registration, token, signal);
      return registration;
    } catch (error) {
      if (!(error instanceof KubeError)) throw error;
      cause = error;
    }
  }
  const fix = isRefusal(cause)
    ? "Use a context whose server is the API server itself, not a gateway with a login of its own."
    : "Use a context whose server needs no client certificate, and give it that server's CA.";
  throw new InputError(
    `The member can't be reached with its service account's token: ${messageOf(cause)}. ${fix}`,
    { cause },
  );
}

async function reach(cluster: KubeFedCluster, token: string, signal: AbortSignal | undefined) {
  const member = new KubeClient(memberAccess(cluster, () => token));
  try {
    // Another replica of the API server may take a moment to learn of a new token.
    await retry(() => member.request({ path: "/api", timeoutMs: 15_000, signal }), {
      retriable: isRefusal,
      attempts: 5,
      initialMs: 200,
      signal,
    });
  } finally {
    await member.close();
  }
}

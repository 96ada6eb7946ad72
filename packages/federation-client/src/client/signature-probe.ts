import { signaturePolicy } from "@fedkit/federation-core/apps";
import { ApiError, type ObjectRef } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import type { FederationClient } from "./federation-client.js";

/**
 * Whether the host checks this app's signatures. Only a refusal shows that the policy is there, bound, loaded and meant
 * for the app's namespace, and asking for one takes no right to read policies.
 */
export async function checksSignatures(
  { apps }: FederationClient,
  app: ObjectRef,
  { signal }: Cancellable,
): Promise<boolean> {
  const { name, probe: phase, answer } = signaturePolicy;
  try {
    await apps.patch(app, { status: { phase } }, { subresource: "status", dryRun: true, signal });
    return false;
  } catch (error) {
    if (!(error instanceof ApiError) || ![403, 404, 422].includes(error.code)) throw error;
    return error.message.includes(`'${name}'`) && error.message.includes(answer);
  }
}

import type { JobRun } from "@fedkit/federation-core/api";
import { runWithin } from "@fedkit/federation-core/copies";
import { builtInTypes, type KubeClient } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import { unlessForbidden } from "../requests/forbidden.js";

/**
 * Reads a Job's namespace in a member, and resolves with a function that gives a record only if it still holds there.
 * Every record stands if the member refuses the read.
 */
export async function runFilterFor(
  member: KubeClient,
  { namespace: name = "", signal }: Cancellable & { namespace: string | undefined },
): Promise<(run: JobRun | undefined) => JobRun | undefined> {
  const finding = member.resource(builtInTypes.namespaces).find({ name }, { signal });
  const found = await unlessForbidden(finding.then((namespace) => ({ uid: namespace?.metadata.uid })));
  return (run) => (run && found ? runWithin(run, found.uid) : run);
}

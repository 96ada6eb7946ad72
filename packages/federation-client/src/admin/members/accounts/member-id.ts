import { annotationOf, type KubeFedCluster } from "@fedkit/federation-core/api";
import { builtInTypes, type CallOptions, type KubeClient } from "@fedkit/kube-client";
import { unlessForbidden } from "../../../client/requests/forbidden.js";

/** What tells a member from every other cluster. `undefined` if it may not be read. */
export async function readMemberId(member: KubeClient, options: CallOptions): Promise<string | undefined> {
  const namespaces = member.resource(builtInTypes.namespaces);
  return (await unlessForbidden(namespaces.find({ name: "kube-system" }, options)))?.metadata.uid;
}

/**
 * The id for a join to store. It changes only for another cluster, so one that was joined without an id gets none for
 * as long as it has the system namespace of that join.
 */
export async function memberIdFor(
  member: KubeClient,
  existing: KubeFedCluster | undefined,
  options: CallOptions,
): Promise<string | undefined> {
  const known = annotationOf(existing, "memberId");
  if (existing && !known) {
    const name = existing.metadata.namespace ?? "";
    if (await unlessForbidden(member.resource(builtInTypes.namespaces).find({ name }, options)))
      return undefined;
  }
  return (await readMemberId(member, options)) ?? known;
}

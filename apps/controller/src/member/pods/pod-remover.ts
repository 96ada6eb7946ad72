import { catching } from "@fedkit/federation-core/api";
import { stuckPodsOf } from "@fedkit/federation-core/health";
import { KubeError, builtInTypes, keyOf, type Stored } from "@fedkit/kube-client";
import type { PodPermit } from "../../fleet/member-copies.js";
import type { LoopParts } from "../../runtime/context.js";
import type { MemberCache } from "../caches/copy-caches.js";

interface Unhealthy {
  copy: Stored;
  pods: readonly Stored[];
  /** The names of the pods that were deleted for this generation of the copy. None is deleted twice. */
  removed: Set<string>;
}

/** Deletes the pods that keep a workload of an app from the revision that its cluster is pinned to. */
export async function removeStuckPods(
  { tasks, context, member }: LoopParts & { member: MemberCache },
  { writer, isGoingBack }: PodPermit,
  { copy, pods, removed }: Unhealthy,
): Promise<void> {
  const [cluster, key] = [member.cluster, keyOf(copy.metadata)];
  async function remove({ metadata }: Stored) {
    const client = writer ? await member.teams.clientFor(writer) : member.client;
    const preconditions = { uid: metadata.uid, resourceVersion: metadata.resourceVersion };
    await client.resource(builtInTypes.pods).delete(metadata, { preconditions, signal: tasks.signal });
    removed.add(metadata.name);
    context.log.info(
      { cluster, key, pod: metadata.name },
      "pod deleted, as it held up its workload's update",
    );
  }
  const onError = ({ message }: KubeError) =>
    context.log.debug({ cluster, key, error: message }, "pod was not deleted");
  const stuck = stuckPodsOf(copy, pods, { isGoingBack, nowMs: context.clock.date() });
  for (const pod of stuck.filter(({ metadata }) => !removed.has(metadata.name)))
    await remove(pod).catch(catching(KubeError, onError));
}

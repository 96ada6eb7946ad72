import { annotations, listedIn, type FederatedObject } from "@fedkit/federation-client";
import { jsonEqual, type Stored } from "@fedkit/kube-client";
import type { Members } from "../../members/members.js";
import { TryAgain } from "../../runtime/queue.js";
import type { FactSources, HostFacts } from "./host-facts.js";

/** Whether an approval is to be dropped although its cluster may still hold the copy. */
export function hasLapsedApproval(
  object: FederatedObject,
  kept: string | undefined,
  holders: readonly string[],
): boolean {
  return listedIn(object, annotations.approvedRemovals)
    .filter((id) => !kept?.split(",").includes(id))
    .some((id) => holders.some((cluster) => id.startsWith(`${cluster}:`)));
}

/**
 * An approval can reach us before the change that it answers, since that comes by another watch. It then looks as if it
 * had lapsed. So this throws `TryAgain` unless the host confirms the labels and the FederatedNamespace that were planned on.
 */
export async function confirmPlannedInputs(
  { tasks, context: { federation }, caches, namespaces }: FactSources,
  { metadata: { namespace = "" } }: FederatedObject,
  planned: { clusters: Members["clusters"]; namespace: HostFacts["namespace"] },
): Promise<void> {
  const { signal } = tasks;
  const [clusters, governing] = await Promise.all([
    federation.clusters.list({ namespace: federation.systemNamespace, signal }),
    caches.type.target.namespaced
      ? namespaces?.resource.find({ namespace, name: namespace }, tasks)
      : undefined,
  ]);
  const labelsOf = (objects: readonly Stored<object>[]) =>
    Object.fromEntries(objects.map(({ metadata }) => [metadata.name, metadata.labels]));
  const versionOf = (object: HostFacts["namespace"] | undefined) =>
    typeof object === "object" ? [object.metadata.uid, object.metadata.generation] : [];
  const isCurrent = jsonEqual(
    [labelsOf(clusters), versionOf(governing)],
    [labelsOf(planned.clusters.map(({ object }) => object)), versionOf(planned.namespace)],
  );
  if (!isCurrent) throw new TryAgain("An approval may be newer than the caches");
}

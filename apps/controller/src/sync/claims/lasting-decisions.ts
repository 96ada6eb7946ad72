// Clusters, FederatedNamespaces and objects come by separate watches, so a change to an object can arrive before an
// earlier change to the others. Most plans are simply made again. These two would outlast the lag.
import { annotations, type FederatedObject } from "@fedkit/federation-client";
import { listedIn } from "@fedkit/federation-client/internal";
import { jsonEqual, type Stored } from "@fedkit/kube-client";
import type { Members } from "../../members/members.js";
import { TryAgain } from "../../runtime/queue.js";
import type { Claim } from "./claim-store.js";
import type { FactSources, HostFacts } from "./host-facts.js";

/** Whether the plan drops the approval of a cluster that may still hold the copy, or finds an object newly placed nowhere. */
export function decidesForGood(
  object: FederatedObject,
  { desired: { guard }, holders }: Pick<Claim, "desired" | "holders">,
): boolean {
  const hasLapsed = (id: string) =>
    holders.some((cluster) => id.startsWith(`${cluster}:`) && guard?.removals.get(cluster)?.id !== id);
  const held = listedIn(object, annotations.heldRemovals);
  return (
    listedIn(object, annotations.approvedRemovals).some(hasLapsed) ||
    [...(guard?.removals.values() ?? [])].some(
      ({ hold }) => hold?.cause === "PlacedNowhere" && !held.includes(hold.id),
    )
  );
}

/** Throws `TryAgain` unless the host confirms the labels and the FederatedNamespace that were planned on. */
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
  if (!isCurrent) throw new TryAgain("The object may be newer than the caches");
}

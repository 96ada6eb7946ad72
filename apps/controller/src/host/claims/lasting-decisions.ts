// Clusters, FederatedNamespaces, settings and objects come by separate watches, so a change to an object can arrive
// before an earlier change to the others. Most plans are simply made again. These would outlast the lag.
import { FreshReads } from "@fedkit/federation-client/internal";
import { annotationOf, teamOf, type FederatedObject, type Settings } from "@fedkit/federation-core/api";
import { rulesFor } from "@fedkit/federation-core/render";
import { jsonEqual, type ResourceType, type Stored } from "@fedkit/kube-client";
import type { Claim, ClaimFacts } from "../../fleet/claim-store.js";
import type { MemberList } from "../../fleet/member-list.js";
import type { LoopParts } from "../../runtime/context.js";
import { TryAgain } from "../../runtime/queue.js";
import type { FactSources } from "./host-facts.js";

/** Whether the plan drops the approval of a cluster that may still have the copy, or finds an object newly placed nowhere. */
export function decidesForGood(
  object: FederatedObject,
  { desired: { guard }, holders }: Pick<Claim, "desired" | "holders">,
): boolean {
  const hasLapsed = (id: string) =>
    holders.some((cluster) => id.startsWith(`${cluster}:`) && guard?.removals.get(cluster)?.id !== id);
  const held = annotationOf(object, "heldRemovals");
  return (
    annotationOf(object, "approvedRemovals").some(hasLapsed) ||
    [...(guard?.removals.values() ?? [])].some(
      ({ hold }) => hold?.cause === "PlacedNowhere" && !held.includes(hold.id),
    )
  );
}

/** The clusters that the plan would newly show a Secret, which can't be taken back. */
export function newRecipients(
  target: ResourceType,
  object: FederatedObject,
  { copies }: Claim["desired"],
): string[] {
  if (!rulesFor(target).secretMaps) return [];
  const known = annotationOf(object, "holders");
  return [...copies].flatMap(([name, { goal }]) => (goal === "present" && !known.includes(name) ? name : []));
}

/** The clusters and the settings as the host has them. A burst of Secrets shares its reads. */
export function storedFleetOf({ tasks, context: { federation, storedSettings } }: LoopParts) {
  const selection = { namespace: federation.systemNamespace, signal: tasks.signal };
  return new FreshReads(() => Promise.all([federation.clusters.list(selection), storedSettings?.(tasks)]));
}

export type StoredFleet = ReturnType<typeof storedFleetOf>;

/**
 * Throws `TryAgain` unless the host confirms the labels, the FederatedNamespace and the team's limit that were planned
 * on. With `only`, the other clusters' labels don't count.
 */
export async function confirmPlannedInputs(
  { tasks, caches, namespaces, storedFleet }: FactSources & { storedFleet: StoredFleet },
  object: FederatedObject,
  planned: { clusters: MemberList["clusters"]; namespace: ClaimFacts["namespace"]; settings: Settings },
  only?: readonly string[],
): Promise<void> {
  const { namespace = "" } = object.metadata;
  const [[clusters, settings = planned.settings], governing] = await Promise.all([
    storedFleet.read(),
    caches.type.target.namespaced
      ? namespaces?.resource.find({ namespace, name: namespace }, tasks)
      : undefined,
  ]);
  const labelsOf = (objects: readonly Stored<object>[]) =>
    Object.fromEntries(
      objects.flatMap(({ metadata: { name, labels } }) =>
        only?.includes(name) === false ? [] : [[name, labels]],
      ),
    );
  const limitIn = ({ teams }: Settings) => teamOf(object, teams)?.placement ?? null;
  const versionOf = (found: ClaimFacts["namespace"] | undefined) =>
    typeof found === "object" ? [found.metadata.uid, found.metadata.generation] : [];
  const isCurrent = jsonEqual(
    [labelsOf(clusters), versionOf(governing), limitIn(settings)],
    [
      labelsOf(planned.clusters.map((cluster) => cluster.object)),
      versionOf(planned.namespace),
      limitIn(planned.settings),
    ],
  );
  if (!isCurrent) throw new TryAgain("The object may be newer than the caches");
}

import {
  annotationOf,
  appKeyOf,
  isClusterReady,
  isNamespaceType,
  type FederatedObject,
  type FleetApp,
  type KubeFedCluster,
} from "@fedkit/federation-core/api";
import { assignedTo } from "@fedkit/federation-core/scheduling";
import { keyOf, valueAt, type Stored } from "@fedkit/kube-client";
import type { InventoryItem } from "../host/inventory.js";

/** A federated object that no preference governs. */
export interface Pinned {
  kind: string;
  /** `namespace/name` */
  key: string;
}

/** A federated object that a preference governs. */
export interface Workload extends Pinned {
  /** What the cluster is still asked to run. */
  replicas: number;
  /** "stranded" replicas have nowhere to go. */
  state: "moving" | "stranded" | "moved";
  /** Its replicas move only once it is resumed. */
  suspended?: boolean;
}

/** An app whose placement still has a drained cluster. */
export interface PlacedApp {
  /** `namespace/name` */
  key: string;
  /** A "stranded" app has no other cluster to go to. */
  state: "moving" | "stranded";
}

export function appsIn(cluster: string, apps: readonly Stored<FleetApp>[]): PlacedApp[] {
  return apps.flatMap(({ metadata, status }) => {
    const { state = "Refused" } = status?.placement?.clusters.find(({ name }) => name === cluster) ?? {};
    return state === "Refused"
      ? []
      : { key: keyOf(metadata), state: state === "Stranded" ? "stranded" : "moving" };
  });
}

function hasFollowed({ metadata, status }: FederatedObject, cluster: string): boolean {
  const entry = status?.clusters?.find(({ name }) => name === cluster);
  // A copy that its app keeps on another revision has its replicas all the same.
  const isWritten = !entry?.status || entry.status === "AwaitingRollout";
  return status?.observedGeneration === metadata.generation && isWritten;
}

export function workloadsIn(cluster: KubeFedCluster, inventory: readonly InventoryItem[]): Workload[] {
  const { name = "" } = cluster.metadata;
  return inventory.flatMap(({ object, scheduled }) => {
    const replicas = scheduled && assignedTo(object, name, scheduled.paths.replicasPath);
    if (replicas === undefined) return [];
    const entry = annotationOf(object, "split")?.clusters.find((each) => each.name === name);
    // An autoscaled share is a maximum, and the replicas are its minimum.
    const isStranded = entry?.stranded && entry.target === (entry.max ?? replicas);
    const isDone = (replicas === 0 || isStranded) && (!isClusterReady(cluster) || hasFollowed(object, name));
    const state = !isDone ? "moving" : replicas > 0 ? "stranded" : "moved";
    const suspended = object.status?.clusters?.some(
      (each) => each.name === name && each.status === "Suspended",
    );
    return {
      kind: object.kind,
      key: keyOf(object.metadata),
      replicas,
      state,
      ...(suspended && { suspended }),
    };
  });
}

/** Leaves out what only happens to be in every cluster, such as a fleet-wide ConfigMap, and what an app places. */
export function pinnedTo(
  cluster: string,
  inventory: readonly InventoryItem[],
  apps: readonly Stored<FleetApp>[] = [],
): Pinned[] {
  const choosing = new Set(
    apps.flatMap(({ metadata, status }) => (status?.placement ? keyOf(metadata) : [])),
  );
  const matters = ({ object, type, scheduled }: InventoryItem) => {
    const holders = annotationOf(object, "holders");
    if (scheduled || choosing.has(appKeyOf(object)) || isNamespaceType(type) || !holders.includes(cluster))
      return false;
    const runsPods = ["template", "jobTemplate", "containers", "replicas"].some(
      (field) => valueAt(object.spec.template, "spec", field) !== undefined,
    );
    return runsPods || holders.length === 1 || object.spec.placement?.clusters !== undefined;
  };
  return inventory.filter(matters).map(({ object }) => ({ kind: object.kind, key: keyOf(object.metadata) }));
}

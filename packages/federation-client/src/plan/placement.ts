import { compileSelector, type Labels } from "@fedkit/kube-client";
import type { Placement } from "../api/federated.js";

export interface ClusterLabels {
  name: string;
  labels?: Labels | undefined;
}

/** The names that a placement selects, in the order of `clusters`. Throws an `InputError` for a bad selector. */
export function selectClusters(
  placement: Placement | undefined,
  clusters: readonly ClusterLabels[],
): string[] {
  const { clusters: named, clusterSelector } = placement ?? {};
  if (named) {
    const names = new Set(named.map(({ name }) => name));
    return clusters.map(({ name }) => name).filter((name) => names.has(name));
  }
  if (!clusterSelector) return [];
  const matches = compileSelector(clusterSelector);
  return clusters.filter(({ labels }) => matches(labels)).map(({ name }) => name);
}

import type { Mode } from "@fedkit/replica-planner";
import type { FederatedObject } from "../api/resources/federated.js";
import { selectedByNamespace, type IntentInput } from "../placement/intent.js";
import { selectClusters } from "../placement/placement.js";
import { clustersAllowedFor } from "../placement/teams.js";

export type CandidateInput = Pick<IntentInput, "object" | "namespace" | "clusters" | "scope" | "teams">;

/** Where the namespace's objects can run. */
export function clustersOfNamespace({ namespace, clusters, scope }: CandidateInput): string[] {
  if (namespace) return selectedByNamespace(namespace, clusters);
  return scope === "Namespaced" ? clusters.map(({ name }) => name) : [];
}

/** The clusters that may get replicas, whatever their health. Throws an `InputError` for a bad selector. */
export function candidatesOf(input: CandidateInput, mode: Mode, intersect = false): string[] {
  const { object, namespace } = input;
  const clusters = clustersAllowedFor(object, input.clusters, input.teams);
  const bySelectorOf = (owner: FederatedObject | undefined) =>
    intersect
      ? selectClusters({ clusterSelector: owner?.spec.placement?.clusterSelector }, clusters)
      : clusters.map(({ name }) => name);
  const allowed = mode === "Proportional" ? clustersOfNamespace(input) : bySelectorOf(namespace);
  return bySelectorOf(object).filter((name) => allowed.includes(name));
}

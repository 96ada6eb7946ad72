import type { Mode } from "@fedkit/replica-planner";
import { annotationOf } from "../api/annotations.js";
import { asCount, valueAtPointer } from "../api/fields.js";
import type { FederatedObject, Override, Patch } from "../api/resources/federated.js";
import { replicasPatchOf } from "../render/overrides.js";

/** What the object asks of a cluster now. `undefined` if it is not placed there. */
export function assignedTo(object: FederatedObject, cluster: string, path: string): number | undefined {
  const { placement, template } = object.spec;
  const placed = placement?.clusters?.map(({ name }) => name) ?? annotationOf(object, "holders");
  if (!placed.includes(cluster)) return undefined;
  return (
    asCount(replicasPatchOf(object, cluster, path)?.value) ?? asCount(valueAtPointer(template, path)) ?? 1
  );
}

function withReplicas(
  patches: readonly Patch[],
  replicas: number | undefined,
  path: string,
  mode: Mode,
): Patch[] {
  const existing = patches.find((patch) => patch.path === path);
  if (replicas === undefined) return patches.filter((patch) => patch !== existing);
  if (!existing) return [...patches, { path, value: replicas }];
  const revived = existing.op === "remove" && mode === "Proportional" ? { path } : existing;
  return patches.map((patch) => (patch === existing ? { ...revived, value: replicas } : patch));
}

/**
 * The spec placed in exactly these clusters, with their replicas as overrides. Whatever is right already keeps its
 * form and order, since any change to the overrides' hash would rewrite every copy.
 */
export function withAssignments(
  { spec }: FederatedObject,
  replicas: ReadonlyMap<string, number>,
  path: string,
  mode: Mode,
): FederatedObject["spec"] {
  const names = [...replicas.keys()].sort();
  const stored = spec.placement?.clusters;
  const isPlaced =
    stored?.length === names.length && names.every((name) => stored.some((entry) => entry.name === name));

  const entries = spec.overrides ?? [];
  const added = names.filter((name) => !entries.some(({ clusterName }) => clusterName === name));
  const overrides = [...entries, ...added.map((clusterName): Override => ({ clusterName }))].flatMap(
    (entry) => {
      const before = entry.clusterOverrides ?? [];
      const clusterOverrides = withReplicas(before, replicas.get(entry.clusterName ?? ""), path, mode);
      if (clusterOverrides.length > 0) return { ...entry, clusterOverrides };
      return before.length > 0 ? [] : entry;
    },
  );
  return {
    ...spec,
    placement: { ...spec.placement, clusters: isPlaced ? stored : names.map((name) => ({ name })) },
    overrides,
  };
}

import { InputError, compileSelector } from "@fedkit/kube-client/offline";
import { orError } from "../api/expected-errors.js";
import { RenderError } from "../api/failure.js";
import {
  selectsEveryCluster,
  type FederatedObject,
  type Override,
  type OverrideRule,
  type Patch,
} from "../api/resources/federated.js";
import type { ClusterLabels } from "../api/resources/joined-cluster.js";

const forbiddenPaths = ["/metadata/name", "/metadata/namespace", "/metadata/generateName", "/kind"];
const invalid = (message: string) => new RenderError("ApplyOverridesFailed", message);

/** One cluster's patches. Throws a `RenderError` if they are invalid; other clusters' entries don't matter. */
export function patchesFor(overrides: readonly Override[] | undefined, cluster: string): Patch[] {
  const [entry, repeat] = overrides?.filter(({ clusterName }) => clusterName === cluster) ?? [];
  if (repeat) throw invalid(`spec.overrides names cluster "${cluster}" twice. Merge the two entries`);

  const patches = entry?.clusterOverrides ?? [];
  const seen = new Set<string>();
  for (const { path } of patches) {
    if (forbiddenPaths.includes(path)) throw invalid(`${path} can't be overridden`);
    if (seen.has(path)) throw invalid(`Path ${JSON.stringify(path)} is overridden twice`);
    seen.add(path);
  }
  return patches;
}

/** The patches of every rule that selects the cluster, in list order. Throws a `RenderError` for a bad rule. */
export function rulePatchesFor(
  rules: readonly OverrideRule[] = [],
  { name, labels }: ClusterLabels,
): Patch[] {
  return rules.flatMap(({ clusterName, clusterSelector, clusterOverrides = [] }, index) => {
    if (!clusterName && !clusterSelector)
      throw invalid(`spec.overrideRules[${index}] has no clusterSelector or clusterName`);
    const selects = orError(
      InputError,
      () => (clusterName ?? name) === name && compileSelector(clusterSelector ?? {})(labels),
    );
    if (selects instanceof InputError) throw invalid(`spec.overrideRules[${index}]: ${selects.message}`);
    return selects ? clusterOverrides : [];
  });
}

/** A symbol shows when a copy is printed, and is left out when the copy is sent as JSON. */
const unjudgedRules = Symbol("overrideRules that need clusterLabels");

/** Marks a copy that was rendered without its cluster's labels, if any rule depends on them. */
export function markUnjudgedRules(copy: object, rules: readonly OverrideRule[] = [], cluster: string): void {
  const indexes = rules.flatMap(({ clusterName = cluster, clusterSelector }, index) =>
    clusterName === cluster && clusterSelector && !selectsEveryCluster({ clusterSelector }) ? index : [],
  );
  if (indexes.length > 0) Object.assign(copy, { [unjudgedRules]: indexes });
}

/**
 * The indexes of the `overrideRules` that `renderCopy` could not judge, because they select by label and it was given
 * no `clusterLabels`. It rendered the copy as for a cluster with no labels, so the copy may be wrong.
 */
export function unjudgedRulesOf(copy: object): number[] {
  return (copy as { [unjudgedRules]?: number[] })[unjudgedRules] ?? [];
}

export function replicasPatchOf({ spec }: FederatedObject, cluster: string, path: string): Patch | undefined {
  const entry = spec.overrides?.find(({ clusterName }) => clusterName === cluster);
  return entry?.clusterOverrides?.find((patch) => patch.path === path);
}

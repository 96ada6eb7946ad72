// Which workloads a federated PodDisruptionBudget covers, and what each cluster runs of them.
import {
  compileSelector,
  isJsonObject,
  valueAt,
  type Labels,
  type ResourceType,
} from "@fedkit/kube-client/offline";
import { annotationOf } from "../../api/annotations.js";
import { asCount, valueAtPointer } from "../../api/fields.js";
import { collecting } from "../../api/input-problems.js";
import type { FederatedObject } from "../../api/resources/federated.js";
import type { SchedulingPaths } from "../../api/resources/type-config.js";
import { replicasPatchOf } from "../../render/overrides.js";
import type { Content } from "../../render/renderings.js";
import { assignedTo } from "../assignments.js";

export const isBudgetType = ({ kind, group }: Pick<ResourceType, "kind" | "group">) =>
  kind === "PodDisruptionBudget" && group === "policy";

/** A federated object of a type that preferences can govern. */
export interface Workload {
  object: FederatedObject;
  paths: SchedulingPaths;
  /** The replicas that its copy asks for. `undefined` for a member that can't be read. */
  replicasIn?: ((cluster: string) => number | "pending" | undefined) | undefined;
}

/** A workload without a pod template at least gives its pods the labels that it selects. */
function podLabelsOf({ object: { spec }, paths }: Workload): Labels {
  const selector = valueAtPointer(spec.template, paths.selectorPath);
  const own = valueAt(spec.template, "spec", "template", "metadata", "labels");
  return ([own, valueAt(selector, "matchLabels"), selector].find(isJsonObject) ?? {}) as Labels;
}

/** A budget without a valid selector covers nothing. */
export function coverageOf({ template }: Pick<Content, "template">): (workload: Workload) => boolean {
  const selector = valueAt(template, "spec", "selector");
  const selects = isJsonObject(selector) ? collecting([], () => compileSelector(selector)) : undefined;
  return (workload) => selects?.(podLabelsOf(workload)) ?? false;
}

/** What one cluster runs of the covered workloads. */
export interface Share {
  /** The replicas that it is sure to be asked for, once every move is over. */
  replicas: number;
  /** The same, or the most that its autoscalers may ask for. */
  most: number;
  /** What it is asked for now, which lies between the two. */
  running: number;
  /** Those that only wait for their replacements, in a cluster that is being emptied. */
  leaving: number;
}

export interface Coverage {
  shares: ReadonlyMap<string, Share>;
  /** Whether every split is still as an earlier controller made it. */
  isInherited: boolean;
  /** Whether a member has yet to say what its autoscaler has set. */
  isPending: boolean;
}

interface CoveredWorkload extends Workload {
  hasPreference: boolean;
}

/** The last split stays in force without its preference, until the overrides are taken out. */
function splitOf({ object, paths, hasPreference }: CoveredWorkload) {
  const record = annotationOf(object, "split");
  const isKept = record?.clusters.some(({ name }) => replicasPatchOf(object, name, paths.replicasPath));
  return hasPreference || isKept ? record : undefined;
}

/** `undefined` unless the replicas of at least one of the workloads are divided. */
export function sharesOf(
  workloads: readonly CoveredWorkload[],
  clusters: readonly string[],
): Coverage | undefined {
  const splits = workloads.map(splitOf);
  if (!splits.some(Boolean)) return undefined;
  const shares = new Map(clusters.map((name) => [name, { replicas: 0, most: 0, running: 0, leaving: 0 }]));
  let isPending = false;
  for (const [index, { object, paths, hasPreference, replicasIn }] of workloads.entries()) {
    const entries = hasPreference ? splits[index]?.clusters : undefined;
    for (const [name, share] of shares) {
      const assigned = assignedTo(object, name, paths.replicasPath) ?? 0;
      const entry = entries?.find((each) => each.name === name);
      const most = entries ? (entry?.target ?? 0) : assigned;
      const least = splits[index]?.toZero ? 0 : Math.min(most, entry?.min ?? most);
      const running = least < most ? replicasIn?.(name) : undefined;
      isPending ||= running === "pending";
      share.replicas += least;
      share.running += Math.min(most, Math.max(least, asCount(running) ?? 0));
      share.most += most;
      // A full cluster is asked for more than fits, and those pods never run.
      if (most === 0 && entry?.capacity !== 0) share.leaving += assigned;
    }
  }
  return { shares, isPending, isInherited: !splits.some((split) => split?.revised) };
}

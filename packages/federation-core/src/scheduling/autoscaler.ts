// A federated HorizontalPodAutoscaler, and the division of its bounds that the scheduler stores on it.
import { keyOf, valueAt, type ResourceType } from "@fedkit/kube-client/offline";
import { planReplicas, type Counts } from "@fedkit/replica-planner";
import { annotationOf } from "../api/annotations.js";
import { asCount } from "../api/fields.js";
import type { FederatedObject } from "../api/resources/federated.js";
import type { Bounds, Division } from "../api/stored-state.js";
import type { Content } from "../render/renderings.js";
import type { Wish } from "./preference.js";

export const isAutoscalerType = ({ kind, group }: Pick<ResourceType, "kind" | "group">) =>
  kind === "HorizontalPodAutoscaler" && group === "autoscaling";

/** The workload that an autoscaler scales. `undefined` if its bounds are wrong, which the members will say. */
export function scaleTargetOf({
  metadata: { namespace },
  spec,
}: FederatedObject): { kind: string; key: string } | undefined {
  const [kind, name] = ["kind", "name"].map((key) => valueAt(spec.template, "spec", "scaleTargetRef", key));
  return typeof kind === "string" && typeof name === "string" && boundsOf(spec)
    ? { kind, key: keyOf({ namespace, name }) }
    : undefined;
}

export function boundsOf({ template }: Pick<Content, "template">): Bounds | undefined {
  const min = asCount(valueAt(template, "spec", "minReplicas") ?? 1);
  const max = asCount(valueAt(template, "spec", "maxReplicas"));
  return min !== undefined && max && min <= max ? { min, max } : undefined;
}

/** `undefined` unless the scheduler has divided the bounds for the workload that the autoscaler names now. */
export function divisionOf(autoscaler: FederatedObject): Division | undefined {
  const division = annotationOf(autoscaler, "bounds");
  const { kind, key } = scaleTargetOf(autoscaler) ?? {};
  return division?.kind === kind && division?.key === key ? division : undefined;
}

/** The workload's key breaks ties. */
type Weights = Pick<Wish, "preferences"> & { key: string };

const byWeight = { rebalance: true, mode: "Proportional" } as const;

/** Each cluster that has a maximum gets at least 1, since an autoscaler wakes only a workload that it has put to sleep. */
export function divideMinimum(total: number, maxima: Counts, weights: Weights): Map<string, number> {
  const clusters = Object.keys(maxima).filter((name) => maxima[name]);
  const { plan } = planReplicas({ ...weights, ...byWeight, total, clusters, capacity: maxima });
  return new Map(clusters.map((name) => [name, Math.max(1, plan[name] ?? 0)]));
}

/** The same division for autoscalers that scale to 0. */
export const fromZero = (division: Division): Division => ({
  ...division,
  clusters: division.clusters.map((part) => ({ ...part, min: 0 })),
});

/** For bounds other than those that were divided, such as the ones of an earlier revision. */
function dividedAgain({ min, max }: Bounds, { key, clusters }: Division) {
  const preferences = Object.fromEntries(clusters.map(({ name, preference }) => [name, preference]));
  const weights = { key, preferences };
  const { plan } = planReplicas({ ...weights, ...byWeight, total: max, clusters: Object.keys(preferences) });
  return [...divideMinimum(min, plan, weights)].map(([name, part]) => ({
    name,
    min: min && part,
    max: plan[name] ?? part,
  }));
}

const boundsPatches = ({ min, max }: Bounds) => [
  { path: "/spec/minReplicas", value: min },
  { path: "/spec/maxReplicas", value: max },
];

/** Where the workload has 0 replicas an autoscaler does nothing, but it still needs valid bounds. */
const idle = boundsPatches({ min: 1, max: 1 });

/** The autoscaler's content with each cluster's part of its bounds, in place of any override of them. */
export function withDividedBounds(content: Content, division: Division): Content {
  const bounds = boundsOf(content);
  if (!bounds) return content;
  const isAsDivided = bounds.min === division.min && bounds.max === division.max;
  const parts = isAsDivided ? division.clusters : dividedAgain(bounds, division);
  return {
    ...content,
    overrideRules: [
      ...(content.overrideRules ?? []),
      { clusterSelector: {}, clusterOverrides: idle },
      ...parts.map((part) => ({ clusterName: part.name, clusterOverrides: boundsPatches(part) })),
    ],
    overrides: content.overrides?.map(({ clusterName, clusterOverrides }) => ({
      clusterName,
      clusterOverrides: clusterOverrides?.filter(({ path }) => !idle.some((patch) => patch.path === path)),
    })),
  };
}

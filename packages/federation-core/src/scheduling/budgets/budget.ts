// Each cluster's part of a PodDisruptionBudget whose pods are divided among clusters.
import { valueAt } from "@fedkit/kube-client/offline";
import { planReplicas, type Mode } from "@fedkit/replica-planner";
import { asCount } from "../../api/fields.js";
import type { Content } from "../../render/renderings.js";
import type { Coverage, Share } from "./coverage.js";

type Shares = Coverage["shares"];
type Parts = Map<string, number>;

export interface DividedBudget {
  field: "minAvailable" | "maxUnavailable";
  /** For every cluster. */
  parts: Parts;
  /** The clusters that can never evict a pod, although the whole budget allows an eviction. */
  blocked: string[];
}

const sumOf = (shares: Shares, field: keyof Share) =>
  [...shares.values()].reduce((sum, share) => sum + share[field], 0);

/** In proportion to the shares. A cluster that is being emptied gets a part on top, for as long as it has pods. */
function divide(
  total: number,
  shares: Shares,
  key: string,
  limitsOf: (share: Share) => { minReplicas?: number; maxReplicas?: number },
): Parts {
  const staying = [...shares].filter(([, { most }]) => most > 0);
  const { plan } = planReplicas({
    total,
    key,
    clusters: staying.map(([name]) => name),
    preferences: Object.fromEntries(
      staying.map(([name, each]) => [name, { weight: each.most, ...limitsOf(each) }]),
    ),
    rebalance: true,
    mode: "Proportional",
  });
  const ratio = total / Math.max(1, sumOf(shares, "most"));
  return new Map(
    [...shares].map(([name, { most, leaving }]) => [
      name,
      most > 0 ? (plan[name] ?? 0) : Math.floor(ratio * leaving),
    ]),
  );
}

/** Whether every cluster can keep a pod to spare, however far its autoscalers scale down. */
function leavesSpares(minimum: number, shares: Shares): boolean {
  const staying = [...shares.values()].filter(({ most }) => most > 0);
  return (
    sumOf(shares, "replicas") - minimum >= staying.length && staying.every(({ replicas }) => replicas > 0)
  );
}

/**
 * The parts add up to the minimum, and as many clusters as that allows keep a pod to spare. They follow what the members'
 * autoscalers do only where their bounds don't ensure that.
 */
function divideMinimum(minimum: number, shares: Shares, key: string): Parts {
  if (leavesSpares(minimum, shares))
    return divide(minimum, shares, key, ({ replicas }) => ({ maxReplicas: replicas - 1 }));
  if (sumOf(shares, "running") === 0) return divide(minimum, shares, key, () => ({}));
  const now = new Map(
    [...shares].map(([name, each]) => [name, { ...each, replicas: each.running, most: each.running }]),
  );
  if (leavesSpares(minimum, now)) return divideMinimum(minimum, now, key);
  const hasSpare = sumOf(now, "replicas") > minimum;
  return divide(minimum, now, key, ({ replicas }) =>
    hasSpare ? { minReplicas: replicas - 1, maxReplicas: replicas } : {},
  );
}

/** Each cluster with pods gets at least 1, since its nodes could otherwise never be drained. */
function divideMaximum(maximum: number, shares: Shares, key: string): Parts {
  const parts = divide(maximum, shares, key, () => ({ minReplicas: 1 }));
  for (const [name, { most, leaving }] of shares)
    if (maximum > 0 && most + leaving > 0) parts.set(name, Math.max(1, parts.get(name) ?? 0));
  return parts;
}

/** Kubernetes rounds a percentage up. */
function minimumOf(value: unknown, replicas: number): number | undefined {
  const [, percent] = (typeof value === "string" && /^(\d{1,2}|100)%$/.exec(value)) || [];
  return percent ? Math.ceil((Number(percent) * replicas) / 100) : asCount(value);
}

/**
 * `undefined` if every cluster is to get the budget as it is written. A percentage divides itself, and so stays unless
 * its rounding blocks more clusters than numbers would. An inherited split keeps a budget that works.
 */
export function divideBudget(
  { template }: Pick<Content, "template">,
  { shares, isInherited, isPending }: Coverage,
  { key, mode }: { key: string; mode: Mode },
): DividedBudget | "pending" | undefined {
  const [written, maximum] = ["minAvailable", "maxUnavailable"].map((field) =>
    valueAt(template, "spec", field),
  );
  const total = sumOf(shares, "most");
  if (total === 0 || (isInherited && mode === "KubeFed")) return undefined;
  if (isDivisible(maximum) && !isInherited)
    return { field: "maxUnavailable", parts: divideMaximum(maximum, shares, key), blocked: [] };

  const minimum = minimumOf(written, total);
  const isPercentage = typeof written === "string";
  if (!isDivisible(minimum) || (isPercentage && total !== sumOf(shares, "replicas"))) return undefined;
  const blockedBy = (partOf: (name: string, most: number) => number | undefined) =>
    [...shares].flatMap(([name, { most }]) => (most > 0 && (partOf(name, most) ?? 0) >= most ? name : []));
  if (isPending && !leavesSpares(minimum, shares)) return "pending";
  const parts = divideMinimum(minimum, shares, key);
  const blocked = blockedBy((name) => parts.get(name));
  const isBetter = blocked.length < blockedBy((_, most) => minimumOf(written, most)).length;
  if ((isPercentage || isInherited) && !isBetter) return undefined;
  return { field: "minAvailable", parts, blocked: minimum < sumOf(shares, "running") ? blocked : [] };
}

/** A member is left to refuse a number that is out of range. */
const isDivisible = (value: unknown): value is number => (asCount(value) ?? Infinity) < 2 ** 31;

/** The parts come before the author's own overrides, which so have the last word. */
export function withDividedBudget(content: Content, { field, parts }: DividedBudget): Content {
  const rules = [...parts].map(([clusterName, value]) => ({
    clusterName,
    clusterOverrides: [{ path: `/spec/${field}`, value }],
  }));
  return { ...content, overrideRules: [...rules, ...(content.overrideRules ?? [])] };
}

import { stringifyJson, valueAt, type KubeObject } from "@fedkit/kube-client/offline";
import { countAt, itemsAt } from "../api/fields.js";
import { qualifiedName } from "../api/resource-types.js";
import { causeInPod } from "./kinds/pod-cause.js";
import { passedDeadlineOf } from "./kinds/workload-rules.js";
import { generationIn } from "./rule/copy-status.js";
import { healthOfCopy, type HealthRules } from "./rules.js";
import { podOwnerOf } from "./workload-pods.js";

/** A failure that a copy already showed when it was edited, and that therefore says nothing about the edit. */
export interface InheritedFailure {
  /** The failure is a new one as soon as this differs. */
  evidence: string;
  /** If it still stands by then, the edit has not cured it. */
  untilMs: number;
}

/** How long a controller that reports no generation has to react to an edit. */
const reactionMs = 60_000;

type Finder = (copy: KubeObject, nowMs: number, rules: HealthRules) => { evidence: unknown; forMs: number };

/** A status that names its generation is never taken for the edit's. Any other is as it was until it changes. */
const untracked: Finder = (copy, nowMs, rules) => {
  const { failed, problem } = healthOfCopy(copy, rules, Infinity, nowMs);
  const conditions = itemsAt(copy, "status", "conditions");
  const parts = Object.values({ ...(copy.status as object) }).flatMap((list) => itemsAt(list));
  const holders = [copy.status, ...parts, ...parts.flatMap((part) => itemsAt(part, "conditions"))];
  const isTracked = holders.some((each) => generationIn(each) !== undefined);
  const isDoubted = failed && !isTracked && !podOwnerOf(rules)?.failsForGood;
  return { evidence: isDoubted ? [problem, conditions] : undefined, forMs: reactionMs };
};

/** By type config name. */
const finders: Record<string, Finder> = {
  // Its controller reports a new generation and keeps the old condition until the rollout makes progress.
  "deployments.apps": (copy) => ({
    evidence: passedDeadlineOf(copy),
    forMs: countAt(copy, "/spec/progressDeadlineSeconds", 600) * 1000,
  }),
  // The kubelet reports a new generation before it has replaced the container.
  pods: (copy, nowMs) => ({ evidence: causeInPod(copy, nowMs), forMs: reactionMs }),
};

/** What a copy that has just been edited may carry over, where `observedGeneration` would not give it away. */
export function failureAtEdit(
  copy: KubeObject,
  rules: HealthRules,
  nowMs: number,
): InheritedFailure | undefined {
  const find = (valueAt(finders, qualifiedName(rules.target)) as Finder | undefined) ?? untracked;
  const { evidence, forMs } = find(copy, nowMs, rules);
  return evidence === undefined ? undefined : { evidence: stringifyJson(evidence), untilMs: nowMs + forMs };
}

export function isStillInherited(
  { evidence, untilMs }: InheritedFailure,
  copy: KubeObject,
  rules: HealthRules,
  nowMs: number,
): boolean {
  return nowMs < untilMs && failureAtEdit(copy, rules, nowMs)?.evidence === evidence;
}

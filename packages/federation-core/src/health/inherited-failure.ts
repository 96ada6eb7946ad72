import { stringifyJson, valueAt, type KubeObject } from "@fedkit/kube-client/offline";
import { conditionIf, countAt } from "../api/fields.js";
import { qualifiedName } from "../api/resource-types.js";
import { causeInPod } from "./pod-cause.js";
import type { HealthRules } from "./rules.js";
import { passedDeadlineOf } from "./workload-rules.js";

/** A failure that a copy already showed when it was edited, and that therefore says nothing about the edit. */
export interface InheritedFailure {
  /** The failure is a new one as soon as this differs. */
  evidence: string;
  /** If it still stands by then, the edit has not cured it. */
  untilMs: number;
}

/** How long a controller that reports no generation has to react to an edit. */
const reactionMs = 60_000;

type Finder = (copy: KubeObject, nowMs: number) => { evidence: unknown; forMs: number };

const stalled: Finder = (copy) => {
  const condition = conditionIf(copy, "Stalled");
  const isTracked = [copy.status, condition].some(
    (each) => valueAt(each, "observedGeneration") !== undefined,
  );
  return { evidence: isTracked ? undefined : condition, forMs: reactionMs };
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
  { target }: HealthRules,
  nowMs: number,
): InheritedFailure | undefined {
  const find = (valueAt(finders, qualifiedName(target)) as Finder | undefined) ?? stalled;
  const { evidence, forMs } = find(copy, nowMs);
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

import {
  InputError,
  formatSelector,
  isJsonObject,
  valueAt,
  type JsonObject,
  type KubeObject,
  type Labels,
} from "@fedkit/kube-client/offline";
import { asCount, conditionIf, conditionOf, countAt, valueAtPointer } from "../api/fields.js";
import { collecting } from "../api/input-problems.js";
import type { FederatedObject } from "../api/resources/federated.js";
import type { SchedulingPaths } from "../api/resources/type-config.js";
import { isLive } from "../health/workload-pods.js";
import type { Scale } from "./report.js";

/** A workload's own live pods in one member. */
export interface PodCount {
  ready: number;
  /** Those that the member's scheduler has not turned down. */
  fitting: number;
  /** Those that have been unschedulable, gated or refused by a quota for longer than the period. */
  stuck: number;
}

/** What one copy is asked to run, and runs. */
export interface ReplicaCount {
  replicas: number;
  ready: number;
  /** Counted only while some replica is not ready. */
  pods?: PodCount | undefined;
  /** Why the pods could not be counted. */
  podError?: string | undefined;
}

export function replicaCountOf(copy: KubeObject | undefined, paths: SchedulingPaths): ReplicaCount {
  const replicas = countAt(copy, paths.replicasPath);
  return { replicas, ready: Math.min(replicas, countAt(copy, paths.readyReplicasPath)) };
}

/** The copy's selector, as a list call takes it. Throws an `InputError` if it has none. */
export function podSelectorOf(copy: KubeObject, { selectorPath }: SchedulingPaths): string {
  const selector = valueAtPointer(copy, selectorPath);
  if (typeof selector === "string") return selector;
  if (!isJsonObject(selector)) throw new InputError(`The copy has no selector at ${selectorPath}`);
  const isPlainMap = Object.values(selector).every((value) => typeof value === "string");
  return formatSelector(isPlainMap ? { matchLabels: selector as Labels } : selector);
}

/** The pods that the copies have now, and the selector that they have in common. */
export function scaleOf(
  object: FederatedObject,
  copies: readonly KubeObject[],
  paths: SchedulingPaths,
): Scale {
  const podsOf = (copy: KubeObject) =>
    asCount(valueAt(copy, "status", "replicas")) ?? replicaCountOf(copy, paths).ready;
  const sources = [{ ...object.spec.template, metadata: {} }, ...copies.slice(0, 1)];
  return {
    replicas: copies.reduce((sum, copy) => sum + podsOf(copy), 0),
    selector: sources.flatMap((source) => collecting([], () => podSelectorOf(source, paths)) ?? [])[0],
  };
}

const isReady = (pod: KubeObject) => conditionIf(pod, "Ready") !== undefined;
const timeOf = (text: unknown) => Date.parse(String(text));
const isOverQuota = ({ message }: JsonObject) => String(message).includes("exceeded quota");

/** Whether only its events could tell that a quota refuses the copy's next pod, as with a StatefulSet. */
export function mayHideRefusal(copy: KubeObject, pods: readonly KubeObject[], replicas: number): boolean {
  const live = pods.filter(isLive);
  const hasCondition = copy.kind === "Deployment" || copy.kind === "ReplicaSet";
  return !hasCondition && live.length < replicas && live.every(isReady);
}

/** Since when a quota has refused the copy's pods. An event from before its newest pod is about the past. */
export function overQuotaSince(
  copy: KubeObject,
  pods: readonly KubeObject[],
  events: readonly KubeObject[],
): number | undefined {
  const failure = conditionIf(copy, "ReplicaFailure");
  if (failure && isOverQuota(failure)) return timeOf(failure.lastTransitionTime);
  const newestMs = pods.reduce((ms, { metadata }) => Math.max(ms, timeOf(metadata.creationTimestamp)), 0);
  const refusal = events.find((event) => isOverQuota(event) && timeOf(event.lastTimestamp) >= newestMs);
  return refusal && Math.max(newestMs, timeOf(refusal.firstTimestamp));
}

interface Counting {
  nowMs: number;
  unschedulablePeriodMs: number;
  /** Present if a quota keeps the copy from having that many pods. */
  overQuota?: { sinceMs: number; replicas: number } | undefined;
}

/** Terminating and finished pods don't count. */
export function countPods(
  pods: readonly KubeObject[],
  { nowMs, unschedulablePeriodMs, overQuota }: Counting,
): PodCount {
  const isLongAgo = (timeMs: number) => nowMs - timeMs > unschedulablePeriodMs;
  const live = pods.filter(isLive);
  const refused = overQuota && isLongAgo(overQuota.sinceMs) ? overQuota.replicas - live.length : 0;
  const count = { ready: 0, fitting: 0, stuck: Math.max(0, refused) };
  for (const pod of live) {
    const { status, reason, lastTransitionTime } = conditionOf(pod, "PodScheduled") ?? {};
    const isTurnedDown = status === "False" && (reason === "Unschedulable" || reason === "SchedulingGated");
    if (valueAt(pod, "status", "phase") !== "Running" && isTurnedDown) {
      // The condition of a gated pod may have no time.
      if (isLongAgo(timeOf(lastTransitionTime ?? pod.metadata.creationTimestamp))) count.stuck++;
    } else {
      count.fitting++;
      if (isReady(pod)) count.ready++;
    }
  }
  return count;
}

/**
 * How many replicas fit, if the member is known to be full. That is remembered, because moving the stuck pods away
 * removes the evidence, and forgotten once more than that are all ready.
 */
export function capacityOf(
  remembered: number | undefined,
  count: ReplicaCount | undefined,
): number | undefined {
  if (!count) return remembered;
  const { replicas, ready, pods } = count;
  if (ready === replicas) return remembered !== undefined && ready > remembered ? undefined : remembered;
  const limit = pods?.stuck ? Math.min(remembered ?? Infinity, pods.fitting) : remembered;
  return limit === undefined ? undefined : Math.max(limit, ready);
}

import type { KubeObject } from "@fedkit/kube-client/offline";
import { conditionIf, textAt } from "../api/fields.js";
import type { Rule } from "./copy-health.js";
import { causeInPod } from "./pod-cause.js";

/** How long kstatus lets a new Pod be unschedulable. */
const schedulingWindowMs = 15_000;

/** The time from which an unschedulable Pod has failed. `undefined` for any other. */
export function schedulingDeadlineOf(pod: KubeObject): number | undefined {
  return conditionIf(pod, "PodScheduled", "False")?.reason === "Unschedulable"
    ? (Date.parse(pod.metadata.creationTimestamp ?? "") || 0) + schedulingWindowMs
    : undefined;
}

export const pod: Rule = (copy, { nowMs }) => {
  const phase = textAt(copy, "status", "phase") || "Pending";
  const isRunning = phase === "Running";
  if (phase === "Succeeded" || (isRunning && conditionIf(copy, "Ready"))) return {};
  const cause = causeInPod(copy, nowMs);
  if (!cause) return { problem: isRunning ? "It is running, but is not ready" : `It is ${phase}` };
  const failed =
    phase === "Failed" ||
    (isRunning && cause.reason === "CrashLoopBackOff") ||
    nowMs >= (schedulingDeadlineOf(copy) ?? Infinity);
  return { problem: `${cause.reason}: ${cause.message}`, reason: cause.reason, ...(failed && { failed }) };
};

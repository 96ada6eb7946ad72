import { isJsonObject, valueAt, type JsonObject, type KubeObject } from "@fedkit/kube-client/offline";
import { conditionIf, conditionOf, textAt } from "../../api/fields.js";
import { firstOf, unseen, until, type CopyHealth } from "./copy-health.js";

/** A condition in the member's own words. */
export function wordsOf(condition: JsonObject): string {
  return (
    textAt(condition, "message") ||
    textAt(condition, "reason") ||
    `${String(condition.type)} is ${String(condition.status)}`
  );
}

/** The member's own words, if it has this condition with this status. */
export function saying(copy: KubeObject, type: string, status: string): string | undefined {
  const condition = conditionIf(copy, type, status);
  return condition && wordsOf(condition);
}

export function hasStatus({ status }: KubeObject): boolean {
  return isJsonObject(status) ? Object.keys(status).length > 0 : Boolean(status);
}

const generationKeys = ["observedGeneration", "lastObservedGeneration", "reconciledGeneration"];

/** The generation that a status, or one condition of it, is about. Some operators write it as text, or write a hash. */
export function generationIn(holder: unknown): number | undefined {
  for (const key of generationKeys) {
    const value = valueAt(holder, key);
    if (typeof value === "number" || typeof value === "bigint") return Number(value);
    if (typeof value === "string" && /^\d{1,6}$/.test(value)) return Number(value);
  }
  return undefined;
}

/** Whether a status, or one condition of it, says that it is about another generation of the copy. */
export function isOutdated(holder: unknown, { metadata: { generation } }: KubeObject): boolean {
  const observed = generationIn(holder);
  return observed !== undefined && generation !== undefined && observed !== generation;
}

/** What keeps the copy from having this condition, current and true. */
export function conditionProblem(copy: KubeObject, type: string): string | undefined {
  const condition = conditionOf(copy, type);
  if (!condition) return `It has no ${type} condition yet`;
  return firstOf(isOutdated(condition, copy) && unseen, condition.status !== "True" && wordsOf(condition));
}

export const failedBy = (condition: JsonObject): CopyHealth => ({
  problem: wordsOf(condition),
  reason: textAt(condition, "reason") || "Failed",
  failed: true,
});

/** As long as kstatus lets a new Pod be unschedulable. What a copy lacks may be in the same release. */
export const settlingMs = 15_000;

/** A problem that becomes a failure once the condition has stood for a moment. */
export function failingBy(condition: JsonObject, nowMs: number, problem = wordsOf(condition)): CopyHealth {
  const sinceMs = Date.parse(textAt(condition, "lastTransitionTime")) || 0;
  return until(sinceMs + settlingMs, nowMs, { problem }, { ...failedBy(condition), problem });
}

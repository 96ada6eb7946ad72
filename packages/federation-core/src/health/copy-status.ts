import { valueAt, type JsonObject, type KubeObject } from "@fedkit/kube-client/offline";
import { conditionIf, textAt } from "../api/fields.js";
import type { CopyHealth } from "./copy-health.js";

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

/** Whether a status, or one condition of it, says that it is about another generation of the copy. */
export function isOutdated(holder: unknown, { metadata: { generation } }: KubeObject): boolean {
  const observed = valueAt(holder, "observedGeneration");
  return typeof observed === "number" && generation !== undefined && observed !== generation;
}

export const failedBy = (condition: JsonObject): CopyHealth => ({
  problem: wordsOf(condition),
  reason: textAt(condition, "reason") || "Failed",
  failed: true,
});

import { valueAt, type JsonObject, type KubeObject } from "@fedkit/kube-client/offline";
import { conditionOf, textAt } from "../api/fields.js";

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
  const condition = conditionOf(copy, type);
  return condition?.status === status ? wordsOf(condition) : undefined;
}

/** Whether a status, or one condition of it, says that it is about another generation of the copy. */
export function isOutdated(holder: unknown, { metadata: { generation } }: KubeObject): boolean {
  const observed = valueAt(holder, "observedGeneration");
  return typeof observed === "number" && generation !== undefined && observed !== generation;
}

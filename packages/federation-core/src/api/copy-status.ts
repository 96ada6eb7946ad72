import { valueAt, type JsonObject, type KubeObject } from "@fedkit/kube-client/offline";
import { itemsAt } from "./field-path.js";
import { asCount, valueAtPointer } from "../scheduling/paths.js";

export const countAt = (copy: KubeObject, pointer: string, fallback = 0) =>
  asCount(valueAtPointer(copy, pointer)) ?? fallback;

/** A member can send anything, so whatever is not a string counts as empty. */
export function textAt(root: unknown, ...path: string[]): string {
  const value = valueAt(root, ...path);
  return typeof value === "string" ? value : "";
}

export function conditionOf(copy: KubeObject, type: string): JsonObject | undefined {
  return itemsAt(copy, "status", "conditions").find((each) => each.type === type);
}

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

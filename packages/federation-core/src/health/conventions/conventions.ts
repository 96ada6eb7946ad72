import { isJsonObject, valueAt, type JsonObject, type KubeObject } from "@fedkit/kube-client/offline";
import { conditionOf, itemsAt, textAt } from "../../api/fields.js";
import type { Rule } from "../rule/copy-health.js";
import { byConditions, isSummedUp } from "./conditions.js";
import { byCounts, byFields } from "./fields.js";

/** "parent web" or "listener https". */
function subjectOf(list: string, part: JsonObject): string {
  const name = [part.parentRef, part.ancestorRef, part].map((ref) => textAt(ref, "name")).find(Boolean);
  return name ? `${list.replace(/(?<!s)s$/, "")} ${name}` : list;
}

/** The items of a status's lists that have conditions of their own, as a route has for each parent. */
function partsOf({ status }: KubeObject) {
  const lists = Object.keys(isJsonObject(status) ? status : {}).filter((key) => !/history/i.test(key));
  return lists.flatMap((list) =>
    itemsAt(status, list)
      .filter((part) => Array.isArray(part.conditions))
      .map((part) => ({ subject: subjectOf(list, part), conditions: itemsAt(part, "conditions") })),
  );
}

/** Whether its author has told its operator to leave it alone. Its status then stays as it was. */
export const isSwitchedOff = (copy: KubeObject) =>
  ["suspend", "suspended", "paused", "pause"].some((key) => valueAt(copy, "spec", key) === true);

/** Judges a status by what operators have in common. One that says nothing wrong is healthy. */
export const byConventions: Rule = (copy, { nowMs }) => {
  // What is scaled to zero is rightly unavailable.
  const isIdle = valueAt(copy, "spec", "replicas") === 0;
  const conditions = itemsAt(copy, "status", "conditions").filter(
    ({ type }) => !isIdle || type !== "Available",
  );
  const findings = [
    byConditions(conditions, copy, nowMs),
    ...byFields(copy, isSummedUp(conditions)),
    // A `Ready` condition knows how many replicas are enough.
    ...(conditionOf(copy, "Ready") ? [] : byCounts(copy)),
    ...partsOf(copy).map((part) => byConditions(part.conditions, copy, nowMs, part.subject)),
  ];
  return (
    findings.find(({ failed }) => failed) ??
    findings.find(({ changesAtMs }) => changesAtMs) ??
    findings.find(({ problem }) => problem) ??
    {}
  );
};

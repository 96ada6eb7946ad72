import type { JsonObject, KubeObject } from "@fedkit/kube-client/offline";
import { textAt } from "../../api/fields.js";
import { unseen, type CopyHealth } from "../rule/copy-health.js";
import { failedBy, failingBy, generationIn, isOutdated, wordsOf } from "../rule/copy-status.js";
import { namesChoice, namesFault, namesFinish, namesSuccess, namesWork, spelledOut } from "./vocabulary.js";

/** The types that speak for the whole object. */
const summaries = ["ready", "available", "healthy", "succeeded", "programmed"];

/** The types that must hold even beside a true summary, which may be about what ran before the latest change. */
const essentials = [
  ...summaries,
  "synced",
  "reconciled",
  "accepted",
  "admitted",
  "resolved refs",
  "valid",
  "installed",
];

interface Reading {
  condition: JsonObject;
  type: string;
  reason: string;
  /** `undefined` for `Unknown`. */
  holds: boolean | undefined;
}

function readingOf(condition: JsonObject): Reading {
  const status =
    typeof condition.status === "boolean" ? String(condition.status) : textAt(condition, "status");
  return {
    condition,
    type: spelledOut(textAt(condition, "type")),
    reason: spelledOut(textAt(condition, "reason")),
    holds: /^(true|false)$/i.test(status) ? /^true$/i.test(status) : undefined,
  };
}

/** Operators that keep a log in their conditions repeat a type, and then the last entry counts. */
function readingsOf(conditions: readonly JsonObject[]): Reading[] {
  // Knative marks the conditions that don't bear on readiness.
  const readings = conditions
    .filter(({ severity, type }) => severity !== "Info" || type === "Ready")
    .map(readingOf);
  return [...new Map(readings.map((reading) => [reading.type, reading])).values()];
}

const sumsUp = ({ type, holds }: Reading) => holds === true && summaries.includes(type);

/** Whether a condition calls the whole object good. */
export const isSummedUp = (conditions: readonly JsonObject[]) => readingsOf(conditions).some(sumsUp);

const isRefusal = ({ type, holds, reason }: Reading) =>
  holds
    ? type === "failed"
    : holds === false && ["accepted", "admitted"].includes(type) && !namesWork(reason);

function isAmiss({ type, holds, reason }: Reading, isGood: boolean): boolean {
  if (namesFault(type)) return holds === true;
  if (essentials.includes(type)) return holds !== true;
  if (type === "reconciling" && holds) return !namesFinish(reason);
  if (type === "progressing" && holds === false) return namesFault(reason);
  if (/^(completed?|finished)$/.test(type) && holds) return namesFault(reason);
  if (isGood || namesChoice(reason)) return false;
  if (namesSuccess(type)) return holds === false;
  return holds === true ? namesWork(type) && !namesFinish(reason) : holds === false && namesFault(reason);
}

/** What one list of conditions says. `subject` names the part of the copy that it is about. */
export function byConditions(
  conditions: readonly JsonObject[],
  copy: KubeObject,
  nowMs: number,
  subject?: string,
): CopyHealth {
  const about = (words: string) => (subject ? `${subject}: ${words}` : words);
  const all = readingsOf(conditions);
  // An operator leaves a condition alone that it has no reason to check again, so one old condition proves nothing.
  const dated = all.filter(({ condition }) => generationIn(condition));
  const old = dated.filter(({ condition }) => isOutdated(condition, copy));
  if (old.length > 0 && (old.length === dated.length || old.some(({ type }) => summaries.includes(type))))
    return { problem: about(unseen) };

  const readings = all.filter((reading) => !old.includes(reading));
  const stalled = readings.find(({ type, holds }) => holds && type === "stalled");
  if (stalled) return { ...failedBy(stalled.condition), problem: about(wordsOf(stalled.condition)) };
  const isGood = readings.some(sumsUp);
  const refusal = readings.find(isRefusal);
  if (refusal && !(isGood && refusal.holds))
    return failingBy(refusal.condition, nowMs, about(wordsOf(refusal.condition)));
  const amiss = readings.filter((reading) => isAmiss(reading, isGood));
  const first = amiss.find(({ type }) => type === "ready") ?? amiss[0];
  return { problem: first && about(wordsOf(first.condition)) };
}

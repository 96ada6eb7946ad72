import { isJsonObject, valueAt, type JsonObject, type KubeObject } from "@fedkit/kube-client/offline";
import { asCount, itemsAt, textAt } from "../../api/fields.js";
import type { CopyHealth } from "../rule/copy-health.js";
import { namesFault, namesWork, spelledOut } from "./vocabulary.js";

const stateKey = /\b(phase|state|status|health|compliant)$/;
/** `phase` and `clusterState` are about the present, and `lastBackupState` is not. */
const otherTimeKey =
  /^(last|latest|previous|desired|target|next)\b|\b(history|conditions|spec|config|template)$/;
const tallyKey = /\b(ready|replicas)$/;
const flagKey = /^(is )?(ready|ready to use|healthy|available|success|succeeded|pass|passed|valid)$/;
const errorKey = /^(errors?|(err|error|failure) (message|msg|reason|description))$/;
/** These are alarming only as a whole state. */
const alarms = ["red", "down", "offline", "warning"];
const goodState = /^(ready|healthy|running|available|active|succeeded|successful|completed?)$/i;
const deepest = 3;

function errorIn(value: unknown): string {
  const first: unknown = Array.isArray(value) ? value[0] : value;
  return typeof first === "string" ? first : textAt(first, "message");
}

function byState(keys: readonly string[], state: string, holder: JsonObject): CopyHealth[] {
  const [path, words] = [keys.join("."), spelledOut(state)];
  // A part may well have no health of its own.
  if (keys.length > 1 && words === "unknown") return [];
  if (!namesFault(words) && !namesWork(words) && !alarms.includes(words)) return [];
  const detail = textAt(holder, "message") || textAt(holder, "reason");
  const problem = `Its ${path} is ${state}${detail && `: ${detail}`}`;
  // Operators retry after an `Error`, but the whole object's `Failed` is their last word.
  const isFinal = /^(phase|state|status)$/.test(path) && ["failed", "invalid"].includes(words);
  return [isFinal ? { problem, reason: "Failed", failed: true } : { problem }];
}

/** `isThorough` also looks into the parts that are not themselves named as a state. */
function findingsIn(holder: unknown, parents: readonly string[], isThorough: boolean): CopyHealth[] {
  if (parents.length > deepest) return [];
  if (Array.isArray(holder))
    return isThorough ? itemsAt(holder).flatMap((item) => findingsIn(item, parents, isThorough)) : [];
  if (!isJsonObject(holder)) return [];
  return Object.entries(holder).flatMap(([key, value]): CopyHealth[] => {
    const [name, path] = [spelledOut(key), [...parents, key]];
    if (otherTimeKey.test(name)) return [];
    if (flagKey.test(name) && (value === false || value === "False" || value === "false"))
      return [{ problem: `Its ${path.join(".")} is false` }];
    if (parents.length < 2 && errorKey.test(name) && errorIn(value)) return [{ problem: errorIn(value) }];
    if (typeof value !== "string")
      return isThorough || stateKey.test(name) ? findingsIn(value, path, isThorough) : [];
    if (tallyKey.test(name) && isShort(value)) return [{ problem: `Its ${path.join(".")} is ${value}` }];
    return stateKey.test(name) ? byState(path, value, holder) : [];
  });
}

/** Whether it is a tally such as "1/3". */
function isShort(text: string): boolean {
  const [, have, wanted] = /^(\d{1,9})\/(\d{1,9})$/.exec(text) ?? [];
  return Number(have) < Number(wanted);
}

/**
 * What the plain fields of a status say, such as `phase`, `state`, `health`, `ready` and `error`. Where the operator
 * calls the whole good, it has weighed the parts itself, such as a step that failed and was retried.
 */
export function byFields({ status }: KubeObject, isSummedUp: boolean): CopyHealth[] {
  const isCalledGood = ["phase", "state", "status"].some((key) => goodState.test(textAt(status, key)));
  return findingsIn(isJsonObject(status) ? status : { status }, [], !isSummedUp && !isCalledGood);
}

/** The counts that operators have taken over from Deployments and DaemonSets. */
export function byCounts(copy: KubeObject): CopyHealth[] {
  const count = (part: string, key: string) => asCount(valueAt(copy, part, key));
  const wanted = count("spec", "replicas") ?? count("status", "desiredNumberScheduled") ?? 0;
  const ready =
    count("status", "readyReplicas") ??
    count("status", "availableReplicas") ??
    count("status", "numberReady");
  return ready !== undefined && ready < wanted
    ? [{ problem: `${ready} of ${wanted} replicas are ready` }]
    : [];
}

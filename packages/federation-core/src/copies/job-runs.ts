import { valueAt, type JsonObject, type KubeObject, type ResourceType } from "@fedkit/kube-client/offline";
import { conditionIf } from "../api/fields.js";
import type { JobRun } from "../api/stored-state.js";

export type JobResult = Pick<JobRun, "result" | "message">;

const longestMessage = 200;

export const isJobType = ({ group, kind }: Pick<ResourceType, "group" | "kind">) =>
  group === "batch" && kind === "Job";

function failure(words: unknown): JobResult {
  return {
    result: "Failed",
    message: typeof words === "string" ? words.slice(0, longestMessage) : undefined,
  };
}

/** `undefined` for a Job that has not finished. */
export function resultOfJob(job: KubeObject): JobResult | undefined {
  const failed = conditionIf(job, "Failed");
  if (failed) return failure(failed.message ?? failed.reason);
  return conditionIf(job, "Complete") && { result: "Complete" };
}

const failureReasons = /^(BackoffLimitExceeded|DeadlineExceeded|PodFailurePolicy|(Max)?FailedIndexes)/;

/** How a Job that has gone ended, going by the events that its controller left. */
export function resultInEvents(events: readonly JsonObject[]): JobResult {
  const failed = events.find(({ reason }) => failureReasons.test(String(reason)));
  if (failed) return failure(failed.message);
  return { result: events.some(({ reason }) => reason === "Completed") ? "Complete" : "Unknown" };
}

export const deletesItself = (job: JsonObject) =>
  valueAt(job, "spec", "ttlSecondsAfterFinished") !== undefined;

/**
 * The record that holds for a member whose namespace has this UID, or is missing. Nothing has run in a namespace that
 * was made anew. A record that names no namespace yet is taken to be about the present one.
 */
export function runWithin(run: JobRun, namespaceUid: string | undefined): JobRun | undefined {
  const isSame = namespaceUid !== undefined && namespaceUid === (run.namespaceUid ?? namespaceUid);
  return isSame ? { ...run, namespaceUid } : undefined;
}

/** Stands in for the Job that has gone, so that its health can be judged as any Job's. */
export function finishedJob({ result, message }: JobRun): KubeObject {
  const type = result === "Failed" ? "Failed" : "Complete";
  return { metadata: {}, status: { conditions: [{ type, status: "True", message }] } };
}

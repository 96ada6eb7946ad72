// Each measurement of a Job check is a new Job. All that are made for one check in one cluster share a label.
import { keyOf, valueAt, type JsonObject, type KubeObject } from "@fedkit/kube-client/offline";
import { hashJson } from "@fedkit/version-manager/offline";
import { conditionIf, itemsAt, textAt } from "../api/fields.js";
import { compareText, pickKeys } from "../api/lists.js";
import { checkLabel } from "../api/names.js";
import type { Problem } from "../api/problem.js";
import type { FleetApp } from "../api/resources/app.js";
import type { JoinedCluster } from "../api/resources/joined-cluster.js";
import { fillVariables, valuesOf, variablesIn } from "../render/variables.js";
import { unknown, type CheckOf, type Finding } from "./findings.js";

export interface JobOrder {
  app: FleetApp;
  stage: string;
  check: CheckOf<"job">;
  cluster: JoinedCluster;
  /** The Jobs of `fedkit rollout check` are kept apart, so that they replace none that a rollout's status names. */
  isTrial?: boolean | undefined;
}

/** With a deadline and a time to live, the member removes a Job by itself if the controller never comes back to it. */
const defaults = { backoffLimit: 0, activeDeadlineSeconds: 300, ttlSecondsAfterFinished: 3600 };

/** A name ends in a digest of the rest, which tells our Job from a person's copy of it that has kept the label. */
const sealOf = (stem: string, label: string | undefined) => hashJson([stem, label ?? ""]).slice(0, 4);

export function isCheckJob({ metadata: { name = "", labels } }: KubeObject): boolean {
  return (
    labels?.[checkLabel] !== undefined && name.slice(-4) === sealOf(name.slice(0, -4), labels[checkLabel])
  );
}

const givenIn = (value: unknown) =>
  pickKeys(value as JsonObject | undefined, (key) => valueAt(value, key) !== null);

/** The Job for one measurement. `nonce` is a few random letters and digits. Throws a `RenderError`. */
export function checkJobFor({ app, stage, check, cluster, isTrial = false }: JobOrder, nonce: string) {
  const { namespace = "", name = "", uid = "" } = app.metadata;
  const label = hashJson([uid, stage, check.name, cluster.name, isTrial]).slice(0, 16);
  const stem = `${`${name}-${check.name}`.replaceAll(".", "-").slice(0, 48)}-${nonce}`;
  const spec = fillVariables(check.job.spec, valuesOf(cluster, variablesIn(check.job.spec)));
  const containers = itemsAt(spec, "template", "spec", "containers").map((container, index) => ({
    name: index > 0 ? `check-${index + 1}` : "check",
    ...container,
  }));
  const pod = { restartPolicy: "Never", ...givenIn(valueAt(spec, "template", "spec")), containers };
  return {
    metadata: { namespace, name: stem + sealOf(stem, label), labels: { [checkLabel]: label } },
    spec: { ...defaults, ...givenIn(spec), template: { ...givenIn(spec.template), spec: pod } },
  };
}

/** FailureTarget is as final as Failed, which follows only once every pod has stopped. */
const failureOf = (job: KubeObject) => conditionIf(job, "Failed") ?? conditionIf(job, "FailureTarget");

const deadlineSecondsOf = (job: KubeObject) => Number(valueAt(job, "spec", "activeDeadlineSeconds"));

/**
 * The reason alone can't tell. If the Job controller loses the write that follows its stopping a pod at the deadline,
 * it counts that pod as failed, and gives the backoff limit as the reason.
 */
function isPastDeadline(job: KubeObject, failure: JsonObject): boolean {
  const ranMs =
    Date.parse(textAt(failure, "lastTransitionTime")) - Date.parse(textAt(job, "status", "startTime"));
  return failure.reason === "DeadlineExceeded" || ranMs >= deadlineSecondsOf(job) * 1000;
}

/** A Job that the member has stopped at its deadline says nothing of the release, and has no pod left to read. */
export function stateOfJob(job: KubeObject): "Running" | "Succeeded" | "Failed" | "Overdue" {
  const failure = failureOf(job);
  if (failure) return isPastDeadline(job, failure) ? "Overdue" : "Failed";
  return conditionIf(job, "Complete") ? "Succeeded" : "Running";
}

const hasFailedByItself = (pod: KubeObject) =>
  textAt(pod, "status", "phase") === "Failed" &&
  !pod.metadata.deletionTimestamp &&
  !conditionIf(pod, "DisruptionTarget");

/**
 * Whether a failed Job has only lost its pods to an eviction or a deletion, which says nothing of the release either.
 * Under `OnFailure` the Job controller deletes a failing pod itself, so there the two look alike.
 */
export const wasInterrupted = (job: KubeObject, pods: readonly KubeObject[]) =>
  textAt(job, "spec", "template", "spec", "restartPolicy") === "Never" && !pods.some(hasFailedByItself);

/** A node may be on its way, a container may be slow, and after a crash the Job's own limits decide. */
const passingCauses = ["Unschedulable", "SchedulingGated", "ContainersNotReady", "CrashLoopBackOff"];

/** Whether a cause in the pods that have yet to end means that there is no point in waiting. */
export const preventsStart = ({ reason }: Problem) => !passingCauses.includes(reason);

/** For a Job that has ended, or that is given up as "Unstarted" or "Overdue". `cause` is what its pods have shown. */
export function findingOfJob(
  job: KubeObject,
  state: Exclude<ReturnType<typeof stateOfJob>, "Running"> | "Unstarted" | "Interrupted",
  cause: Problem | undefined,
): Finding {
  const { namespace = "", name = "" } = job.metadata;
  const query = `Job ${keyOf({ namespace, name })}`;
  const why = cause ? `: ${cause.message}` : "";
  if (state === "Succeeded") return { outcome: true, value: state, query };
  if (state === "Unstarted") return { query, ...unknown(`Its Job can't start${why}`) };
  if (state === "Interrupted")
    return { query, ...unknown("Its Job's pod was evicted or deleted before it had ended") };
  if (state === "Overdue")
    return { query, ...unknown(`Its Job has not ended within ${deadlineSecondsOf(job)} s${why}`) };
  const logs = `"kubectl logs -n ${namespace} job/${name}"`;
  const message = `Its Job has failed, and ${logs} in that cluster shows its log. ${cause?.message ?? textAt(failureOf(job), "message")}`;
  return { outcome: false, value: state, query, message: message.trim() };
}

/** The Job whose measurement has just ended, and whether that found the release bad. */
export interface EndedJob {
  name: string;
  isBad: boolean;
}

/** Of the Jobs with one check's label that no measurement waits for, those to delete: all of ours but the last failed one. */
export function spentJobs<Job extends KubeObject>(jobs: readonly Job[], ended?: EndedJob): Job[] {
  const own = jobs.filter((job) => isCheckJob(job) && !job.metadata.deletionTimestamp);
  const [newest] = own
    .filter((job) => stateOfJob(job) === "Failed" && job.metadata.name !== ended?.name)
    .sort((a, b) => compareText(b.metadata.creationTimestamp ?? "", a.metadata.creationTimestamp ?? ""));
  const kept = ended?.isBad ? ended.name : newest?.metadata.name;
  return own.filter(({ metadata }) => metadata.name !== kept);
}

import { annotationOf, appKeyOf, fleetApps, withAnnotations } from "@fedkit/federation-core/api";
import { haveSameOrigin, isRestartable } from "@fedkit/federation-core/apps";
import { InputError, keyOf, type Connectable, type ObjectRef } from "@fedkit/kube-client";
import { openApp, readApp } from "../host/apps.js";
import type { AdminResult } from "../host/changes.js";
import type { RolloutPreview } from "../preview/app-forecast.js";
import { gateWarnings } from "../preview/gate-warnings.js";
import { forecastEdit } from "../preview/forecast.js";
import { entryFor } from "../preview/revision-forecast.js";
import { isBetweenRevisions, reportOnApp, type AppReport } from "../reports/app-report.js";
import { sendRequest, type RequestOptions } from "./requests.js";

export interface RestartResult extends AdminResult {
  /** The revision that restarts the pods. Absent after a dry run by a user who may not read the app's revisions. */
  revision: number | undefined;
  /** The workloads whose pods are replaced. */
  workloads: (ObjectRef & { kind: string })[];
  /** The stages that it passes through. Absent for a user who may not read the app's revisions. */
  preview?: RolloutPreview | undefined;
}

/** A restart is a revision of the objects as they are, so it would send out whatever else is new in them. */
function whyNotNow(report: AppReport): string | undefined {
  const { revision, lastGoodRevision, history = [], reason, message = "" } = report;
  if (reason === "Suspended") return 'It is suspended. End that with "fedkit resume" first';
  if (revision === undefined) return `It has no revision yet. ${message}`;
  if (isBetweenRevisions(report))
    return `Its objects may have changed since revision ${revision}. ${message}`;
  if (haveSameOrigin(history, revision, lastGoodRevision)) return undefined;
  const { result } = history.find((item) => item.revision === revision) ?? {};
  return result
    ? `Its objects still describe revision ${revision}, which ${result === "Undone" ? "was undone" : "has failed"}, and a restart would send that out again. Revert or correct them first`
    : `Revision ${revision} has yet to pass every stage. Wait until it has, or revert its objects`;
}

/**
 * Replaces the pods of an app's Deployments, StatefulSets, DaemonSets and Argo Rollouts stage by stage, as a new revision.
 * It changes no federated object and runs no hook. It resolves once that rollout has begun.
 */
export async function restartRollout(host: Connectable, options: RequestOptions): Promise<RestartResult> {
  const opened = await openApp(host, options);
  const { federation, app, subject } = opened;
  const report = reportOnApp(app);
  const refusal = (why: string) => new InputError(`${subject} was not restarted. ${why}.`);
  const obstacle = whyNotNow(report);
  if (obstacle) throw refusal(obstacle);

  const request = { restart: report.rollout };
  const key = keyOf(app.metadata);
  // The forecast is the same if an earlier request has yet to be taken up.
  const stored = withAnnotations(app, { restart: undefined });
  const future = await forecastEdit(federation, {
    type: fleetApps,
    stored,
    next: withAnnotations(app, request),
  });
  const workloads = future.affected
    .filter(({ object }) => appKeyOf(object) === key && !object.metadata.deletionTimestamp)
    .map((each) => entryFor(future.view, each))
    .filter(isRestartable)
    .map(({ kind, namespace, name }) => ({ kind, namespace, name }));
  if (workloads.length === 0) throw refusal("It has no Deployment, StatefulSet, DaemonSet or Argo Rollout");
  const { preview, warnings = [] } = future.apps.get(key) ?? {};

  const restartIn = ({ history = [] }: AppReport) =>
    history.find(
      ({ revision, restartOf }) => restartOf && !report.history?.some((known) => known.revision === revision),
    )?.revision;
  const result = await sendRequest(
    opened,
    { annotationsFor: () => request, isHeeded: (now) => restartIn(now) !== undefined },
    options,
  );
  if (preview) result.warnings.push(...warnings, ...gateWarnings(future));
  else if (annotationOf(app, "paused"))
    result.warnings.push(`${subject} is paused, so no pod restarts until "fedkit rollout resume".`);
  const revision = options.dryRun
    ? preview?.revision
    : restartIn(reportOnApp(await readApp(federation, options)));
  return { ...result, revision, workloads, preview };
}

// Each command only sets an annotation that names the present rollout, so one that comes late does nothing.
import {
  annotationOf,
  explaining,
  isSuspended,
  withAnnotations,
  type AnnotationValues,
  type AppStage,
  type FleetApp,
} from "@fedkit/federation-core/api";
import { haveSameOrigin, waiverOf } from "@fedkit/federation-core/apps";
import { InputError, type Connectable } from "@fedkit/kube-client";
import { WaitTimeoutError, waitFor } from "@fedkit/wait-utils";
import { unlessForbidden } from "../../client/requests/forbidden.js";
import { openApp, readApp, type AppQuery } from "../host/apps.js";
import type { AdminResult } from "../host/changes.js";
import { reportOnApp, type AppReport } from "../reports/app-report.js";
import { readChanges, type RevisionChange } from "./revision-diff.js";

export interface RequestOptions extends AppQuery {
  /** How long the controller may take to confirm. Default 30 seconds. */
  timeoutMs?: number | undefined;
}

export interface RequestResult extends AdminResult {
  /** The revision that is approved, returned to or tried again. */
  revision: number;
}

async function openRollout(host: Connectable, options: AppQuery) {
  const { federation, app, subject } = await openApp(host, options);
  const report = reportOnApp(app);
  // An app that has lost its record has no revision, and can be retried all the same.
  const { rollout, revision = 0 } = report;
  if (!rollout) throw new InputError(`${subject} has no revision yet. ${report.message ?? ""}.`);
  return { federation, app, subject, report: { ...report, rollout, revision } };
}

/** Whether the app's objects say something else than its latest revision. */
const isBeingEdited = ({ reason = "" }: AppReport) =>
  ["AwaitingRevision", "Applying", "InputIncomplete", "BaselineUnknown"].includes(reason);

interface Request {
  annotationsFor: (app: FleetApp) => AnnotationValues;
  isHeeded: (now: AppReport) => boolean;
  /** Whether it still counts once another rollout has begun. */
  outlastsRollout?: boolean;
}

/** Sets the annotation, and waits until the controller has taken it up. */
export async function sendRequest(
  { federation, app, subject }: Awaited<ReturnType<typeof openApp>>,
  { annotationsFor, isHeeded, outlastsRollout }: Request,
  options: RequestOptions,
): Promise<AdminResult> {
  const { dryRun, timeoutMs = 30_000, signal } = options;
  const { changes } = federation;
  await changes.edit(federation.apps, app.metadata, (latest) =>
    withAnnotations(latest, annotationsFor(latest)),
  );
  if (isSuspended(app))
    changes.warnings.push(`${subject} is suspended, so no copy changes until "fedkit resume".`);
  if (dryRun) return changes.result;

  const look = async () => reportOnApp(await readApp(federation, options));
  const isSettled = (now: AppReport) =>
    isHeeded(now) || (!outlastsRollout && now.rollout !== app.status?.rollout);
  const late = `${subject} has the request, but the controller has not taken it up within ${timeoutMs / 1000} s. Check that it runs, and what "fedkit rollout status" says.`;
  const last = await waitFor(look, isSettled, {
    description: "the controller",
    intervalMs: 100,
    timeoutMs,
    signal,
  }).catch(explaining(WaitTimeoutError, () => late));
  if (!isHeeded(last))
    throw new InputError(
      `${subject} has moved on meanwhile, so the request does not count. See "fedkit rollout status".`,
    );
  return changes.result;
}

/**
 * The stage that `name` means, or else the one whose turn it is. That need not be "AwaitingApproval": a restart of the
 * controller or a lapse in a stage that has passed holds it up as well.
 */
function stageToApprove(subject: string, { stages = [], phase = "" }: AppReport, name?: string): AppStage {
  const isOver = ["Complete", "Failed", "RolledBack"].includes(phase);
  const ahead = isOver ? [] : stages.filter(({ state }) => state !== "Passed" && state !== "Skipped");
  const untested = ahead.find(({ state }) => state === "Untested");
  if (untested && name === untested.name) return untested;
  if (untested && !name)
    throw new InputError(
      `Stage ${untested.name} can't try this revision. ${untested.message ?? ""}. Nothing was approved. Put that right, or pass --stage ${untested.name} to go on without that test.`,
    );
  const open = ahead.filter(({ approval }) => approval);
  const stage = open.find((each) =>
    name ? each.name === name : each === ahead[0] && each.approval === "Required",
  );
  if (stage) return stage;
  const names = open.map((each) => each.name).join(" or ");
  throw new InputError(
    `${subject} is ${phase}, and ${name ? `stage "${name}" needs no` : "no stage waits for an"} approval.${names && ` To approve ahead of time, pass --stage ${names}.`}`,
  );
}

/**
 * Lets the stage that waits for an approval start, or `stage` when its turn comes. If `stage` can't try the revision,
 * the rollout goes on without it. It holds for this rollout alone, and only while no edit has replaced its content.
 */
export async function approveRollout(
  host: Connectable,
  options: RequestOptions & { stage?: string | undefined; revision?: number | undefined },
): Promise<RequestResult & { stage: string }> {
  const opened = await openRollout(host, options);
  const { subject, report } = opened;
  const { rollout, revision, message } = report;
  if (options.revision !== undefined && options.revision !== revision)
    throw new InputError(
      `${subject} is at revision ${revision}, not ${options.revision}. Nothing was approved.`,
    );
  if (isBeingEdited(report))
    throw new InputError(
      `${subject} has been edited since revision ${revision}. Nothing was approved. ${message ?? ""}. Approve the new revision once "fedkit rollout status" shows it.`,
    );
  const { name: stage, state } = stageToApprove(subject, report, options.stage);
  const isWaiver = state === "Untested";
  const isOpen = (now: AppStage | undefined) =>
    isWaiver ? now?.state === state : now?.approval === "Required";
  const result = await sendRequest(
    opened,
    {
      annotationsFor(app) {
        const earlier = annotationOf(app, "approved").filter((each) => each.startsWith(`${rollout}/`));
        return { approved: [...new Set([...earlier, `${rollout}/${isWaiver ? waiverOf(stage) : stage}`])] };
      },
      isHeeded: (now) =>
        now.rollout === rollout &&
        !isBeingEdited(now) &&
        !isOpen(now.stages?.find(({ name }) => name === stage)),
    },
    options,
  );
  if (!options.stage && state !== "AwaitingApproval")
    result.warnings.push(`Stage ${stage} can't start yet. ${message ?? ""}`);
  return { ...result, revision, stage };
}

/** An unfinished rollout goes back to the last good revision, and a complete one to the one before it. */
function revisionBefore({ revision, lastGoodRevision, history = [] }: AppReport): number | undefined {
  if (lastGoodRevision !== revision) return lastGoodRevision;
  const earlier = history.filter(
    (item) => item.wasGood && item.revision !== revision && item.result !== "Undone",
  );
  return earlier.at(-1)?.revision;
}

/** Pins every cluster to an earlier revision at once. The objects' specs stay, so the app is not ready until they agree. */
export async function undoRollout(
  host: Connectable,
  options: RequestOptions & { toRevision?: number | undefined },
): Promise<RequestResult & { reverts: RevisionChange[] }> {
  const { timeoutMs = 30_000, signal } = options;
  // What has just been applied is what is to be undone, and not the release before it.
  const opened = await waitFor(
    () => openRollout(host, options),
    ({ report }) => report.reason !== "AwaitingRevision",
    { description: "the app's edits to become a revision", intervalMs: 200, timeoutMs, signal },
  );
  const { federation, subject, report } = opened;
  const revision = options.toRevision ?? revisionBefore(report);
  const good = report.history?.filter(({ wasGood }) => wasGood).map((item) => item.revision) ?? [];
  if (revision === undefined) throw new InputError(`${subject} has no earlier revision to go back to.`);
  if (!good.includes(revision))
    throw new InputError(
      `${subject} keeps no revision ${revision} that has been through every stage. Choose one of: ${good.join(", ")}.`,
    );
  // Once a restart is given up, the objects are the earlier revision again.
  const latest = haveSameOrigin(report.history ?? [], revision, report.revision) ? revision : report.revision;
  const isThere =
    ["RolledBack", "Complete"].includes(report.phase ?? "") &&
    report.lastGoodRevision === revision &&
    report.revision === latest;
  const older = options.toRevision
    ? []
    : good.filter((each) => each !== revision && each !== report.revision);
  const warnings =
    older.length > 0 ? [`To go back further, pass --to-revision with one of: ${older.join(", ")}.`] : [];
  if (isThere) return { changes: [], warnings, revision, reverts: [] };
  const running = report.clusters?.flatMap((each) => [each.revision, each.pinnedRevision ?? []].flat()) ?? [];
  const from = [...new Set(running)].filter((each) => each !== revision);
  const read = await unlessForbidden(readChanges(opened, { from, to: revision, isUndo: true }));
  const isEmptied = report.history?.some((item) => item.revision === report.revision && item.objects === 0);
  if (isEmptied && read?.every(({ action }) => action === "keep"))
    throw new InputError(
      `${subject} has nothing to take back, since its objects have left it. "fedkit rollout undo" works on the app that their label fedkit.io/app names now.`,
    );
  const result = await sendRequest(
    opened,
    {
      annotationsFor: () => ({ undo: [`${report.rollout}/${revision}`] }),
      isHeeded: (now) =>
        now.rollout !== report.rollout && now.revision === latest && now.lastGoodRevision === revision,
    },
    options,
  );
  if (read) return { ...result, revision, reverts: read };
  // Status names the objects, for a user who may not read the revisions.
  const { status } = options.dryRun ? { status: undefined } : await readApp(federation, options);
  if (!status)
    result.warnings.push("You may not read the app's revisions, so a dry run can't list what would change.");
  const reverts = status?.changes?.map((change) => ({ ...change, diff: [] }) as RevisionChange) ?? [];
  return { ...result, revision, reverts };
}

/** Starts a rollout that has failed or was undone again, from its first stage. */
export async function retryRollout(host: Connectable, options: RequestOptions): Promise<RequestResult> {
  const opened = await openRollout(host, options);
  const { rollout, revision, phase = "", reason } = opened.report;
  if (phase !== "Failed" && phase !== "RolledBack" && reason !== "RollingBack")
    throw new InputError(`${opened.subject} is ${phase}, so there is nothing to try again.`);
  const request = {
    annotationsFor: () => ({ retry: [rollout] }),
    isHeeded: (now: AppReport) => now.rollout !== rollout,
  };
  const result = await sendRequest(opened, request, options);
  const { status } = reason === "RecordLost" ? await readApp(opened.federation, options) : opened.app;
  return { ...result, revision: status?.revision ?? revision };
}

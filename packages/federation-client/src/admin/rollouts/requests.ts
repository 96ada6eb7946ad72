// Each command only sets an annotation that names the present rollout, so one that comes late does nothing.
import {
  annotationOf,
  annotationPatch,
  explaining,
  fleetApps,
  isSuspended,
  type AnnotationValues,
  type AppStage,
  type FleetApp,
} from "@fedkit/federation-core/api";
import { haveSameOrigin, waiverOf, type Signature } from "@fedkit/federation-core/apps";
import { InputError, isJsonObject, jsonEqual, type Connectable } from "@fedkit/kube-client";
import { WaitTimeoutError, waitFor } from "@fedkit/wait-utils";
import { unlessForbidden } from "../../client/requests/forbidden.js";
import { openApp, readApp, type AppQuery } from "../host/apps.js";
import type { AdminResult } from "../host/changes.js";
import { annotateApp, signerOf, unsigned, type Remarks } from "../host/signing.js";
import { reportOnApp, type AppReport } from "../reports/app-report.js";
import { readChanges, type RevisionChange } from "./revision-diff.js";

export interface RequestOptions extends AppQuery, Pick<Remarks, "message"> {
  /** How long the controller may take to confirm. Default 30 seconds. */
  timeoutMs?: number | undefined;
}

export interface RequestResult extends AdminResult {
  /** The revision that is approved, returned to or tried again. */
  revision: number;
}

export async function openRollout(host: Connectable, options: AppQuery) {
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

/** A request is for the content that its sender has seen. `done` says what the command would have done. */
export function checkUnedited(
  { subject, report }: Awaited<ReturnType<typeof openRollout>>,
  reviewed: number | undefined,
  done: string,
): void {
  const { revision, message } = report;
  if (reviewed !== undefined && reviewed !== revision)
    throw new InputError(`${subject} is at revision ${revision}, not ${reviewed}. Nothing was ${done}.`);
  if (isBeingEdited(report))
    throw new InputError(
      `${subject} has been edited since revision ${revision}. Nothing was ${done}. ${message ?? ""}. Try again once "fedkit rollout status" shows the new revision.`,
    );
}

interface Request {
  annotationsFor: (app: FleetApp) => AnnotationValues;
  /** What the user's name is put to. Default: the first annotation's value, if that changes. */
  signs?: Pick<Signature, "request" | "values">;
  /** Present if the request counts only from someone who is none of these authors. */
  review?: AppReport["review"];
  /** Throws if the controller has refused the request. */
  isHeeded: (now: AppReport, user: string | undefined) => boolean;
  /** Whether it still counts once another rollout has begun. */
  outlastsRollout?: boolean;
}

const actionsIn = ({ history = [] }: AppReport) => history.flatMap(({ actions = [] }) => actions);

/** A request whose every value the controller answers with an action in the history. */
export function signing(before: AppReport, request: string, values: readonly string[]): Request {
  function isHeeded(now: AppReport, user: string | undefined): boolean {
    const answers = values.map((value) => {
      const own = (report: AppReport) =>
        actionsIn(report).filter((each) => each.request === value && each.user === user);
      const [earlier, all] = [own(before), own(now)];
      return all.length > earlier.length || !jsonEqual(all.at(-1), earlier.at(-1)) ? all.at(-1) : undefined;
    });
    const { refusal } = answers.find((each) => each?.refusal) ?? {};
    const rest = answers.some((each) => each?.action === "OverrodeFreeze" && !each.refusal)
      ? "The freeze is lifted for the stage, but its windows still hold"
      : answers.some((each) => each && !each.refusal)
        ? "Only the rest of the request counts"
        : "The request does not count";
    if (refusal) throw new InputError(`${refusal}. ${rest}.`);
    return answers.every(Boolean);
  }
  return { annotationsFor: () => ({}), signs: { request, values }, isHeeded };
}

/** The request that adds these approvals, waivers or overrides to the present rollout's. */
export function approving(report: AppReport & { rollout: string }, values: readonly string[]): Request {
  const own = values.map((value) => `${report.rollout}/${value}`);
  return {
    ...signing(report, "approved", own),
    annotationsFor(app) {
      const earlier = annotationOf(app, "approved").filter((each) => each.startsWith(`${report.rollout}/`));
      return { approved: [...new Set([...earlier, ...own])] };
    },
  };
}

/** A request that is an object asks a question, and is no part of the history. */
function subjectOf(annotations: AnnotationValues): Request["signs"] {
  const [request = "", value] = Object.entries<unknown>(annotations)[0] ?? [];
  return isJsonObject(value) ? undefined : { request, values: [value].flat().map(String) };
}

/** Whether the policy is in force is left to the controller, which asks the host afresh. */
function checkIndependence({ authors, reason, message }: NonNullable<Request["review"]>, user = "") {
  if (authors.includes(user))
    throw new InputError(`You (${user}) are an author of the change, so someone else has to approve it.`);
  if (reason === "AuthorUnknown") throw new InputError(`${message ?? ""}. Nothing was approved.`);
}

/** Sets the annotation with the user's name, and waits until the controller has taken it up. */
export async function sendRequest(
  { federation, app, subject }: Awaited<ReturnType<typeof openApp>>,
  { annotationsFor, signs, review, outlastsRollout, ...request }: Request,
  options: RequestOptions,
): Promise<AdminResult> {
  const { dryRun, timeoutMs = 30_000, signal } = options;
  const { changes } = federation;
  const signer = await signerOf(federation, { message: options.message });
  if (review) checkIndependence(review, signer?.user);
  const { isChanged, isSigned } = await annotateApp(federation, app.metadata, (latest) => {
    const values = annotationsFor(latest);
    const isNew = Object.keys(annotationPatch(values, latest)).length > 0;
    const signed = signs ?? (isNew ? subjectOf(values) : undefined);
    return { values, signature: signer && signed && { ...signed, ...signer } };
  });
  const { name, namespace } = app.metadata;
  changes.changes.push({ action: isChanged ? "updated" : "unchanged", type: fleetApps, name, namespace });
  if (isChanged && !signer) changes.warnings.push(unsigned(app.metadata));
  const isHeeded = (now: AppReport) => request.isHeeded(now, isSigned ? signer?.user : undefined);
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

export interface ApproveOptions extends RequestOptions {
  stage?: string | undefined;
  revision?: number | undefined;
  /** Fails if `stage` can't try the revision, in place of going on without that test. */
  keepTests?: boolean | undefined;
}

/**
 * The stage that `name` means, or else the one whose turn it is. That need not be "AwaitingApproval": a restart of the
 * controller or a lapse in a stage that has passed holds it up as well.
 */
function stageToApprove(
  subject: string,
  { stages = [], phase = "", message = "", heldSettings }: AppReport,
  { stage: name, keepTests }: ApproveOptions,
): AppStage {
  const isOver = ["Complete", "Failed", "RolledBack"].includes(phase);
  const ahead = isOver ? [] : stages.filter(({ state }) => state !== "Passed" && state !== "Skipped");
  const untested = ahead.find(({ state }) => state === "Untested");
  const isAboutUntested = untested && (name ?? untested.name) === untested.name;
  if (isAboutUntested && name && !keepTests) return untested;
  if (isAboutUntested)
    throw new InputError(
      `Stage ${untested.name} can't try this revision. ${untested.message ?? message}. Nothing was approved. Put that right, or pass ${keepTests ? "only " : ""}--stage ${untested.name} to go on without that test.`,
    );
  const open = ahead.filter(({ approval }) => approval);
  const stage = open.find((each) =>
    name ? each.name === name : each === ahead[0] && each.approval === "Required",
  );
  if (stage) return stage;
  const names = open.map((each) => each.name).join(" or ");
  throw new InputError(
    `${subject} is ${phase}, and ${name ? `stage "${name}" needs no` : "no stage waits for an"} approval.${names && ` To approve ahead of time, pass --stage ${names}.`}${heldSettings ? ` To approve its held settings, pass --settings ${heldSettings.id}.` : ""}`,
  );
}

/**
 * Lets the stage that waits for an approval start, or `stage` when its turn comes. If `stage` can't try the revision,
 * the rollout goes on without it. It holds for this rollout alone, and only while no edit has replaced its content.
 */
export async function approveRollout(
  host: Connectable,
  options: ApproveOptions,
): Promise<RequestResult & { stage: string }> {
  const opened = await openRollout(host, options);
  const { subject, report } = opened;
  const { revision, message } = report;
  checkUnedited(opened, options.revision, "approved");
  const { name: stage, state, independentApproval } = stageToApprove(subject, report, options);
  const isWaiver = state === "Untested";
  const request = approving(report, [isWaiver ? waiverOf(stage) : stage]);
  const review = isWaiver || independentApproval ? report.review : undefined;
  // Status has no actions until "fedkit install" has upgraded the CRD.
  const hasOpened = ({ rollout, stages }: AppReport) =>
    rollout === report.rollout &&
    stages?.some((now) => now.name === stage && (isWaiver ? now.state !== state : now.approval === "Given"));
  const isHeeded: Request["isHeeded"] = (now, user) =>
    request.isHeeded(now, user) ||
    (!isBeingEdited(now) && actionsIn(now).length === 0 && hasOpened(now) === true);
  const result = await sendRequest(opened, { ...request, isHeeded, review }, options);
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
  else if (!status.changes && from.length > 0)
    result.warnings.push("You may not read the app's revisions, so what changes can't be listed.");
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

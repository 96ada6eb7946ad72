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
import { InputError, type Connectable } from "@fedkit/kube-client";
import { WaitTimeoutError, waitFor } from "@fedkit/wait-utils";
import { openApp, readApp, type AppQuery } from "../host/apps.js";
import type { AdminResult } from "../host/changes.js";
import { reportOnApp, type AppReport } from "../reports/app-report.js";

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
  const { rollout, revision } = report;
  if (!rollout || !revision) throw new InputError(`${subject} has no revision yet. ${report.message ?? ""}.`);
  return { federation, app, subject, report: { ...report, rollout, revision } };
}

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

/** Lets the stage that waits for an approval start, or `stage` when its turn comes. It holds for this rollout alone. */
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
  const { name: stage, state } = stageToApprove(subject, report, options.stage);
  const result = await sendRequest(
    opened,
    {
      annotationsFor(app) {
        const earlier = annotationOf(app, "approved").filter((each) => each.startsWith(`${rollout}/`));
        return { approved: [...new Set([...earlier, `${rollout}/${stage}`])] };
      },
      isHeeded: (now) =>
        now.rollout === rollout && now.stages?.find(({ name }) => name === stage)?.approval !== "Required",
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
): Promise<RequestResult> {
  const opened = await openRollout(host, options);
  const { subject, report } = opened;
  const revision = options.toRevision ?? revisionBefore(report);
  const good = report.history?.filter(({ wasGood }) => wasGood).map((item) => item.revision) ?? [];
  if (revision === undefined) throw new InputError(`${subject} has no earlier revision to go back to.`);
  if (!good.includes(revision))
    throw new InputError(
      `${subject} keeps no revision ${revision} that has been through every stage. Choose one of: ${good.join(", ")}.`,
    );
  const isThere =
    ["RolledBack", "Complete"].includes(report.phase ?? "") && report.lastGoodRevision === revision;
  if (isThere) return { changes: [], warnings: [], revision };
  const result = await sendRequest(
    opened,
    {
      annotationsFor: () => ({ undo: [`${report.rollout}/${revision}`] }),
      isHeeded: (now) =>
        now.rollout !== report.rollout &&
        now.revision === report.revision &&
        now.lastGoodRevision === revision,
    },
    options,
  );
  return { ...result, revision };
}

/** Starts a rollout that has failed or was undone again, from its first stage. */
export async function retryRollout(host: Connectable, options: RequestOptions): Promise<RequestResult> {
  const opened = await openRollout(host, options);
  const { rollout, revision, phase = "" } = opened.report;
  if (phase !== "Failed" && phase !== "RolledBack")
    throw new InputError(`${opened.subject} is ${phase}, so there is nothing to try again.`);
  const request = {
    annotationsFor: () => ({ retry: [rollout] }),
    isHeeded: (now: AppReport) => now.rollout !== rollout,
  };
  return { ...(await sendRequest(opened, request, options)), revision };
}

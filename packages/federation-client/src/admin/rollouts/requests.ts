// Each command only sets an annotation that names the present rollout, so one that comes late does nothing.
import {
  annotationOf,
  annotationPatch,
  explaining,
  fleetApps,
  isSuspended,
  type AnnotationValues,
  type FleetApp,
} from "@fedkit/federation-core/api";
import type { Signature } from "@fedkit/federation-core/apps";
import { InputError, isJsonObject, jsonEqual, type Connectable } from "@fedkit/kube-client";
import { WaitTimeoutError, waitFor } from "@fedkit/wait-utils";
import { openApp, readApp, type AppQuery } from "../host/apps.js";
import type { AdminResult } from "../host/changes.js";
import { annotateApp, signerOf, unsigned, type Remarks } from "../host/signing.js";
import { reportOnApp, type AppReport } from "../reports/app-report.js";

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
export const isBeingEdited = ({ reason = "" }: AppReport) =>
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

export interface Request {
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

export const actionsIn = ({ history = [] }: AppReport) => history.flatMap(({ actions = [] }) => actions);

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

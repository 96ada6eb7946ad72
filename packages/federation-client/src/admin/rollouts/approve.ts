import type { AppStage } from "@fedkit/federation-core/api";
import { waiverOf } from "@fedkit/federation-core/apps";
import { InputError, type Connectable } from "@fedkit/kube-client";
import type { AppReport } from "../reports/app-report.js";
import {
  actionsIn,
  approving,
  checkUnedited,
  isBeingEdited,
  openRollout,
  sendRequest,
  type Request,
  type RequestOptions,
  type RequestResult,
} from "./requests.js";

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

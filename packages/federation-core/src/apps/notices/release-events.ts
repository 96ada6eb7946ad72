import { lastStageName, type Halt } from "@fedkit/rollout-planner";
import type { AppStatus } from "../../api/resources/app.js";
import { haltReasonOf, rolloutIdOf, type RolloutRecord } from "../record/record.js";
import { rolloutCommand, type Notice } from "./notice.js";

/** `name` tells it from the other events of its rollout. */
type ReleaseEvent = { name: string } & Omit<Notice, "id" | "time" | "app">;

function whyHalted({ reason, check = "" }: Halt): string {
  if (reason === "CheckFailed") return `the check ${check} found it bad`;
  return reason === "DeadlineExceeded" ? "it did not turn healthy within the deadline" : "a copy has failed";
}

/** A wait for a person, or a failure that stops no rollout for good. The record has neither. */
function eventInStatus(app: string, status: AppStatus, record: RolloutRecord | undefined): ReleaseEvent[] {
  const { phase, revision, conditions = [], stages = [] } = status;
  const { reason = "" } = conditions.find(({ type }) => type === "Ready") ?? {};
  const { halt, isFinished } = record?.rollout ?? {};
  const isSpecInvalid = reason === "InvalidSpec";
  const subject = revision && !isSpecInvalid ? `Revision ${revision} of the app ${app}` : `The app ${app}`;
  if (phase === "Failed" && !(halt && reason === haltReasonOf(halt))) {
    const message =
      reason === "RollbackStuck"
        ? `The rollback of the app ${app} is stuck.`
        : `${subject} has failed, with the reason ${reason}.`;
    return [
      {
        name: `${phase} ${reason}${isSpecInvalid ? ` ${status.observedGeneration ?? 0}` : ""}`,
        phase,
        revision,
        reason,
        message,
        command: rolloutCommand("status", app),
      },
    ];
  }
  if (phase !== "AwaitingApproval" || halt || isFinished) return [];

  const stage = stages.find(({ state }) => state === "AwaitingApproval" || state === "Untested")?.name ?? "";
  const wait = { name: `${phase} ${reason} ${stage}`, phase, revision, stage, reason } as const;
  // To go on without a test is not the first thing to try, so it is not the command.
  const blocked = (why: string, verb: string) => ({
    message: `${subject} waits for a person in stage ${stage}, since ${why}.`,
    command: rolloutCommand(verb, app),
  });
  if (reason === "StageUntested") return [{ ...wait, ...blocked("the stage can't try it", "status") }];
  if (reason === "CheckUnknown") return [{ ...wait, ...blocked("a check has no result", "check") }];
  if (reason !== phase) return [{ ...wait, ...blocked(`no approval can count yet (${reason})`, "status") }];
  // It may be run late or twice, and must then neither approve the next stage nor waive a test.
  const only = stage === lastStageName ? "" : ` --stage ${stage} --keep-tests`;
  const command = `${rolloutCommand("approve", app)} --revision ${revision ?? 0}${only}`;
  return [{ ...wait, message: `${subject} waits for an approval of stage ${stage}.`, command }];
}

/**
 * All that has happened in the app's present rollout, in order, going by what is stored. So an event that was passed
 * through between two looks, or just before a crash, is still there.
 */
export function releaseEvents(
  app: string,
  record: RolloutRecord | undefined,
  status: AppStatus = {},
): { rollout: string; events: ReleaseEvent[] } {
  const rollout = record ? rolloutIdOf(record) : (status.rollout ?? "");
  const reported = (status.rollout ?? "") === rollout ? eventInStatus(app, status, record) : [];
  if (!record) return { rollout, events: reported };

  const { revision, lastGood, halt, isFinished } = record.rollout;
  const subject = `Revision ${revision} of the app ${app}`;
  const event = (phase: Notice["phase"], message: string, verb: string, more = {}): ReleaseEvent => ({
    name: phase,
    phase,
    revision,
    message: `${subject} ${message}.`,
    command: rolloutCommand(verb, app),
    ...more,
  });
  const started = event("Progressing", "has started to roll out", "status");
  if (!halt) {
    const complete = event("Complete", "is complete", "status");
    return { rollout, events: isFinished ? [started, complete, ...reported] : [started, ...reported] };
  }

  const { stage, cluster, action } = halt;
  const cause = { stage, cluster, reason: haltReasonOf(halt) };
  const next =
    action === "Pause" ? "The rollout is paused" : `The fleet is going back to revision ${lastGood}`;
  const failure = `has failed in ${cluster ?? ""} (stage ${stage ?? ""}), since ${whyHalted(halt)}. ${next}`;
  const isUndone = halt.reason === "Undone";
  const back = `was ${isUndone ? "undone" : "rolled back"}, and the fleet is back on revision ${lastGood}`;
  return {
    rollout,
    events: [
      ...(isUndone ? [] : [started, event("Failed", failure, "status", cause)]),
      ...reported,
      ...(isFinished ? [event("RolledBack", back, "status", cause)] : []),
    ],
  };
}

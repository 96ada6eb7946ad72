import { check, isObject } from "./input.js";

/** Names one content. Equal content must have an equal name. */
export type Revision = string | number;

/** The revision that a cluster should run. */
export interface Pin<R extends Revision = Revision> {
  cluster: string;
  revision: R;
  /** It had no pin before, its stage came, or it was returned to the last good revision. */
  cause: "Joined" | "Stage" | "Return";
  /** The rollout's `attempt` when the pin was set. */
  attempt: number;
  /** Whether the cluster has been healthy at this pin. Until then it takes up one of its stage's slots. */
  isSettled?: boolean | undefined;
  /** Whether a rollout was completed without it. */
  isBehind?: boolean | undefined;
}

/** Why a rollout has stopped. Only a new revision or a retry starts it again. */
export interface Halt {
  reason: "Failed" | "DeadlineExceeded" | "CheckFailed" | "Undone";
  action: "Rollback" | "Pause";
  cluster?: string | undefined;
  stage?: string | undefined;
  /** The name of the check that has failed. */
  check?: string | undefined;
}

/** All that has to be stored. It is plain JSON, and no function changes one in place. */
export interface Rollout<R extends Revision = Revision> {
  /** What every cluster should run in the end. */
  revision: R;
  /** What a failure returns to, and what a new cluster starts with. */
  lastGood: R;
  /** Counts the starts, retries and undos. An approval should be kept for one attempt only. */
  attempt: number;
  pins: readonly Pin<R>[];
  passed: readonly { stage: string; provedNothing?: boolean | undefined }[];
  halt?: Halt | undefined;
  /** Whether it has been completed, or rolled back to the end. */
  isFinished?: boolean | undefined;
}

export function checkRollout(rollout: Rollout, field: string): void {
  check(
    isObject(rollout) && Array.isArray(rollout.pins),
    field,
    "a rollout from startRollout or planRollout",
  );
}

function checkRevision(revision: Revision) {
  check(["string", "number"].includes(typeof revision), "revision", "a string or a number");
}

function nextAttempt<R extends Revision>({ revision, lastGood, attempt, pins }: Rollout<R>): Rollout<R> {
  return { revision, lastGood, attempt: attempt + 1, pins, passed: [] };
}

/** Pins every cluster to the last good revision. One that is on it already keeps its pin. */
export function returned<R extends Revision>(rollout: Rollout<R>): Rollout<R> {
  const { lastGood: revision, attempt } = rollout;
  const pins = rollout.pins.map((pin): Pin<R> => {
    const { cluster, isBehind } = pin;
    // One that is behind has yet to get this revision for the first time, and does so when it can.
    if (pin.revision === revision) return isBehind ? { ...pin, isBehind: undefined } : pin;
    return isBehind && rollout.halt?.reason !== "Undone"
      ? pin
      : { cluster, revision, cause: "Return", attempt };
  });
  return { ...rollout, pins };
}

/**
 * The rollout of `revision`, from its first stage. The same revision again changes nothing. The first revision and
 * the last good one have nothing to prove, so they go to every cluster at once. A revision that replaces the first
 * before any cluster has it is the first.
 */
export function startRollout<R extends Revision>(previous: Rollout<R> | undefined, revision: R): Rollout<R> {
  checkRevision(revision);
  if (!previous) return { revision, lastGood: revision, attempt: 1, pins: [], passed: [] };
  checkRollout(previous, "previous");
  if (previous.revision === revision) return previous;
  const next = { ...nextAttempt(previous), revision };
  const isUninstalled =
    previous.pins.length === 0 && previous.revision === previous.lastGood && !previous.isFinished;
  if (isUninstalled) return { ...next, lastGood: revision };
  return revision === next.lastGood ? returned(next) : next;
}

/** Starts the same revision again from the first stage. The clusters that run it must prove it again. */
export function retryRollout<R extends Revision>(previous: Rollout<R>): Rollout<R> {
  checkRollout(previous, "previous");
  const next = nextAttempt(previous);
  const { revision, attempt } = next;
  const pins = next.pins.map((pin) =>
    pin.revision === revision && !pin.isSettled ? { ...pin, attempt } : pin,
  );
  return { ...next, pins };
}

/** Pins every cluster to `revision` at once, and takes that for the last good one. */
export function undoRollout<R extends Revision>(previous: Rollout<R>, revision: R): Rollout<R> {
  checkRollout(previous, "previous");
  checkRevision(revision);
  const halt = { reason: "Undone", action: "Rollback" } as const;
  const next = returned({ ...nextAttempt(previous), lastGood: revision, halt });
  return revision === next.revision ? { ...next, halt: undefined } : next;
}

import type { Trial } from "./checks.js";
import type { Gate, Gated } from "./gates.js";
import type { Halt, Pin, Revision, Rollout } from "./rollout.js";

/** "Pending" has not taken the revision yet, and "Failed" is past being helped by waiting. */
export type Health = "Pending" | "Unhealthy" | "Healthy" | "Failed" | "Unreachable";

export const healths: readonly Health[] = ["Pending", "Unhealthy", "Healthy", "Failed", "Unreachable"];

/** What is seen of one cluster now. */
export interface Observation<R extends Revision = Revision> extends Gated {
  /** Default: the last stage, of the clusters that belong to no other. */
  stage?: string | undefined;
  health: Health;
  /** The revision that `health` is about. Health at any other than the cluster's pin counts for nothing. */
  revision?: R | undefined;
  /** Whether it was unhealthy at some moment since the last plan. */
  hasLapsed?: boolean | undefined;
  /** Whether it runs nothing that could show a fault. */
  isIdle?: boolean | undefined;
  /** Whether the revision changes nothing in it. It then takes the pin with its stage, whatever its health. */
  isUnchanged?: boolean | undefined;
}

/** How long one cluster has been healthy or not. It counts watched time only, so keep it in memory and never store it. */
export interface Timer {
  cluster: string;
  /** The attempt and the pin that it times. */
  subject: string;
  seenAtMs: number;
  firstHealthyAtMs?: number | undefined;
  healthySinceMs?: number | undefined;
  /** The time that counts against the deadline. */
  unhealthyMs: number;
  isUnhealthy: boolean;
}

/** One cluster, with all that a decision needs. */
export interface Cluster<R extends Revision> {
  name: string;
  stage: string;
  pin: Pin<R>;
  health: Health;
  isIdle: boolean;
  isUnchanged: boolean;
  timer: Timer;
  /** When its deadline passes, if it stays as it is. */
  dueAtMs: number;
  /** Whether it is new and blocked. Its pin is then only the one that it is going to get. */
  awaitsPin: boolean;
  /** Present if it is due for an update that can't start now. */
  gate: Gate | undefined;
  trials: readonly Trial[];
}

interface Moment<R extends Revision> {
  rollout: Rollout<R>;
  timers: ReadonlyMap<string, Timer>;
  deadlineMs: number;
  isPaused: boolean;
  gateAt: (cluster: Gated & { stage: string }) => Gate | undefined;
  nowMs: number;
}

/**
 * Lapses add up, so that a cluster that keeps crashing can't soak for ever. They stop adding up once its stage has
 * passed, or a rollout that waits for days would be failed by ordinary restarts.
 */
function timerFor<R extends Revision>(
  { name, stage, pin, health }: Pick<Cluster<R>, "name" | "stage" | "pin" | "health">,
  hasLapsed: boolean,
  { rollout, timers, isPaused, nowMs }: Moment<R>,
): Timer {
  const subject = JSON.stringify([rollout.attempt, pin.attempt, pin.revision]);
  const known = timers.get(name);
  const last = known?.subject === subject && !isPaused ? known : undefined;
  const isHealthy = health === "Healthy" && !isPaused;
  const isSoaked = rollout.isFinished === true || rollout.passed.some((each) => each.stage === stage);
  const isForgiven = isHealthy && (!pin.isSettled || isSoaked);
  const elapsedMs = last?.isUnhealthy ? Math.max(0, nowMs - last.seenAtMs) : 0;
  return {
    cluster: name,
    subject,
    seenAtMs: nowMs,
    firstHealthyAtMs: last?.firstHealthyAtMs ?? (isHealthy ? nowMs : undefined),
    healthySinceMs: isHealthy ? ((hasLapsed ? undefined : last?.healthySinceMs) ?? nowMs) : undefined,
    unhealthyMs: isForgiven ? 0 : (last?.unhealthyMs ?? 0) + elapsedMs,
    isUnhealthy: !isPaused && health !== "Healthy" && health !== "Unreachable",
  };
}

/** Joins an observation with the cluster's pin and timer. A new cluster is pinned to the last good revision. */
export function clusterFrom<R extends Revision>(
  observation: Observation<R> & { stage: string },
  stored: Pin<R> | undefined,
  moment: Moment<R>,
): Cluster<R> {
  const { name, stage, isIdle = false, isUnchanged = false, hasLapsed = false } = observation;
  const { rollout, deadlineMs, nowMs } = moment;
  const pin = stored ?? {
    cluster: name,
    revision: rollout.lastGood,
    cause: "Joined",
    attempt: rollout.attempt,
  };
  const awaitsPin = !stored && observation.isBlocked === true;
  const counts =
    observation.health === "Unreachable" || (observation.revision === pin.revision && !awaitsPin);
  const health = counts ? observation.health : "Pending";
  const timer = timerFor(
    { name, stage, pin, health },
    hasLapsed,
    awaitsPin ? { ...moment, isPaused: true } : moment,
  );
  const isOutdated = pin.revision !== rollout.revision && !rollout.halt && !isUnchanged;
  return {
    name,
    stage,
    pin: health === "Healthy" && !pin.isSettled ? { ...pin, isSettled: true } : pin,
    health,
    isIdle,
    isUnchanged,
    timer,
    dueAtMs: timer.isUnhealthy ? nowMs + deadlineMs - timer.unhealthyMs : Infinity,
    awaitsPin,
    gate: awaitsPin || isOutdated || pin.isBehind ? moment.gateAt(observation) : undefined,
    trials: [],
  };
}

export function failureOf(
  { health, dueAtMs, trials }: Cluster<Revision>,
  nowMs: number,
): Pick<Halt, "reason" | "check"> | undefined {
  if (health === "Failed") return { reason: "Failed" };
  const failed = trials.find(({ hasFailed }) => hasFailed);
  if (failed) return { reason: "CheckFailed", check: failed.probe.check.name };
  return dueAtMs <= nowMs ? { reason: "DeadlineExceeded" } : undefined;
}

export const isReachable = ({ health }: Cluster<Revision>) => health !== "Unreachable";
export const namesOf = (clusters: readonly { name: string }[]) => clusters.map(({ name }) => name);

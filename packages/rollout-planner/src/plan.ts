import {
  clusterFrom,
  failureOf,
  healths,
  isReachable,
  namesOf,
  type Cluster,
  type Observation,
  type Timer,
} from "./clusters.js";
import type { Probe, Reading } from "./checks.js";
import { gateFinder, type Gate, type Gated, type Override } from "./gates.js";
import { withTrials } from "./probes.js";
import { checkFreezes, type Freeze } from "./windows.js";
import { RolloutInputError, check, checkDistinct, checkNamed, isObject } from "./input.js";
import { checkRollout, returned, type Pin, type Revision, type Rollout } from "./rollout.js";
import { admit, gateWait, missedIn, runStages, withInheritance, type Group, type Wait } from "./stages.js";
import { checkStrategy, lastStageName, type Stage, type Strategy } from "./strategy.js";

export interface RolloutInput<R extends Revision = Revision> {
  strategy: Strategy;
  /** From `startRollout`, or from the last plan. */
  rollout: Rollout<R>;
  /** Every cluster that takes part, in the order in which each stage should update them. */
  clusters: readonly Observation<R>[];
  /** The stages that are approved for this attempt. */
  approved?: readonly string[] | undefined;
  /** The stages that someone has approved who is no author of the revision. */
  approvedIndependently?: readonly string[] | undefined;
  /** The stages that can't try the revision. Each waits for as long as it is listed. */
  untested?: readonly string[] | undefined;
  /** The stages that a person has let go on without a test: one listed in `untested`, or a check that has no result. */
  waived?: readonly string[] | undefined;
  /** The latest reading of each of the last plan's probes. */
  readings?: readonly Reading[] | undefined;
  freezes?: readonly Freeze[] | undefined;
  /** The windows and freezes that are lifted for this attempt. */
  overrides?: readonly Override[] | undefined;
  /** While it is set no update starts, as when the revision is about to be replaced. A failure still counts. */
  isHeld?: boolean | undefined;
  /** While it is set no stage goes on and no deadline runs. A soak starts again afterwards. */
  isPaused?: boolean | undefined;
  /** From the last plan. Without them, soaks and deadlines start now. */
  timers?: readonly Timer[] | undefined;
  nowMs: number;
  /** The time by the calendar, for windows and freezes, if `nowMs` comes from a steady clock. Default `nowMs`. */
  dateMs?: number | undefined;
}

export type Phase = "Progressing" | "AwaitingApproval" | "Complete" | "Failed" | "RolledBack";

export interface StagePlan {
  name: string;
  clusters: string[];
  /** Its own soak, or a longer one that it has inherited. */
  soakMs: number;
  /** Whether it needs an approval, its own or an inherited one. */
  approval: boolean;
  /** Present if that approval, its own or an inherited one, has to be an independent one. */
  independentApproval?: true;
  /** The stages whose checks it runs, which can include earlier ones. */
  checksFrom: string[];
  hasWindows: boolean;
}

export interface RolloutPlan<R extends Revision = Revision> {
  /** Store it before any cluster is given its pin. */
  rollout: Rollout<R>;
  phase: Phase;
  wait?: Wait | undefined;
  stages: StagePlan[];
  timers: Timer[];
  /** What has to be measured now. */
  probes: Probe[];
  /** The clusters that are due for an update, and could not start it now even if it were their turn. */
  gates: Gate[];
  /** When to plan again, if nothing is observed to change before. */
  recheckAtMs?: number | undefined;
}

/** The calendar can jump, as when a clock is put right. */
const calendarRecheckMs = 600_000;

type Decision<R extends Revision> = Pick<RolloutPlan<R>, "rollout" | "phase" | "wait">;

function pinning<R extends Revision>(rollout: Rollout<R>, clusters: Cluster<R>[], revision: R): Rollout<R> {
  const names = new Set(namesOf(clusters));
  const moved = (cluster: string): Pin<R> => ({
    cluster,
    revision,
    cause: "Stage",
    attempt: rollout.attempt,
  });
  return { ...rollout, pins: rollout.pins.map((pin) => (names.has(pin.cluster) ? moved(pin.cluster) : pin)) };
}

/** A cluster that a rollout was completed without gets that revision when it is back. */
function catchUp<R extends Revision>(rollout: Rollout<R>, groups: Group<R>[]): Rollout<R> {
  const pins = new Map(rollout.pins.map((pin) => [pin.cluster, pin]));
  const admitted = groups.flatMap((group) => {
    const clusters = group.clusters.map((each) => ({ ...each, pin: pins.get(each.name) ?? each.pin }));
    return admit(
      { ...group, clusters },
      clusters.filter(({ pin }) => pin.isBehind),
    );
  });
  return pinning(rollout, admitted, rollout.lastGood);
}

/** A rollback is over once the clusters that were returned are healthy. One that is stuck has failed until they are. */
function followHalt<R extends Revision>(rollout: Rollout<R>, groups: Group<R>[], nowMs: number): Decision<R> {
  if (rollout.halt?.action === "Pause") return { rollout, phase: "Failed" };
  if (rollout.isFinished) return { rollout, phase: "RolledBack" };
  const returning = groups.map((group) => ({
    ...group,
    clusters: group.clusters.filter(({ pin, isUnchanged, awaitsPin }) =>
      pin.cause === "Return" ? !isUnchanged : pin.cause === "Joined" && !pin.isSettled && !awaitsPin,
    ),
  }));
  const decision = followLastGood(rollout, returning, nowMs);
  return decision.phase === "Complete" ? { ...decision, phase: "RolledBack" } : decision;
}

/** There is nothing to return to, so a failure lasts only until the clusters recover. */
function followLastGood<R extends Revision>(
  rollout: Rollout<R>,
  groups: Group<R>[],
  nowMs: number,
): Decision<R> {
  const clusters = groups.flatMap((group) => group.clusters);
  const unready = clusters.filter((cluster) => isReachable(cluster) && cluster.health !== "Healthy");
  const missed = groups.flatMap(missedIn);
  if (unready.length > 0 && unready.every(({ awaitsPin }) => awaitsPin))
    return { rollout, phase: "Progressing", wait: gateWait(unready) };
  if (unready.length > 0) {
    const failed = unready.filter((cluster) => failureOf(cluster, nowMs));
    const awaited = failed.length > 0 ? failed : unready.filter(({ awaitsPin }) => !awaitsPin);
    const wait = { for: "Health" as const, clusters: namesOf(awaited) };
    return { rollout, phase: failed.length > 0 ? "Failed" : "Progressing", wait };
  }
  if (missed.length > 0)
    return { rollout, phase: "Progressing", wait: { for: "Reachability", clusters: namesOf(missed) } };
  return { rollout: { ...rollout, isFinished: true }, phase: "Complete" };
}

function haltAt<R extends Revision>(
  failed: Cluster<R>,
  rollout: Rollout<R>,
  input: RolloutInput<R>,
): Decision<R> {
  const { onFailure: action = "Rollback" } = input.strategy;
  const failure = failureOf(failed, input.nowMs) ?? { reason: "Failed" };
  const halted = { ...rollout, halt: { ...failure, action, cluster: failed.name, stage: failed.stage } };
  if (action === "Pause") return { rollout: halted, phase: "Failed" };
  const next = returned(halted);
  const moved = next.pins.filter((pin, index) => pin !== halted.pins[index]).map(({ cluster }) => cluster);
  return { rollout: next, phase: "Progressing", wait: { for: "Health", clusters: moved } };
}

function decide<R extends Revision>(
  rollout: Rollout<R>,
  groups: Group<R>[],
  input: RolloutInput<R>,
): Decision<R> {
  const { waived = [], isPaused, isHeld, nowMs } = input;
  const untested = input.untested?.filter((stage) => !waived.includes(stage)) ?? [];
  const approved = namesOf(
    groups.filter(({ name, independentApproval }) =>
      (independentApproval ? input.approvedIndependently : input.approved)?.includes(name),
    ),
  );
  const { revision } = rollout;
  const clusters = groups.flatMap((group) => group.clusters);
  const waiting = (what: Wait["for"]): Decision<R> => ({
    rollout,
    phase: "Progressing",
    wait: { for: what, clusters: namesOf(clusters) },
  });
  if (rollout.halt) return followHalt(rollout, groups, nowMs);
  if (rollout.isFinished) return { rollout, phase: "Complete" };
  if (isPaused) return waiting("Resume");
  if (clusters.length === 0) return waiting("Clusters");
  if (!clusters.some(isReachable)) return waiting("Reachability");
  if (revision === rollout.lastGood) return followLastGood(rollout, groups, nowMs);

  const failed = clusters.find(
    (cluster) => cluster.pin.revision === revision && !cluster.isUnchanged && failureOf(cluster, nowMs),
  );
  if (failed) return haltAt(failed, rollout, input);
  if (isHeld) return waiting("Resume");
  const { admitted, passed, wait } = runStages(groups, { rollout, approved, untested, nowMs });
  const next = pinning({ ...rollout, passed }, admitted, revision);
  const needsPerson = wait?.for === "Approval" || wait?.for === "Test" || wait?.for === "Data";
  if (wait) return { rollout: next, phase: needsPerson ? "AwaitingApproval" : "Progressing", wait };
  const pins = next.pins.map((pin) => (pin.revision === revision ? pin : { ...pin, isBehind: true }));
  return { rollout: { ...next, pins, lastGood: revision, isFinished: true }, phase: "Complete" };
}

const stagesOf = ({ stages }: Strategy): Stage[] => [...stages, { name: lastStageName }];

function clustersOf<R extends Revision>(input: RolloutInput<R>): Cluster<R>[] {
  const { strategy, rollout, isPaused = false, nowMs } = input;
  checkNamed(input.clusters, "clusters");
  checkDistinct(namesOf(input.clusters), "clusters");
  const gateFinders = new Map(stagesOf(strategy).map((stage) => [stage.name, gateFinder(stage, input)]));
  const gateAt = (cluster: Gated & { stage: string }) => gateFinders.get(cluster.stage)?.(cluster);
  const pins = new Map(rollout.pins.map((pin) => [pin.cluster, pin]));
  const timers = new Map(input.timers?.map((timer) => [timer.cluster, timer]));
  const moment = { rollout, timers, deadlineMs: strategy.deadlineMs ?? Infinity, isPaused, gateAt, nowMs };
  return input.clusters.map(({ stage = lastStageName, ...observation }) => {
    if (!gateFinders.has(stage))
      throw new RolloutInputError(`Cluster "${observation.name}" is in the unknown stage "${stage}"`);
    if (!healths.includes(observation.health))
      throw new RolloutInputError(
        `The health of cluster "${observation.name}" must be one of ${healths.join(", ")}`,
      );
    return clusterFrom({ ...observation, stage }, pins.get(observation.name), moment);
  });
}

/** Which revision each cluster should run now. Call it whenever an observation changes, and at `recheckAtMs`. */
export function planRollout<R extends Revision>(input: RolloutInput<R>): RolloutPlan<R> {
  check(isObject(input), "input", "an object");
  const { strategy, waived = [], isPaused, isHeld, nowMs, dateMs = nowMs } = input;
  checkStrategy(strategy);
  checkRollout(input.rollout, "rollout");
  check(Number.isFinite(nowMs), "nowMs", "a number");
  check(Number.isFinite(dateMs), "dateMs", "a number");
  checkFreezes(input.freezes ?? []);
  const clusters = clustersOf(input);
  const readings = new Map(input.readings?.map((reading) => [reading.probe, reading]));
  const evidence = { readings, waived, deadlineMs: strategy.deadlineMs ?? Infinity, nowMs };
  const groups = withInheritance(
    stagesOf(strategy)
      .map((stage) => ({ ...stage, clusters: clusters.filter((each) => each.stage === stage.name) }))
      .filter((group) => group.name !== lastStageName || group.clusters.length > 0),
    input.rollout,
  ).map((group) => withTrials(group, input.rollout, evidence));
  const pins = clusters.flatMap(({ pin, awaitsPin }) => (awaitsPin ? [] : pin));
  const { rollout, ...decision } = decide({ ...input.rollout, pins }, groups, input);
  const trials = groups
    .filter(({ name }) => !rollout.halt && !rollout.passed.some(({ stage }) => stage === name))
    .flatMap((group) => group.clusters.flatMap((cluster) => cluster.trials));
  const gates = clusters.flatMap(({ gate }) => gate ?? []);
  const recheckAtMs = [
    decision.wait?.for === "Soak" ? decision.wait.untilMs : undefined,
    ...clusters.map(({ dueAtMs }) => dueAtMs),
    ...trials.map(({ overdueAtMs }) => overdueAtMs),
    ...gates.map(({ untilMs }) => untilMs && nowMs + Math.min(untilMs - dateMs, calendarRecheckMs)),
  ].reduce(
    (soonest: number, time = Infinity) => (time > nowMs ? Math.min(soonest, time) : soonest),
    Infinity,
  );
  return {
    ...decision,
    rollout: isPaused === true || isHeld === true ? rollout : catchUp(rollout, groups),
    stages: groups.map(
      ({ name, clusters, soakMs = 0, approval = false, independentApproval, checksFrom, windows = [] }) => ({
        name,
        clusters: namesOf(clusters),
        soakMs,
        approval,
        ...(independentApproval && { independentApproval }),
        checksFrom: namesOf(checksFrom),
        hasWindows: windows.length > 0,
      }),
    ),
    timers: clusters.map(({ timer }) => timer),
    probes: trials.map(({ probe }) => probe),
    gates,
    recheckAtMs: recheckAtMs < Infinity ? recheckAtMs : undefined,
  };
}

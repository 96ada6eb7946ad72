import { failureOf, isReachable, namesOf, type Cluster } from "./clusters.js";
import type { Gate } from "./gates.js";
import type { Revision, Rollout } from "./rollout.js";
import type { Stage } from "./strategy.js";

/** What has to happen before a rollout goes on. */
export interface Wait {
  /**
   * "Resume" is for a plan that is paused or held, "Clusters" for one that has none to try the revision in, and "Test"
   * for a stage that is listed as untested. "Checks" is for a good measurement, and turns into "Data", which asks for a
   * person, once a check has had no result until the deadline.
   */
  for:
    | "Health"
    | "Soak"
    | "Approval"
    | "Reachability"
    | "Resume"
    | "Clusters"
    | "Test"
    | "Checks"
    | "Data"
    | Gate["for"];
  stage?: string | undefined;
  clusters: string[];
  /** When the soak ends, or the first of the clusters' gates opens. */
  untilMs?: number | undefined;
}

export interface Group<R extends Revision> extends Stage {
  clusters: Cluster<R>[];
  /** The stages whose checks it runs: itself, and those that it has inherited from. */
  checksFrom: readonly Stage[];
}

/** What the clusters wait for at the gate that opens first. */
export function gateWait(clusters: readonly Cluster<Revision>[]): Wait | undefined {
  const gates = clusters.flatMap(({ gate }) => gate ?? []);
  const [first] = gates.toSorted((a, b) => (a.untilMs ?? Number.MAX_VALUE) - (b.untilMs ?? Number.MAX_VALUE));
  const alike = gates.filter((gate) => gate.for === first?.for && gate.untilMs === first.untilMs);
  return first && { for: first.for, clusters: alike.map(({ cluster }) => cluster), untilMs: first.untilMs };
}

const isUnproven = ({ trials }: Cluster<Revision>) => trials.some(({ isGood }) => !isGood);

/** The unreachable clusters, if they are more than the stage may do without. */
export function missedIn<R extends Revision>({ clusters, maxUnreachable = 0 }: Group<R>): Cluster<R>[] {
  const unreachable = clusters.filter((cluster) => !isReachable(cluster));
  return unreachable.length > maxUnreachable ? unreachable : [];
}

/**
 * Those of the candidates that are updated now. One that is unsettled goes first, since it is disrupted already. A
 * cluster takes up a slot until it is healthy and its checks are good.
 */
export function admit<R extends Revision>(group: Group<R>, candidates: Cluster<R>[]): Cluster<R>[] {
  const isSkipped = (cluster: Cluster<R>) => !isReachable(cluster) && missedIn(group).length === 0;
  const reachable = candidates.filter((each) => isReachable(each) && !each.gate);
  const updating = group.clusters.filter(
    (each) =>
      isUnproven(each) ||
      (each.pin.cause === "Stage" && !each.pin.isSettled && !isSkipped(each) && !reachable.includes(each)),
  );
  return reachable
    .toSorted((a, b) => Number(a.pin.isSettled ?? false) - Number(b.pin.isSettled ?? false))
    .slice(0, Math.max(0, (group.maxConcurrency ?? Infinity) - updating.length));
}

/**
 * The stages with what they inherit. One that has proved nothing hands on its soak and checks, and one in which nothing
 * changes its approval too, so that no safeguard is lost on the way to the first cluster that does change.
 */
export function withInheritance<R extends Revision>(
  groups: readonly Omit<Group<R>, "checksFrom">[],
  { passed }: Rollout<R>,
): Group<R>[] {
  let owed = { soakMs: 0, approval: false, independentApproval: false, checksFrom: [] as readonly Stage[] };
  return groups.map((group) => {
    const soakMs = Math.max(group.soakMs ?? 0, owed.soakMs);
    const independentApproval = group.independentApproval === true || owed.independentApproval;
    const approval = group.approval === true || owed.approval || independentApproval;
    const checksFrom = group.checks?.length ? [...owed.checksFrom, group] : owed.checksFrom;
    const isSkipped = group.clusters.every(({ isUnchanged }) => isUnchanged);
    const pass = passed.find(({ stage }) => stage === group.name);
    const handsOn = pass ? pass.provedNothing : provesNothing(group);
    owed = {
      soakMs: handsOn ? soakMs : 0,
      approval: isSkipped && handsOn === true && approval,
      independentApproval: isSkipped && handsOn === true && independentApproval,
      checksFrom: handsOn ? checksFrom : [],
    };
    return { ...group, soakMs, approval, independentApproval, checksFrom };
  });
}

const provesNothing = ({ clusters }: Pick<Group<Revision>, "clusters">) =>
  clusters.every((cluster) => cluster.isIdle || cluster.isUnchanged || !isReachable(cluster));

interface Turn<R extends Revision> {
  rollout: Rollout<R>;
  approved: readonly string[];
  untested: readonly string[];
  nowMs: number;
}

/** Which of the clusters that the revision changes get it now, and what their stage then waits for. */
function runStage<R extends Revision>(
  group: Group<R>,
  { rollout, approved, untested, nowMs }: Turn<R>,
): { admitted: Cluster<R>[]; wait: Wait | undefined } {
  const { name: stage, clusters, soakMs = 0 } = group;
  const { revision, attempt } = rollout;
  const hasPassed = rollout.passed.some((each) => each.stage === stage);
  const waiting = (what: Wait["for"], awaited: Cluster<R>[]) => ({
    for: what,
    stage,
    clusters: namesOf(awaited),
  });
  const outdated = clusters.filter(({ pin }) => pin.revision !== revision);
  if (!hasPassed && group.approval && outdated.length > 0 && !approved.includes(stage))
    return { admitted: [], wait: waiting("Approval", outdated) };

  const isJoining = (each: Cluster<R>) =>
    each.pin.cause === "Joined" &&
    each.pin.attempt === attempt &&
    !each.pin.isSettled &&
    !failureOf(each, nowMs);
  const admitted = admit(
    group,
    outdated.filter((each) => !isJoining(each)),
  );
  const reachable = clusters.filter(isReachable);
  const unready = reachable.filter(({ pin, health }) => pin.revision !== revision || health !== "Healthy");
  const active = unready.filter(
    (each) =>
      !each.awaitsPin && (each.pin.revision === revision || isJoining(each) || admitted.includes(each)),
  );
  const missed = missedIn(group);
  if (active.length > 0) return { admitted, wait: waiting("Health", active) };
  const silent = reachable.filter(({ trials }) => trials.some(({ overdueAtMs }) => overdueAtMs <= nowMs));
  if (silent.length > 0) return { admitted, wait: waiting("Data", silent) };
  const gated = gateWait(unready);
  const unproven = reachable.filter(isUnproven);
  if (unproven.length > 0 && unready.some(({ gate }) => !gate))
    return { admitted, wait: waiting("Checks", unproven) };
  if (gated) return { admitted, wait: { ...gated, stage } };
  if (unready.length > 0 || (!hasPassed && missed.length > 0))
    return { admitted, wait: waiting("Reachability", missed) };
  if (!hasPassed && untested.includes(stage)) return { admitted, wait: waiting("Test", clusters) };

  const untilMs = Math.max(...reachable.map(({ timer }) => timer.healthySinceMs ?? nowMs)) + soakMs;
  const isSoaking = !hasPassed && !provesNothing(group) && untilMs > nowMs;
  if (isSoaking) return { admitted, wait: { ...waiting("Soak", reachable), untilMs } };
  const unmeasured = reachable.filter(({ trials }) => trials.some(({ hasPassed }) => !hasPassed));
  return { admitted, wait: unmeasured.length > 0 ? waiting("Checks", unmeasured) : undefined };
}

/** Goes through the stages until one has to wait. A stage that has passed holds up the rest while it is unhealthy. */
export function runStages<R extends Revision>(
  groups: readonly Group<R>[],
  turn: Turn<R>,
): { admitted: Cluster<R>[]; passed: Rollout["passed"]; wait: Wait | undefined } {
  const passed = [...turn.rollout.passed];
  const admitted: Cluster<R>[] = [];
  for (const group of groups) {
    const changed = group.clusters.filter(({ isUnchanged }) => !isUnchanged);
    const { wait, ...stage } = runStage({ ...group, clusters: changed }, turn);
    admitted.push(...stage.admitted);
    if (wait) return { admitted, passed, wait };
    admitted.push(
      ...group.clusters.filter(
        ({ isUnchanged, pin }) => isUnchanged && pin.revision !== turn.rollout.revision,
      ),
    );
    if (!passed.some(({ stage }) => stage === group.name))
      passed.push({ stage: group.name, ...(provesNothing(group) && { provedNothing: true }) });
  }
  return { admitted, passed, wait: undefined };
}

import { failureOf, isReachable, namesOf, type Cluster } from "./clusters.js";
import type { Revision, Rollout } from "./rollout.js";
import type { Stage } from "./strategy.js";

/** What has to happen before a rollout goes on. */
export interface Wait {
  /**
   * "Resume" is for a plan that is paused or held, "Clusters" for one that has none to try the revision in, and "Test"
   * for a stage that is listed as untested.
   */
  for: "Health" | "Soak" | "Approval" | "Reachability" | "Resume" | "Clusters" | "Test";
  stage?: string | undefined;
  clusters: string[];
  /** When the soak ends. */
  untilMs?: number | undefined;
}

export interface Group<R extends Revision> extends Stage {
  clusters: Cluster<R>[];
}

/** The unreachable clusters, if they are more than the stage may do without. */
export function missedIn<R extends Revision>({ clusters, maxUnreachable = 0 }: Group<R>): Cluster<R>[] {
  const unreachable = clusters.filter((cluster) => !isReachable(cluster));
  return unreachable.length > maxUnreachable ? unreachable : [];
}

/** Those of the candidates that are updated now. One that is unsettled goes first, since it is disrupted already. */
export function admit<R extends Revision>(group: Group<R>, candidates: Cluster<R>[]): Cluster<R>[] {
  const isSkipped = (cluster: Cluster<R>) => !isReachable(cluster) && missedIn(group).length === 0;
  const reachable = candidates.filter(isReachable);
  const updating = group.clusters.filter(
    (each) =>
      each.pin.cause === "Stage" && !each.pin.isSettled && !isSkipped(each) && !reachable.includes(each),
  );
  return reachable
    .toSorted((a, b) => Number(a.pin.isSettled ?? false) - Number(b.pin.isSettled ?? false))
    .slice(0, Math.max(0, (group.maxConcurrency ?? Infinity) - updating.length));
}

/**
 * The stages with what they inherit. One that has proved nothing hands on its soak, and one in which nothing
 * changes its approval too, so that no safeguard is lost on the way to the first cluster that does change.
 */
export function withInheritance<R extends Revision>(
  groups: readonly Group<R>[],
  { passed }: Rollout<R>,
): Group<R>[] {
  let owed = { soakMs: 0, approval: false };
  return groups.map((group) => {
    const soakMs = Math.max(group.soakMs ?? 0, owed.soakMs);
    const approval = group.approval === true || owed.approval;
    const isSkipped = group.clusters.every(({ isUnchanged }) => isUnchanged);
    const pass = passed.find(({ stage }) => stage === group.name);
    const handsOn = pass ? pass.provedNothing : provesNothing(group);
    owed = { soakMs: handsOn ? soakMs : 0, approval: isSkipped && handsOn === true && approval };
    return { ...group, soakMs, approval };
  });
}

const provesNothing = ({ clusters }: Group<Revision>) =>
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
    (each) => each.pin.revision === revision || isJoining(each) || admitted.includes(each),
  );
  const missed = missedIn(group);
  if (active.length > 0) return { admitted, wait: waiting("Health", active) };
  if (unready.length > 0 || (!hasPassed && missed.length > 0))
    return { admitted, wait: waiting("Reachability", missed) };
  if (!hasPassed && untested.includes(stage)) return { admitted, wait: waiting("Test", clusters) };

  const untilMs = Math.max(...reachable.map(({ timer }) => timer.healthySinceMs ?? nowMs)) + soakMs;
  const isSoaking = !hasPassed && !provesNothing(group) && untilMs > nowMs;
  return { admitted, wait: isSoaking ? { ...waiting("Soak", reachable), untilMs } : undefined };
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

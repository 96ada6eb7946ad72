// Which checks are measured where.
import { shortIntervalOf, trialOf, type Probe, type Reading, type Trial } from "./checks.js";
import { isReachable, type Cluster } from "./clusters.js";
import type { Revision, Rollout } from "./rollout.js";
import type { Group } from "./stages.js";

interface Evidence {
  readings: ReadonlyMap<string, Reading>;
  waived: readonly string[];
  deadlineMs: number;
  nowMs: number;
}

function probesIn(
  { name: cluster, timer }: Cluster<Revision>,
  { checksFrom, soakMs = 0 }: Group<Revision>,
  attempt: number,
): Probe[] {
  const { subject, firstHealthyAtMs, healthySinceMs = Infinity } = timer;
  if (firstHealthyAtMs === undefined) return [];
  return checksFrom.flatMap(({ name: stage, checks = [] }) =>
    checks.map((check) => {
      const { name, min, max, version } = check;
      const settlingMs = shortIntervalOf(check);
      return {
        id: JSON.stringify([cluster, stage, name, min, max, version, subject, firstHealthyAtMs]),
        attempt,
        cluster,
        stage,
        check,
        firstAtMs: firstHealthyAtMs + settlingMs,
        finalAtMs: Math.max(firstHealthyAtMs + settlingMs, healthySinceMs + soakMs),
      };
    }),
  );
}

/** The stage with its clusters' trials. A cluster is measured from when it is healthy at the revision until its stage passes. */
export function withTrials<R extends Revision>(
  group: Group<R>,
  { revision, lastGood, attempt, halt, isFinished, passed }: Rollout<R>,
  { readings, waived, ...terms }: Evidence,
): Group<R> {
  const isOver = halt ?? (isFinished === true || passed.some(({ stage }) => stage === group.name));
  if (isOver || revision === lastGood || group.checksFrom.length === 0) return group;
  const isWaived = waived.includes(group.name);
  const trialsIn = (cluster: Cluster<R>): Trial[] =>
    cluster.pin.revision === revision && isReachable(cluster) && !cluster.isIdle && !cluster.isUnchanged
      ? probesIn(cluster, group, attempt).map((probe) =>
          trialOf(probe, readings.get(probe.id), { isWaived, ...terms }),
        )
      : [];
  return { ...group, clusters: group.clusters.map((cluster) => ({ ...cluster, trials: trialsIn(cluster) })) };
}

import {
  awaitsAgent,
  hasAgent,
  isClusterReady,
  isDrained,
  readyCondition,
  type KubeFedCluster,
} from "../api/resources/cluster.js";
import type { Settings } from "../api/resources/settings.js";

type Delays = Pick<Settings["scheduler"], "availableDelayMs" | "unavailableDelayMs">;

export interface Availability {
  /** "returning" and "failing" last for their delays. Such a cluster keeps its share, and gets no more. */
  state: "available" | "returning" | "failing" | "failed";
  sinceMs: number;
  /** When the state will pass by itself. */
  untilMs?: number;
  /** It is in service and has been reached through the gateway, so it fails when that does. */
  needsGateway?: true;
}

export function availabilityOf(cluster: KubeFedCluster, delays: Delays, nowMs: number): Availability {
  const availability = stateOf(cluster, delays, nowMs);
  const needsGateway = hasAgent(cluster) && !awaitsAgent(cluster) && !isDrained(cluster);
  return needsGateway ? { needsGateway: true, ...availability } : availability;
}

function stateOf(cluster: KubeFedCluster, delays: Delays, nowMs: number): Availability {
  const joinedMs = Date.parse(cluster.metadata.creationTimestamp ?? "") || 0;
  const sinceMs = Date.parse(readyCondition(cluster)?.lastTransitionTime ?? "") || joinedMs;
  if (!isClusterReady(cluster)) {
    const untilMs = sinceMs + delays.unavailableDelayMs;
    return nowMs < untilMs ? { state: "failing", sinceMs, untilMs } : { state: "failed", sinceMs };
  }
  const untilMs = sinceMs + delays.availableDelayMs;
  const isBack = sinceMs !== joinedMs && nowMs < untilMs;
  return isBack ? { state: "returning", sinceMs, untilMs } : { state: "available", sinceMs };
}

/** The earliest of the times that are still to come, or `Infinity`. */
export const firstAfter = (nowMs: number, times: readonly (number | undefined)[]) =>
  Math.min(...times.map((atMs = Infinity) => (atMs > nowMs ? atMs : Infinity)));

export const isDown = ({ state }: Availability) => state === "failing" || state === "failed";

/**
 * Whether so many clusters failed together that the host's side is the likelier fault: most of those with a share, or
 * one of them along with most of the fleet's agents.
 */
export function isBraked(
  sharers: readonly Availability[],
  fleet: () => readonly Availability[],
  wasBraked: boolean,
  { unavailableDelayMs }: Pick<Delays, "unavailableDelayMs">,
): boolean {
  const haveFailed = (group: readonly Availability[]) => failedTogether(group, wasBraked, unavailableDelayMs);
  const hasLostAgent = sharers.some((each) => each.needsGateway && isDown(each));
  return haveFailed(sharers) || (hasLostAgent && haveFailed(fleet().filter((each) => each.needsGateway)));
}

function failedTogether(group: readonly Availability[], wasBraked: boolean, unavailableDelayMs: number) {
  const isMost = (count: number) => count >= 2 && count > group.length / 2;
  const failures = group.filter(isDown).map(({ sinceMs }) => sinceMs);
  if (wasBraked) return isMost(failures.length);
  return failures.some((first) =>
    isMost(failures.filter((time) => time >= first && time - first <= unavailableDelayMs).length),
  );
}

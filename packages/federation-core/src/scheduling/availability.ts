import { isClusterReady, readyCondition, type KubeFedCluster } from "../api/resources/cluster.js";
import type { Settings } from "../api/resources/settings.js";

type Delays = Pick<Settings["scheduler"], "availableDelayMs" | "unavailableDelayMs">;

export interface Availability {
  /** "returning" and "failing" last for their delays. Such a cluster keeps its share, and gets no more. */
  state: "available" | "returning" | "failing" | "failed";
  sinceMs: number;
  /** When the state will pass by itself. */
  untilMs?: number;
}

export function availabilityOf(cluster: KubeFedCluster, delays: Delays, nowMs: number): Availability {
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

/** Whether so many clusters with a share failed together that the host's own network is the likelier fault. */
export function isBraked(
  sharers: readonly Availability[],
  wasBraked: boolean,
  { unavailableDelayMs }: Pick<Delays, "unavailableDelayMs">,
): boolean {
  const isMost = (count: number) => count >= 2 && count > sharers.length / 2;
  const failures = sharers.filter(isDown).map(({ sinceMs }) => sinceMs);
  if (wasBraked) return isMost(failures.length);
  return failures.some((first) =>
    isMost(failures.filter((time) => time >= first && time - first <= unavailableDelayMs).length),
  );
}

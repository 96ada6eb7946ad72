import type { Bounds, Carry } from "../api/stored-state.js";
import { divideMinimum } from "./autoscaler.js";
import type { Assignment } from "./handover.js";
import { less, type Situation, type Target } from "./targets.js";

/** As long as an autoscaler waits by default before it scales down. By then the load has followed the replicas. */
const carryMs = 5 * 60_000;

const maximumOf = ({ target, overflow, health }: Target) =>
  target + (health.state === "available" ? overflow : 0);

/** What its autoscaler is allowed now. */
function boundsIn({ remembered, assigned = 0 }: Target): Bounds {
  return { min: remembered.min ?? assigned, max: remembered.max ?? assigned };
}

/** A cluster that should leave gets only the part that the others have no place for. */
function minimaOf(targets: readonly Target[], total: number, situation: Situation): Map<string, number> {
  const maximaOf = (leaving: boolean) =>
    Object.fromEntries(
      targets.filter((site) => site.leaving === leaving).map(({ name, target }) => [name, target]),
    );
  const staying = divideMinimum(total, maximaOf(false), situation);
  const rest = less(total, [...staying.values()]);
  const evenly = { key: situation.key, preferences: { "*": { weight: 1 } } };
  return new Map([...staying, ...divideMinimum(rest, maximaOf(true), evenly)]);
}

interface HandoverTerms {
  min: number;
  /** Whether the autoscaler's own minimum is 0. */
  allowsZero: boolean;
  carry: Carry | undefined;
  nowMs: number;
}

/**
 * The handover for a workload whose members scale it. The targets are shares of the autoscaler's maximum. A cluster
 * that runs more than its new maximum keeps the old one, and the minimum is raised to all that the fleet runs, until
 * the other clusters have their part of that ready. No minimum goes down before then, unless a user lowers it.
 */
export function planBoundsHandover(
  targets: readonly Target[],
  situation: Situation,
  { min, allowsZero, carry: stored, nowMs }: HandoverTerms,
): { assignments: Assignment[]; carry: Carry | undefined; toZero: boolean } {
  const isEdited = situation.changed || situation.scaled;
  const donors = targets.filter((site) => {
    const { leaving, running = Infinity } = site;
    return (leaving || !isEdited) && Math.min(running, boundsIn(site).max) > maximumOf(site);
  });

  let carry = (stored?.untilMs ?? Infinity) > nowMs ? stored : undefined;
  const isMoving = carry !== undefined && carry.untilMs === undefined;
  // The load of a cluster that has failed has moved already.
  if (!isMoving && donors.some(({ running }) => running !== undefined)) {
    const runs = ({ running, leaving, assigned = 0 }: Target) => running ?? (leaving ? 0 : assigned);
    const total = targets.reduce((sum, site) => sum + runs(site), 0);
    carry = { total: Math.max(total, carry?.total ?? 0) };
  }

  const minima = minimaOf(targets, Math.max(min, carry?.total ?? 0), situation);
  // Nothing would ever wake a replacement that has no load.
  const toZero = allowsZero && !carry;
  const waits =
    !toZero &&
    targets.some(
      (site) => site.health.state === "available" && (site.ready ?? 0) < (minima.get(site.name) ?? 0),
    );
  const lingerers = waits ? donors : [];

  const assignments = targets.map((site): Assignment => {
    const before = boundsIn(site);
    const share = minima.get(site.name) ?? 0;
    const lingers = lingerers.includes(site);
    const maxReplicas = lingers ? before.max : share && maximumOf(site);
    const keepsMinimum = lingers || (waits && !isEdited);
    const replicas = keepsMinimum ? Math.max(share, Math.min(before.min, maxReplicas)) : share;
    return { ...site, replicas, maxReplicas, lingering: replicas - share, growsFrom: undefined };
  });
  return {
    assignments,
    toZero,
    carry: carry && lingerers.length === 0 ? { untilMs: nowMs + carryMs, ...carry } : carry,
  };
}

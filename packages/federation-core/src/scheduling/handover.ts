import { keepableIn, type Situation, type Target } from "./targets.js";

export interface Assignment extends Target {
  /** What it is to be asked to run, or its autoscaler's minimum. */
  replicas: number;
  /** Its autoscaler's maximum. */
  maxReplicas?: number | undefined;
  /** The part of that which only waits for replacements. */
  lingering: number;
  growsFrom: number | undefined;
}

/**
 * Raises clusters to their targets at once, and lowers the others only as the new replicas become ready. A user's
 * change or a newly joined cluster waits for nothing, though it doesn't hurry a drain or a failover either.
 */
export function planHandover(targets: readonly Target[], situation: Situation): Assignment[] {
  const someoneLeaves = targets.some(({ leaving, assigned = 0, target }) => leaving && assigned > target);
  const someoneJoins =
    !situation.byApp && targets.some(({ assigned, target }) => assigned === undefined && target > 0);
  const waits = someoneLeaves || !(situation.changed || someoneJoins);

  const assignments = targets.map((site): Assignment => {
    const { target, overflow, share, assigned = 0, health, remembered } = site;
    const probing = health.state === "available" ? target + overflow : Math.min(target + overflow, assigned);
    const start = remembered.growsFrom ?? (waits && target > share ? share : undefined);
    const growsFrom = start !== undefined && start < target ? start : undefined;
    return { ...site, replicas: Math.max(target, probing), lingering: 0, growsFrom };
  });

  let awaited = 0;
  for (const { target, growsFrom, ready = 0, assigned = 0 } of assignments) {
    if (growsFrom !== undefined)
      awaited += Math.max(0, target - Math.max(growsFrom, Math.min(ready, assigned)));
  }

  // Replicas that are known to serve are the first to stay.
  const donors = assignments.filter(({ leaving }) => leaving || !situation.changed);
  for (const limitOf of [({ ready = 0 }: Target) => ready, () => Infinity]) {
    for (const donor of donors) {
      const surplus =
        Math.min(limitOf(donor), keepableIn(donor, situation), donor.assigned ?? 0) - donor.replicas;
      const lingering = Math.max(0, Math.min(surplus, awaited));
      donor.lingering += lingering;
      donor.replicas += lingering;
      awaited -= lingering;
    }
  }
  const isOver = assignments.every(({ lingering }) => lingering === 0);
  return isOver ? assignments.map((assignment) => ({ ...assignment, growsFrom: undefined })) : assignments;
}

// The two ways to divide a workload: a total of replicas, or the bounds of the members' autoscalers.
import type { FederatedObject } from "../api/resources/federated.js";
import type { Bounds, Carry, Division } from "../api/stored-state.js";
import { scaleTargetOf } from "./autoscaler.js";
import { planBoundsHandover } from "./bounds-handover.js";
import { planHandover, type Assignment } from "./handover.js";
import { preferenceOf } from "./preference.js";
import { less, planTargets, type Site, type Situation } from "./targets.js";

interface Divided {
  /** For the sites, without the suspended shares. */
  planned: Assignment[];
  unplaced: number;
  carry?: Carry | undefined;
  /** What to store on the autoscaler. */
  division?: Division;
  /** Whether the minimum of every cluster can be 0. */
  toZero?: boolean;
}

const targetsOf = (split: readonly Assignment[]) => split.map(({ target }) => target);

export function divideTotal(sites: Site[], kept: readonly Assignment[], situation: Situation): Divided {
  const rest = { ...situation, total: less(situation.total, targetsOf(kept)) };
  const { targets, unplaced } = planTargets(sites, rest);
  return { planned: planHandover(targets, rest), unplaced };
}

interface Autoscaling extends Bounds {
  autoscaler: FederatedObject;
  carry: Carry | undefined;
  nowMs: number;
}

/** Only the minimum can be unplaced. A maximum that does not fit is merely never reached. */
export function divideBounds(
  sites: Site[],
  kept: readonly Assignment[],
  situation: Situation,
  { autoscaler, min, max, ...rest }: Autoscaling,
): Divided {
  const total = less(max, targetsOf(kept));
  const byWeight = { ...situation, total, mode: "Proportional" as const };
  const { targets } = planTargets(sites, byWeight);
  const minima = kept.map(({ replicas }) => replicas);
  const { assignments, carry, toZero } = planBoundsHandover(targets, byWeight, {
    ...rest,
    min: less(min, minima),
    allowsZero: min === 0,
  });
  const split = [...assignments, ...kept];
  const division: Division = {
    kind: scaleTargetOf(autoscaler)?.kind ?? "",
    key: situation.key,
    min,
    max,
    clusters: split
      .filter(({ replicas }) => replicas > 0)
      .map(({ name, replicas, maxReplicas = replicas }) => ({
        name,
        min: replicas,
        max: maxReplicas,
        preference: preferenceOf(situation, name) ?? {},
      })),
  };
  return {
    planned: assignments,
    unplaced: less(min, targetsOf(split)),
    carry,
    division,
    toZero,
  };
}

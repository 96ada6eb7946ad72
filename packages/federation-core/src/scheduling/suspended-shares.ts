import type { SplitRecord } from "../api/stored-state.js";
import { describeSuspension, suspensionOf } from "../placement/suspension.js";
import { assignedTo } from "./assignments.js";
import { availabilityOf } from "./availability.js";
import type { Assignment } from "./handover.js";
import type { ScheduleInput } from "./input.js";

/** The shares of the suspended copies, as they are stored. Not even a failure or a drain moves them. */
export function suspendedShares(input: ScheduleInput, record: SplitRecord | undefined): Assignment[] {
  const { object, namespace, paths, settings, nowMs } = input;
  return input.clusters.flatMap(({ name, object: cluster }) => {
    const suspension = suspensionOf({ object, namespace, cluster });
    if (!suspension) return [];
    const entry = record?.clusters.find((other) => other.name === name);
    // Applying the object's spec again can wipe the split, which the record then restores.
    const assigned = assignedTo(object, name, paths.replicasPath) ?? entry?.min ?? entry?.target;
    if (assigned === undefined) return [];
    const share = entry ? (entry.target ?? 0) : assigned;
    return {
      name,
      assigned,
      share,
      target: share,
      replicas: entry?.min ?? Math.max(assigned, share),
      maxReplicas: entry?.max,
      reason: "Suspended",
      message: `${describeSuspension(suspension)}, so this share stays as it is`,
      health: availabilityOf(cluster, settings, nowMs),
      remembered: entry ?? {},
      takesPart: !entry || entry.target !== undefined,
      capacity: entry?.capacity,
      fullSinceMs: entry?.fullSinceMs,
      growsFrom: undefined,
      ready: undefined,
      drained: false,
      leaving: false,
      overflow: 0,
      lingering: 0,
    };
  });
}

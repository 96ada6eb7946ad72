import { isSuspended } from "../api/metadata.js";
import { isDrained } from "../api/resources/cluster.js";
import type { SplitRecord } from "../api/stored-state.js";
import { assignedTo } from "./assignments.js";
import { availabilityOf, isDown } from "./availability.js";
import type { ScheduleInput } from "./input.js";
import { capacityOf } from "./measure.js";
import { preferenceOf, type Wish } from "./preference.js";
import type { Site } from "./targets.js";

const dismissals = {
  replaced: { reason: "Replaced", message: "Its app is leaving it" },
  unmatched: { reason: "NoPreference", message: "No entry of the preference matches its name or labels" },
};

interface SiteTerms {
  candidates: readonly string[];
  wish: Wish;
  record: SplitRecord | undefined;
  changed: boolean;
}

/** A cluster that is down is never added to the placement, and never taken out. One that is suspended has no say. */
export function sitesOf(input: ScheduleInput, { candidates, wish, record, changed }: SiteTerms): Site[] {
  const { object, preference, settings, paths, nowMs } = input;
  const chosen = typeof input.chosen === "object" ? input.chosen : undefined;
  // The targets of an autoscaled split are maxima, and mean nothing without the autoscaler.
  const hasTargets = record && (!record.autoscaler || input.autoscaler);

  function dismissalOf(name: string): Site["dismissal"] {
    if (chosen?.get(name) === "Leaving") return dismissals.replaced;
    return preference.spec?.clustersByLabel && !preferenceOf(wish, name) ? dismissals.unmatched : undefined;
  }

  return input.clusters.flatMap(({ name, object: cluster }) => {
    if (isSuspended(cluster) || !candidates.includes(name) || chosen?.has(name) === false) return [];
    const entry = record?.clusters.find((other) => other.name === name);
    const health = availabilityOf(cluster, settings, nowMs);
    const assigned = assignedTo(object, name, paths.replicasPath);
    if (isDown(health) && assigned === undefined && !entry) return [];
    if (!assigned && input.lacksDependencies?.(name)) return [];
    const count = input.counts.get(name);
    const { capacity, fullSinceMs = nowMs } = (!changed && entry) || {};
    // Its app is about to name a replacement, and the other clusters need not start replicas meanwhile.
    const awaitsApp = chosen?.get(name) === "Chosen" && !isDown(health);
    const site = {
      name,
      health,
      assigned,
      drained: isDrained(cluster) && !awaitsApp,
      dismissal: dismissalOf(name),
      remembered: entry ?? {},
      share: (hasTargets ? entry?.target : assigned) ?? 0,
      ready: count?.ready,
      running: count?.replicas,
      capacity: capacityOf(capacity, count),
    };
    // With rebalance, a full cluster is asked for its share all the time.
    const isWaiting = !wish.rebalance && (capacity ?? site.capacity) !== undefined;
    return isWaiting ? { ...site, fullSinceMs } : site;
  });
}

// What a split is made for, and how that differs from what the stored one was made for.
import { hashJson } from "@fedkit/version-manager/offline";
import type { PreferenceSpec } from "../api/resources/preference.js";
import type { Bounds, SplitRecord } from "../api/stored-state.js";
import { assignedTo } from "./assignments.js";
import type { ScheduleInput } from "./input.js";
import { refusal, type Schedule } from "./report.js";

/** How long the other parts of a restored host may take to follow. */
export const restorePeriodMs = 10 * 60_000;

export function basisOf(
  { preference, settings: { mode } }: ScheduleInput,
  { totalReplicas, ...others }: PreferenceSpec,
  { record, bounds }: { record: SplitRecord | undefined; bounds: Bounds | undefined },
) {
  const { uid = "", generation = 0 } = preference.metadata;
  const basis = `${uid}/${generation}/${mode}${bounds ? `/${bounds.min}-${bounds.max}` : ""}`;
  const terms = hashJson([uid, mode, others, bounds !== undefined]).slice(0, 8);
  const isNew = record?.basis !== basis;
  const scaled = isNew && record?.terms === terms;
  return { basis, terms, scaled, changed: isNew && !scaled };
}

/**
 * What the members ran when the workload's autoscaler went, if that is more than the preference asks for. It stands
 * until the preference changes, so that a deleted or mistyped autoscaler scales nothing down.
 */
export function keptTotalOf(
  { object, clusters, counts, paths, autoscaler }: ScheduleInput,
  { totalReplicas }: PreferenceSpec,
  { record, basis }: { record: SplitRecord | undefined; basis: string },
): number | undefined {
  if (autoscaler) return undefined;
  if (!record?.autoscaler) return record?.basis === basis ? record.keptTotal : undefined;
  const running = clusters.reduce((sum, { name }) => {
    const assigned = assignedTo(object, name, paths.replicasPath);
    return sum + (assigned ? (counts.get(name)?.replicas ?? assigned) : 0);
  }, 0);
  return running > totalReplicas ? running : undefined;
}

/**
 * For a split that was made for an earlier preference of this name, as one from a backup is. Its clusters and its
 * autoscaler may be restored a little later, and no replica must move meanwhile.
 */
export function restoreUnderWay(input: ScheduleInput, record: SplitRecord | undefined): Schedule | undefined {
  const { preference, object, clusters, autoscaler, nowMs } = input;
  if (!record || record.basis.startsWith(`${preference.metadata.uid ?? ""}/`)) return undefined;
  const isKnown = (name: string) =>
    clusters.some((cluster) => cluster.name === name && cluster.object.status);
  const missing = record.clusters.map(({ name }) => name).filter((name) => !isKnown(name));
  const reason = missing.length > 0 ? "ClustersMissing" : "AutoscalerMissing";
  if (record.autoscaler && !autoscaler) missing.push(`the autoscaler ${record.autoscaler}`);
  const createdMs = [preference, object].map(({ metadata }) => Date.parse(metadata.creationTimestamp ?? ""));
  const recheckAtMs = Math.min(...createdMs) + restorePeriodMs;
  if (missing.length === 0 || !(nowMs < recheckAtMs)) return undefined;
  const message = `The stored split names ${missing.join(", ")}, which may yet be restored, so it stays for up to ten minutes`;
  return { ...refusal(reason, message), recheckAtMs };
}

import { InputError, jsonEqual, keyOf } from "@fedkit/kube-client";
import { isDrained } from "../../api/cluster.js";
import { annotations, isSuspended } from "../../api/names.js";
import type { ClusterShare, PreferenceSpec } from "../../api/preference.js";
import { RenderError } from "../failure.js";
import { patchesFor } from "../overrides.js";
import { byName } from "../status.js";
import { describeSuspension, suspensionOf } from "../suspension.js";
import { assignedTo, withAssignments } from "./assignments.js";
import { candidatesOf } from "./candidates.js";
import { planHandover, type Assignment } from "./handover.js";
import { healthOf, isBraked, isDown } from "./health.js";
import type { ScheduleInput } from "./input.js";
import { capacityOf } from "./measure.js";
import { wishOf } from "./preference.js";
import { failuresOf, warningsOf } from "./problems.js";
import { readRecord, type RecordEntry, type SplitRecord } from "./record.js";
import { refusal, type Schedule } from "./report.js";
import { suspendedShares } from "./suspended-shares.js";
import { planTargets, type Site } from "./targets.js";

const restorePeriodMs = 10 * 60_000;

/** What a preference makes of its federated object's placement and overrides, now. */
export function planSchedule(input: ScheduleInput): Schedule {
  const { spec } = input.preference;
  if (!spec) return refusal("InvalidPreference", "It has no spec");
  try {
    const { overrides } = input.object.spec;
    for (const { clusterName = "" } of overrides ?? []) patchesFor(overrides, clusterName);
    return schedule(input, spec);
  } catch (error) {
    if (error instanceof RenderError) return refusal("InvalidOverrides", error.message);
    if (error instanceof InputError) return refusal("InvalidPreference", error.message);
    throw error;
  }
}

function schedule(input: ScheduleInput, spec: PreferenceSpec): Schedule {
  const { object, settings, paths } = input;
  const { namespace, name = "", uid = "", generation = 0 } = input.preference.metadata;
  const { mode } = settings;
  const record = readRecord(object);
  const basis = `${uid}/${generation}/${mode}`;
  const changed = record?.basis !== basis;
  const wait = record && !record.basis.startsWith(`${uid}/`) ? restoreUnderWay(input, record) : undefined;
  if (wait) return wait;

  const kept = suspendedShares(input, record);
  const suspension = suspensionOf(input);
  if (suspension) {
    const message = `${describeSuspension(suspension)}, so its split stays as it is`;
    return { ...refusal("Suspended", message), clusters: kept.map(shareOf) };
  }

  const candidates = candidatesOf(input, mode, spec.intersectWithClusterSelector);
  const sites = sitesOf(input, candidates, record, changed);
  const holders = sites.filter(({ drained, share }) => !drained && share > 0).map(({ health }) => health);
  const braked = input.failoverBrake && isBraked(holders, record?.braked ?? false, settings);
  const wish = wishOf(spec);
  const total = kept.reduce((left, { target }) => Math.max(0, left - target), wish.total);
  const situation = { ...wish, total, key: keyOf({ namespace, name }), mode, changed, braked };
  const { targets, unplaced } = planTargets(sites, situation);
  const planned = planHandover(targets, situation);
  const warnings = warningsOf(input, planned, situation);
  if (planned.length === 0) {
    if (kept.some((share) => candidates.includes(share.name))) {
      const message = "Every ready cluster that fits is suspended, so the last split stays";
      return { ...refusal("Suspended", message, warnings), clusters: kept.map(shareOf) };
    }
    const selector = spec.intersectWithClusterSelector ? " and the object's clusterSelector" : "";
    return refusal(
      "NoCandidates",
      `No ready cluster fits the namespace${selector}, so the last split stays`,
      warnings,
    );
  }

  const split = [...planned, ...kept].sort(byName);
  const replicas = new Map(split.map((site) => [site.name, site.replicas]));
  const marks = { [annotations.split]: JSON.stringify(recordOf(input, split, basis, braked)) };
  const update = {
    ...object,
    metadata: { ...object.metadata, annotations: { ...object.metadata.annotations, ...marks } },
    spec: withAssignments(object, replicas, paths.replicasPath, mode),
  };
  const deadlines = sites.flatMap(({ health }) => health.untilMs ?? []);
  return {
    update: jsonEqual(update, object) ? undefined : update,
    clusters: split.map(shareOf),
    unplaced,
    braked,
    failures: failuresOf(split, unplaced, { ...situation, total: wish.total }),
    warnings,
    recheckAtMs: deadlines.length > 0 ? Math.min(...deadlines) : undefined,
  };
}

/**
 * For a split that was made for an earlier preference of this name, as one from a backup is. Its clusters may be
 * restored a little later, and their replicas must not move meanwhile.
 */
function restoreUnderWay(
  { preference, object, clusters, nowMs }: ScheduleInput,
  record: SplitRecord,
): Schedule | undefined {
  const isKnown = (name: string) =>
    clusters.some((cluster) => cluster.name === name && cluster.object.status);
  const missing = record.clusters.map(({ name }) => name).filter((name) => !isKnown(name));
  const createdMs = [preference, object].map(({ metadata }) => Date.parse(metadata.creationTimestamp ?? ""));
  const recheckAtMs = Math.min(...createdMs) + restorePeriodMs;
  if (missing.length === 0 || !(nowMs < recheckAtMs)) return undefined;
  const message = `The stored split names ${missing.join(", ")}, which may yet be restored, so it stays for up to ten minutes`;
  return { ...refusal("ClustersMissing", message), recheckAtMs };
}

/** A cluster that is down is never added to the placement, and never taken out. One that is suspended has no say. */
function sitesOf(
  input: ScheduleInput,
  candidates: string[],
  record: SplitRecord | undefined,
  changed: boolean,
): Site[] {
  return input.clusters.flatMap(({ name, object: cluster }) => {
    if (isSuspended(cluster)) return [];
    const entry = record?.clusters.find((other) => other.name === name);
    const health = healthOf(cluster, input.settings, input.nowMs);
    const assigned = assignedTo(input.object, name, input.paths.replicasPath);
    if (!candidates.includes(name) || (isDown(health) && assigned === undefined && !entry)) return [];
    const count = input.counts.get(name);
    return {
      name,
      health,
      assigned,
      drained: isDrained(cluster),
      remembered: entry ?? {},
      share: (record ? entry?.target : assigned) ?? 0,
      ready: count?.ready,
      capacity: capacityOf(changed ? undefined : entry?.capacity, count),
    };
  });
}

function recordOf(
  { counts }: ScheduleInput,
  split: Assignment[],
  basis: string,
  braked: boolean,
): SplitRecord {
  const mayYetTakeMore = ({ name, takesPart, leaving, health, overflow }: Assignment) =>
    (health.state === "returning" && !leaving) ||
    (takesPart && overflow > 0 && !counts.get(name)?.pods?.stuck);
  const isFinal = !split.some(mayYetTakeMore);
  const entryOf = ({
    takesPart,
    leaving,
    target,
    capacity,
    growsFrom,
    replicas,
  }: Assignment): RecordEntry => ({
    target: takesPart || target > 0 ? target : undefined,
    capacity: takesPart || replicas > 0 ? capacity : undefined,
    growsFrom,
    stranded: (leaving && target > 0 && isFinal) || undefined,
  });
  return {
    basis,
    braked: braked || undefined,
    clusters: split.map((site) => ({ name: site.name, ...entryOf(site) })),
  };
}

function shareOf({ name, replicas, target, held, reason, message }: Assignment): ClusterShare {
  const waiting = held > 0 ? `. It keeps ${held} until their replacements are ready` : "";
  return { name, replicas, target, reason, message: message + waiting };
}

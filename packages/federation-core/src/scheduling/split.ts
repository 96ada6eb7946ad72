import { InputError, jsonEqual, keyOf } from "@fedkit/kube-client/offline";
import { annotationOf, withAnnotations } from "../api/annotations.js";
import { RenderError } from "../api/failure.js";
import { byName } from "../api/lists.js";
import type { ClusterShare, PreferenceSpec } from "../api/resources/preference.js";
import type { SplitRecord } from "../api/stored-state.js";
import { describeSuspension, suspensionOf } from "../placement/suspension.js";
import { patchesFor } from "../render/overrides.js";
import { withAssignments } from "./assignments.js";
import { boundsOf, fromZero } from "./autoscaler.js";
import { availabilityOf, firstAfter, isBraked } from "./availability.js";
import { basisOf, keptTotalOf, restoreUnderWay } from "./basis.js";
import { candidatesOf } from "./candidates.js";
import { divideBounds, divideTotal } from "./division.js";
import type { Assignment } from "./handover.js";
import type { ScheduleInput } from "./input.js";
import { wishOf } from "./preference.js";
import { failuresOf, warningsOf } from "./problems.js";
import { refusal, type Schedule } from "./report.js";
import { roomFor, weighedByRoom } from "./room-weights.js";
import { sitesOf } from "./sites.js";
import { suspendedShares } from "./suspended-shares.js";
import { isDismissed, type Situation } from "./targets.js";

/** What a preference makes of its federated object's placement and overrides, now. */
export function planSplit(input: ScheduleInput): Schedule {
  const { object, preference, app, chosen } = input;
  if (!preference.spec) return refusal("InvalidPreference", "It has no spec");
  try {
    const { overrides } = object.spec;
    for (const { clusterName = "" } of overrides ?? []) patchesFor(overrides, clusterName);
    const record = annotationOf(object, "split");
    if (chosen === "unknown" && (app?.spec?.placement ?? record?.byApp))
      return refusal("AwaitingPlacement", "The clusters of its app are not known, so the last split stays");
    return restoreUnderWay(input, record) ?? schedule(input, preference.spec, record);
  } catch (error) {
    if (error instanceof RenderError) return refusal("InvalidOverrides", error.message);
    if (error instanceof InputError) return refusal("InvalidPreference", error.message);
    throw error;
  }
}

function schedule(input: ScheduleInput, spec: PreferenceSpec, record: SplitRecord | undefined): Schedule {
  const { object, autoscaler, settings, paths, nowMs } = input;
  const kept = suspendedShares(input, record);
  const suspension = suspensionOf(input);
  if (suspension) {
    const message = `${describeSuspension(suspension)}, so its split stays as it is`;
    return { ...refusal("Suspended", message), clusters: kept.map((site) => shareOf(site, record?.toZero)) };
  }

  const { mode, capacityRetryPeriodMs } = settings;
  const bounds = autoscaler && boundsOf(autoscaler.spec);
  const { basis, terms, changed, scaled } = basisOf(input, spec, { record, bounds });
  const keptTotal = keptTotalOf(input, spec, { record, basis });
  const asked = wishOf(spec, input.clusters);
  const wish = {
    ...asked,
    total: bounds?.min ?? keptTotal ?? asked.total,
    ...(bounds && { rebalance: true }),
  };
  const candidates = candidatesOf(input, mode, spec.intersectWithClusterSelector);
  const sites = sitesOf(input, { candidates, wish, record, changed });
  const sharers = sites.filter((site) => !isDismissed(site) && site.share > 0).map(({ health }) => health);
  const fleet = () => input.clusters.map(({ object }) => availabilityOf(object, settings, nowMs));
  const room = spec.weighBy === "Room" ? roomFor(input, sites, wish.rebalance && !changed) : undefined;
  const situation: Situation = {
    ...(room ? weighedByRoom(wish, sites, room) : wish),
    key: keyOf({ name: "", ...input.preference.metadata }),
    mode,
    changed,
    scaled,
    braked: input.failoverBrake && isBraked(sharers, fleet, record?.braked ?? false, settings),
    byApp: typeof input.chosen === "object",
    offersIfFullSinceMs: nowMs - capacityRetryPeriodMs,
  };
  const { planned, unplaced, carry, division, ...divided } = bounds
    ? divideBounds(sites, kept, situation, { ...bounds, autoscaler, carry: record?.carry, nowMs })
    : divideTotal(sites, kept, situation);
  const warnings = warningsOf(input, planned, { ...situation, keptTotal });
  if (planned.length === 0) {
    if (kept.some((share) => candidates.includes(share.name))) {
      const message = "Every ready cluster that fits is suspended, so the last split stays";
      return {
        ...refusal("Suspended", message, warnings),
        clusters: kept.map((site) => shareOf(site, record?.toZero)),
      };
    }
    const selector = spec.intersectWithClusterSelector ? " and the object's clusterSelector" : "";
    const limits = `the namespace${selector}${situation.byApp ? " and its app's placement" : ""}`;
    return refusal("NoCandidates", `No ready cluster fits ${limits}, so the last split stays`, warnings);
  }

  const split = [...planned, ...kept].sort(byName);
  const replicas = new Map(split.map((site) => [site.name, site.replicas]));
  const assigned = withAssignments(object, replicas, paths.replicasPath, mode);
  const isEdited = record ? record.basis !== basis : bounds !== undefined;
  const revised = record?.revised ?? (isEdited || !jsonEqual(assigned, object.spec));
  const toZero = revised && divided.toZero === true;
  const next: SplitRecord = {
    basis,
    terms,
    braked: situation.braked || undefined,
    byApp: situation.byApp || undefined,
    autoscaler: bounds && autoscaler.metadata.name,
    toZero: toZero || undefined,
    revised: revised || undefined,
    keptTotal,
    carry,
    clusters: entriesOf(input, split, wish.rebalance ? room : undefined),
  };
  const withDivision =
    autoscaler && division && withAnnotations(autoscaler, { bounds: toZero ? fromZero(division) : division });
  const update = withAnnotations(
    { ...object, spec: assigned },
    { split: next, autoscaled: bounds && paths.replicasPath },
  );
  const offersAtMs = sites.map(({ fullSinceMs = Infinity }) => fullSinceMs + capacityRetryPeriodMs);
  const deadlines = [...sites.map(({ health }) => health.untilMs), ...offersAtMs, carry?.untilMs];
  const recheckAtMs = firstAfter(nowMs, deadlines);
  return {
    update: jsonEqual(update, object) ? undefined : update,
    ...(withDivision !== autoscaler && { autoscalerUpdate: withDivision }),
    clusters: split.map((site) => shareOf(site, toZero)),
    unplaced,
    braked: situation.braked,
    failures: failuresOf(split, unplaced, situation),
    warnings,
    recheckAtMs: recheckAtMs < Infinity ? recheckAtMs : undefined,
  };
}

function entriesOf(
  { counts }: ScheduleInput,
  split: readonly Assignment[],
  room: ReadonlyMap<string, number> | undefined,
): SplitRecord["clusters"] {
  const mayYetTakeMore = ({ name, takesPart, leaving, health, overflow }: Assignment) =>
    (health.state === "returning" && !leaving) ||
    (takesPart && overflow > 0 && !counts.get(name)?.pods?.stuck);
  const isFinal = !split.some(mayYetTakeMore);
  return split.map(({ name, takesPart, leaving, target, replicas, maxReplicas, growsFrom, ...site }) => {
    const capacity = takesPart || replicas > 0 ? site.capacity : undefined;
    return {
      name,
      target: takesPart || target > 0 ? target : undefined,
      capacity,
      fullSinceMs: capacity === undefined ? undefined : site.fullSinceMs,
      growsFrom,
      stranded: (leaving && target > 0 && isFinal) || undefined,
      room: room?.get(name),
      ...(maxReplicas !== undefined && { min: replicas, max: maxReplicas }),
    };
  });
}

function shareOf(
  { name, replicas, maxReplicas, target, lingering, reason, message }: Assignment,
  toZero = false,
): ClusterShare {
  const waiting = lingering > 0 ? `. It keeps ${lingering} until their replacements are ready` : "";
  if (maxReplicas === undefined) return { name, replicas, target, reason, message: message + waiting };
  const scaling = replicas > 0 ? `. Its autoscaler runs from ${toZero ? 0 : replicas} to ${maxReplicas}` : "";
  const leaving = lingering > 0 ? ", until their replacements are ready" : "";
  return {
    name,
    replicas,
    maxReplicas,
    target: replicas - lingering,
    reason,
    message: message + scaling + leaving,
  };
}

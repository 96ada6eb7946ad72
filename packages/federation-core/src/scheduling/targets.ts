import { valueAt } from "@fedkit/kube-client/offline";
import { explainReplicas, planReplicas, type Counts, type Mode } from "@fedkit/replica-planner";
import { asCount } from "../api/fields.js";
import type { RecordEntry } from "../api/stored-state.js";
import { isDown, type Availability } from "./availability.js";
import { maximumIn, preferenceOf, type Wish } from "./preference.js";

/** One cluster, as one workload's scheduler sees it. */
export interface Site {
  name: string;
  health: Availability;
  drained: boolean;
  /** Why it is to be emptied, other than by a drain. */
  dismissal?: { reason: string; message: string } | undefined;
  remembered: RecordEntry;
  /** What it is asked to run now. `undefined` if it is not in the placement. */
  assigned: number | undefined;
  /** Its last target. */
  share: number;
  /** `undefined` while the member can't be read. */
  ready: number | undefined;
  /** What its copy asks for, which an autoscaler may have set. */
  running?: number | undefined;
  capacity: number | undefined;
  /** Set if it is full, and is not asked for more than fits anyway. */
  fullSinceMs?: number | undefined;
}

export const isDismissed = ({ drained, dismissal }: Site) => drained || dismissal !== undefined;

export interface Target extends Site {
  /** It is dismissed or has failed. Its target is what has nowhere else to go. */
  leaving: boolean;
  /** Whether it has a part in the split, if only of 0. */
  takesPart: boolean;
  target: number;
  overflow: number;
  reason: string;
  message: string;
}

export interface Situation extends Wish {
  key: string;
  mode: Mode;
  /** The preference is new, or a user has changed more than its total. */
  changed: boolean;
  /** Only the total has changed. */
  scaled: boolean;
  braked: boolean;
  /** Its app chooses the clusters. */
  byApp: boolean;
  /** A cluster that has been full since this time is offered its share again. */
  offersIfFullSinceMs: number;
}

const freezingReasons = {
  returning: { reason: "Returning", message: "It gets no more until it has been healthy for availableDelay" },
  failing: {
    reason: "Failing",
    message: "It is not ready, and keeps its share until unavailableDelay has passed",
  },
  failed: {
    reason: "Braked",
    message: "It is not ready, and keeps its share while the failover brake holds",
  },
};
const leavingReasons = {
  drained: { reason: "Drained", message: "It is drained" },
  failed: { reason: "Failed", message: "It has been down for longer than unavailableDelay" },
};

/** What is left of a total, and never below 0. */
export const less = (total: number, parts: readonly number[]) =>
  parts.reduce((left, part) => Math.max(0, left - part), total);

function countsOf(sites: readonly Site[], read: (site: Site) => number | undefined): Counts {
  const entries = sites.map((site) => [site.name, read(site)] as const);
  return Object.fromEntries(entries.filter((entry): entry is [string, number] => entry[1] !== undefined));
}

/**
 * Plans as if every site were healthy, so that a short outage changes nothing. A site that this would move against
 * its health is then frozen at its share, and the rest are planned again.
 */
function divide(sites: readonly Site[], situation: Situation) {
  // Between changes the last split stands for what runs. Else each restart of a pod could move a replica.
  const measures = situation.changed || sites.some(({ remembered }) => remembered.target === undefined);
  const current = countsOf(sites, ({ ready, share }) => (measures ? ready : undefined) ?? share);
  const capacity = countsOf(sites, (site) => site.capacity);

  const isEdited = situation.changed || situation.scaled;

  let free = sites;
  let { total } = situation;
  for (;;) {
    const result = explainReplicas({
      ...situation,
      total,
      current,
      capacity,
      clusters: free.map(({ name }) => name),
    });
    const frozen = free.filter(({ name, share, health }) => {
      const change = (result.plan[name] ?? 0) - share;
      return change > 0 ? health.state !== "available" : change < 0 && isDown(health) && !isEdited;
    });
    if (frozen.length === 0) return { ...result, planned: new Set(free) };
    total = less(
      total,
      frozen.map(({ share }) => share),
    );
    free = free.filter((site) => !frozen.includes(site));
  }
}

/**
 * As `divide`, and asks each cluster that has long been full for its share by weight, so that its node autoscaler sees
 * the need. What it gets ready is its own, even though running replicas don't move otherwise.
 */
function divideWithOffers(sites: readonly Site[], situation: Situation) {
  const offered = sites.filter(
    ({ health, fullSinceMs = Infinity }) =>
      health.state === "available" && fullSinceMs <= situation.offersIfFullSinceMs,
  );
  if (offered.length === 0) return divide(sites, situation);
  const fair = planReplicas({ ...situation, rebalance: true, clusters: sites.map(({ name }) => name) }).plan;
  const raised = offered.flatMap(({ name, capacity = Infinity }) => {
    const preference = preferenceOf(situation, name);
    const minReplicas = Math.max(preference?.minReplicas ?? 0, Math.min(fair[name] ?? 0, capacity));
    return preference ? [[name, { ...preference, minReplicas }] as const] : [];
  });
  const preferences = { ...situation.preferences, ...Object.fromEntries(raised) };
  const { plan, overflow, ...result } = divide(sites, { ...situation, preferences });
  const offers = countsOf(offered, ({ name }) =>
    Math.max(asCount(valueAt(overflow, name)) ?? 0, (fair[name] ?? 0) - (plan[name] ?? 0)),
  );
  return { ...result, plan, overflow: { ...overflow, ...offers } };
}

/** The most that a site may go on running above its target. */
export function keepableIn(site: Site, wish: Wish): number {
  const { name, assigned = 0, share, capacity = Infinity, dismissal } = site;
  return Math.min(Math.max(assigned, share), capacity, dismissal ? Infinity : maximumIn(wish, name));
}

/** Where the replicas should end up. */
export function planTargets(
  sites: readonly Site[],
  situation: Situation,
): { targets: Target[]; unplaced: number } {
  const isLeaving = (site: Site) =>
    isDismissed(site) || (site.health.state === "failed" && !(situation.braked && site.share > 0));
  const takesPart = (site: Site) =>
    !isLeaving(site) &&
    (site.health.state === "available" || site.share > 0 || site.remembered.target !== undefined);
  const taking = sites.filter(takesPart);
  // An app chooses a cluster in order to run there.
  const isEntered = situation.byApp && taking.some(({ remembered }) => remembered.target === undefined);
  const rebalance = situation.rebalance || isEntered;
  const { plan, overflow, reasons, planned, ...result } = divideWithOffers(taking, {
    ...situation,
    rebalance,
  });
  const overflows = new Map(Object.entries(overflow));

  const targets = sites.map((site): Target => {
    const { name, drained, dismissal = leavingReasons.failed, health, share } = site;
    const common = {
      ...site,
      leaving: isLeaving(site),
      takesPart: takesPart(site),
      overflow: overflows.get(name) ?? 0,
    };
    if (common.leaving) return { ...common, target: 0, ...(drained ? leavingReasons.drained : dismissal) };
    const target = planned.has(site) ? (plan[name] ?? 0) : share;
    if (health.state !== "available") return { ...common, target, ...freezingReasons[health.state] };
    return { ...common, target, reason: reasons[name]?.cause ?? "", message: reasons[name]?.message ?? "" };
  });

  let { unplaced } = result;
  const reachableFirst = (a: Site, b: Site) => Number(isDown(a.health)) - Number(isDown(b.health));
  for (const site of targets.filter(({ leaving }) => leaving).sort(reachableFirst)) {
    site.target = Math.min(unplaced, keepableIn(site, situation));
    unplaced -= site.target;
  }
  return { targets, unplaced };
}

// Whether a cluster may be one of a group's, whatever the other clusters are.
import { firstAfter, isBraked, isDown } from "../../scheduling/availability.js";
import { isHealthy, type Candidate, type ChoiceEntry, type ChoiceInput, type Group } from "./choice.js";

/** A cluster, with what is stored of it and what follows from the time. */
export interface Contender extends Candidate {
  entry: ChoiceEntry | undefined;
  isAvoided: boolean;
  /** What has lasted for `replaceAfter`. */
  overdue: "Down" | "Sick" | undefined;
}

/** Without a stored choice, as after its loss, the clusters that have copies are the app's. */
function entriesOf({ stored, clusters, rules }: ChoiceInput): ChoiceEntry[] {
  const adopted = ({ name, labels }: Candidate): ChoiceEntry => ({
    name,
    group: rules.groups.find(({ matches }) => matches(labels))?.name,
    state: "Stranded",
    why: "",
  });
  return stored?.clusters ?? clusters.filter(({ holdsCopies }) => holdsCopies).map(adopted);
}

export function assess(input: ChoiceInput) {
  const { stored, clusters, rules, brakeWindowMs, nowMs } = input;
  const entries = new Map(entriesOf(input).map((entry) => [entry.name, entry]));
  const holders = clusters.filter(({ name }) => entries.has(name));
  const healths = holders.filter(({ isDrained }) => !isDrained).map(({ health }) => health);
  const fleet = () => clusters.map(({ health }) => health);
  const braked =
    brakeWindowMs !== undefined &&
    isBraked(healths, fleet, stored?.braked ?? false, { unavailableDelayMs: brakeWindowMs });

  // An app that is healthy nowhere is the cause of its own sickness.
  const isWellSomewhere = holders.some(({ state }) => state === "Healthy");
  const sickSinceMs = new Map<string, number>();
  for (const cluster of isWellSomewhere ? holders : []) {
    const { name, state, health, isRollingOut, isSuspended } = cluster;
    if (isHealthy(cluster) || isDown(health) || isRollingOut || isSuspended) continue;
    const isSick = state === "Unhealthy" || entries.get(name)?.isNew;
    const sinceMs = input.sickSinceMs?.get(name) ?? (isSick ? nowMs : undefined);
    if (sinceMs !== undefined) sickSinceMs.set(name, sinceMs);
  }

  function dueAtMs({ name, health }: Candidate): number {
    if (isDown(health)) return braked ? Infinity : health.sinceMs + rules.replaceAfterMs;
    const graceMs = entries.get(name)?.isNew ? rules.deadlineMs : 0;
    return (sickSinceMs.get(name) ?? Infinity) + Math.max(rules.replaceAfterMs, graceMs);
  }

  const avoided = stored?.avoided.filter(({ untilMs }) => untilMs > nowMs) ?? [];
  const contenders = clusters.map((cluster): Contender => {
    const trouble = isDown(cluster.health) ? "Down" : "Sick";
    return {
      ...cluster,
      entry: entries.get(cluster.name),
      isAvoided: avoided.some(({ name }) => name === cluster.name),
      overdue: dueAtMs(cluster) <= nowMs ? trouble : undefined,
    };
  });
  const times = [
    ...holders.map(dueAtMs),
    ...clusters.map(({ health }) => (health.state === "returning" ? health.untilMs : undefined)),
    ...avoided.map(({ untilMs }) => untilMs),
  ];
  return { contenders, braked, avoided, sickSinceMs, recheckAtMs: firstAfter(nowMs, times) };
}

function barToEntry({ health, isSuspended, isAvoided, lacksDependencies }: Contender): string | undefined {
  if (isSuspended) return "It is suspended";
  if (isDown(health)) return "It is not ready";
  if (health.state === "returning") return "It has been ready for less than availableDelay";
  if (lacksDependencies) return "An app that this one depends on is not ready in it";
  return isAvoided ? "The app was unhealthy in it within the last hour" : undefined;
}

export const surplusReason = ({ name }: Group) => `Group ${name} has enough clusters without it`;

export const overdueReasons = {
  Down: "It has been down for longer than replaceAfter",
  Sick: "The app has been unhealthy in it for longer than replaceAfter",
};

/** Why the cluster can't be one of the group's. In a rebalance, the app's own clusters are judged like any other. */
export function objectionTo(cluster: Contender, group: Group, isRebalancing = false): string | undefined {
  const { entry, overdue, isSuspended } = cluster;
  if (!group.matches(cluster.labels)) return `Its labels don't match group ${group.name}`;
  if (!cluster.isInReach) return "The placement of the app's objects or of their namespace leaves it out";
  if (entry && isSuspended) return undefined;
  if (cluster.isDrained) return "It is drained";
  if (!entry) return barToEntry(cluster);
  const isLeaving = entry.state === "Leaving";
  if (isLeaving && (entry.cause === "Sick" || (entry.cause && !isRebalancing))) return entry.why;
  // A group that takes every cluster has none to put in its place.
  if (group.count === undefined) return undefined;
  if (overdue) return overdueReasons[overdue];
  return isLeaving || isRebalancing ? barToEntry(cluster) : undefined;
}

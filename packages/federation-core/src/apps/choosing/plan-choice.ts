import { byName } from "../../api/lists.js";
import {
  isHealthy,
  isMember,
  type ChoiceEntry,
  type ChoiceInput,
  type ChoicePlan,
  type Group,
} from "./choice.js";
import { mayServe, stayingLeavers, type Incumbent } from "./departures.js";
import { assess, objectionTo, overdueReasons, surplusReason, type Contender } from "./fitness.js";
import { seat, type Seat } from "./ranking.js";

const avoidanceMs = 60 * 60_000;

function memberOf(cluster: Contender, { group, why }: Seat, isRebalancing: boolean): Incumbent {
  const { name, entry } = cluster;
  const isNew = (!entry || (entry.isNew && !isHealthy(cluster))) ?? false;
  const keepsReason = entry && isMember(entry) && entry.group === group.name && !isRebalancing;
  const state = isNew ? "Arriving" : "Chosen";
  return {
    ...cluster,
    entry: { name, group: group.name, state, why: keepsReason ? entry.why : why, ...(isNew && { isNew }) },
  };
}

function reasonToLeave(
  cluster: Incumbent,
  group: Group | undefined,
  isRebalancing: boolean,
): Pick<ChoiceEntry, "why" | "cause"> {
  if (!group) return { why: "It is in none of the app's groups" };
  const why = objectionTo(cluster, group, isRebalancing);
  if (why === overdueReasons.Sick) return { why, cause: "Sick" };
  if (why) return { why, cause: why === cluster.entry.why ? cluster.entry.cause : undefined };
  return isRebalancing
    ? { why: "A rebalance has chosen other clusters", cause: "Rebalanced" }
    : { why: surplusReason(group) };
}

/**
 * Which clusters an app's objects go to. A cluster is kept for as long as it is fit, and one that is not is let go
 * only once its replacement is healthy.
 */
export function planChoice(input: ChoiceInput): ChoicePlan {
  const { key, stored, rules, rebalance = stored?.rebalanced, nowMs } = input;
  const isRebalancing = stored !== undefined && rebalance !== stored.rebalanced;
  const { contenders, braked, avoided, ...timing } = assess(
    isRebalancing ? { ...input, stored: { ...stored, avoided: [] } } : input,
  );
  const seats = seat(rules.groups, contenders, { key, isRebalancing });
  const members = contenders.flatMap((cluster) => {
    const won = seats.get(cluster.name);
    return won ? memberOf(cluster, won, isRebalancing) : [];
  });

  const incumbents = contenders.filter((cluster): cluster is Incumbent => cluster.entry !== undefined);
  const leavers = incumbents
    .filter(({ name }) => !seats.has(name))
    .map((cluster) => {
      const group = rules.groups.find(({ name }) => name === cluster.entry.group);
      const reason = reasonToLeave(cluster, group, isRebalancing);
      return { ...cluster, entry: { ...cluster.entry, cause: undefined, ...reason } };
    });
  const healthyBefore = Math.min(stored?.healthyBefore ?? Infinity, incumbents.filter(mayServe).length);
  const kept = stayingLeavers({ groups: rules.groups, members, leavers, healthyBefore });

  const leftSick = leavers
    .filter(({ name, entry }) => entry.cause === "Sick" && !kept.some((other) => other.name === name))
    .map(({ name }) => ({ name, untilMs: nowMs + avoidanceMs }));
  const choice = {
    clusters: [...members.map(({ entry }) => entry), ...kept].sort(byName),
    avoided: [...avoided, ...leftSick],
    healthyBefore: kept.some(({ state }) => state === "Leaving") ? healthyBefore : undefined,
    braked: braked || undefined,
    rebalanced: rebalance,
  };
  return { choice, ...timing };
}

// When a cluster that no group has taken may lose the app.
import { byName } from "../../api/lists.js";
import { isDown } from "../../scheduling/availability.js";
import { isHealthy, type ChoiceEntry, type Group } from "./choice.js";
import type { Contender } from "./fitness.js";

/** One of the app's clusters, with its next entry. */
export type Incumbent = Contender & { entry: ChoiceEntry };

/** A copy that was healthy, and that nothing is known of just now, may be the one that serves. */
export const mayServe = (cluster: Incumbent) =>
  isHealthy(cluster) || (cluster.state === "Unknown" && !cluster.entry.isNew && !isDown(cluster.health));

/** How many more clusters a group must choose, and how many more must have turned healthy. */
interface Shortfall {
  chosen: number;
  proven: number;
}

function shortfallOf({ count }: Group, members: readonly Incumbent[]): Shortfall {
  const proven = members.filter(({ entry }) => !entry.isNew).length;
  if (count !== undefined) return { chosen: count - members.length, proven: count - proven };
  return { chosen: members.length > 0 ? 0 : Infinity, proven: proven < members.length ? Infinity : 0 };
}

interface Departures {
  groups: readonly Group[];
  members: readonly Incumbent[];
  leavers: readonly Incumbent[];
  /** How many healthy clusters the app had before it began to move. */
  healthyBefore: number;
}

/** The entries of the leavers that must stay for now. The best stand in for the clusters that their group lacks. */
export function stayingLeavers({ groups, members, leavers, healthyBefore }: Departures): ChoiceEntry[] {
  const membersOf = ({ name }: Group) => members.filter(({ entry }) => entry.group === name);
  const shortfalls = new Map<string | undefined, Shortfall>(
    groups.map((group) => [group.name, shortfallOf(group, membersOf(group))]),
  );
  // A cluster that is in no group may be there for any of them, as after a typo in a selector.
  const ofAny = (field: keyof Shortfall) =>
    [...shortfalls.values()].some((each) => each[field] > 0) ? Infinity : 0;
  const overall = { chosen: ofAny("chosen"), proven: ofAny("proven") };

  const worth = (cluster: Incumbent) =>
    4 * Number(isHealthy(cluster)) + 2 * Number(mayServe(cluster)) + Number(!cluster.entry.isNew);
  const ranked = leavers.toSorted((a, b) => worth(b) - worth(a) || byName(a, b));
  const states = new Map<Incumbent, "Stranded" | "Leaving">();
  for (const cluster of ranked) {
    const shortfall = shortfalls.get(cluster.entry.group) ?? overall;
    const [isUnreplaced, isUnproven] = [shortfall.chosen-- > 0, shortfall.proven-- > 0];
    // A group that takes every cluster has none to put in the place of a drained one.
    const isKeptDrained =
      cluster.isDrained && groups.some((group) => group.count === undefined && group.matches(cluster.labels));
    if (isUnreplaced || isKeptDrained) states.set(cluster, "Stranded");
    else if (isUnproven || cluster.hasScheduledReplicas || cluster.isSuspended)
      states.set(cluster, "Leaving");
  }

  const wanted = groups.reduce(
    (sum, group) => sum + (group.count ?? Math.max(1, membersOf(group).length)),
    0,
  );
  const lacking = Math.min(healthyBefore, wanted) - [...members, ...states.keys()].filter(isHealthy).length;
  const spare = ranked.filter((cluster) => !states.has(cluster) && mayServe(cluster));
  for (const cluster of spare.slice(0, Math.max(0, lacking))) states.set(cluster, "Leaving");

  return [...states].map(([{ entry }, state]) => ({
    ...entry,
    state,
    ...(state === "Stranded" && { cause: undefined }),
  }));
}

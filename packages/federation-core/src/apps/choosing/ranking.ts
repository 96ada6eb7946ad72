// Which of the fit clusters each group takes.
import { hashJson } from "@fedkit/version-manager/offline";
import { textAt } from "../../api/fields.js";
import { isDown } from "../../scheduling/availability.js";
import { isMember, type Group } from "./choice.js";
import { objectionTo, type Contender } from "./fitness.js";

export interface Seat {
  group: Group;
  why: string;
}

interface Contest {
  key: string;
  group: Group;
  /** Those that the group has taken so far. */
  taken: readonly Contender[];
  isRebalancing: boolean;
}

/** Lowest first. One that is back before its replacement is healthy keeps its place. */
const tenures = { member: 0, back: 1, arriving: 2, holder: 3, outsider: 4 };

function tenureOf({ entry, isSuspended }: Contender, { group, isRebalancing }: Contest): number {
  if (!entry || (isRebalancing && !isSuspended)) return tenures.outsider;
  if (entry.group !== group.name) return tenures.holder;
  if (isMember(entry)) return entry.isNew ? tenures.arriving : tenures.member;
  return entry.isNew ? tenures.holder : tenures.back;
}

export const spreadValueOf = ({ labels }: Pick<Contender, "labels">, { spreadBy = "" }: Group) =>
  textAt(labels, spreadBy);

function crowdingOf(cluster: Contender, { group, taken }: Contest): number {
  const value = spreadValueOf(cluster, group);
  if (!value) return group.spreadBy ? Number.MAX_SAFE_INTEGER : 0;
  return taken.filter((other) => spreadValueOf(other, group) === value).length;
}

const preferenceFor = ({ labels }: Contender, { prefer }: Group) =>
  prefer.find(({ matches }) => matches(labels));

/** In order of precedence. The lower score wins, and `why` is for a cluster that has won by it. */
const criteria: {
  score(cluster: Contender, contest: Contest): number;
  why(cluster: Contender, group: Group): string;
}[] = [
  { score: tenureOf, why: () => "The app was there already" },
  {
    score: ({ entry, state, health }) => Number(isDown(health) || (state === "Unhealthy" && !entry?.isNew)),
    why: () => "It was healthier than the others",
  },
  {
    score: crowdingOf,
    why: (cluster, group) => `It spreads the app to ${group.spreadBy ?? ""}=${spreadValueOf(cluster, group)}`,
  },
  {
    score: (cluster, { group }) => {
      const preference = preferenceFor(cluster, group);
      return preference ? group.prefer.indexOf(preference) : group.prefer.length;
    },
    why: (cluster, group) => `It is preferred for ${preferenceFor(cluster, group)?.selector ?? ""}`,
  },
  { score: ({ room }) => -room, why: () => "It had the most room" },
  {
    score: ({ name }, { key }) => parseInt(hashJson([key, name]).slice(0, 12), 16),
    why: () => "It won a tie, by a hash of the app's name",
  },
];

/** The cluster that wins, and the criterion at which each of the others lost. */
function decide(contest: Contest, field: readonly Contender[]) {
  const lostAt = new Map<Contender, number>();
  let left = field;
  for (const [index, criterion] of criteria.entries()) {
    const scores = left.map((cluster) => criterion.score(cluster, contest));
    const best = Math.min(...scores);
    for (const [at, cluster] of left.entries()) if (scores[at] !== best) lostAt.set(cluster, index);
    left = left.filter((cluster) => !lostAt.has(cluster));
  }
  return { winner: left[0], lostAt };
}

/** By cluster name. Groups first keep what they have, and then those with the least to spare choose first. */
export function seat(
  groups: readonly Group[],
  clusters: readonly Contender[],
  { key, isRebalancing }: Pick<Contest, "key" | "isRebalancing">,
): Map<string, Seat> {
  const contests = groups.map((group) => {
    const fit = clusters.filter((cluster) => !objectionTo(cluster, group, isRebalancing));
    const spare = group.count === undefined ? Number.MAX_SAFE_INTEGER : fit.length - group.count;
    return { key, group, isRebalancing, fit, spare, taken: [] as Contender[] };
  });
  contests.sort((a, b) => a.spare - b.spare);

  const wins = new Map<Contender, { group: Group; lostAt?: Map<Contender, number> }>();
  for (const lastTenure of [tenures.arriving, tenures.outsider]) {
    for (const contest of contests) {
      const { group, fit, taken } = contest;
      const free = fit.filter((cluster) => !wins.has(cluster));
      if (group.count === undefined) {
        for (const cluster of free)
          if (tenureOf(cluster, contest) <= lastTenure) wins.set(cluster, { group });
        continue;
      }
      while (taken.length < group.count) {
        const { winner, lostAt } = decide(
          contest,
          free.filter((cluster) => !wins.has(cluster)),
        );
        if (!winner || tenureOf(winner, contest) > lastTenure) break;
        wins.set(winner, { group, lostAt });
        taken.push(winner);
      }
    }
  }

  return new Map(
    [...wins].map(([cluster, { group, lostAt }]) => {
      if (!lostAt) return [cluster.name, { group, why: "The group takes every cluster that matches" }];
      const closest = Math.max(...[...lostAt].map(([other, index]) => (wins.has(other) ? -1 : index)));
      const why = criteria[closest]?.why(cluster, group) ?? "No other cluster could be chosen at the time";
      return [cluster.name, { group, why }];
    }),
  );
}

import { listSome } from "../../api/lists.js";
import type { Problem } from "../../api/problem.js";
import {
  matchesNoGroup,
  type ClusterVerdict,
  type PlacementStatus,
} from "../../api/resources/app-placement.js";
import { isDown } from "../../scheduling/availability.js";
import { isMember, type Choice, type ChoiceInput, type Group } from "./choice.js";
import { assess, objectionTo, surplusReason, type Contender } from "./fitness.js";
import { spreadValueOf } from "./ranking.js";

export interface ChoiceReport {
  status: PlacementStatus;
  /** Why the app is not where its placement wants it. */
  problem: Problem | undefined;
  warnings: string[];
}

const namesOf = (clusters: readonly { name: string }[]) => listSome(clusters.map(({ name }) => name));
const isIn = (group: Group, { entry }: Contender) => entry?.group === group.name && isMember(entry);

/** Why a group does not have the cluster. */
function refusalBy(group: Group, cluster: Contender): string {
  const { entry } = cluster;
  if (entry && isMember(entry) && group.matches(cluster.labels))
    return `It counts for group ${entry.group ?? ""}`;
  if (entry?.group === group.name) return entry.why;
  return objectionTo(cluster, group) ?? surplusReason(group);
}

function shortageOf(group: Group, clusters: readonly Contender[]): string | undefined {
  const { name, count, matches } = group;
  const have = clusters.filter((cluster) => isIn(group, cluster)).length;
  if (have >= (count ?? 1)) return undefined;
  const refusals = clusters
    .filter((cluster) => !isIn(group, cluster) && matches(cluster.labels))
    .map((cluster) => `${cluster.name}: ${refusalBy(group, cluster)}`);
  const why = refusals.slice(0, 5).join("; ") || `No ${have > 0 ? "other " : ""}cluster has its labels`;
  return `Group ${name} has ${count === undefined ? "no cluster" : `${have} of its ${count} clusters`}. ${why}`;
}

function spreadWarning(group: Group, clusters: readonly Contender[]): string[] {
  if (!group.spreadBy || group.count === undefined) return [];
  const members = clusters.filter((cluster) => isIn(group, cluster));
  const values = members.map((cluster) => spreadValueOf(cluster, group));
  const unlabelled = members.filter((_, index) => !values[index]);
  const subject = `Group ${group.name} is not spread by ${group.spreadBy}`;
  if (unlabelled.length > 0) return [`${subject}, since that label is missing on ${namesOf(unlabelled)}`];
  const crowded = members.filter((_, index) => values.filter((value) => value === values[index]).length > 1);
  return crowded.length > 0 ? [`${subject}, since ${namesOf(crowded)} don't all differ in it`] : [];
}

function movementOf({ clusters }: Choice): Problem | undefined {
  const [leaving = "", arriving = ""] = ["Leaving", "Arriving"].map((wanted) =>
    namesOf(clusters.filter(({ state }) => state === wanted)),
  );
  const steps = [
    arriving && `It is arriving in ${arriving}`,
    leaving && `It leaves ${leaving} once its other clusters are healthy and have taken over`,
  ];
  return leaving || arriving ? { reason: "Moving", message: steps.filter(Boolean).join(". ") } : undefined;
}

/** What status says of a choice: why each cluster has the app or not, and what is amiss. */
export function explainChoice(choice: Choice, input: Omit<ChoiceInput, "stored">): ChoiceReport {
  const { groups, replaceAfterMs } = input.rules;
  const { contenders } = assess({ ...input, stored: choice });
  const shortages = groups.flatMap((group) => shortageOf(group, contenders) ?? []);

  const clusters = contenders.flatMap((cluster): ClusterVerdict[] => {
    const { name, labels, entry } = cluster;
    if (entry) return [{ name, group: entry.group, state: entry.state, why: entry.why }];
    const group = groups.find(({ matches }) => matches(labels));
    if (group) return [{ name, group: group.name, state: "Refused", why: refusalBy(group, cluster) }];
    return shortages.length > 0 ? [{ name, state: "Refused", why: matchesNoGroup }] : [];
  });

  const down = contenders.filter(({ entry, health }) => entry && isDown(health));
  const problems = [
    choice.braked &&
      replaceAfterMs < Infinity && {
        reason: "FailoverBraked",
        message: `${namesOf(down)} failed together, so the fault may be the host's own network and none is replaced. Drain those that are really lost`,
      },
    shortages.length > 0 && { reason: "GroupUnfilled", message: shortages.join(". ") },
  ];
  return {
    status: { clusters, rebalanced: choice.rebalanced },
    problem: problems.find((problem) => typeof problem === "object") ?? movementOf(choice),
    warnings: groups.flatMap((group) => spreadWarning(group, contenders)),
  };
}

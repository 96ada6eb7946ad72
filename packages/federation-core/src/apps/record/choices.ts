// Revisions that place an app in the same way share one choice of clusters, so that going back undoes no failover.
import { hashJson } from "@fedkit/version-manager/offline";
import { entryIn } from "../../api/memoize.js";
import { chosenIn, type ChosenClusters } from "../../api/resources/app-placement.js";
import type { Choice } from "../choosing/choice.js";
import type { RolloutRecord } from "./record.js";
import type { Revision, Revisions } from "../revisions/revision.js";

const mostChoices = 10;
const knownTerms = new WeakMap<Revision, string>();

export function termsOf(revision: Revision): string {
  return entryIn(knownTerms, revision, ({ entries, groups = [] }) => {
    const placements = new Set(
      [...entries.values()].map(({ placement: { total, ...placement } = {} }) => hashJson(placement)),
    );
    return hashJson([groups, [...placements].sort()]).slice(0, 8);
  });
}

export function choiceFor({ choices }: RolloutRecord, revision: Revision): Choice | undefined {
  const wanted = termsOf(revision);
  const { terms, ...choice } = choices?.find(({ terms = wanted }) => terms === wanted) ?? {};
  return "clusters" in choice ? choice : undefined;
}

/** With no choice, it forgets the one that the revision had. */
export function withChoice(
  record: RolloutRecord,
  revision: Revision,
  choice: Choice | undefined,
): RolloutRecord {
  const terms = termsOf(revision);
  const { choices = [] } = record;
  const at = choices.findIndex((each) => (each.terms ?? terms) === terms);
  const added = choice ? [{ ...choice, terms }] : [];
  const next = at < 0 ? [...added, ...choices] : choices.toSpliced(at, 1, ...added);
  return { ...record, choices: next.length > 0 ? next.slice(0, mostChoices) : undefined };
}

/** A revision that is rolled out chooses from where the app is, and not from where it once was. */
export function withoutOldChoice(record: RolloutRecord, revisions: Revisions): RolloutRecord {
  const [latest, lastGood] = [revisions.get(record.rollout.revision), revisions.get(record.rollout.lastGood)];
  const isApart = latest && lastGood && termsOf(latest) !== termsOf(lastGood);
  return isApart && record.choices?.every(({ terms }) => terms)
    ? withChoice(record, latest, undefined)
    : record;
}

/** By revision, for those that choose their clusters. */
export type Choices = ReadonlyMap<number, ChosenClusters | "unknown">;

export function choicesIn(record: RolloutRecord, revisions: Revisions): Choices {
  const choosing = [...revisions.values()].filter(({ groups }) => groups ?? record.choice);
  return new Map(
    choosing.map((each) => [each.number, chosenIn(record.choice ?? choiceFor(record, each)) ?? "unknown"]),
  );
}

/** Each cluster as the revision that it is pinned to has it. `undefined` if none of those chooses. */
export function chosenByPins(
  { rollout, clusters }: RolloutRecord,
  choices: Choices,
): ChosenClusters | "unknown" | undefined {
  const settled = choices.get(rollout.lastGood);
  const ahead = clusters.flatMap(({ name, layers: [top] }) =>
    top && choices.get(top.revision) !== settled ? { name, choice: choices.get(top.revision) } : [],
  );
  if (ahead.length === 0 || settled === "unknown") return settled;
  const chosen = new Map(settled ?? clusters.map(({ name }) => [name, "Chosen"]));
  for (const { name, choice } of ahead) {
    const state = choice === "unknown" ? chosen.get(name) : choice ? choice.get(name) : "Chosen";
    if (state) chosen.set(name, state);
    else chosen.delete(name);
  }
  return chosen;
}

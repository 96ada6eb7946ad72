import { isSuspended, type FleetApp } from "@fedkit/federation-core/api";
import {
  choiceFor,
  entryIdOf,
  explainChoice,
  placementRules,
  planChoice,
  targetOf,
  termsOf,
  withChoice,
  type AppSurvey,
  type Choice,
  type ChoiceReport,
  type Presence,
  type Revision,
  type Revisions,
  type RolloutRecord,
  type RolloutReport,
  type SurveyedObject,
} from "@fedkit/federation-core/apps";
import { restorePeriodMs } from "@fedkit/federation-core/scheduling";
import { choiceInputOf, stateOf, type ObjectKey } from "@fedkit/federation-core/view";
import type { AppParts } from "./app-parts.js";

/** One look at an app. */
interface Look {
  app: FleetApp;
  revisions: Revisions;
  survey: AppSurvey;
  report: RolloutReport;
  /** Whether some of its objects may be unknown. */
  isIncomplete: boolean;
}

export interface Chosen {
  /** With the choices, and not stored yet. */
  record: RolloutRecord;
  /** Of the revision that the clusters are on their way to. */
  placement?: ChoiceReport | undefined;
  recheckInMs: number;
}

/** Chooses one app's clusters from what its claims and its rollout show. */
export class Chooser {
  readonly #parts: AppParts;
  /** By the terms of a choice. */
  #sickSinceMs = new Map<string, ReadonlyMap<string, number>>();

  constructor(parts: AppParts) {
    this.#parts = parts;
  }

  /** A release that places the app anew has a choice of its own, while the last good one goes on failing over. */
  choose(look: Look): Chosen {
    const { record } = look.report;
    const [lastGood, target] = [record.rollout.lastGood, targetOf(record)].map((each) =>
      look.revisions.get(each),
    );
    const isShared = lastGood && target && termsOf(lastGood) === termsOf(target);
    const [known, sharers] = [this.#sickSinceMs, isShared ? [[lastGood, target]] : [[lastGood], [target]]];
    this.#sickSinceMs = new Map();
    let chosen: Chosen = { record, recheckInMs: Infinity };
    for (const revisions of sharers.map((each) => each.filter((revision) => revision !== undefined))) {
      const next = this.#chooseFor(revisions, chosen.record, look, known);
      chosen = { ...next, recheckInMs: Math.min(chosen.recheckInMs, next.recheckInMs) };
    }
    return chosen;
  }

  #chooseFor(
    sharers: readonly Revision[],
    record: RolloutRecord,
    look: Look,
    known: ReadonlyMap<string, ReadonlyMap<string, number>>,
  ): Chosen {
    const { app, survey, report, revisions } = look;
    const { context, view } = this.#parts;
    const [revision] = sharers;
    if (!revision?.groups) return { record, recheckInMs: Infinity };
    const lastGood = revisions.get(record.rollout.lastGood);
    const stored = choiceFor(record, revision);
    const placesOf = ({ places }: SurveyedObject) =>
      sharers.flatMap(({ number }) => places.get(number) ?? []);
    const objects = new Map(survey.objects.map((each) => [each.entry.id, placesOf(each)]));
    const reachFor = ({ type, key }: ObjectKey) =>
      objects.get(entryIdOf(type.name, key))?.flatMap(({ allowed }) => [...allowed]) ?? [];
    // A scheduled workload reaches a new cluster a moment after the rest, which must not count as healthy without it.
    const isIncompleteIn = (name: string) =>
      [...objects.values()].flat().some(({ allowed, placed }) => allowed.has(name) && !placed.has(name));
    const incomplete = stored?.clusters.flatMap(({ name, isNew }) =>
      isNew && isIncompleteIn(name) ? name : [],
    );
    const nowMs = context.clock.date();
    const conditionIn = conditionsIn(report, survey, new Set(incomplete));
    const rules = placementRules(app, revision.groups);
    const input = { ...choiceInputOf(view, app, { conditionIn, reachFor, nowMs }), rules };

    const terms = termsOf(revision);
    const restoreInMs = this.#restoreEndsAtMs(app, record, stored) - nowMs;
    const isUnsure = look.isIncomplete || survey.isStale || restoreInMs > 0;
    const isStopped = isSuspended(app) || survey.obstacle?.reason === "Suspended";
    const sickBefore = isStopped ? undefined : known.get(terms);
    if (sickBefore) this.#sickSinceMs.set(terms, sickBefore);
    if (isUnsure || (stored && isStopped)) {
      const placement = stored && explainChoice(stored, input);
      return { record, placement, recheckInMs: restoreInMs > 0 ? restoreInMs : Infinity };
    }
    const start = stored ?? (lastGood?.groups && choiceFor(record, lastGood));
    const { choice, sickSinceMs, recheckAtMs } = planChoice({
      ...input,
      stored: start,
      sickSinceMs: sickBefore,
    });
    this.#sickSinceMs.set(terms, sickSinceMs);
    return {
      record: withChoice(record, revision, choice),
      placement: explainChoice(choice, input),
      recheckInMs: recheckAtMs - nowMs,
    };
  }

  /** An app that is younger than its record has been restored. Until this time, a cluster that is missing may follow. */
  #restoreEndsAtMs(
    { metadata }: FleetApp,
    { createdAtMs }: RolloutRecord,
    choice: Choice | undefined,
  ): number {
    const madeAtMs = Date.parse(metadata.creationTimestamp ?? "");
    const isMissing = choice?.clusters.some(
      ({ name }) => !this.#parts.view.clusters.some((each) => each.name === name && each.object.status),
    );
    return isMissing && madeAtMs > createdAtMs ? madeAtMs + restorePeriodMs : -Infinity;
  }
}

function conditionsIn(
  { record, clusters, idle }: RolloutReport,
  { sites }: AppSurvey,
  incomplete: Set<string>,
) {
  const { pins, lastGood, halt, isFinished } = record.rollout;
  const empty = new Set(record.clusters.flatMap(({ name, layers }) => (layers[0]?.isEmpty ? name : [])));
  const placed = new Set(
    sites.flatMap(({ name, role }) => (role === "placed" && !empty.has(name) ? name : [])),
  );
  const healths = new Map(clusters.map(({ name, health }) => [name, health]));
  const revisions = new Map(pins.map(({ cluster, revision }) => [cluster, revision]));
  return (name: string): Pick<Presence, "state" | "isRollingOut"> => {
    const state = stateOf(placed.has(name) && !incomplete.has(name) ? healths.get(name) : undefined);
    return {
      state: state === "Healthy" && idle.has(name) ? "Idle" : state,
      isRollingOut:
        (revisions.get(name) ?? lastGood) !== lastGood ||
        (!isFinished && (empty.has(name) || halt?.action === "Rollback")),
    };
  };
}

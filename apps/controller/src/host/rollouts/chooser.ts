import { isSuspended, type FleetApp } from "@fedkit/federation-core/api";
import {
  explainChoice,
  planChoice,
  type AppSurvey,
  type Choice,
  type ChoiceReport,
  type PlacementRules,
  type Presence,
  type RolloutRecord,
  type RolloutReport,
} from "@fedkit/federation-core/apps";
import { restorePeriodMs } from "@fedkit/federation-core/scheduling";
import { choiceInputOf, reachOf, stateOf } from "@fedkit/federation-core/view";
import type { AppObject } from "./app-objects.js";
import type { AppParts } from "./app-parts.js";
import { claimFor } from "./survey.js";

/** One look at an app. */
interface Look {
  app: FleetApp;
  rules: PlacementRules;
  objects: readonly AppObject[];
  survey: AppSurvey;
  report: RolloutReport;
  /** Whether some of its objects may be unknown. */
  isIncomplete: boolean;
}

export interface Chosen {
  /** Not stored yet. */
  choice: Choice | undefined;
  placement?: ChoiceReport | undefined;
  recheckInMs?: number;
}

/** Chooses one app's clusters from what its claims and its rollout show. */
export class Chooser {
  readonly #parts: AppParts;
  #sickSinceMs: ReadonlyMap<string, number> = new Map();

  constructor(parts: AppParts) {
    this.#parts = parts;
  }

  choose(look: Look): Chosen {
    const { app, rules, objects, survey, report } = look;
    const { context, view } = this.#parts;
    const stored = report.record.choice;
    const planned = objects.flatMap((each) => {
      const claim = claimFor(each);
      return claim
        ? { type: each.source.caches.type, key: each.key, placed: claim.desired.staging?.placed }
        : [];
    });
    // A scheduled workload reaches a new cluster a moment after the rest, which must not count as healthy without it.
    const arriving = stored?.clusters.filter(({ isNew }) => isNew).map(({ name }) => name) ?? [];
    const incomplete = (arriving.length > 0 ? planned : []).flatMap((each) =>
      reachOf(view, each).filter((name) => arriving.includes(name) && !each.placed?.has(name)),
    );
    const nowMs = context.clock.date();
    const conditionIn = conditionsIn(report, survey, new Set(incomplete));
    const input = { ...choiceInputOf(view, app, { conditionIn, nowMs }), rules };

    const restoreInMs = this.#restoreEndsAtMs(app, report.record) - nowMs;
    const isUnsure = look.isIncomplete || planned.length < objects.length || restoreInMs > 0;
    const isStopped = isSuspended(app) || survey.obstacle?.reason === "Suspended";
    if (isStopped) this.#sickSinceMs = new Map();
    if (isUnsure || (stored && isStopped)) {
      const placement = stored && explainChoice(stored, input);
      return { choice: stored, placement, recheckInMs: restoreInMs > 0 ? restoreInMs : Infinity };
    }
    const { choice, sickSinceMs, recheckAtMs } = planChoice({
      ...input,
      stored,
      sickSinceMs: this.#sickSinceMs,
    });
    this.#sickSinceMs = sickSinceMs;
    return { choice, placement: explainChoice(choice, input), recheckInMs: recheckAtMs - nowMs };
  }

  /** An app that is younger than its record has been restored. Until this time, a cluster that is missing may follow. */
  #restoreEndsAtMs({ metadata }: FleetApp, { createdAtMs, choice }: RolloutRecord): number {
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
  const placed = new Set(sites.flatMap(({ name, role }) => (role === "placed" ? name : [])));
  const healths = new Map(clusters.map(({ name, health }) => [name, health]));
  const revisions = new Map(pins.map(({ cluster, revision }) => [cluster, revision]));
  return (name: string): Pick<Presence, "state" | "isRollingOut"> => {
    const state = stateOf(placed.has(name) && !incomplete.has(name) ? healths.get(name) : undefined);
    return {
      state: state === "Healthy" && idle?.has(name) ? "Idle" : state,
      isRollingOut:
        (revisions.get(name) ?? lastGood) !== lastGood || (halt?.action === "Rollback" && !isFinished),
    };
  };
}

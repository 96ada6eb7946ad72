import { isSuspended, type FleetApp } from "@fedkit/federation-core/api";
import {
  choiceInputOf,
  explainChoice,
  planChoice,
  reachOf,
  stateOf,
  type Choice,
  type ChoiceReport,
  type Occupant,
  type PlacementRules,
  type Presence,
  type RolloutRecord,
  type RolloutReport,
  type AppSurvey,
} from "@fedkit/federation-core/apps";
import { isWorkloadType } from "@fedkit/federation-core/health";
import { restorePeriodMs } from "@fedkit/federation-core/scheduling";
import type { Members } from "../../member/connections/members.js";
import type { Context } from "../../runtime/context.js";
import type { AppObject } from "./app-objects.js";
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
  readonly #context: Context;
  readonly #members: Members;
  #sickSinceMs: ReadonlyMap<string, number> = new Map();

  constructor({ context, members }: { context: Context; members: Members }) {
    this.#context = context;
    this.#members = members;
  }

  choose(look: Look): Chosen {
    const { app, rules, objects, survey, report } = look;
    const { settings, federation, failoverBrake, clock } = this.#context;
    const { scope, teams, scheduler: delays } = settings.current;
    const fleet = {
      clusters: this.#members.clusters,
      scope,
      teams,
      systemNamespace: federation.systemNamespace,
    };
    const stored = report.record.choice;
    const occupants = objects.flatMap((object) => occupantOf(object) ?? []);
    // A scheduled workload reaches a new cluster a moment after the rest, which must not count as healthy without it.
    const arriving = stored?.clusters.filter(({ isNew }) => isNew).map(({ name }) => name) ?? [];
    const incomplete = (arriving.length > 0 ? occupants : []).flatMap((occupant) =>
      reachOf(occupant, fleet).filter((name) => arriving.includes(name) && !occupant.placed?.has(name)),
    );
    const nowMs = clock.date();
    const conditionIn = conditionsIn(report, survey, new Set(incomplete));
    const input = {
      ...choiceInputOf({ ...fleet, app, occupants, conditionIn, delays, failoverBrake, nowMs }),
      rules,
    };

    const restoreInMs = this.#restoreEndsAtMs(app, report.record) - nowMs;
    const isUnsure = look.isIncomplete || occupants.length < objects.length || restoreInMs > 0;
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
    const isMissing = choice?.clusters.some(({ name }) => !this.#members.get(name)?.object.status);
    return isMissing && madeAtMs > createdAtMs ? madeAtMs + restorePeriodMs : -Infinity;
  }
}

/** `undefined` until the object has been planned. */
function occupantOf(each: AppObject): (Occupant & { placed: ReadonlySet<string> | undefined }) | undefined {
  const { object, source } = each;
  const claim = claimFor(each);
  if (!claim) return undefined;
  return {
    type: source.caches.type,
    object,
    namespace: typeof claim.facts.namespace === "object" ? claim.facts.namespace : undefined,
    isWorkload: isWorkloadType(source.rules),
    replicasPath: source.probe?.isScheduled(object) ? source.rules.paths?.replicasPath : undefined,
    holders: claim.holders,
    placed: claim.desired.staging?.placed,
  };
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

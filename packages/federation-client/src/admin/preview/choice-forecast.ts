import { chosenIn, matchesNoGroup, type ChosenClusters, type FleetApp } from "@fedkit/federation-core/api";
import {
  choiceInputOf,
  explainChoice,
  planChoice,
  stateOf,
  type AppInFleet,
  type Choice,
  type PlacementRules,
} from "@fedkit/federation-core/apps";
import type { Host } from "../host/host.js";

/** A cluster that an app's placement takes up or gives up. */
export interface Move {
  cluster: string;
  /** One that it leaves keeps its copies until the others are healthy. */
  action: "add" | "leave";
  why: string;
}

interface ChoiceForecast {
  /** Once every move is over. */
  chosen: ChosenClusters;
  moves: Move[];
  warnings: string[];
}

interface ChoiceSource extends Pick<AppInFleet, "occupants" | "clusters"> {
  app: FleetApp;
  rules: PlacementRules;
  stored: Choice | undefined;
}

/** What the controller will choose, going by the health in the app's status. */
export function forecastChoice(
  { settings, federation }: Host,
  { rules, stored, ...source }: ChoiceSource,
): ChoiceForecast {
  const healths = new Map(source.app.status?.clusters?.map(({ name, health }) => [name, health]));
  const input = {
    rules,
    ...choiceInputOf({
      ...source,
      scope: settings.scope,
      teams: settings.teams,
      systemNamespace: federation.systemNamespace,
      delays: settings.scheduler,
      failoverBrake: true,
      nowMs: Date.now(),
      conditionIn: (name) => ({
        state: stateOf(healths.get(name)),
        isRollingOut: false,
      }),
    }),
  };
  const { choice } = planChoice({ ...input, stored });
  const { status, problem, warnings } = explainChoice(choice, input);
  const before = chosenIn(stored);
  const chosen =
    chosenIn({ clusters: choice.clusters.filter(({ state }) => state !== "Leaving") }) ??
    new Map<string, string>();
  const moves = input.clusters.flatMap(({ name: cluster, holdsCopies }): Move[] => {
    const [had, has] = [before?.has(cluster) ?? holdsCopies, chosen.has(cluster)];
    const { why = matchesNoGroup } = status.clusters.find(({ name }) => name === cluster) ?? {};
    return had === has ? [] : [{ cluster, action: has ? "add" : "leave", why }];
  });
  return {
    chosen,
    moves,
    warnings: [...(problem && problem.reason !== "Moving" ? [problem.message] : []), ...warnings],
  };
}

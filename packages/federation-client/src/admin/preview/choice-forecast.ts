import { chosenIn, matchesNoGroup, type ChosenClusters, type FleetApp } from "@fedkit/federation-core/api";
import { explainChoice, planChoice, type Choice, type PlacementRules } from "@fedkit/federation-core/apps";
import { choiceInputOf, objectAt, stateOf, type FleetView } from "@fedkit/federation-core/view";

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

const withoutDeleted = (view: FleetView): FleetView => ({
  ...view,
  objectsIn: (app) => view.objectsIn(app).filter((key) => !objectAt(view, key).metadata.deletionTimestamp),
});

/** What the controller will choose, going by the health in the app's status. */
export function forecastChoice(
  view: FleetView,
  app: FleetApp,
  rules: PlacementRules,
  stored: Choice | undefined,
): ChoiceForecast {
  const healths = new Map(app.status?.clusters?.map(({ name, health }) => [name, health]));
  const conditionIn = (name: string) => ({ state: stateOf(healths.get(name)), isRollingOut: false });
  const inputIn = (seen: FleetView) => ({
    rules,
    ...choiceInputOf(seen, app, { conditionIn, nowMs: Date.now() }),
  });
  // The controller chooses while the app's deleted objects are still there, and again when they have gone.
  const [first, input] = [inputIn(view), inputIn(withoutDeleted(view))];
  const { choice } = planChoice({ ...input, stored: planChoice({ ...first, stored }).choice });
  const { status, problem, warnings } = explainChoice(choice, input);
  const before = chosenIn(stored);
  const chosen =
    chosenIn({ clusters: choice.clusters.filter(({ state }) => state !== "Leaving") }) ??
    new Map<string, string>();
  const moves = first.clusters.flatMap(({ name: cluster, holdsCopies }): Move[] => {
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

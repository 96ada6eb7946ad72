import { checkArguments } from "@fedkit/wait-utils/arguments";
import { annotationOf, withAnnotations } from "../api/annotations.js";
import { collecting } from "../api/input-problems.js";
import { memoize } from "../api/memoize.js";
import { appOf } from "../api/resources/app.js";
import type { FederatedObject } from "../api/resources/federated.js";
import type { FederatedType } from "../api/resources/federated-type.js";
import type { ReplicaSchedulingPreference } from "../api/resources/preference.js";
import type { AppPins } from "../apps/pins.js";
import { entryIdOf } from "../apps/revisions/content.js";
import { appliedTotalOf } from "../apps/revisions/placement.js";
import type { Content } from "../render/renderings.js";
import { divisionOf, isAutoscalerType, scaleTargetOf, withDividedBounds } from "../scheduling/autoscaler.js";
import { withDividedBudget } from "../scheduling/budgets/budget.js";
import { isBudgetType } from "../scheduling/budgets/coverage.js";
import { preferenceOf, wishOf } from "../scheduling/preference.js";
import type { Schedule } from "../scheduling/report.js";
import { planSplit } from "../scheduling/split.js";
import { budgetFor } from "./budgets.js";
import {
  chosenFor,
  lacksDependencies,
  objectAt,
  pathsOf,
  preferenceFor,
  withObject,
  type FleetView,
  type ObjectKey,
} from "./fleet-view.js";
import { stagedCandidates } from "./places.js";

/** Kubernetes heeds none of several autoscalers for one workload, so the first by name will do. */
export function autoscalerFor(view: FleetView, { type, key }: ObjectKey): ObjectKey | undefined {
  return view.autoscalers(key).find((each) => scaleTargetOf(objectAt(view, each))?.kind === type.target.kind);
}

/**
 * A release that lowers the total does so once it is complete, and going back restores the earlier one. Raising the
 * total never waits, and neither does scaling the preference itself.
 */
function stagedTotal({ type, key }: ObjectKey, { rollout, revisions, layers }: AppPins, own: number): number {
  const [lastGood = own, latest] = [rollout?.lastGood, rollout?.revision].map(
    (number) => revisions.get(number ?? 0)?.entries.get(entryIdOf(type.name, key))?.placement?.total,
  );
  const isUndone = latest === own && [...layers.values()].some(([top]) => top?.undone);
  return isUndone ? lastGood : Math.max(lastGood, own);
}

/** The preference, with the total and the clusters that the workload's app lets it have just now. */
function stagedPreference(view: FleetView, key: ObjectKey, preference: ReplicaSchedulingPreference) {
  const app = appOf(objectAt(view, key));
  const pins = app && view.pins(app);
  if (!preference.spec || typeof pins !== "object" || !("layers" in pins)) return preference;
  const own = preference.spec.totalReplicas;
  const spec = {
    ...preference.spec,
    totalReplicas: own === appliedTotalOf(preference) ? stagedTotal(key, pins, own) : own,
  };
  const staged = stagedCandidates(view, key, pins);
  const wish = staged && collecting([], () => wishOf(spec, view.clusters));
  if (!staged || !wish) return { ...preference, spec };
  const weight = Math.max(1, ...Object.values(wish.preferences).map((each) => each.weight ?? 0));
  const clusters = Object.fromEntries(
    staged.names.map((name) => [name, preferenceOf(wish, name) ?? { weight }]),
  );
  // A cluster is added in order to run there.
  const rebalance = staged.isAdding || spec.rebalance;
  const terms = { clusters, clustersByLabel: [], intersectWithClusterSelector: false, rebalance };
  return { ...preference, spec: { ...spec, ...terms } };
}

/**
 * Gives an autoscaler's or a budget's content each cluster's part. Equal input gives the same content, so that clusters
 * share renderings.
 */
export function dividerFor(
  view: FleetView,
  type: FederatedType,
  object: FederatedObject,
): (content: Content) => Content {
  const division = isAutoscalerType(type.target) && divisionOf(object);
  if (division) return memoize((content) => withDividedBounds(content, division));
  if (!isBudgetType(type.target)) return (content) => content;
  return memoize((content) => {
    const budget = budgetFor(view, type, object, content);
    return typeof budget === "object" ? withDividedBudget(content, budget) : content;
  });
}

/** What its preference makes of a workload now. `undefined` if none is known to govern it. */
export function planSchedule(view: FleetView, key: ObjectKey, nowMs: number): Schedule | undefined {
  checkArguments({ nowMs }, { nowMs: "number" });
  const object = objectAt(view, key);
  const [preference, paths] = [preferenceFor(view, key), pathsOf(view, key.type)];
  if (typeof preference !== "object" || !paths) return undefined;
  const { clusters, failoverBrake, settings } = view;
  const [app, autoscaler] = [appOf(object), autoscalerFor(view, key)];
  return planSplit({
    preference: stagedPreference(view, key, preference),
    object,
    paths,
    namespace: view.namespace(object.metadata.namespace ?? ""),
    app: app && view.app(app),
    chosen: chosenFor(view, object),
    lacksDependencies: (cluster) => lacksDependencies(view, app, cluster),
    autoscaler: autoscaler && view.object(autoscaler),
    counts: view.replicaCounts(key),
    clusters,
    failoverBrake,
    scope: settings.scope,
    teams: settings.teams,
    settings: settings.scheduler,
    nowMs,
  });
}

/** As `planSchedule`, for when the replicas that move are ready, and all that only bridged the move has gone. */
export function planFinalSchedule(view: FleetView, key: ObjectKey, nowMs: number): Schedule | undefined {
  const first = planSchedule(view, key, nowMs);
  const object = first?.update ?? objectAt(view, key);
  const record = annotationOf(object, "split");
  const isBridging = record?.carry ?? first?.clusters.some(({ replicas, target }) => replicas > target);
  if (!first || !record || !isBridging) return first;

  const counts = new Map(view.replicaCounts(key));
  for (const { name, target } of first.clusters)
    if (counts.has(name)) counts.set(name, { replicas: target, ready: target });
  const moved = withAnnotations(object, { split: { ...record, carry: undefined } });
  const last = planSchedule({ ...withObject(view, key, moved), replicaCounts: () => counts }, key, nowMs);
  return { ...first, update: last?.update ?? moved, autoscalerUpdate: last?.autoscalerUpdate };
}

// From the view to what `planChoice` takes.
import { keyOf } from "@fedkit/kube-client/offline";
import { annotationOf } from "../api/annotations.js";
import { isSuspended } from "../api/metadata.js";
import type { FleetApp } from "../api/resources/app.js";
import { isDrained } from "../api/resources/cluster.js";
import type { ChoiceInput, Presence } from "../apps/choosing/choice.js";
import { pinnedPlacementOf } from "../apps/revisions/placement.js";
import { isWorkloadType } from "../health/rules.js";
import { isRenderedFor } from "../render/variants.js";
import { assignedTo } from "../scheduling/assignments.js";
import { availabilityOf } from "../scheduling/availability.js";
import { podsThatFit } from "../scheduling/room.js";
import {
  lacksDependencies,
  objectAt,
  pathsOf,
  preferenceFor,
  type FleetView,
  type ObjectKey,
} from "./fleet-view.js";
import { selectedBy } from "./places.js";

/** Where the object could go if its app chose every cluster. A scheduler's list of clusters only follows the choice. */
export function reachOf(view: FleetView, key: ObjectKey): string[] {
  const preference = preferenceFor(view, key);
  const spec = typeof preference === "object" ? preference.spec : undefined;
  return selectedBy(view, key, pinnedPlacementOf(objectAt(view, key), spec));
}

/** From a cluster's health in its app's status. */
export function stateOf(health: string | undefined): Presence["state"] {
  if (health === "Unhealthy" || health === "Failed") return "Unhealthy";
  return health === "Healthy" ? health : "Unknown";
}

interface ChoiceTerms {
  /** How the app is doing in a cluster. */
  conditionIn: (cluster: string) => Pick<Presence, "state" | "isRollingOut">;
  /** Where an object could go. Default: by its placement as it is now. */
  reachFor?: (key: ObjectKey) => Iterable<string>;
  nowMs: number;
}

export function choiceInputOf(
  view: FleetView,
  app: FleetApp,
  { conditionIn, reachFor = (key) => reachOf(view, key), nowMs }: ChoiceTerms,
): Omit<ChoiceInput, "rules" | "stored"> {
  const [ref, delays] = [{ name: "", ...app.metadata }, view.settings.scheduler];
  const keys = view.objectsIn(ref);
  // A cluster that would get only the app's configuration does not run it.
  const workloads = keys.filter(({ type }) =>
    isWorkloadType({ target: type.target, paths: pathsOf(view, type) }),
  );
  const reach = new Set((workloads.length > 0 ? workloads : keys).flatMap((key) => [...reachFor(key)]));
  const holders = new Set(keys.flatMap(view.holders));
  const hasShareIn = (cluster: string) => (key: ObjectKey) =>
    preferenceFor(view, key) &&
    assignedTo(objectAt(view, key), cluster, pathsOf(view, key.type)?.replicasPath ?? "");
  const contents = keys.map((key) => objectAt(view, key).spec).filter(({ variants }) => variants);
  return {
    key: keyOf(ref),
    rebalance: annotationOf(app, "rebalance"),
    brakeWindowMs: view.failoverBrake ? delays.unavailableDelayMs : undefined,
    nowMs,
    clusters: view.clusters.map(({ name, labels, object: cluster }) => ({
      name,
      labels,
      health: availabilityOf(cluster, delays, nowMs),
      isDrained: isDrained(cluster),
      isSuspended: isSuspended(cluster),
      room: cluster.status?.room ? podsThatFit(cluster.status.room) : 0,
      isInReach:
        reach.has(name) &&
        (holders.has(name) || contents.every((each) => isRenderedFor(each, { name, labels }))),
      lacksDependencies: lacksDependencies(view, ref, name),
      holdsCopies: holders.has(name),
      hasScheduledReplicas: holders.has(name) && workloads.some(hasShareIn(name)),
      ...conditionIn(name),
    })),
  };
}

// From the view to what `planChoice` takes.
import { keyOf } from "@fedkit/kube-client/offline";
import { annotationOf } from "../api/annotations.js";
import { isSuspended } from "../api/metadata.js";
import type { FleetApp } from "../api/resources/app.js";
import { isDrained } from "../api/resources/cluster.js";
import type { ChoiceInput, Presence } from "../apps/choosing/choice.js";
import { isWorkloadType } from "../health/rules.js";
import { assignedTo } from "../scheduling/assignments.js";
import { availabilityOf } from "../scheduling/availability.js";
import { podsThatFit } from "../scheduling/room.js";
import { namespaceFor, objectAt, type FleetView, type ObjectKey } from "./fleet-view.js";
import { intentIn } from "./safe-intent.js";
import { pathsOf, preferenceFor } from "./schedule.js";

/** Where the object could go if its app chose every cluster. A scheduler's list of clusters only follows the choice. */
export function reachOf(view: FleetView, key: ObjectKey): string[] {
  const [object, namespace] = [objectAt(view, key), namespaceFor(view, key)];
  const { clusterSelector = {} } = object.spec.placement ?? {};
  const spec = preferenceFor(view, key) ? { ...object.spec, placement: { clusterSelector } } : object.spec;
  const alive = { ...object, metadata: { ...object.metadata, deletionTimestamp: undefined }, spec };
  const intent = intentIn(view, key.type, alive, typeof namespace === "object" ? namespace : undefined);
  return intent.goal === "propagate" ? intent.selected : [];
}

/** From a cluster's health in its app's status. */
export function stateOf(health: string | undefined): Presence["state"] {
  if (health === "Unhealthy" || health === "Failed") return "Unhealthy";
  return health === "Healthy" ? health : "Unknown";
}

/** `conditionIn` says how the app is doing in a cluster. */
export function choiceInputOf(
  view: FleetView,
  app: FleetApp,
  {
    conditionIn,
    nowMs,
  }: { conditionIn: (cluster: string) => Pick<Presence, "state" | "isRollingOut">; nowMs: number },
): Omit<ChoiceInput, "rules" | "stored"> {
  const [ref, delays] = [{ name: "", ...app.metadata }, view.settings.scheduler];
  const keys = view.objectsIn(ref);
  // A cluster that would get only the app's configuration does not run it.
  const workloads = keys.filter(({ type }) =>
    isWorkloadType({ target: type.target, paths: pathsOf(view, type) }),
  );
  const reach = new Set((workloads.length > 0 ? workloads : keys).flatMap((key) => reachOf(view, key)));
  const holders = new Set(keys.flatMap(view.holders));
  const hasShareIn = (cluster: string) => (key: ObjectKey) =>
    preferenceFor(view, key) &&
    assignedTo(objectAt(view, key), cluster, pathsOf(view, key.type)?.replicasPath ?? "");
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
      isInReach: reach.has(name),
      holdsCopies: holders.has(name),
      hasScheduledReplicas: holders.has(name) && workloads.some(hasShareIn(name)),
      ...conditionIn(name),
    })),
  };
}

// From the host's objects to what `planChoice` takes.
import { formatSelector, keyOf } from "@fedkit/kube-client/offline";
import { annotationOf } from "../../api/annotations.js";
import { parseDuration } from "../../api/duration.js";
import { isSuspended } from "../../api/metadata.js";
import type { AppSpec, FleetApp } from "../../api/resources/app.js";
import { isDrained, type KubeFedCluster } from "../../api/resources/cluster.js";
import type { ClusterLabels } from "../../api/resources/joined-cluster.js";
import { planIntent, type IntentInput } from "../../placement/intent.js";
import { matcherFor } from "../../placement/placement.js";
import { assignedTo } from "../../scheduling/assignments.js";
import { availabilityOf, type Delays } from "../../scheduling/availability.js";
import { podsThatFit } from "../../scheduling/room.js";
import type { ChoiceInput, PlacementRules, Presence } from "./choice.js";

/** Throws an `InputError` for a bad selector. */
export function rulesOf(
  { groups, replaceAfter = "" }: NonNullable<AppSpec["placement"]>,
  deadlineMs: number,
): PlacementRules {
  return {
    groups: groups.map(({ name, clusterSelector = {}, count, spreadBy, prefer = [] }) => ({
      name,
      count,
      spreadBy,
      matches: matcherFor(clusterSelector, `group "${name}"`),
      prefer: prefer.map((selector) => ({
        matches: matcherFor(selector, `group "${name}"`),
        selector: formatSelector(selector),
      })),
    })),
    replaceAfterMs: parseDuration(replaceAfter) ?? Infinity,
    deadlineMs,
  };
}

/** One of an app's objects, as it bears on the choice. */
export interface Occupant extends Pick<IntentInput, "type" | "object" | "namespace"> {
  isWorkload: boolean;
  /** Present if a preference governs it. */
  replicasPath: string | undefined;
  holders: readonly string[];
}

type Fleet = Pick<IntentInput, "clusters" | "scope" | "systemNamespace" | "teams">;

/** Where the object could go if its app chose every cluster. A scheduler's list of clusters only follows the choice. */
export function reachOf(
  { type, object, namespace, replicasPath }: Omit<Occupant, "isWorkload" | "holders">,
  fleet: Fleet,
): string[] {
  const { clusterSelector = {} } = object.spec.placement ?? {};
  const spec = replicasPath ? { ...object.spec, placement: { clusterSelector } } : object.spec;
  const alive = { ...object, metadata: { ...object.metadata, deletionTimestamp: undefined }, spec };
  const intent = planIntent({ ...fleet, type, namespace, object: alive });
  return intent.goal === "propagate" ? intent.selected : [];
}

/** From a cluster's health in its app's status. */
export function stateOf(health: string | undefined): Presence["state"] {
  if (health === "Unhealthy" || health === "Failed") return "Unhealthy";
  return health === "Healthy" ? health : "Unknown";
}

export interface AppInFleet extends Fleet {
  app: FleetApp;
  occupants: readonly Occupant[];
  clusters: readonly (ClusterLabels & { object: KubeFedCluster })[];
  conditionIn: (cluster: string) => Pick<Presence, "state" | "isRollingOut">;
  delays: Delays;
  failoverBrake: boolean;
  nowMs: number;
}

export function choiceInputOf(given: AppInFleet): Omit<ChoiceInput, "rules" | "stored"> {
  const { app, occupants, clusters, delays, nowMs } = given;
  // A cluster that would get only the app's configuration does not run it.
  const workloads = occupants.filter(({ isWorkload }) => isWorkload);
  const reach = new Set(
    (workloads.length > 0 ? workloads : occupants).flatMap((each) => reachOf(each, given)),
  );
  const holders = new Set(occupants.flatMap(({ holders }) => holders));
  return {
    key: keyOf({ name: "", ...app.metadata }),
    rebalance: annotationOf(app, "rebalance"),
    brakeWindowMs: given.failoverBrake ? delays.unavailableDelayMs : undefined,
    nowMs,
    clusters: clusters.map(({ name, labels, object: cluster }) => ({
      name,
      labels,
      health: availabilityOf(cluster, delays, nowMs),
      isDrained: isDrained(cluster),
      isSuspended: isSuspended(cluster),
      room: cluster.status?.room ? podsThatFit(cluster.status.room) : 0,
      isInReach: reach.has(name),
      holdsCopies: holders.has(name),
      hasScheduledReplicas:
        holders.has(name) &&
        workloads.some(({ object, replicasPath }) => replicasPath && assignedTo(object, name, replicasPath)),
      ...given.conditionIn(name),
    })),
  };
}

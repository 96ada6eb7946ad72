import { InputError, refOf, type ObjectRef } from "@fedkit/kube-client/offline";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import type { Problem } from "../api/problem.js";
import { appOf, type FleetApp } from "../api/resources/app.js";
import type { ChosenClusters } from "../api/resources/app-placement.js";
import type { FederatedObject } from "../api/resources/federated.js";
import type { FederatedType } from "../api/resources/federated-type.js";
import type { JoinedCluster } from "../api/resources/joined-cluster.js";
import type { ReplicaSchedulingPreference } from "../api/resources/preference.js";
import type { Settings } from "../api/resources/settings.js";
import type { SchedulingPaths } from "../api/resources/type-config.js";
import type { AppPins, AppProblem } from "../apps/pins.js";
import type { Circumstances } from "../safety/causes.js";
import type { Workload } from "../scheduling/budgets/coverage.js";
import type { ReplicaCount } from "../scheduling/measure.js";
import type { Source } from "../secrets/sources.js";

/** Names a federated object. `key` is its `namespace/name`. */
export interface ObjectKey {
  type: FederatedType;
  key: string;
}

/** Why there is no FederatedNamespace. Only one that was seen to be "deleted" costs its objects their copies. */
export type NamespaceAbsence = "deleted" | "missing" | "noCrd";

/** What the host has been asked about one object, since a wrong answer from a cache could delete copies. */
export interface HostFacts extends Circumstances {
  /** The FederatedNamespace of the object's namespace. Default: the one in the view. */
  namespace?: FederatedObject | NamespaceAbsence | undefined;
  /** For a new object: whether a deleted one of its name had a Helm policy, and has left copies. */
  neededPolicy?: boolean | undefined;
  /** Whether the host has removed the object without waiting for our finalizer. It is then in no app. */
  hasLeftHost?: boolean | undefined;
  /** Whether it only stands in for an object that was pruned, and that its app has gone back to. */
  isStandIn?: boolean | undefined;
  /** What the Secret of that name in the object's namespace gives to copies. `undefined` if the reader can't tell. */
  sourceNamed?: ((name: string) => Source | Problem | "pending" | undefined) | undefined;
}

/** All that a reader who has not read an app's revisions knows of its pins. */
export interface AppChoice {
  chosen: AppPins["chosen"];
}

export interface EnabledType {
  type: FederatedType;
  /** Present if a preference can govern its objects. */
  paths?: SchedulingPaths | undefined;
}

/**
 * Everything that a decision may know. The controller backs it with caches, and `plan` with lists and the proposed
 * edits. It answers from memory, and "pending" is for what its first list has yet to bring.
 */
export interface FleetView {
  readonly systemNamespace: string;
  readonly settings: Settings;
  /** Whether nothing moves when most clusters fail together. */
  readonly failoverBrake: boolean;
  /** Every joined cluster, ready or not, in the order of their names. */
  readonly clusters: readonly JoinedCluster[];
  readonly types: readonly EnabledType[];
  readonly object: (key: ObjectKey) => FederatedObject | undefined;
  /** The clusters that may hold a copy now. No other is ever asked to remove one. */
  readonly holders: (key: ObjectKey) => readonly string[];
  readonly facts: (key: ObjectKey) => HostFacts;
  /** The FederatedNamespace of a namespace. */
  readonly namespace: (name: string) => FederatedObject | undefined;
  readonly app: (ref: ObjectRef) => FleetApp | undefined;
  readonly pins: (app: ObjectRef) => AppPins | AppChoice | AppProblem | "pending";
  readonly objectsIn: (app: ObjectRef) => readonly ObjectKey[];
  /** The preference with this `namespace/name`, whatever kind it names. */
  readonly preference: (key: string) => ReplicaSchedulingPreference | "pending" | undefined;
  /** The autoscalers that name a workload with this `namespace/name`, in the order of their names. */
  readonly autoscalers: (workloadKey: string) => readonly ObjectKey[];
  /** The objects in a namespace whose types preferences can govern. */
  readonly workloads: (namespace: string) => readonly (ObjectKey & Workload)[] | "pending";
  /** By cluster, for the members that can be read. One that has no copy counts 0. */
  readonly replicaCounts: (key: ObjectKey) => ReadonlyMap<string, ReplicaCount>;
}

const asked = { view: { object: "function" }, key: { type: { target: {} }, key: "string" } } as const;

/** A decision is asked only about an object that is there. */
export function objectAt(view: FleetView, key: ObjectKey): FederatedObject {
  checkArguments({ view, key }, asked);
  const object = view.object(key);
  if (!object) throw new InputError(`There is no ${key.type.federated.kind} ${key.key} in the view.`);
  return object;
}

/** The view as it would be if that object were stored. */
export function withObject(view: FleetView, { type, key }: ObjectKey, object: FederatedObject): FleetView {
  return {
    ...view,
    object: (other) => (other.key === key && other.type.name === type.name ? object : view.object(other)),
  };
}

/** The FederatedNamespace that places the object, or why there is none. */
export function namespaceFor(view: FleetView, key: ObjectKey): FederatedObject | NamespaceAbsence {
  return view.facts(key).namespace ?? view.namespace(refOf(key.key).namespace ?? "") ?? "missing";
}

/** The clusters that the object's app has chosen. `undefined` if it is in no app, or in one with no placement. */
export function chosenFor(view: FleetView, object: FederatedObject): ChosenClusters | "unknown" | undefined {
  const ref = appOf(object);
  if (!ref) return undefined;
  const pins = view.pins(ref);
  if (pins === "pending" || "problem" in pins) return "unknown";
  const isUnrevised = "layers" in pins && !pins.rollout && view.app(ref)?.spec?.placement;
  return isUnrevised ? "unknown" : pins.chosen;
}

/** Whether the cluster has neither the app nor all that the app depends on. */
export function lacksDependencies(view: FleetView, app: ObjectRef | undefined, cluster: string): boolean {
  const pins = app && view.pins(app);
  return typeof pins === "object" && "layers" in pins && pins.equipped?.includes(cluster) === false;
}

export const pathsOf = (view: FleetView, { name }: FederatedType): SchedulingPaths | undefined =>
  view.types.find(({ type }) => type.name === name)?.paths;

/** The preference that governs the object, if the scheduler runs. */
export function preferenceFor(
  view: FleetView,
  { type, key }: ObjectKey,
): ReplicaSchedulingPreference | "pending" | undefined {
  const preference =
    view.settings.scheduler.enabled && pathsOf(view, type) ? view.preference(key) : undefined;
  return preference === "pending" || preference?.spec?.targetKind === type.federated.kind
    ? preference
    : undefined;
}

import {
  annotationOf,
  appKeyOf,
  asJoined,
  chosenIn,
  fleetApps,
  isNamespaceType,
  isSuspended,
  kubefedTypes,
  typeConfigFor,
  type ClusterLabels,
  type FederatedObject,
  type FederatedType,
  type FleetApp,
  type KubeFedCluster,
  type ReplicaSchedulingPreference,
  type SchedulingPaths,
} from "@fedkit/federation-core/api";
import { isWorkloadType } from "@fedkit/federation-core/health";
import { claimedHolders } from "@fedkit/federation-core/placement";
import { isAutoscalerType, scaleTargetOf, schedulingPathsOf } from "@fedkit/federation-core/scheduling";
import { planDesiredState, type DesiredState } from "@fedkit/federation-core/view";
import { jsonEqual, keyOf, type ObjectRef, type ResourceType } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import { inParallel } from "../../client/requests/in-parallel.js";
import { bearingOf, changeOf, isOfType, type Edit } from "../host/edit.js";
import { clustersNamed } from "../host/hidden-fleet.js";
import type { EditedHost } from "../host/host.js";
import { forecastApps, type AppForecast } from "./app-forecast.js";
import { EditedObjects } from "./edited-objects.js";
import { anyNamespace, clustersMentionedBy, guessedNamespace, guessedObject } from "./hidden-placement.js";

/** A federated object whose copies the proposal may change, as it will be afterwards. */
export interface Affected {
  type: FederatedType;
  ref: ObjectRef;
  object: FederatedObject;
  /** As it is now. Absent for a new object. */
  stored: FederatedObject | undefined;
  namespace: FederatedObject | undefined;
  preference: ReplicaSchedulingPreference | undefined;
  /** Present if the scheduler can govern its type. */
  paths: SchedulingPaths | undefined;
  /** The clusters that may hold a copy now. */
  holders: string[];
  /** The clusters whose copy the controller has reported as current, if nothing that bears on it changes. */
  settledIn: string[];
  /** Whether one of the edits deletes it, even if that has been asked for before. */
  isDeletedNow: boolean;
}

export interface Forecast {
  clusters: (ClusterLabels & { object: KubeFedCluster })[];
  /** Whether the user may not read the clusters. They are then those that the objects name, and selectors are guessed. */
  isHidden: boolean;
  /** The types of which the edits may move objects that the user can't list. */
  unseen: ResourceType[];
  affected: Affected[];
  /** By key. */
  apps: ReadonlyMap<string, AppForecast>;
  /** The autoscaler of a workload that a preference governs. */
  autoscalerOf(workload: Affected): Affected | undefined;
  desiredStateOf(affected: Affected): DesiredState;
  /** The same without the edits. `undefined` for a new object. */
  storedStateOf(affected: Affected): DesiredState | undefined;
}

/** Whether an edit to an app concerns its objects, which can be in any namespace. */
function reachesObjects({ stored, next }: Edit): boolean {
  const isResumed = stored && next && isSuspended(stored) && !isSuspended(next);
  const [before, after] = [stored, next].map((app) => [
    (app as FleetApp | undefined)?.spec?.placement ?? null,
    annotationOf(app, "rebalance") ?? null,
  ]);
  return isResumed === true || (stored !== undefined && !jsonEqual(before, after));
}

/** By governed workload. */
function autoscalersAmong(objects: readonly Affected[]): Map<Affected, Affected> {
  const live = objects.filter(({ type, isDeletedNow }) => isAutoscalerType(type.target) && !isDeletedNow);
  const byTarget = new Map<string, Affected>();
  // The lists are in the order of names, and as in the controller the first name counts.
  for (const autoscaler of live.toReversed()) {
    const target = scaleTargetOf(autoscaler.object);
    if (target) byTarget.set(`${target.kind} ${target.key}`, autoscaler);
  }
  return new Map(
    objects.flatMap((workload) => {
      const autoscaler =
        workload.preference && byTarget.get(`${workload.type.target.kind} ${keyOf(workload.ref)}`);
      return autoscaler ? [[workload, autoscaler] as const] : [];
    }),
  );
}

/** Which objects the edits bear on. It reads from the host alone. */
export async function forecast(edited: EditedHost, { signal }: Cancellable): Promise<Forecast> {
  const { federation, settings, catalog, edits } = edited;
  const { host, systemNamespace } = federation;
  const changes = edits.filter((edit) => changeOf(edit).action !== "unchanged");
  const [isInInput, isChanged] = [bearingOf(edits), bearingOf(changes)];
  const changed = (type: ResourceType | undefined) => (type ? changes.filter(isOfType(type)) : []);

  const touched = new Set(edits.flatMap(({ ref }) => ref.namespace ?? []));
  const view = new EditedObjects(host, edits, { own: touched, signal });
  const namespaceType = catalog.enabled.find(isNamespaceType);
  const everywhere = changed(kubefedTypes.clusters).length > 0;
  const shaken = new Set(changed(namespaceType?.federated).map(({ ref }) => ref.name));
  const shakenApps = new Set(
    changed(fleetApps)
      .filter(reachesObjects)
      .map(({ ref }) => keyOf(ref)),
  );
  const only =
    settings.scope === "Namespaced"
      ? systemNamespace
      : everywhere || touched.size !== 1 || shakenApps.size > 0
        ? undefined
        : [...touched][0];

  const [clusterObjects, preferences, namespaces] = await Promise.all([
    view.after<KubeFedCluster>(kubefedTypes.clusters, systemNamespace),
    view.after<ReplicaSchedulingPreference>(kubefedTypes.preferences, only),
    namespaceType && view.after<FederatedObject>(namespaceType.federated, only),
  ]);
  const configOf = (type: FederatedType) => catalog.configOf(type) ?? typeConfigFor(type);
  const types = [...catalog.enabled, ...catalog.missing.values()].filter(
    (type) =>
      configOf(type).spec.propagation === "Enabled" &&
      (type.target.namespaced || settings.scope === "Cluster"),
  );

  const lists = await inParallel(types, async (type) => ({
    type,
    objects: await view.after<FederatedObject>(type.federated, type.federated.namespaced ? only : undefined),
  }));
  const isHidden = edited.isHidden || view.unlisted.has(kubefedTypes.clusters);
  const joined = isHidden
    ? clustersNamed(lists.flatMap(({ objects }) => [...objects.values()].flatMap(clustersMentionedBy)))
    : [...clusterObjects.values()];
  const clusters = joined.map(asJoined).sort((a, b) => (a.name < b.name ? -1 : 1));
  const namespaceOf = (name = "") =>
    namespaceType && view.unlisted.get(namespaceType.federated) === "all"
      ? anyNamespace(name)
      : namespaces?.get(keyOf({ namespace: name, name }));

  const all = lists.flatMap(({ type, objects }) => {
    const isScheduling = settings.propagation && settings.scheduler.enabled;
    const paths = isScheduling ? schedulingPathsOf(configOf(type), settings.scheduler.mode) : undefined;
    return [...objects].map(([key, object]): Affected => {
      const { namespace, name } = object.metadata;
      const ref = { namespace, name };
      const edit = view.editOf(type.federated, ref);
      const preference = preferences.get(key);
      const governs =
        preference?.spec?.targetKind === type.federated.kind && !preference.metadata.deletionTimestamp;
      const isAtRest =
        !everywhere &&
        object.status?.observedGeneration === object.metadata.generation &&
        !isChanged(type.federated, ref);
      const current = isAtRest ? object.status?.clusters?.filter(({ status }) => !status) : undefined;
      return {
        type,
        ref,
        object,
        stored: view.before(type.federated, object),
        paths,
        settledIn: current?.map((entry) => entry.name) ?? [],
        holders: claimedHolders(object, clusters),
        isDeletedNow: edit !== undefined && !edit.next,
        preference: governs ? preference : undefined,
        namespace: namespace ? namespaceOf(namespace) : undefined,
      };
    });
  });
  const concerned = new Set(
    all.filter(
      ({ type, ref, object }) =>
        everywhere ||
        isInInput(type.federated, ref) ||
        shaken.has(ref.namespace ?? "") ||
        shakenApps.has(appKeyOf(object)),
    ),
  );
  const autoscalers = autoscalersAmong(all);
  for (const pair of autoscalers)
    if (pair.some((each) => concerned.has(each))) for (const each of pair) concerned.add(each);

  const storedClusters = clusters.flatMap(({ object: next }) => {
    const object = view.before(kubefedTypes.clusters, next);
    return object ? asJoined(object) : [];
  });

  const occupantsOf = (app: string) =>
    all
      .filter(({ object }) => appKeyOf(object) === app)
      .map(({ preference, paths, ...each }) => ({
        ...each,
        isWorkload: isWorkloadType({ target: each.type.target, paths }),
        replicasPath: preference && paths?.replicasPath,
      }));
  const apps = await forecastApps(edited, { transitions: [...concerned], clusters, occupantsOf }, { signal });
  const isMoved = ({ object }: Affected) => (apps.get(appKeyOf(object))?.moves?.length ?? 0) > 0;

  // The review, the preview and each look of a wait all ask about the same objects.
  const states = new WeakMap<Affected, DesiredState>();
  const storedStates = new WeakMap<Affected, DesiredState>();
  return {
    clusters,
    isHidden,
    unseen: types
      .map(({ federated }) => federated)
      .filter((type) =>
        everywhere ? view.unlisted.has(type) : shaken.size > 0 && view.unlisted.get(type) === "all",
      ),
    affected: all.filter((each) => concerned.has(each) || isMoved(each)),
    apps,
    autoscalerOf: (workload) => autoscalers.get(workload),
    desiredStateOf(affected) {
      const { type, object, stored, namespace, holders } = affected;
      const { standing: app, chosen } = apps.get(appKeyOf(object)) ?? {};
      const state =
        states.get(affected) ??
        planDesiredState({
          type,
          object: isHidden ? guessedObject(object, stored, affected.preference !== undefined) : object,
          app,
          chosen,
          namespace: namespace && isHidden ? guessedNamespace(namespace) : namespace,
          holders,
          clusters,
          settings,
          systemNamespace,
        });
      states.set(affected, state);
      return state;
    },
    storedStateOf(affected) {
      const { type, holders, stored: object, ...next } = affected;
      if (!object) return undefined;
      const namespace =
        namespaceType && next.namespace && view.before(namespaceType.federated, next.namespace);
      const state =
        storedStates.get(affected) ??
        planDesiredState({
          type,
          object: isHidden ? guessedObject(object, object, false) : object,
          namespace: namespace && isHidden ? guessedNamespace(namespace) : namespace,
          holders,
          chosen: chosenIn(apps.get(appKeyOf(object))?.stored?.status?.placement),
          clusters: storedClusters,
          settings,
          systemNamespace,
        });
      storedStates.set(affected, state);
      return state;
    },
  };
}

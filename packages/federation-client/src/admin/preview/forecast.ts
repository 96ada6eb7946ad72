import {
  annotationOf,
  appKeyOf,
  fleetApps,
  isNamespaceType,
  isSuspended,
  kubefedTypes,
  memoize,
  typeConfigFor,
  type FederatedObject,
  type FederatedType,
  type FleetApp,
  type KubeFedCluster,
  type ReplicaSchedulingPreference,
  type SchedulingPaths,
} from "@fedkit/federation-core/api";
import { schedulingPathsOf } from "@fedkit/federation-core/scheduling";
import {
  autoscalerFor,
  planDesiredState,
  viewOf,
  type DesiredState,
  type FleetView,
  type ObjectKey,
} from "@fedkit/federation-core/view";
import { jsonEqual, keyOf, type ObjectMeta, type ObjectRef, type ResourceType } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import { inParallel } from "../../client/requests/in-parallel.js";
import { bearingOf, changeOf, isOfType, type Edit } from "../host/edit.js";
import { clustersNamed } from "../host/hidden-fleet.js";
import type { EditedHost } from "../host/host.js";
import { forecastApps, type AppForecast } from "./app-forecast.js";
import { readFacts } from "./desired-states.js";
import { EditedObjects } from "./edited-objects.js";
import { anyNamespace, clustersMentionedBy, guessedView } from "./hidden-placement.js";

/** A federated object whose copies the proposal may change, as it will be afterwards. */
export interface Affected extends ObjectKey {
  ref: ObjectRef;
  object: FederatedObject;
  /** As it is now. Absent for a new object. */
  stored: FederatedObject | undefined;
  namespace: FederatedObject | undefined;
  preference: ReplicaSchedulingPreference | undefined;
  /** Present if the scheduler can govern its type. */
  paths: SchedulingPaths | undefined;
  /** The clusters that may hold a copy now. */
  holders: readonly string[];
  /** The clusters whose copy the controller has reported as current, if nothing that bears on it changes. */
  settledIn: string[];
  /** Whether one of the edits deletes it, even if that has been asked for before. */
  isDeletedNow: boolean;
}

export interface Forecast {
  /** The fleet after the edits. */
  view: FleetView;
  /** Whether the user may not read the clusters. They are then those that the objects name, and selectors are guessed. */
  isHidden: boolean;
  /** The types of which the edits may move objects that the user can't list. */
  unseen: ResourceType[];
  affected: Affected[];
  /** By key. */
  apps: ReadonlyMap<string, AppForecast>;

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

/** The one with that key, if any. */
export const affectedAt = (all: readonly Affected[], wanted: ObjectKey | undefined) =>
  wanted ? all.filter(({ type, key }) => key === wanted.key && type.name === wanted.type.name) : [];

/** Which objects the edits bear on. It reads from the host alone. */
export async function forecast(edited: EditedHost, { signal }: Cancellable): Promise<Forecast> {
  const { federation, settings, catalog, edits } = edited;
  const { host, systemNamespace } = federation;
  const changes = edits.filter((edit) => changeOf(edit).action !== "unchanged");
  const [isInInput, isChanged] = [bearingOf(edits), bearingOf(changes)];
  const changed = (type: ResourceType | undefined) => (type ? changes.filter(isOfType(type)) : []);

  const touched = new Set(edits.flatMap(({ ref }) => ref.namespace ?? []));
  const listed = new EditedObjects(host, edits, { own: touched, signal });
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
    listed.after<KubeFedCluster>(kubefedTypes.clusters, systemNamespace),
    listed.after<ReplicaSchedulingPreference>(kubefedTypes.preferences, only),
    namespaceType && listed.after<FederatedObject>(namespaceType.federated, only),
  ]);
  const configOf = (type: FederatedType) => catalog.configOf(type) ?? typeConfigFor(type);
  const types = [...catalog.enabled, ...catalog.missing.values()].filter(
    (type) =>
      configOf(type).spec.propagation === "Enabled" &&
      (type.target.namespaced || settings.scope === "Cluster"),
  );

  const lists = await inParallel(types, async (type) => ({
    type,
    paths: schedulingPathsOf(configOf(type), settings.scheduler.mode),
    objects: await listed.after<FederatedObject>(
      type.federated,
      type.federated.namespaced ? only : undefined,
    ),
  }));
  const isHidden = edited.isHidden || listed.unlisted.has(kubefedTypes.clusters);
  const joined = isHidden
    ? clustersNamed(lists.flatMap(({ objects }) => [...objects.values()].flatMap(clustersMentionedBy)))
    : [...clusterObjects.values()];
  const listsAfter = {
    systemNamespace,
    settings,
    clusters: joined,
    types: lists,
    objects: lists.flatMap(({ type, objects }) => [...objects.values()].map((object) => ({ type, object }))),
    namespaces: [...(namespaces?.values() ?? [])],
    preferences: [...preferences.values()],
  };
  const hidesNamespaces = namespaceType && listed.unlisted.get(namespaceType.federated) === "all";
  const after = { ...viewOf(listsAfter), ...(hidesNamespaces && { namespace: anyNamespace }) };
  const isScheduling = settings.propagation && settings.scheduler.enabled;

  const all = lists.flatMap(({ type, paths, objects }) =>
    [...objects].map(([key, object]): Affected => {
      const { namespace, name } = object.metadata;
      const ref = { namespace, name };
      const edit = listed.editOf(type.federated, ref);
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
        key,
        ref,
        object,
        stored: listed.before(type.federated, object),
        paths: isScheduling ? paths : undefined,
        settledIn: current?.map((entry) => entry.name) ?? [],
        holders: after.holders({ type, key }),
        isDeletedNow: edit !== undefined && !edit.next,
        preference: governs ? preference : undefined,
        namespace: namespace ? after.namespace(namespace) : undefined,
      };
    }),
  );

  const concerned = new Set(
    all.filter(
      ({ type, ref, object }) =>
        everywhere ||
        isInInput(type.federated, ref) ||
        shaken.has(ref.namespace ?? "") ||
        shakenApps.has(appKeyOf(object)),
    ),
  );
  for (const workload of all.filter(({ preference }) => preference)) {
    const pair = [workload, ...affectedAt(all, autoscalerFor(after, workload))];
    if (pair.some((each) => concerned.has(each))) for (const each of pair) concerned.add(each);
  }

  const apps = await forecastApps(edited, after, [...concerned], { signal });
  const isMoved = ({ object }: Affected) => (apps.get(appKeyOf(object))?.moves?.length ?? 0) > 0;

  const affected = all.filter((each) => concerned.has(each) || isMoved(each));

  const storedOf = <T extends { metadata: ObjectMeta }>(
    type: ResourceType | undefined,
    objects: readonly T[],
  ) => objects.flatMap((object) => (type && listed.before(type, object)) ?? []);
  const storedObjects = affected.flatMap(({ type, stored }) => (stored ? { type, object: stored } : []));
  const facts = await readFacts(federation, storedObjects, { signal });
  const before: FleetView = {
    ...viewOf({
      systemNamespace,
      settings,
      clusters: storedOf(kubefedTypes.clusters, joined),
      objects: storedObjects,
      namespaces: storedOf(namespaceType?.federated, listsAfter.namespaces),
      apps: [...apps.values()].flatMap(({ stored }) => stored ?? []),
    }),
    facts,
    holders: after.holders,
    ...(hidesNamespaces && { namespace: anyNamespace }),
  };
  const view: FleetView = {
    ...after,
    facts,
    app: (ref) => apps.get(keyOf(ref))?.app,
    pins: (ref) => apps.get(keyOf(ref))?.pins ?? after.pins(ref),
  };
  const [seenBefore, seenAfter] = isHidden
    ? [guessedView(before, before), guessedView(view, before)]
    : [before, view];

  return {
    view,
    isHidden,
    unseen: types
      .map(({ federated }) => federated)
      .filter((type) =>
        everywhere ? listed.unlisted.has(type) : shaken.size > 0 && listed.unlisted.get(type) === "all",
      ),
    affected,
    apps,
    // The review, the preview and each look of a wait all ask about the same objects.
    desiredStateOf: memoize((each) => planDesiredState(seenAfter, each)),
    storedStateOf: memoize((each) => each.stored && planDesiredState(seenBefore, each)),
  };
}

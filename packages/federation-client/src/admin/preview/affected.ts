// Which federated objects some edits bear on.
import {
  annotationOf,
  appKeyOf,
  fleetApps,
  groupBy,
  hasAnnotation,
  isNamespaceType,
  isSuspended,
  kubefedTypes,
  type FederatedObject,
  type FleetApp,
  type ReplicaSchedulingPreference,
  type SchedulingPaths,
} from "@fedkit/federation-core/api";
import { coverageOf, isBudgetType } from "@fedkit/federation-core/scheduling";
import {
  autoscalerFor,
  objectAt,
  pathsOf,
  planDesiredState,
  type FleetView,
  type ObjectKey,
} from "@fedkit/federation-core/view";
import { jsonEqual, keyOf, type ObjectRef, type ResourceType } from "@fedkit/kube-client";
import { bearingOf, changeOf, idOf, isOfType, type Edit } from "../host/edit.js";
import type { EditedHost } from "../host/host.js";
import type { EditedFleet } from "./edited-fleet.js";

/** A federated object whose copies the proposal may change, as it will be afterwards. */
export interface Affected extends ObjectKey {
  ref: ObjectRef;
  object: FederatedObject;
  /** As it is now. Absent for a new object. */
  stored: FederatedObject | undefined;
  namespace: FederatedObject | undefined;
  /** The one that names it, even if its type is not scheduled. */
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

/** What the edits bear on, beyond the objects that they name. */
interface Impact {
  /** Whether a cluster changes, which concerns every object. */
  isFleetWide: boolean;
  /** Those whose FederatedNamespace changes. */
  namespaces: ReadonlySet<string>;
  /** The keys of the apps that may move, restart or go on. Their objects can be in any namespace. */
  apps: ReadonlySet<string>;
  /** Present if nothing outside this namespace is concerned. */
  only: string | undefined;
}

const changesIn = (edits: readonly Edit[]) => edits.filter((edit) => changeOf(edit).action !== "unchanged");

const endsSuspension = ({ stored, next }: Edit) =>
  stored && isSuspended(stored) && !(next && isSuspended(next));

function movesOrRestartsApp({ stored, next }: Edit): boolean {
  const [before, after] = [stored, next].map((app) => [
    (app as FleetApp | undefined)?.spec?.placement ?? null,
    annotationOf(app, "rebalance") ?? null,
    annotationOf(app, "restart") ?? null,
  ]);
  return stored !== undefined && !jsonEqual(before, after);
}

export function impactOf({ federation, settings, catalog, edits }: EditedHost): Impact {
  const changes = changesIn(edits);
  const changed = (type: ResourceType | undefined) => (type ? changes.filter(isOfType(type)) : []);
  const isFleetWide = changed(kubefedTypes.clusters).length > 0;
  const namespaces = changed(catalog.enabled.find(isNamespaceType)?.federated).map(({ ref }) => ref.name);
  const apps = [
    ...changed(fleetApps).flatMap((edit) =>
      endsSuspension(edit) || movesOrRestartsApp(edit) ? keyOf(edit.ref) : [],
    ),
    // One suspended object stops the whole of its app, so any change to it may let the others go on.
    ...changes.flatMap(({ stored }) => (stored && isSuspended(stored) && appKeyOf(stored)) || []),
  ];
  const [first, ...others] = new Set(edits.flatMap(({ ref }) => ref.namespace ?? []));
  const local = isFleetWide || others.length > 0 || apps.length > 0 ? undefined : first;
  const only = settings.scope === "Namespaced" ? federation.systemNamespace : local;
  return { isFleetWide, namespaces: new Set(namespaces), apps: new Set(apps), only };
}

/** Every listed object. */
export function candidatesIn(
  { before, after, keys }: EditedFleet,
  edits: readonly Edit[],
  { isFleetWide }: Impact,
): Affected[] {
  const isChanged = bearingOf(changesIn(edits));
  const deleted = new Set(edits.flatMap(({ type, ref, next }) => (next ? [] : idOf(type, ref))));
  const isScheduling = after.settings.propagation && after.settings.scheduler.enabled;
  return keys.map((at) => {
    const [object, preference] = [objectAt(after, at), after.preference(at.key)];
    const { metadata, status } = object;
    const ref = { namespace: metadata.namespace, name: metadata.name ?? "" };
    const { federated } = at.type;
    const isAtRest =
      !isFleetWide && status?.observedGeneration === metadata.generation && !isChanged(federated, ref);
    const current = isAtRest ? status?.clusters?.filter((entry) => !entry.status) : undefined;
    return {
      ...at,
      ref,
      object,
      stored: before.object(at),
      namespace: ref.namespace ? after.namespace(ref.namespace) : undefined,
      preference:
        typeof preference === "object" && preference.spec?.targetKind === federated.kind
          ? preference
          : undefined,
      paths: isScheduling ? pathsOf(after, at.type) : undefined,
      holders: after.holders(at),
      settledIn: current?.map(({ name }) => name) ?? [],
      isDeletedNow: deleted.has(idOf(federated, ref)),
    };
  });
}

/** The one with that key, if any. */
export const affectedAt = (all: readonly Affected[], wanted: ObjectKey | undefined) =>
  wanted ? all.filter(({ type, key }) => key === wanted.key && type.name === wanted.type.name) : [];

/** Whether it is a Namespace whose removal waits for something suspended inside it. */
function awaitsContents(view: FleetView, candidate: Affected): boolean {
  const { type, object } = candidate;
  const waiting = isNamespaceType(type)
    ? object.status?.clusters?.filter(({ status }) => status === "Suspended")
    : [];
  return (
    waiting?.some(({ name }) => planDesiredState(view, candidate).copies.get(name)?.goal === "absent") ??
    false
  );
}

/** Those that the edits concern. A scheduled workload, its autoscaler and its budgets are divided together. */
export function concernedAmong(
  all: readonly Affected[],
  view: FleetView,
  edits: readonly Edit[],
  { isFleetWide, namespaces, apps }: Impact,
): Set<Affected> {
  const isInInput = bearingOf(edits);
  const isDirect = ({ type, ref, object }: Affected) =>
    isFleetWide ||
    isInInput(type.federated, ref) ||
    namespaces.has(ref.namespace ?? "") ||
    apps.has(appKeyOf(object));
  const touched = new Set(all.filter(isDirect).map(({ ref }) => ref.namespace));
  const emptied = all.filter((each) => touched.has(each.ref.namespace) && awaitsContents(view, each));
  const isInEmptied = ({ ref }: Affected) => emptied.some((each) => each.ref.name === ref.namespace);
  const concerned = new Set(all.filter((each) => isDirect(each) || isInEmptied(each)));
  const budgets = groupBy(
    all.filter(({ type }) => isBudgetType(type.target)),
    ({ ref }) => ref.namespace,
  );
  const budgetsOf = ({ ref, paths, object, stored = object }: Affected) =>
    (budgets.get(ref.namespace) ?? []).filter(
      (budget) =>
        paths && [object, stored].some((each) => coverageOf(budget.object.spec)({ object: each, paths })),
    );
  for (const workload of all.filter(({ preference }) => preference)) {
    const pair = [workload, ...affectedAt(all, autoscalerFor(view, workload))];
    // A budget can depend on what autoscalers have made of its workloads.
    const dependents = hasAnnotation(workload.object, "autoscaled") ? budgetsOf(workload) : [];
    if ([...pair, ...dependents].some((each) => concerned.has(each)))
      for (const each of pair) concerned.add(each);
  }
  for (const budget of [...concerned].flatMap(budgetsOf)) concerned.add(budget);
  return concerned;
}

import { keyOf, type ObjectMeta } from "@fedkit/kube-client/offline";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import { byName, groupBy } from "../api/lists.js";
import { defaultSystemNamespace } from "../api/names.js";
import { appKeyOf, type FleetApp } from "../api/resources/app.js";
import { chosenIn } from "../api/resources/app-placement.js";
import type { KubeFedCluster } from "../api/resources/cluster.js";
import type { FederatedObject } from "../api/resources/federated.js";
import { typeConfigFor, type FederatedType } from "../api/resources/federated-type.js";
import { asJoined } from "../api/resources/joined-cluster.js";
import type { ReplicaSchedulingPreference } from "../api/resources/preference.js";
import type { Settings } from "../api/resources/settings.js";
import { entryIdOf } from "../apps/revisions/content.js";
import { claimedHolders } from "../placement/holders.js";
import { isAutoscalerType, scaleTargetOf } from "../scheduling/autoscaler.js";
import { schedulingPathsOf } from "../scheduling/paths.js";
import type { AppChoice, EnabledType, FleetView, ObjectKey } from "./fleet-view.js";

/** A host's objects, as lists give them. */
export interface FleetLists {
  /** Default `kube-federation-system`. */
  systemNamespace?: string | undefined;
  settings: Settings;
  clusters: readonly KubeFedCluster[];
  /** Default: the types of `objects`, with the paths that the scheduler knows by itself. */
  types?: readonly EnabledType[] | undefined;
  objects: readonly { type: FederatedType; object: FederatedObject }[];
  /** The FederatedNamespaces. */
  namespaces?: readonly FederatedObject[] | undefined;
  apps?: readonly FleetApp[] | undefined;
  preferences?: readonly ReplicaSchedulingPreference[] | undefined;
}

const keyFor = ({ metadata }: { metadata: ObjectMeta }) => keyOf({ name: "", ...metadata });

const byKey = <T extends { metadata: ObjectMeta }>(objects: readonly T[] = []) =>
  new Map(objects.map((object) => [keyFor(object), object]));

/** Where an app is now, going by its status. */
export const choiceOf = (app: FleetApp | undefined): AppChoice => ({
  chosen: chosenIn(app?.status?.placement),
});

const named = [{ metadata: { name: "string" } }] as const;
const listsShape = {
  settings: { scope: "string", scheduler: {} },
  clusters: named,
  objects: [{ type: { target: {} }, object: named[0] }],
  "namespaces?": [{ metadata: { namespace: "string", name: "string" } }],
  "apps?": named,
  "preferences?": named,
} as const;

const typesIn = ({ objects, settings }: FleetLists): EnabledType[] =>
  [...new Set(objects.map(({ type }) => type))].map((type) => ({
    type,
    paths: schedulingPathsOf(typeConfigFor(type), settings.scheduler.mode),
  }));

/** A view of lists. It takes each app's rollout for complete, and knows nothing of what the members run. */
export function viewOf(lists: FleetLists): FleetView {
  checkArguments({ lists }, { lists: listsShape });
  const { systemNamespace = defaultSystemNamespace, settings, types = typesIn(lists) } = lists;
  const clusters = lists.clusters.map(asJoined).sort(byName);
  const listed = lists.objects.map(({ type, object }) => ({ type, object, key: keyFor(object) }));
  const objects = new Map(listed.map(({ type, key, object }) => [entryIdOf(type.name, key), object]));
  const [namespaces, apps] = [byKey(lists.namespaces), byKey(lists.apps)];
  const preferences = byKey(lists.preferences?.filter(({ metadata }) => !metadata.deletionTimestamp));
  const autoscalers = groupBy(
    listed.filter(({ type }) => isAutoscalerType(type.target)),
    ({ object }) => scaleTargetOf(object)?.key,
  );
  const pathsByType = new Map(types.map(({ type, paths }) => [type.name, paths]));
  const workloads = groupBy(
    listed.flatMap((each) => {
      const paths = pathsByType.get(each.type.name);
      return paths ? { paths, ...each } : [];
    }),
    ({ object }) => object.metadata.namespace,
  );
  const object = ({ type, key }: ObjectKey) => objects.get(entryIdOf(type.name, key));
  return {
    systemNamespace,
    settings,
    failoverBrake: true,
    clusters,
    types,
    object,
    holders: (key) => [object(key) ?? []].flat().flatMap((found) => claimedHolders(found, clusters)),
    facts: () => ({}),
    namespace: (name) => namespaces.get(keyOf({ namespace: name, name })),
    app: (ref) => apps.get(keyOf(ref)),
    pins: (ref) => choiceOf(apps.get(keyOf(ref))),
    objectsIn: (ref) => listed.filter((each) => appKeyOf(each.object) === keyOf(ref)),
    preference: (key) => preferences.get(key),
    autoscalers: (key) => autoscalers.get(key)?.toSorted((a, b) => (a.key < b.key ? -1 : 1)) ?? [],
    workloads: (namespace) => workloads.get(namespace) ?? [],
    replicaCounts: () => new Map(),
  };
}

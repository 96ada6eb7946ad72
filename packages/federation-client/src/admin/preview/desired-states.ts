import {
  asJoined,
  chosenIn,
  isNamespaceType,
  qualifiedName,
  resolveTypeConfig,
  type ClusterLabels,
  type KubeFedCluster,
  type Settings,
} from "@fedkit/federation-core/api";
import { claimedHolders } from "@fedkit/federation-core/placement";
import { wentWithNamespace } from "@fedkit/federation-core/safety";
import { planDesiredState, type DesiredState } from "@fedkit/federation-core/view";
import {
  builtInTypes,
  customResourceDefinitions,
  keyOf,
  unlessNotFound,
  type ResourceType,
  type Stored,
} from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import type { FederationClient } from "../../client/federation-client.js";
import { unlessForbidden } from "../../client/requests/forbidden.js";
import { inParallel } from "../../client/requests/in-parallel.js";
import { appPlacementFinder } from "../host/apps.js";
import type { AdminOptions } from "../host/changes.js";
import { typeConfigReader, visibleSettings } from "../host/hidden-fleet.js";
import { directLister, type Lister } from "../host/lister.js";
import { resolveTypeName, selectObjects, selectionOf, typesNamed, type Found } from "../host/selection.js";

export interface ObjectQuery extends Omit<AdminOptions, "dryRun"> {
  /** A federated type or its target, by any name that kubectl takes. Default: every enabled type. */
  type?: string | undefined;
  /** The name of the copies, or of the federated object. */
  name?: string | undefined;
  /** Default: every namespace, and the cluster-scoped objects. */
  namespace?: string | undefined;
}

/** `read` lists the query's objects. No controller acts on those for which `isPropagated` is false. */
export async function objectReader(
  federation: FederationClient,
  query: ObjectQuery,
  list: Lister,
  known?: Settings,
) {
  const { systemNamespace } = federation;
  const [settings, typeName, configs] = await Promise.all([
    known ?? visibleSettings(federation, query).then((visible) => visible.settings),
    resolveTypeName(federation, query),
    typeConfigReader(federation, { signal: query.signal, list })(),
  ]);
  const enabled = configs.map(resolveTypeConfig);
  const isPropagated = ({ type }: Found) =>
    settings.propagation &&
    configs.some(({ metadata, spec }) => metadata.name === type.name && spec.propagation === "Enabled");
  const selection = selectionOf(query, settings.scope === "Namespaced" ? systemNamespace : undefined);
  const source = {
    federation,
    list,
    types: typesNamed(typeName, enabled, selection),
    mayOmitTypes: !typeName,
  };
  return { enabled, selection, isPropagated, read: () => selectObjects(source, selection) };
}

/** Returns a function that reads each cluster-scoped object once. One that the user may not read counts as absent. */
function finderOf({ host }: FederationClient, type: ResourceType, { signal }: Cancellable) {
  const found = new Map<string, Promise<Stored | undefined>>();
  const find = (name: string) => unlessForbidden(host.resource(type).find({ name }, { signal }));
  return (name: string) => {
    const object = found.get(name) ?? find(name);
    found.set(name, object);
    return object;
  };
}

interface ObjectState extends Found {
  desired: DesiredState;
}

/** What the controller makes of the query's objects as they are stored now. It reads from the host alone. */
export async function readDesiredStates(
  federation: FederationClient,
  query: ObjectQuery,
): Promise<{
  states: ObjectState[];
  clusters: (ClusterLabels & { object: KubeFedCluster })[];
  warnings: string[];
}> {
  const { systemNamespace } = federation;
  const list = directLister(query);
  const settings = await federation.settings({ signal: query.signal });
  const { enabled, selection, isPropagated, read } = await objectReader(federation, query, list, settings);
  const namespaceType = enabled.find(isNamespaceType);
  const [{ found, warnings }, joined, governing] = await Promise.all([
    read(),
    list(federation.clusters, { namespace: systemNamespace }),
    namespaceType &&
      unlessNotFound(list(federation.resource(namespaceType), { namespace: selection.namespace })),
  ]);
  const clusters = joined.map(asJoined);
  const namespaces = new Map(governing?.map((object) => [keyOf(object.metadata), object]));
  const findCrd = finderOf(federation, customResourceDefinitions, query);
  const findNamespace = finderOf(federation, builtInTypes.namespaces, query);
  const findPlacement = appPlacementFinder(federation, list);

  const states = await inParallel(found.filter(isPropagated), async ({ type, object }) => {
    const { namespace = "", deletionTimestamp } = object.metadata;
    const [crd, home] = deletionTimestamp
      ? await Promise.all([
          findCrd(qualifiedName(type.federated)),
          namespace ? findNamespace(namespace) : undefined,
        ])
      : [];
    const desired = planDesiredState({
      type,
      object,
      clusters,
      settings,
      systemNamespace,
      holders: claimedHolders(object, clusters),
      namespace: governing ? namespaces.get(keyOf({ namespace, name: namespace })) : "noCrd",
      chosen: chosenIn(await findPlacement(object)),
      isCrdDeleted: crd?.metadata.deletionTimestamp !== undefined,
      isNamespaceDeleted: wentWithNamespace(object, home),
    });
    return { type, object, desired };
  });
  return { states, clusters, warnings };
}

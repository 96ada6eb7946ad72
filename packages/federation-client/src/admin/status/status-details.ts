import {
  asJoined,
  isNamespaceType,
  type FederatedObject,
  type FederatedType,
  type KubeFedCluster,
  type Scope,
  type Team,
} from "@fedkit/federation-core/api";
import {
  keyOf,
  unlessNotFound,
  type ObjectLike,
  type ResourceClient,
  type Stored,
} from "@fedkit/kube-client";
import type { FederationClient } from "../../client/federation-client.js";
import { unlessForbidden } from "../../client/requests/forbidden.js";
import { appFinder } from "../host/apps.js";
import type { Lister } from "../host/lister.js";
import type { Found } from "../host/selection.js";
import { narrowedTo, placementIn, reportOn, type ObjectReport } from "../reports/object-report.js";

interface DetailSource {
  federation: FederationClient;
  list: Lister;
  enabled: readonly FederatedType[];
  scope: Scope;
  teams: readonly Team[] | undefined;
  joined: readonly Stored<KubeFedCluster>[];
  /** Whether only the clusters' names are known. */
  isHidden: boolean;
  /** Whether what places the objects is listed in each one's namespace, or at once in one or all. */
  namespace: "each" | { only: string | undefined };
  /** The only cluster to report on. */
  cluster: string | undefined;
}

/** Returns a function that finds objects of one type, with one list for each namespace at most. */
function finderOf<T extends ObjectLike>({ list, namespace }: DetailSource, resource: ResourceClient<T>) {
  const lists = new Map<string | undefined, Promise<Map<string, Stored<T>>>>();
  const index = async (within: string | undefined) => {
    const objects = (await unlessForbidden(unlessNotFound(list(resource, { namespace: within })))) ?? [];
    return new Map(objects.map((object) => [keyOf(object.metadata), object]));
  };
  return async (ref: { namespace: string; name: string }) => {
    const within = namespace === "each" ? ref.namespace : namespace.only;
    const listed = lists.get(within) ?? index(within);
    lists.set(within, listed);
    return (await listed).get(keyOf(ref));
  };
}

/**
 * Returns the function that reports on an object cluster by cluster, for use within one status report. It gives
 * `undefined` for an object that does not concern the one cluster that was asked for.
 */
export function detailReader(source: DetailSource): (found: Found) => Promise<ObjectReport | undefined> {
  const { federation, enabled, scope, teams, joined, isHidden } = source;
  const { systemNamespace } = federation;
  const namespaceType = enabled.find(isNamespaceType);
  const findNamespace =
    namespaceType && finderOf<FederatedObject>(source, federation.resource(namespaceType));
  const findPreference = finderOf(source, federation.preferences);
  const findApp = appFinder(federation, source.list);
  const clusters = joined.map(asJoined);
  const only = clusters.find(({ name }) => name === source.cluster);

  return async ({ type, object }) => {
    const { namespace: within, name } = object.metadata;
    const [namespace, preference] = within
      ? await Promise.all([
          findNamespace?.({ namespace: within, name: within }),
          findPreference({ namespace: within, name }),
        ])
      : [];
    const shares = preference?.spec?.targetKind === object.kind ? preference.status?.clusters : undefined;
    const input = {
      type,
      object,
      scope,
      teams,
      isHidden,
      systemNamespace,
      namespace,
      clusters,
      appPlacement: (await findApp(object))?.status?.placement,
    };
    return only
      ? narrowedTo(reportOn(object), placementIn(only, input, shares))
      : { ...reportOn(object), clusters: clusters.map((cluster) => placementIn(cluster, input, shares)) };
  };
}

import {
  asJoined,
  isNamespaceType,
  type FederatedObject,
  type FederatedType,
  type KubeFedCluster,
  type Settings,
} from "@fedkit/federation-core/api";
import type { ObjectLike, ResourceClient, Stored } from "@fedkit/kube-client";
import type { FederationClient } from "../../client/federation-client.js";
import { ifVisible } from "../../client/requests/forbidden.js";
import { appFinder } from "../host/apps.js";
import { finderOver, type Lister } from "../host/lister.js";
import type { Found } from "../host/selection.js";
import { narrowedTo, placementIn, reportOn, type ObjectReport } from "../reports/object-report.js";

interface DetailSource {
  federation: FederationClient;
  list: Lister;
  enabled: readonly FederatedType[];
  settings: Pick<Settings, "scope" | "teams">;
  joined: readonly Stored<KubeFedCluster>[];
  /** Whether only the clusters' names are known. */
  isHidden: boolean;
  /** The namespace whose list has what places an object. Default: the object's own. */
  listedIn: (() => string | undefined) | undefined;
  /** The only cluster to report on. */
  cluster: string | undefined;
}

/**
 * Returns the function that reports on an object cluster by cluster, for use within one status report. It gives
 * `undefined` for an object that does not concern the one cluster that was asked for.
 */
export function detailReader(source: DetailSource): (found: Found) => Promise<ObjectReport | undefined> {
  const { federation, list, enabled, settings, joined, isHidden } = source;
  const finderOf = <T extends ObjectLike>(resource: ResourceClient<T>) =>
    finderOver((namespace) => ifVisible(list(resource, { namespace })), source.listedIn);
  const namespaceType = enabled.find(isNamespaceType);
  const findNamespace = namespaceType && finderOf<FederatedObject>(federation.resource(namespaceType));
  const findPreference = finderOf(federation.preferences);
  const findApp = appFinder(federation, list);
  const clusters = joined.map(asJoined);
  const { scope, teams } = settings;
  const fleet = { scope, teams, systemNamespace: federation.systemNamespace, clusters, isHidden };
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
    const appPlacement = (await findApp(object))?.status?.placement;
    const input = { type, object, namespace, appPlacement, ...fleet };
    return only
      ? narrowedTo(reportOn(object), placementIn(only, input, shares))
      : { ...reportOn(object), clusters: clusters.map((cluster) => placementIn(cluster, input, shares)) };
  };
}

// What a team's limits mean for the objects in its namespace.
import { InputError, messageOf } from "@fedkit/kube-client/offline";
import { appOf } from "../api/resources/app.js";
import type { FederatedObject } from "../api/resources/federated.js";
import { isNamespaceType, type FederatedType } from "../api/resources/federated-type.js";
import type { ClusterLabels } from "../api/resources/joined-cluster.js";
import { teamOf, type Team } from "../api/resources/team.js";
import { selectClusters } from "./placement.js";

/** The service account that a copy is written as. */
export interface Writer {
  namespace: string;
  serviceAccount: string;
  clusterRole?: string | undefined;
}

/** `undefined` stands for the controller's own rights, which a Namespace needs since it comes before any team's. */
export function writerOf(
  type: FederatedType,
  object: Parameters<typeof teamOf>[0],
  teams: readonly Team[] | undefined,
): Writer | undefined {
  const team = isNamespaceType(type) ? undefined : teamOf(object, teams);
  if (!team?.serviceAccount) return undefined;
  return { namespace: team.namespace, serviceAccount: team.serviceAccount, clusterRole: team.clusterRole };
}

export const userNameOf = ({ namespace, serviceAccount }: Writer): string =>
  `system:serviceaccount:${namespace}:${serviceAccount}`;

/** Those of the clusters that the object's namespace may use. Throws an `InputError` for a bad selector. */
export function clustersAllowedFor<Cluster extends ClusterLabels>(
  object: FederatedObject,
  clusters: readonly Cluster[],
  teams: readonly Team[] | undefined,
): readonly Cluster[] {
  const limit = teamOf(object, teams)?.placement;
  if (!limit) return clusters;
  try {
    const allowed = new Set(selectClusters(limit, clusters));
    return clusters.filter(({ name }) => allowed.has(name));
  } catch (cause) {
    throw new InputError(`In the team's placement: ${messageOf(cause)}`, { cause });
  }
}

/** A team's object in another namespace's app could fail that app's rollouts. */
export function namesForeignApp(object: FederatedObject, teams: readonly Team[] | undefined): boolean {
  const app = teams && appOf(object);
  return (
    app !== undefined && app.namespace !== object.metadata.namespace && teamOf(object, teams) !== undefined
  );
}

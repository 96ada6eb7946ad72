import { annotationOf, type KubeFedCluster } from "@fedkit/federation-core/api";
import type { Stored } from "@fedkit/kube-client";
import type { AdminClient } from "../../host/admin-client.js";

/** What a host knows its own accounts by. */
export interface HostIdentity {
  /** As `--host-cluster-name` gives it. */
  name: string;
  namespace: string;
  /** The stamp for a new account. */
  id: string;
  /** That, and those which the host had before it was restored. */
  ids: string[];
  joined: Stored<KubeFedCluster>[];
}

export async function readIdentity(federation: AdminClient, name: string): Promise<HostIdentity> {
  const { systemNamespace: namespace } = federation;
  const joined = await federation.listClusters();
  const config = await federation.findConfig();
  return identityOf({ name, namespace, id: config?.metadata.uid ?? "", joined });
}

export function identityOf(host: Omit<HostIdentity, "ids">): HostIdentity {
  const ids = new Set([host.id, ...host.joined.map((cluster) => annotationOf(cluster, "hostId") ?? "")]);
  return { ...host, ids: [...ids].filter(Boolean) };
}

/** Tells two hosts of one name apart, and leaves room for a token's suffix in a name of 253 characters. */
export function withHostSuffix(name: string, id: string): string {
  return `${name.slice(0, 230).replace(/[.-]+$/, "")}-${id.slice(0, 8)}`;
}

/** The host's clusters that use this account. */
export function clustersUsing(account: Stored, host: HostIdentity): Stored<KubeFedCluster>[] {
  const { name, namespace } = account.metadata;
  const stamp = annotationOf(account, "hostId");
  if (namespace !== host.namespace || (stamp && !host.ids.includes(stamp))) return [];
  return host.joined.filter((cluster) => {
    const usual = `${cluster.metadata.name}-${host.name}`;
    if (stamp) return name === usual || name === withHostSuffix(usual, stamp);
    return name === usual && !isDisowned(account, host);
  });
}

export function isDisowned(account: Stored, { ids }: HostIdentity): boolean {
  return annotationOf(account, "notOwnedBy").some((id) => ids.includes(id));
}

/** kubefedctl and earlier releases left no stamp. Such an account is the host's if one of its clusters has that name. */
export function isOwnAccount(account: Stored, host: HostIdentity): boolean {
  const stamp = annotationOf(account, "hostId");
  return stamp ? host.ids.includes(stamp) : clustersUsing(account, host).length > 0;
}

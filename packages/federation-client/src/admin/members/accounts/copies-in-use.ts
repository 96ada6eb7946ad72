// Copies don't say which KubeFedCluster they were made for, so a wrong name or context could delete a working member's.
import { annotationOf, hasAgent, type KubeFedCluster } from "@fedkit/federation-core/api";
import { InputError, keyOf, type KubeClient, type Stored } from "@fedkit/kube-client";
import type { AdminClient } from "../../host/admin-client.js";
import { bareAddress } from "./cluster-clashes.js";
import { isOwnAccount, type HostIdentity } from "./host-identity.js";
import { isReplaced, markOf } from "./host-mark.js";
import { findHostAccounts } from "./member-hosts.js";
import { readMemberId } from "./member-id.js";

export interface Leaving {
  federation: AdminClient;
  host: HostIdentity;
  clusterName: string;
  /** Absent if it has left already. */
  cluster: Stored<KubeFedCluster> | undefined;
  hostMark: string | undefined;
  /** What the account is called, with and without an agent. That alone tells one that names no host. */
  accountNames: readonly string[];
}

/** `undefined` if either id is unknown. Status lags behind a join that has moved the cluster, so both ids count. */
function hasId(cluster: KubeFedCluster, id: string | undefined): boolean | undefined {
  const known = [cluster.status?.memberId, annotationOf(cluster, "memberId")].filter(Boolean);
  return id && known.length > 0 ? known.includes(id) : undefined;
}

/** Throws an `InputError` unless the member's copies with the host's mark have no use once the cluster has left. */
export async function checkCopiesUnused(member: KubeClient, leaving: Leaving): Promise<void> {
  const { federation, host, clusterName, cluster, hostMark = "", accountNames } = leaving;
  const { signal } = federation;
  const id = await readMemberId(member, { signal });
  const hasAddress = (other: KubeFedCluster) =>
    !hasAgent(other) && bareAddress(other.spec.apiEndpoint) === bareAddress(member.server);
  const staying = host.joined.find((other) => other !== cluster && (hasId(other, id) ?? hasAddress(other)));
  if (staying)
    throw new InputError(
      `Nothing was changed. That cluster is joined as "${staying.metadata.name}", which still needs the copies. Check the name and --cluster-context.`,
    );
  if (cluster && hasId(cluster, id) === false)
    throw new InputError(
      `Nothing was changed. That is not the cluster that is joined as "${clusterName}". Check --cluster-context.`,
    );

  const { scope } = await federation.settings({ signal });
  const { accounts } = await findHostAccounts(member, { scope, namespace: host.namespace, signal });
  const isOwn = (account: Stored) =>
    isOwnAccount(account, host) ||
    (!annotationOf(account, "hostId") && accountNames.includes(account.metadata.name));
  const rival = accounts.find((each) => markOf(each) === hostMark && !isReplaced(each) && !isOwn(each));
  if (rival)
    throw new InputError(
      `Nothing was changed. The host with service account ${keyOf(rival.metadata)} in that cluster treats the copies as its own. Check the contexts and --host-cluster-name, or delete that account if its host is gone for good.`,
    );
}

// The half of a join that needs the member. For an agent the controller does it, through the agent's first tunnel.
import type { AgentRecord } from "@fedkit/federation-core/agents";
import { annotationPatch, awaitsAgent, type KubeFedCluster, type Scope } from "@fedkit/federation-core/api";
import { ApiError, builtInTypes, type KubeClient, type Stored } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import type { FederationClient } from "../../../client/federation-client.js";
import { withCredential } from "../../../client/members/member-credential.js";
import { AdminClient } from "../../host/admin-client.js";
import { clustersUsing, identityOf, type HostIdentity } from "../accounts/host-identity.js";
import { planMark } from "../accounts/host-mark.js";
import { removeAccount } from "../accounts/member-account.js";
import { findHostAccounts } from "../accounts/member-hosts.js";
import { removeProxyPassword } from "../accounts/proxy-passwords.js";
import { notImported } from "../imports/registration.js";
import { routeThrough } from "./gateway-address.js";
import { agentAccountOf } from "./manifests.js";

interface MarksQuery extends Cancellable {
  member: KubeClient;
  cluster: Stored<KubeFedCluster>;
  record: AgentRecord;
  scope: Scope;
  host: HostIdentity;
  takeOver?: boolean | undefined;
}

/** Where the host stands among the hosts of a member that it reaches, or is about to reach, through an agent. */
export async function readAgentMarks({ member, cluster, record, scope, host, takeOver, signal }: MarksQuery) {
  const { accounts, refusal } = await findHostAccounts(member, { scope, namespace: host.namespace, signal });
  // A cluster that has never been reached has no copy, so its lack of a mark means nothing yet.
  const existing = awaitsAgent(cluster) ? undefined : cluster;
  const plan = planMark({
    host,
    choice: { account: agentAccountOf(record.name) },
    accounts: accounts.filter(({ metadata }) => existing ?? metadata.name !== record.name),
    existing,
    atAddress: existing ? [existing] : [],
    formerMark: record.host.formerMark,
    takeOver,
  });
  if (refusal && !existing)
    plan.warnings.push(`Another host may have joined this member unnoticed: ${refusal}.`);
  return { ...plan, accounts };
}

interface Settlement extends Omit<MarksQuery, "host" | "takeOver"> {
  joined: Stored<KubeFedCluster>[];
  trustedCa: string;
}

/**
 * Makes the KubeFedCluster use the agent, and then gives up the host's own access. It can be repeated, and writes to
 * no copy. It resolves with warnings.
 */
export async function settleAgent(
  { host: hostClient, systemNamespace: namespace }: FederationClient,
  settlement: Settlement,
): Promise<string[]> {
  const { member, cluster, record, joined, trustedCa, signal } = settlement;
  const federation = new AdminClient(hostClient, { systemNamespace: namespace, signal });
  const { changes } = federation;
  const { name, uid } = cluster.metadata;
  const host = identityOf({ ...record.host, namespace, joined });
  const { mark, warnings, accounts } = await readAgentMarks({ ...settlement, host });
  const hostMark = { host: mark || undefined };
  await changes.annotate(
    member.resource(builtInTypes.serviceAccounts),
    agentAccountOf(record.name),
    hostMark,
  );

  const annotations = annotationPatch({
    agentName: record.name,
    hostId: record.host.id,
    memberId: record.agent?.memberId,
    tlsServerName: undefined,
    ...hostMark,
    ...notImported,
  });
  const spec = {
    ...routeThrough(record.gatewayUrl, trustedCa, name),
    proxyURL: null,
    disabledTLSValidations: null,
  };
  await federation.clusters.patch(cluster.metadata, { metadata: { uid, annotations }, spec }, { signal });

  const secretRef = federation.systemRef(cluster.spec.secretRef.name);
  await changes.edit(federation.secrets, secretRef, (secret) =>
    withCredential(secret, { kind: "Agent", pass: "" }),
  );
  await removeProxyPassword(federation, { cluster });
  for (const { metadata } of accounts.filter((each) => clustersUsing(each, host).includes(cluster)))
    await removeAccount(member, { namespace, name: metadata.name }, changes).catch((error: unknown) => {
      if (!(error instanceof ApiError)) throw error;
      warnings.push(
        `Delete the old service account ${metadata.name} by hand, since the agent could not: ${error.message}`,
      );
    });
  return warnings;
}

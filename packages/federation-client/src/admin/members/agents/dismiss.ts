import { agentLabel } from "@fedkit/federation-core/agents";
import { annotationOf, hasAgent, type KubeFedCluster } from "@fedkit/federation-core/api";
import { InputError, builtInTypes, type KubeClient } from "@fedkit/kube-client";
import { withAgentRecord } from "../../../client/members/agent-secrets.js";
import type { AdminClient } from "../../host/admin-client.js";
import type { ChangeSet } from "../../host/changes.js";
import { removeAccount, removeGrant, type Account } from "../accounts/member-account.js";
import { ownGrantsOf } from "./manifests.js";

/** Throws if a direct join would mistake one cluster for another. An agent's member has no address to compare. */
export function checkSameMember(
  joined: readonly KubeFedCluster[],
  clusterName: string,
  memberId: string | undefined,
): void {
  const advice = "Check --cluster-context, or pass --error-on-existing=false";
  for (const cluster of joined.filter(hasAgent)) {
    const [{ name = "" }, knownId] = [cluster.metadata, annotationOf(cluster, "memberId")];
    if (name === clusterName && knownId && knownId !== memberId)
      throw new InputError(`That is not the cluster that is joined as "${name}". ${advice} to move it.`);
    if (name !== clusterName && knownId && knownId === memberId)
      throw new InputError(`That cluster is already joined as "${name}". ${advice} to join it twice.`);
  }
}

/** Deletes what the agent's manifests made, except the namespace. */
export async function removeAgent(member: KubeClient, account: Account, inMember: ChangeSet): Promise<void> {
  if (!(await member.resource(builtInTypes.serviceAccounts).find(account, { signal: inMember.signal })))
    return;
  for (const type of [builtInTypes.deployments, builtInTypes.configMaps, builtInTypes.secrets])
    await inMember.remove(member.resource(type), account);
  for (const grant of ownGrantsOf(account)) await removeGrant(member, grant, inMember);
  await removeAccount(member, account, inMember);
}

/** The same, for someone who has access to the member when we have none. */
export function commandToRemoveAgent({ namespace, name }: Account): string {
  const kinds =
    "deployments,configmaps,secrets,serviceaccounts,roles,rolebindings,clusterroles,clusterrolebindings";
  return `kubectl delete ${kinds} -n ${namespace} -l ${agentLabel}=${name}`;
}

/** For a cluster that has just been joined directly. */
export async function dismissAgent(
  federation: AdminClient,
  before: KubeFedCluster,
  member: KubeClient,
): Promise<void> {
  const { changes, secrets } = federation;
  const ref = federation.systemRef(before.spec.secretRef.name);
  await changes.edit(secrets, ref, (secret) => withAgentRecord(secret, undefined));
  const account = { namespace: ref.namespace, name: annotationOf(before, "agentName") ?? "" };
  await removeAgent(member, account, changes.inMember(before.metadata.name ?? ""));
  changes.warnings.push(
    "The member had an agent. The host now reaches it directly, and keeps a credential for it. To go back, repeat this with --agent.",
  );
}

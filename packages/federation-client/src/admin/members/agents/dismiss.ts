import { agentLabel } from "@fedkit/federation-core/agents";
import {
  annotationOf,
  hasAgent,
  uniqueBy,
  unlessError,
  type KubeFedCluster,
} from "@fedkit/federation-core/api";
import { InputError, builtInTypes, type KubeClient } from "@fedkit/kube-client";
import { WaitTimeoutError } from "@fedkit/wait-utils";
import { agentRecordIn, withAgentRecord } from "../../../client/members/agent-secrets.js";
import { unlessForbidden } from "../../../client/requests/forbidden.js";
import type { AdminClient } from "../../host/admin-client.js";
import type { ChangeSet } from "../../host/changes.js";
import { removeGrant, waitWhileTerminating } from "../accounts/member-account.js";
import { agentAccountOf, agentGrantsOf } from "./manifests.js";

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

/** Deletes what the agent's manifests made. `namespace` is the host's system namespace. */
export async function removeAgent(
  member: KubeClient,
  { name, namespace }: { name: string; namespace: string },
  inMember: ChangeSet,
): Promise<void> {
  const account = agentAccountOf(name);
  const finding = member.resource(builtInTypes.serviceAccounts).find(account, { signal: inMember.signal });
  if (!(await unlessForbidden(finding))) return;
  const grants = [
    ...agentGrantsOf(name, namespace, "Cluster"),
    ...agentGrantsOf(name, namespace, "Namespaced"),
  ];
  for (const grant of uniqueBy(grants, ({ role, metadata }) => `${role.kind} ${metadata.name}`))
    await removeGrant(member, grant, inMember);
  await inMember.remove(member.resource(builtInTypes.namespaces), { name: account.namespace });
  // New manifests can't be applied until it has gone.
  if (!inMember.dryRun)
    await unlessError(WaitTimeoutError, waitWhileTerminating(member, account.namespace, inMember));
}

/** The same, for someone who has access to the member when we have none. */
export function commandToRemoveAgent(name: string): string {
  return `kubectl delete roles,rolebindings,clusterroles,clusterrolebindings,namespaces -A -l ${agentLabel}=${name}`;
}

/** For a cluster that has just been joined directly. It also cancels an invitation that no agent has used yet. */
export async function dismissAgent(
  federation: AdminClient,
  before: KubeFedCluster,
  member: KubeClient,
): Promise<void> {
  const { changes, secrets, signal } = federation;
  const ref = federation.systemRef(before.spec.secretRef.name);
  const name = annotationOf(before, "agentName") ?? agentRecordIn(await secrets.find(ref, { signal }))?.name;
  if (name === undefined) return;
  await changes.edit(secrets, ref, (secret) => withAgentRecord(secret, undefined));
  await removeAgent(member, { namespace: ref.namespace, name }, changes.inMember(before.metadata.name ?? ""));
  changes.warnings.push(
    `The member had ${hasAgent(before) ? "an agent" : "an invitation for an agent"}. The host now reaches it directly, and keeps a credential for it. To go back, repeat this with --agent.`,
  );
}

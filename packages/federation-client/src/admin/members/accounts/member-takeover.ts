import { managedLabel, resolveTypeConfig, withAnnotations, type Scope } from "@fedkit/federation-core/api";
import { builtInTypes, unlessNotFound, type KubeClient, type ObjectMeta } from "@fedkit/kube-client";
import { inParallel } from "../../../client/requests/in-parallel.js";
import { managedNamespace, type AdminClient } from "../../host/admin-client.js";
import type { ChangeSet } from "../../host/changes.js";
import { markOf, type TakeoverPlan } from "./host-mark.js";

interface MemberTakeover extends TakeoverPlan {
  member: KubeClient;
  clusterName: string;
  hostName: string;
  scope: Scope;
}

const unmarked = <T extends { metadata: ObjectMeta }>(object: T) =>
  withAnnotations(object, { host: undefined });

/** Makes this host the one without a mark. Its accounts lose theirs last, so that a repeat can finish the work. */
export async function takeOverMember(federation: AdminClient, takeover: MemberTakeover): Promise<void> {
  const { changes } = federation;
  const { member, hostName, replaced, ownClusters, ownAccounts, ownMarks } = takeover;
  const inMember = changes.inMember(takeover.clusterName);
  const accounts = member.resource(builtInTypes.serviceAccounts);
  for (const { metadata } of replaced)
    await inMember.edit(accounts, metadata, (account) => withAnnotations(account, { replacedBy: hostName }));
  for (const { metadata } of ownClusters.filter(markOf))
    await changes.edit(federation.clusters, metadata, unmarked);
  if (ownMarks.length > 0) await unmarkCopies(federation, takeover, inMember);
  for (const { metadata } of ownAccounts)
    await inMember.edit(accounts, metadata, (account) =>
      withAnnotations(unmarked(account), { replacedBy: undefined }),
    );
}

/** The copies that this host made under its mark would otherwise be nobody's. */
async function unmarkCopies(
  federation: AdminClient,
  { member, scope, ownMarks }: MemberTakeover,
  changes: ChangeSet,
) {
  const { signal } = federation;
  const namespace = managedNamespace(federation, scope);
  const configs = await federation.listTypeConfigs();
  for (const { target } of configs.map(resolveTypeConfig)) {
    if (namespace && !target.namespaced) continue;
    const resource = member.resource(target);
    const copies =
      (await unlessNotFound(resource.list({ namespace, labelSelector: managedLabel, signal }))) ?? [];
    const own = copies.filter((copy) => ownMarks.includes(markOf(copy)));
    await inParallel(own, ({ metadata }) => changes.edit(resource, metadata, unmarked));
  }
}

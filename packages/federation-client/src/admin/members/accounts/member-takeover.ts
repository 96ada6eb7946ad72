import { managedLabel, resolveTypeConfig, type Scope } from "@fedkit/federation-core/api";
import { builtInTypes, type KubeClient } from "@fedkit/kube-client";
import { inParallel } from "../../../client/requests/in-parallel.js";
import { managedNamespace, type AdminClient } from "../../host/admin-client.js";
import type { ChangeSet } from "../../host/changes.js";
import { listAcross } from "../../host/inventory.js";
import { markOf, type TakeoverPlan } from "./host-mark.js";

interface MemberTakeover extends TakeoverPlan {
  member: KubeClient;
  clusterName: string;
  hostName: string;
  scope: Scope;
}

/** Makes this host the one without a mark. Its accounts lose theirs last, so that a repeat can finish the work. */
export async function takeOverMember(federation: AdminClient, takeover: MemberTakeover): Promise<void> {
  const { changes } = federation;
  const { member, hostName, replaced, ownClusters, ownAccounts, ownMarks } = takeover;
  const inMember = changes.inMember(takeover.clusterName);
  const accounts = member.resource(builtInTypes.serviceAccounts);
  for (const { metadata } of replaced) await inMember.annotate(accounts, metadata, { replacedBy: hostName });
  for (const { metadata } of ownClusters.filter(markOf))
    await changes.annotate(federation.clusters, metadata, { host: undefined });
  if (ownMarks.length > 0) await unmarkCopies(federation, takeover, inMember);
  for (const { metadata } of ownAccounts)
    await inMember.annotate(accounts, metadata, { host: undefined, replacedBy: undefined });
}

/** The copies that this host made under its mark would otherwise be nobody's. */
async function unmarkCopies(
  federation: AdminClient,
  { member, scope, ownMarks }: MemberTakeover,
  changes: ChangeSet,
) {
  const types = (await federation.listTypeConfigs()).map(resolveTypeConfig);
  const namespace = managedNamespace(federation, scope);
  const selection = { namespace, labelSelector: managedLabel, signal: federation.signal };
  const copies = await listAcross(member, types, "target", selection);
  const own = copies.filter(({ object }) => ownMarks.includes(markOf(object)));
  await inParallel(own, ({ type, object }) =>
    changes.annotate(member.resource(type.target), object.metadata, { host: undefined }),
  );
}

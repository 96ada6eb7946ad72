import { KubeError, clientFor, discover, type Connectable, type KubeClient } from "@fedkit/kube-client";
import { annotations } from "../api/names.js";
import { builtInTypes } from "../api/resource-types.js";
import { ChangeSet, type AdminOptions, type AdminResult } from "./changes.js";
import { accountFor, removeAccount, waitWhileTerminating, type Account } from "./member-account.js";
import { contentTypesOf, listContents } from "./namespace-contents.js";
import { openFederation } from "./open-federation.js";

export interface UnjoinOptions extends AdminOptions {
  clusterName: string;
  /** Admin access to the member. Without it, the member keeps its account. */
  member?: Connectable | undefined;
  /** As it was given to `join`. */
  hostClusterName: string;
  /** Turns a failed step into a warning. */
  force?: boolean | undefined;
}

/** Unregisters a member, then removes what `join` made in it. Its copies stay. What is gone already is no error. */
export async function unjoin(host: Connectable, options: UnjoinOptions): Promise<AdminResult> {
  const { clusterName, signal, force } = options;
  const federation = openFederation(host, options);
  const { systemNamespace: namespace } = federation;
  const member = options.member && clientFor(options.member);
  const account = member && accountFor(clusterName, options.hostClusterName, namespace);
  const changes = new ChangeSet(options);
  const attempt = (step: Promise<void>) =>
    step.catch((error: unknown) => {
      if (!(force && error instanceof KubeError)) throw error;
      changes.warnings.push(`A step failed, and what it should remove may remain: ${error.message}.`);
    });

  const joined = await federation.clusters.list({ namespace, signal });
  const cluster = joined.find(({ metadata }) => metadata.name === clusterName);
  if (cluster) {
    // The Secret goes first, as only the KubeFedCluster tells a repeat its name.
    const { name } = cluster.spec.secretRef;
    const isShared = joined.some((other) => other !== cluster && other.spec.secretRef.name === name);
    if (!isShared)
      await attempt(changes.remove(federation.host.resource(builtInTypes.secrets), { namespace, name }));
    await changes.remove(federation.clusters, cluster.metadata);
  } else changes.warnings.push(`No cluster "${clusterName}" is joined.`);

  if (!member || !account) {
    changes.warnings.push(
      "The member keeps its service account and admin role. Repeat this once it can be reached.",
    );
  } else {
    await attempt(leaveMember(member, account, cluster !== undefined, changes, options));
  }
  return changes.result;
}

async function leaveMember(
  member: KubeClient,
  account: Account,
  wasJoined: boolean,
  changes: ChangeSet,
  options: AdminOptions,
) {
  const { signal, dryRun } = options;
  if (wasJoined && !(await member.resource(builtInTypes.serviceAccounts).find(account, { signal }))) {
    changes.warnings.push(
      `The member has no service account ${account.name}. If join was given another --host-cluster-name or --cluster-context, repeat this with it.`,
    );
  }
  await removeAccount(member, account, changes);

  const namespaces = member.resource(builtInTypes.namespaces);
  const namespace = await namespaces.find({ name: account.namespace }, { signal });
  if (namespace?.metadata.annotations?.[annotations.createdByJoin] !== "true") return;
  const discovery = await discover(member, { signal });
  if (discovery.failures.length > 0) return;
  const contents = await listContents(member, account.namespace, contentTypesOf(discovery), { signal });
  const isRemoved = ({ type, object }: (typeof contents)[number]) =>
    changes.changes.some((change) => change.type.kind === type.kind && change.name === object.metadata.name);
  if (!contents.every(isRemoved)) return;
  await changes.remove(namespaces, namespace.metadata);
  if (!dryRun) await waitWhileTerminating(member, account.namespace, options);
}

import {
  annotationOf,
  asJoined,
  explaining,
  hasAgent,
  hasCode,
  hostMarkOf,
  unlessError,
  versionLabel,
  type KubeFedCluster,
} from "@fedkit/federation-core/api";
import {
  InputError,
  KubeError,
  builtInTypes,
  clientFor,
  discover,
  type Connectable,
  type KubeClient,
  type Labels,
} from "@fedkit/kube-client";
import { contentTypesOf, listContents } from "../../client/members/namespace-contents.js";
import { AdminClient } from "../host/admin-client.js";
import type { AdminOptions, AdminResult, ChangeSet } from "../host/changes.js";
import { findAccount } from "./accounts/account-choice.js";
import { checkCopiesUnused } from "./accounts/copies-in-use.js";
import { agentEndpoint, readFormerMark, storeFormerMark } from "./accounts/former-marks.js";
import { readIdentity, type HostIdentity } from "./accounts/host-identity.js";
import { accountFor, removeAccount, waitWhileTerminating, type Account } from "./accounts/member-account.js";
import { readMemberId } from "./accounts/member-id.js";
import { removeProxyPassword } from "./accounts/proxy-passwords.js";
import { commandToRemoveAgent, removeAgent } from "./agents/dismiss.js";
import { agentNameFor } from "./agents/manifests.js";
import {
  claimedCopies,
  deleteCopies,
  deleteCopiesFirst,
  findCopies,
  leftCopyOf,
  type LeftCopy,
} from "./left-copies.js";

export interface UnjoinOptions extends AdminOptions {
  clusterName: string;
  /** Admin access to the member. Without it, the member keeps its account or its agent. */
  member?: Connectable | undefined;
  /** As it was given to `join`. */
  hostClusterName: string;
  /** Deletes the copies from the member too, as far as the deletion guard lets them go. It needs `member` or an agent. */
  deleteCopies?: boolean | undefined;
  /** Shown the copies that the guard holds, and approves their deletion. Without it, they stay. */
  confirm?: ((held: LeftCopy[]) => boolean | Promise<boolean>) | undefined;
  /** Turns a failed step into a warning. */
  force?: boolean | undefined;
  /** Called with the cluster's labels once it is unregistered, so that they are known even if the member then fails. */
  onUnregistered?: ((labels: Labels) => void) | undefined;
}

export interface UnjoinResult extends AdminResult {
  /** The labels that the cluster had, as `join` takes them. */
  labels: Labels;
  /** What the member has of the fleet's objects, and what has become of each. */
  copies: LeftCopy[];
}

/** Unregisters a member, then removes what `join` made in it. Its copies stay, unless `deleteCopies` is set. What is gone already is no error. */
export async function unjoin(host: Connectable, options: UnjoinOptions): Promise<UnjoinResult> {
  const federation = new AdminClient(host, options, { clusterName: "string", "member?": {} });
  const { clusterName, force } = options;
  const { systemNamespace: namespace, changes } = federation;

  const attempt = <T>(step: Promise<T>) =>
    step.catch((error: unknown): undefined => {
      if (!(force && error instanceof KubeError)) throw error;
      changes.warnings.push(`A step failed, and what it should remove may remain: ${error.message}.`);
    });

  const identity = await readIdentity(federation, options.hostClusterName);
  const { joined } = identity;
  const cluster = joined.find(({ metadata }) => metadata.name === clusterName);
  const { [versionLabel]: version, ...labels } = cluster?.metadata.labels ?? {};
  const source = annotationOf(cluster, "source");
  const withAgent = cluster && hasAgent(cluster) ? cluster : undefined;
  const agentName =
    annotationOf(cluster, "agentName") ??
    agentNameFor(clusterName, annotationOf(cluster, "hostId") ?? identity.id);
  const given = options.member && clientFor(options.member);
  const member = given && (!withAgent || (await isMemberOf(withAgent, given, options))) ? given : undefined;
  const usual = accountFor(clusterName, options.hostClusterName, namespace);
  if (options.deleteCopies && (!(member ?? withAgent) || source))
    throw new InputError(
      source
        ? `Nothing was changed. The cluster is imported from ${source}, and would get its copies back. Remove that first.`
        : "Nothing was changed, since the copies can't be deleted without access to the member.",
    );
  const address =
    options.member && "getCurrentCluster" in options.member
      ? options.member.getCurrentCluster()?.server
      : undefined;
  const hostMark = cluster
    ? hostMarkOf(asJoined(cluster))
    : ((await readFormerMark(federation, address ?? "")) ??
      (await readFormerMark(federation, agentEndpoint(clusterName))));
  const accountNames = [usual.name, agentName];
  const leaving = { federation, host: identity, clusterName, cluster, hostMark, accountNames };
  const departure = member && { member, ...leaving };
  const mayDelete =
    options.deleteCopies && member && (await attempt(checkCopiesUnused(member, leaving).then(() => true)));
  // The cluster's own suspension, and its place in the objects' lists, go with it.
  // A lost member can still be unregistered.
  const found = departure && (await unlessError(KubeError, findCopies(departure)));
  let copies = found ? found.map((each) => leftCopyOf(each)) : await claimedCopies(federation, cluster);
  if (options.deleteCopies && withAgent && !member)
    copies =
      (await attempt(deleteCopiesFirst({ ...leaving, cluster: withAgent }, options.confirm)).catch(
        explaining(
          hasCode(502),
          ({ message }) =>
            `${message}. It is still joined. Bring the agent back, or leave out --delete-copies.`,
        ),
      )) ?? copies;

  if (cluster) {
    const endpoint = withAgent ? agentEndpoint(clusterName) : cluster.spec.apiEndpoint;
    if (hostMark !== (await readFormerMark(federation, endpoint)))
      await attempt(storeFormerMark(federation, endpoint, hostMark));
    // The Secret goes first, as only the KubeFedCluster tells a repeat its name.
    const { name } = cluster.spec.secretRef;
    const isShared = joined.some((other) => other !== cluster && other.spec.secretRef.name === name);
    if (!isShared) await attempt(changes.remove(federation.secrets, { namespace, name }));
    await attempt(removeProxyPassword(federation, { cluster }));
    await changes.remove(federation.clusters, cluster.metadata);
    options.onUnregistered?.(labels);
  } else changes.warnings.push(`No cluster "${clusterName}" is joined.`);

  if (source) {
    changes.warnings.push(`It is imported again for as long as ${source} is there and selected.`);
  } else if (!member) {
    changes.warnings.push(
      withAgent
        ? `The gateway refuses the agent of a cluster that has left. To remove the agent, run this in the member: ${commandToRemoveAgent(agentName)}`
        : "The member keeps its service account and admin role. Repeat this once it can be reached.",
    );
  } else {
    const inMember = changes.inMember(clusterName);
    await attempt(removeAgent(member, { namespace, name: agentName }, inMember));
    if (!withAgent)
      await attempt(
        leaveMember(member, usual, { host: identity, wasJoined: cluster !== undefined }, inMember),
      );
  }
  // Only now can the controller no longer make them again.
  if (mayDelete && departure) {
    const deleting = Promise.resolve(found ?? findCopies(departure)).then((all) =>
      deleteCopies(departure, all, options.confirm),
    );
    copies = (await attempt(deleting)) ?? copies;
  }
  return { ...changes.result, labels, copies };
}

/** An agent's member has no address that could vouch for a context. */
async function isMemberOf(cluster: KubeFedCluster, member: KubeClient, { signal }: AdminOptions) {
  const id = await unlessError(KubeError, readMemberId(member, { signal, timeoutMs: 5000 }));
  return id !== undefined && id === annotationOf(cluster, "memberId");
}

async function leaveMember(
  member: KubeClient,
  usual: Account,
  { host, wasJoined }: { host: HostIdentity; wasJoined: boolean },
  changes: ChangeSet,
) {
  const { signal, dryRun } = changes;
  // An account that names no host may be left from an `unjoin --force`.
  const { account, stored, namesake } = await findAccount(member, usual, {
    host,
    mayClaim: () => true,
    signal,
  });
  if (namesake) {
    changes.warnings.push(`The service account ${usual.name} is another host's, so it stays.`);
    return;
  }
  if (wasJoined && !stored) {
    changes.warnings.push(
      `The member has no service account ${account.name}. If join was given another --host-cluster-name or --cluster-context, repeat this with it.`,
    );
  }
  await removeAccount(member, account, changes);

  const namespaces = member.resource(builtInTypes.namespaces);
  const namespace = await namespaces.find({ name: account.namespace }, { signal });
  if (!namespace || !annotationOf(namespace, "createdByJoin")) return;
  const discovery = await discover(member, { signal });
  if (discovery.failures.length > 0) return;
  const contents = await listContents(member, account.namespace, contentTypesOf(discovery), { signal });
  const isRemoved = ({ type, object }: (typeof contents)[number]) =>
    changes.changes.some((change) => change.type.kind === type.kind && change.name === object.metadata.name);
  if (!contents.every(isRemoved)) return;
  await changes.remove(namespaces, namespace.metadata);
  if (!dryRun) await waitWhileTerminating(member, account.namespace, { signal });
}

import {
  InputError,
  KubeClient,
  accessOf,
  type ClusterAccess,
  type Connectable,
  type Labels,
} from "@fedkit/kube-client";
import type { KubeConfig } from "@kubernetes/client-node";
import { clusterSchema, type KubeFedCluster } from "../api/cluster.js";
import { annotations } from "../api/names.js";
import { builtInTypes } from "../api/resource-types.js";
import { dnsSubdomain, validate } from "../api/schema.js";
import { withNotes } from "../plan/notes.js";
import { ChangeSet, type AdminOptions, type AdminResult } from "./changes.js";
import { checkNoClash, isSameMember } from "./cluster-clashes.js";
import { checkLabels, withLabels } from "./cluster-labels.js";
import { storeFormerMark } from "./former-marks.js";
import { readIdentity } from "./host-identity.js";
import { accountFor, ensureAccount, waitWhileTerminating } from "./member-account.js";
import { disownNamesake, readStanding, stamped } from "./member-standing.js";
import { takeOverMember } from "./member-takeover.js";
import { ensureToken } from "./member-token.js";
import { firstWorking } from "./member-trial.js";
import { openFederation } from "./open-federation.js";

export interface JoinOptions extends AdminOptions {
  clusterName: string;
  /** Admin access to the member. The controller will use the same address. */
  member: KubeConfig | ClusterAccess;
  /** Part of the names made in the member, so that several hosts can share it. */
  hostClusterName: string;
  /** The host's Secret for the token. Default: the one in use, else `<clusterName>-credentials`. */
  secretName?: string | undefined;
  /**
   * `true` refuses a cluster that is joined, wholly or in part. `false` overwrites, even with another address.
   * Unset, a join can be repeated and resumed, but neither moves a cluster nor registers one twice.
   */
  errorOnExisting?: boolean | undefined;
  /** A ClusterRole that the member already has, to bind in place of admin rights. */
  clusterRole?: string | undefined;
  /** Issues a new token, and revokes the old ones once the host has it. */
  rotateToken?: boolean | undefined;
  /** For the KubeFedCluster, which has them from its creation. A repeat adds them to those that it has. */
  labels?: Labels | undefined;
  /** Makes this host the one whose copies have no mark, in place of a host that is gone for good. */
  takeOver?: boolean | undefined;
}

/** Registers a member with the host, after reaching it as the controller will. If a step fails, what was created is removed again. */
export async function join(host: Connectable, options: JoinOptions): Promise<AdminResult> {
  const { clusterName, clusterRole, labels = {}, signal } = options;
  checkLabels(labels);
  const federation = openFederation(host, options);
  const usual = accountFor(clusterName, options.hostClusterName, federation.systemNamespace);
  const access = "getCurrentCluster" in options.member ? accessOf(options.member) : options.member;
  const member = new KubeClient(access);

  const { scope } = await federation.settings({ signal });
  const identity = await readIdentity(federation, options.hostClusterName, { signal });
  const { joined } = identity;
  const existing = joined.find(({ metadata }) => metadata.name === clusterName);
  const secretName = options.secretName ?? existing?.spec.secretRef.name ?? `${clusterName}-credentials`;
  validate(dnsSubdomain, secretName, `Secret name "${secretName}"`);
  const spec: KubeFedCluster["spec"] = {
    apiEndpoint: access.server,
    secretRef: { name: secretName },
    disabledTLSValidations: access.skipTlsChecks?.length ? [...access.skipTlsChecks] : undefined,
    proxyURL: access.proxyUrl ?? "",
  };
  validate(clusterSchema, { spec }, `The address of cluster "${clusterName}"`);
  const serverName = {
    [annotations.tlsServerName]: access.serverName === "" ? undefined : access.serverName,
  };
  const wanted = withNotes({ metadata: federation.systemRef(clusterName), spec }, serverName);
  checkNoClash(joined, wanted, options);

  const standing = await readStanding({
    federation,
    member,
    scope,
    usual,
    secretName,
    existing,
    signal,
    host: identity,
    endpoint: access.server,
    atAddress: joined.filter((cluster) => isSameMember(cluster, wanted)),
    takeOver: options.takeOver,
  });
  const { account, stored: ownAccount, namesake } = standing.choice;
  const described = (cluster: KubeFedCluster) =>
    withNotes(
      { ...cluster, metadata: withLabels(cluster.metadata, labels) },
      { ...serverName, ...standing.notes },
    );
  if (options.errorOnExisting && (ownAccount ?? namesake ?? existing)) {
    throw new InputError(
      `Cluster "${clusterName}" is already joined, wholly or in part. Leave out --error-on-existing to reuse what is there.`,
    );
  }

  if (
    clusterRole &&
    !(await member.resource(builtInTypes.clusterRoles).find({ name: clusterRole }, { signal }))
  ) {
    throw new InputError(`The member has no ClusterRole "${clusterRole}". Create it first.`);
  }
  await waitWhileTerminating(member, account.namespace, { signal });

  const changes = new ChangeSet(options);
  changes.warnings.push(...standing.warnings);
  const replacedTokens = await changes.allOrNothing(async () => {
    await ensureAccount(
      member,
      account,
      { scope, clusterRole, overwrite: options.errorOnExisting === false },
      (unstamped) => stamped(unstamped, standing, existing !== undefined),
      changes,
    );
    await disownNamesake(member, standing, identity, changes);
    const issued = await ensureToken(member, account, changes, options);
    // The token's Secret holds a CA too, but a public endpoint's certificate is not signed by that one.
    const { ca } = (await access.credentials?.({ signal })) ?? {};
    const caBundles = ca ? [Buffer.from(ca).toString("base64")] : [existing?.spec.caBundle, undefined];
    const candidates = [...new Set(caBundles)].map((caBundle) =>
      described({ ...wanted, spec: { ...spec, caBundle } }),
    );
    const cluster = await firstWorking(candidates, Buffer.from(issued.token, "base64").toString(), options);

    const data = { token: issued.token };
    await changes.ensure(
      federation.host.resource(builtInTypes.secrets),
      { metadata: federation.systemRef(secretName), data },
      (stored) => ({ ...stored, data: { ...(stored.data as object | undefined), ...data } }),
    );
    await changes.ensure(federation.clusters, cluster, (stored) =>
      described({ ...stored, spec: cluster.spec }),
    );
    return issued.replaced;
  });
  for (const token of replacedTokens) await changes.remove(member.resource(builtInTypes.secrets), token);
  if (standing.takeover)
    await takeOverMember(
      { ...standing.takeover, federation, member, scope, hostName: identity.name, signal },
      changes,
    );
  if (standing.formerMark) await storeFormerMark(federation, access.server, undefined, changes);
  return changes.result;
}

import {
  clusterSchema,
  dnsSubdomain,
  validate,
  withAnnotations,
  type KubeFedCluster,
} from "@fedkit/federation-core/api";
import {
  InputError,
  KubeClient,
  KubeError,
  accessOf,
  builtInTypes,
  type ClusterAccess,
  type Connectable,
  type KubeObject,
  type Labels,
} from "@fedkit/kube-client";
import type { KubeConfig } from "@kubernetes/client-node";
import { findMemberCredential } from "../../client/members/member-access.js";
import { credentialStatusOf, withCredential } from "../../client/members/member-credential.js";
import { withoutProxyPassword } from "../../client/members/proxy-login.js";
import { unlessForbidden } from "../../client/requests/forbidden.js";
import { writeEdits } from "../apply/host-writes.js";
import type { Takeover } from "../apply/takeovers.js";
import { AdminClient, checkOptions } from "../host/admin-client.js";
import type { AdminOptions, AdminResult } from "../host/changes.js";
import type { ClusterPlan } from "../preview/preview.js";
import { adviceOnCredential } from "../reports/credential-advice.js";
import { disownNamesake, readAccountMarks, stamped } from "./accounts/account-marks.js";
import { checkNoClash } from "./accounts/cluster-clashes.js";
import { storeFormerMark } from "./accounts/former-marks.js";
import { readIdentity } from "./accounts/host-identity.js";
import { chooseLogin, type LoginOptions } from "./accounts/login-choice.js";
import {
  accountFor,
  ensureAccount,
  removeRenewalGrant,
  waitWhileTerminating,
} from "./accounts/member-account.js";
import { memberIdFor } from "./accounts/member-id.js";
import { takeOverMember } from "./accounts/member-takeover.js";
import { ensureToken, revocableSecretsOf } from "./accounts/member-token.js";
import { firstWorking, withEachCa } from "./accounts/member-trial.js";
import { removeProxyPassword, storeProxyPassword } from "./accounts/proxy-passwords.js";
import { joinedAccountOf, leftoverWarnings, reusableToken } from "./accounts/stored-token.js";
import { checkLabels, withLabels } from "./cluster-labels.js";
import { previewJoin } from "./join-preview.js";

export interface JoinOptions extends AdminOptions, LoginOptions {
  clusterName: string;
  /** Admin access to the member. The controller will use the same address. */
  member: KubeConfig | ClusterAccess;
  /** Part of the names made in the member, so that several hosts can share it. */
  hostClusterName: string;
  /** The host's Secret for the credential. Default: the one in use, else `<clusterName>-credentials`. */
  secretName?: string | undefined;
  /**
   * `true` refuses a cluster that is joined, wholly or in part. `false` overwrites, even with another address.
   * Unset, a join can be repeated and resumed, but neither moves a cluster nor registers one twice.
   */
  errorOnExisting?: boolean | undefined;
  /** A ClusterRole that the member already has, to bind in place of admin rights. */
  clusterRole?: string | undefined;
  /** For the KubeFedCluster, which has them from its creation. A repeat adds them to those that it has. */
  labels?: Labels | undefined;
  /** Makes this host the one whose copies have no mark, in place of a host that is gone for good. */
  takeOver?: boolean | undefined;
  /** Makes it a dry run that also asks the member what would become of its objects. */
  preview?: boolean | undefined;
  /** Agrees to take over the member's own objects, even where that changes them. */
  adopt?: boolean | undefined;
}

export interface JoinResult extends AdminResult {
  /** The member's own objects that the fleet's would change. Without `adopt`, their copies wait. */
  takeovers: Takeover[];
  /** For a preview: the copies that the controller would create, adopt, update or delete in the member. */
  plan?: ClusterPlan | undefined;
}

const notImported = { source: undefined, sourceProblem: undefined, ownedLabels: undefined };

/** Registers a member with the host, after reaching it as the controller will. If a step fails, what was created is removed again. */
export async function join(host: Connectable, given: JoinOptions): Promise<JoinResult> {
  checkOptions(given, { clusterName: "string", member: {}, hostClusterName: "string" });
  const options = given.preview ? { ...given, dryRun: true } : given;
  const { clusterName, clusterRole, labels = {}, signal } = options;
  checkLabels(labels);
  const federation = new AdminClient(host, options);
  const usual = accountFor(clusterName, options.hostClusterName, federation.systemNamespace);
  const access = "getCurrentCluster" in options.member ? accessOf(options.member) : options.member;
  const member = new KubeClient(access);

  const { changes } = federation;
  const { scope } = await federation.settings({ signal });
  const identity = await readIdentity(federation, options.hostClusterName);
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
    tlsServerName: access.serverName === "" ? undefined : access.serverName,
  };
  const wanted = withAnnotations({ metadata: federation.systemRef(clusterName), spec }, serverName);
  checkNoClash(joined, wanted, options);
  const current = await findMemberCredential(federation.host, existing ?? wanted, { signal });
  const login = chooseLogin(options, existing, current);

  const marks = await readAccountMarks(federation, {
    member,
    scope,
    wanted,
    existing,
    usual: joinedAccountOf(existing, current) ?? usual,
    host: identity,
    takeOver: options.takeOver,
  });
  const { account, stored: ownAccount, namesake } = marks.choice;
  const memberId = await memberIdFor(member, existing, { signal });
  const described = (cluster: KubeFedCluster) =>
    withAnnotations(
      { ...cluster, metadata: withLabels(cluster.metadata, labels) },
      { memberId, ...serverName, ...marks.annotations, ...notImported },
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

  const inMember = changes.inMember(clusterName);
  changes.warnings.push(...marks.warnings, ...leftoverWarnings(current, account));
  if (!account.name.startsWith(usual.name))
    changes.warnings.push(
      `The member keeps its service account ${account.name}, so "fedkit unjoin" needs --host-cluster-name ${account.name.slice(clusterName.length + 1)}.`,
    );
  const { ca } = (await access.credentials?.({ signal })) ?? {};
  const candidates = withEachCa(described(wanted), ca, existing?.spec.caBundle);
  const isUntried = login.given?.kind === "Plugin" && !options.credentialProviders;
  if (isUntried)
    changes.warnings.push(
      'The plugin was not tried. "fedkit status" shows whether the controller can use it.',
    );
  // A credential that the member refuses must not gain any rights, or take them from the one in use.
  const tried = login.given && (await firstWorking(candidates, isUntried ? undefined : login.given, options));
  const { users, ttlMs } = login;
  const reusable = await reusableToken(current, candidates, { ...options, ttlMs });

  const { cluster, revoked } = await changes.allOrNothing(async () => {
    await ensureAccount(
      member,
      account,
      { scope, clusterRole, users, renewsToken: !!ttlMs, overwrite: options.errorOnExisting === false },
      (unstamped) => stamped(unstamped, marks, existing !== undefined),
      inMember,
    );
    await disownNamesake(member, marks, identity, inMember);
    const { token, replaced } = login.given
      ? { token: undefined, replaced: await revocableSecretsOf(member, account) }
      : await ensureToken(member, account, inMember, { ...options, ttlMs, reusable });
    const credential = login.given ?? { kind: "Token", token: token ?? "", ttlMs };
    const cluster = tried ?? (await firstWorking(candidates, token ? credential : undefined, options));
    const advice = ttlMs && adviceOnCredential(credentialStatusOf(credential));
    if (advice) changes.warnings.push(advice);

    const filled = <Secret extends KubeObject>(secret: Secret) =>
      withAnnotations(withCredential(secret, credential), notImported);
    const secret = filled({ metadata: federation.systemRef(secretName) });
    await changes.ensure<KubeObject>(federation.secrets, secret, filled);
    await storeProxyPassword(federation, cluster);
    const merge = (stored: KubeFedCluster) =>
      withoutProxyPassword(described({ ...stored, spec: cluster.spec }));
    await changes.ensure(federation.clusters, merge(cluster), merge);
    return { cluster: merge(existing ?? cluster), revoked: replaced };
  });
  for (const secret of revoked) await inMember.remove(member.resource(builtInTypes.secrets), secret);
  if (!ttlMs) await unlessForbidden(removeRenewalGrant(member, account, inMember));
  await removeProxyPassword(federation, { cluster: existing, next: cluster });
  if (marks.takeover)
    await takeOverMember(federation, {
      ...marks.takeover,
      member,
      clusterName,
      scope,
      hostName: identity.name,
    });
  if (marks.formerMark) await storeFormerMark(federation, access.server, undefined);
  const previewing = previewJoin(federation.host, { cluster, member }, options);
  const previewed = await previewing.catch((error: unknown) => {
    if (options.preview || options.adopt || !(error instanceof KubeError)) throw error;
    changes.warnings.push(
      `The member is joined, but its own objects could not be compared with the fleet's: ${error.message}`,
    );
    return undefined;
  });
  const { plan, takeovers = [], agreements = [] } = previewed ?? {};
  if (options.adopt) changes.changes.push(...(await writeEdits(federation, agreements, options)));
  return { ...changes.result, takeovers, ...(options.preview && { plan }) };
}

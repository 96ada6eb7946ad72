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
  accessOf,
  builtInTypes,
  type Connectable,
  type KubeObject,
} from "@fedkit/kube-client";
import { findMemberCredential } from "../../client/members/member-access.js";
import { credentialStatusOf, withCredential } from "../../client/members/member-credential.js";
import { withoutProxyPassword } from "../../client/members/proxy-login.js";
import { unlessForbidden } from "../../client/requests/forbidden.js";
import { AdminClient, checkOptions } from "../host/admin-client.js";
import { adviceOnCredential } from "../reports/credential-advice.js";
import { disownNamesake, readAccountMarks, stamped } from "./accounts/account-marks.js";
import { checkNoClash } from "./accounts/cluster-clashes.js";
import { storeFormerMark } from "./accounts/former-marks.js";
import { readIdentity } from "./accounts/host-identity.js";
import { chooseLogin } from "./accounts/login-choice.js";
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
import { checkSameMember, dismissAgent } from "./agents/dismiss.js";
import { checkLabels, withLabels } from "./cluster-labels.js";
import { notImported } from "./imports/registration.js";
import type { JoinOptions, JoinResult } from "./join-options.js";
import { compareWithFleet } from "./join-preview.js";

/** Registers a member with the host, after reaching it as the controller will. If a step fails, what was created is removed again. */
export async function join(host: Connectable, given: JoinOptions): Promise<JoinResult> {
  checkOptions(given, { clusterName: "string", member: {}, hostClusterName: "string" });
  const options = given.preview ? { ...given, dryRun: true } : given;
  const { clusterName, labels = {}, signal } = options;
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
  const mayWiden = options.errorOnExisting === false || current?.kind !== "Agent";
  const clusterRole = options.clusterRole ?? (mayWiden ? undefined : current.clusterRole);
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
  if (options.errorOnExisting !== false) checkSameMember(joined, clusterName, memberId);
  const described = (cluster: KubeFedCluster) =>
    withAnnotations(
      { ...cluster, metadata: withLabels(cluster.metadata, labels) },
      { memberId, agentName: undefined, ...serverName, ...marks.annotations, ...notImported },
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
  if (existing) await dismissAgent(federation, existing, member);
  if (marks.takeover)
    await takeOverMember(federation, {
      ...marks.takeover,
      member,
      clusterName,
      scope,
      hostName: identity.name,
    });
  if (marks.formerMark) await storeFormerMark(federation, access.server, undefined);
  const { plan, takeovers } = await compareWithFleet(federation, { cluster, member }, options);
  return { ...changes.result, takeovers, ...(options.preview && { plan }) };
}

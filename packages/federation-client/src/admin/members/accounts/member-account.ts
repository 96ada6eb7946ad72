import { dnsSubdomain, formatAnnotations, itemsAt, validate, type Scope } from "@fedkit/federation-core/api";
import {
  InputError,
  builtInTypes,
  jsonEqual,
  type KubeClient,
  type KubeObject,
  type ResourceType,
  type Stored,
} from "@fedkit/kube-client";
import { poll, type Cancellable } from "@fedkit/wait-utils";
import type { ChangeSet } from "../../host/changes.js";
import { revocableSecretsOf } from "./member-token.js";

/** The service account through which a host reaches a member. */
export interface Account {
  namespace: string;
  name: string;
}

export function accountFor(clusterName: string, hostClusterName: string, namespace: string): Account {
  validate(dnsSubdomain, clusterName, `Cluster name "${clusterName}"`);
  const name = `${clusterName}-${hostClusterName}`;
  if (dnsSubdomain.safeParse(name).success) return { namespace, name };
  throw new InputError(
    `Host name "${hostClusterName}" can't be part of a service account's name. Give a short lower-case one with --host-cluster-name.`,
  );
}

/** The name of the role and binding that give an account its rights over objects, as kubefedctl has it. */
export const grantNameOf = ({ name }: Account): string => `kubefed-controller-manager:${name}`;

export function accountsBoundBy(binding: Stored | undefined): Account[] {
  return itemsAt(binding, "subjects").flatMap(({ kind, name, namespace = binding?.metadata.namespace }) =>
    kind === "ServiceAccount" ? { name: String(name), namespace: String(namespace) } : [],
  );
}

/** Whether a binding serves an account of this name in another namespace, and so another host. */
export function bindsAnother(binding: Stored | undefined, { name, namespace }: Account): boolean {
  const namesakes = accountsBoundBy(binding).filter((account) => account.name === name);
  return namesakes.length > 0 && namesakes.every((account) => account.namespace !== namespace);
}

/** A role and its binding, which share a name. */
export interface Grant {
  role: ResourceType;
  binding: ResourceType;
  metadata: { name: string; namespace?: string };
  rules: object[];
}

/** The first gives the rights over objects. */
export function grantsFor({ namespace, name }: Account, scope: Scope): Grant[] {
  const everything = { verbs: ["*"], apiGroups: ["*"], resources: ["*"] };
  const clusterWide = { role: builtInTypes.clusterRoles, binding: builtInTypes.clusterRoleBindings };
  const main = grantNameOf({ namespace, name });
  if (scope === "Cluster") {
    return [
      {
        ...clusterWide,
        metadata: { name: main },
        rules: [everything, { verbs: ["get"], nonResourceURLs: ["*"] }],
      },
    ];
  }
  return [
    {
      role: builtInTypes.roles,
      binding: builtInTypes.roleBindings,
      metadata: { namespace, name: main },
      rules: [everything],
    },
    {
      ...clusterWide,
      metadata: { name: `kubefed-controller-manager:${namespace}:healthcheck-${name}` },
      rules: [{ verbs: ["get"], nonResourceURLs: ["/healthz", "/readyz", "/version"] }],
    },
  ];
}

/** Lets the account ask for its own next token, however narrow its other rights are. */
function renewalGrantFor({ namespace, name }: Account): Grant {
  return {
    role: builtInTypes.roles,
    binding: builtInTypes.roleBindings,
    metadata: { namespace, name: `fedkit-token-renewal:${name}` },
    rules: [
      { verbs: ["create"], apiGroups: [""], resources: ["serviceaccounts/token"], resourceNames: [name] },
    ],
  };
}

/** A namespace that `unjoin` has just deleted takes no new objects. */
export async function waitWhileTerminating(
  member: KubeClient,
  name: string,
  { signal }: Cancellable,
): Promise<void> {
  const namespaces = member.resource(builtInTypes.namespaces);
  await poll(async () => !(await namespaces.find({ name }, { signal }))?.metadata.deletionTimestamp, {
    description: `namespace ${name} in ${member.server} to finish terminating`,
    timeoutMs: 60_000,
    signal,
  });
}

interface Rights {
  scope: Scope;
  /** Takes the place of the admin role. */
  clusterRole: string | undefined;
  /** Whether a binding to some other role is replaced by one to the admin role. */
  overwrite: boolean;
  renewsToken: boolean;
  /** Whom a certificate or a plugin logs in as. "keep" stands for those that are bound already. */
  users: readonly string[] | "keep";
}

function usersBoundBy(binding: Stored | undefined): string[] {
  return itemsAt(binding, "subjects").flatMap(({ kind, name }) => (kind === "User" ? String(name) : []));
}

export async function ensureAccount(
  member: KubeClient,
  account: Account,
  rights: Rights,
  stamp: (account: KubeObject) => KubeObject,
  changes: ChangeSet,
): Promise<void> {
  const metadata = { name: account.namespace, annotations: formatAnnotations({ createdByJoin: true }) };
  await changes.ensure(member.resource(builtInTypes.namespaces), { metadata });
  await changes.ensure(
    member.resource(builtInTypes.serviceAccounts),
    stamp({ metadata: account, automountServiceAccountToken: false }),
    stamp,
  );

  const grants = [
    ...grantsFor(account, rights.scope),
    ...(rights.renewsToken ? [renewalGrantFor(account)] : []),
  ];
  for (const [index, { role, binding, metadata, rules }] of grants.entries()) {
    const bindings = member.resource(binding);
    const stored = await bindings.find(metadata);
    const ownRole = { apiGroup: role.group, kind: role.kind, name: metadata.name };
    const chosen = index === 0 &&
      rights.clusterRole && { ...ownRole, kind: "ClusterRole", name: rights.clusterRole };
    // A plain repeat must not widen rights that were narrowed.
    const roleRef = chosen || ((rights.overwrite ? undefined : stored?.roleRef) ?? ownRole);
    if (jsonEqual(roleRef, ownRole)) {
      await changes.ensure(member.resource(role), { metadata, rules }, (existing) => ({
        ...existing,
        rules,
      }));
    }
    // A binding's roleRef can't be changed.
    if (stored && !jsonEqual(stored.roleRef, roleRef)) await changes.remove(bindings, metadata);
    const users = rights.users === "keep" ? usersBoundBy(stored) : rights.users;
    // The account is bound even if it has no token, since other hosts know this one by it.
    const subjects = [
      { kind: "ServiceAccount", ...account },
      ...users.map((name) => ({ kind: "User", apiGroup: role.group, name })),
    ];
    await changes.ensure(bindings, { metadata, roleRef, subjects }, (existing) => ({
      ...existing,
      subjects,
    }));
  }
}

export async function removeGrant(
  member: KubeClient,
  { role, binding, metadata }: Grant,
  changes: ChangeSet,
) {
  for (const type of [binding, role]) await changes.remove(member.resource(type), metadata);
}

export function removeRenewalGrant(member: KubeClient, account: Account, changes: ChangeSet): Promise<void> {
  return removeGrant(member, renewalGrantFor(account), changes);
}

/** Removes what `ensureAccount` makes in either scope, and the account's tokens. */
export async function removeAccount(member: KubeClient, account: Account, changes: ChangeSet): Promise<void> {
  for (const grant of [...grantsFor(account, "Cluster"), ...grantsFor(account, "Namespaced")]) {
    if (!bindsAnother(await member.resource(grant.binding).find(grant.metadata), account))
      await removeGrant(member, grant, changes);
  }
  await removeRenewalGrant(member, account, changes);
  for (const token of await revocableSecretsOf(member, account))
    await changes.remove(member.resource(builtInTypes.secrets), token);
  await changes.remove(member.resource(builtInTypes.serviceAccounts), account);
}

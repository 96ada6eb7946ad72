import { annotationOf, type Scope } from "@fedkit/federation-core/api";
import { builtInTypes, type KubeClient, type Stored } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import { textIn } from "../../../client/members/member-credential.js";
import { claimsOf } from "../../../client/members/token-claims.js";
import { isDisowned, isOwnAccount, withHostSuffix, type HostIdentity } from "./host-identity.js";
import { bindsAnother, grantNameOf, type Account } from "./member-account.js";
import { bindingType, revocableSecretsOf } from "./member-token.js";

export interface AccountChoice {
  account: Account;
  /** Absent if it is yet to be made. */
  stored?: Stored | undefined;
  /** Another host's account, which has the name that this host would have used. */
  namesake?: Stored | undefined;
}

/** The account that a host has in a member. `mayClaim` decides about one that nothing ties to any host. */
export async function findAccount(
  member: KubeClient,
  usual: Account,
  {
    host,
    mayClaim,
    signal,
  }: Cancellable & { host: HostIdentity; mayClaim: () => boolean | Promise<boolean> },
): Promise<AccountChoice> {
  const accounts = member.resource(builtInTypes.serviceAccounts);
  const suffixed = (id: string) => ({ ...usual, name: withHostSuffix(usual.name, id) });
  for (const account of host.ids.map(suffixed)) {
    const stored = await accounts.find(account, { signal });
    if (stored && isOwnAccount(stored, host)) return { account, stored };
  }
  const stored = await accounts.find(usual, { signal });
  if (!stored || isOwnAccount(stored, host)) return { account: usual, stored };
  const isOpen = !annotationOf(stored, "hostId") && !isDisowned(stored, host);
  return isOpen && (await mayClaim())
    ? { account: usual, stored }
    : { account: suffixed(host.id), namesake: stored };
}

/** The account for `join` to use, which is never one that another host uses. */
export async function chooseAccount(
  member: KubeClient,
  usual: Account,
  options: Cancellable & { host: HostIdentity; scope: Scope; storedToken: string | undefined },
): Promise<AccountChoice> {
  const { host, scope, storedToken, signal } = options;
  // A join that stopped halfway has left no token, or has given it to this host.
  const mayClaim = async () => {
    const boundTo = claimsOf(storedToken ?? "").boundTo?.uid;
    const areOurs: boolean[] = [];
    for (const ref of await revocableSecretsOf(member, usual)) {
      const secret = await member.resource(builtInTypes.secrets).find(ref, { signal });
      if (!secret) continue;
      const token = textIn(secret, "token");
      if (secret.type === bindingType) areOurs.push(secret.metadata.uid === boundTo);
      else if (token) areOurs.push(token === storedToken);
    }
    return areOurs.length === 0 || areOurs.includes(true);
  };
  const choice = await findAccount(member, usual, { host, mayClaim, signal });
  if (choice.stored || scope === "Namespaced") return choice;

  // The binding's name lacks the namespace, so it can belong to a host with another system namespace.
  const binding = await member
    .resource(builtInTypes.clusterRoleBindings)
    .find({ name: grantNameOf(usual) }, { signal });
  return bindsAnother(binding, usual)
    ? { ...choice, account: { ...usual, name: withHostSuffix(usual.name, host.id) } }
    : choice;
}

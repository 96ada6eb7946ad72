import { uniqueBy, type Scope } from "@fedkit/federation-core/api";
import { builtInTypes, keyOf, type KubeClient, type Stored } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import { isForbidden } from "../../../client/requests/forbidden.js";
import { accountsBoundBy, grantNameOf } from "./member-account.js";

interface HostAccounts {
  accounts: Stored[];
  /** What the member said, if it forbade a part of the search. */
  refusal?: string | undefined;
}

/** The accounts of all hosts, this one included, that can write where a host of this scope does. */
export async function findHostAccounts(
  member: KubeClient,
  { scope, namespace, signal }: Cancellable & { scope: Scope; namespace: string },
): Promise<HostAccounts> {
  let refusal: string | undefined;
  const unlessForbidden = <T>(read: Promise<T>, fallback: T) =>
    read.catch((error: unknown) => {
      if (!isForbidden(error)) throw error;
      refusal ??= error.message;
      return fallback;
    });
  const within = scope === "Namespaced" ? namespace : undefined;
  const lists = await Promise.all([
    unlessForbidden(member.resource(builtInTypes.clusterRoleBindings).list({ signal }), []),
    unlessForbidden(member.resource(builtInTypes.roleBindings).list({ namespace: within, signal }), []),
  ]);
  const bound = lists
    .flat()
    .flatMap((binding) =>
      accountsBoundBy(binding).filter((account) => grantNameOf(account) === binding.metadata.name),
    );

  const accounts: Stored[] = [];
  for (const ref of uniqueBy(bound, keyOf)) {
    const read = member.resource(builtInTypes.serviceAccounts).find(ref, { signal });
    // The binding is proof enough of a host whose account can't be read.
    const unread = {
      apiVersion: "v1",
      kind: "ServiceAccount",
      metadata: { ...ref, uid: "", resourceVersion: "" },
    };
    const found = await unlessForbidden(read, unread);
    if (found) accounts.push(found);
  }
  return { accounts, refusal };
}

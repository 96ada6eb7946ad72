// What a repeated `join` makes of the token that the host already holds.
import { annotationOf, unlessError, type KubeFedCluster } from "@fedkit/federation-core/api";
import { InputError, keyOf } from "@fedkit/kube-client";
import { credentialStatusOf, type MemberCredential } from "../../../client/members/member-credential.js";
import { claimsOf } from "../../../client/members/token-claims.js";
import { ageMsOf, isDue } from "../../../client/members/token-life.js";
import type { AdminOptions } from "../../host/changes.js";
import type { Account } from "./member-account.js";
import { firstWorking, type Registrations } from "./member-trial.js";

export function accountOf(credential: MemberCredential | undefined): Account | undefined {
  const { namespace, name } = (credential?.kind === "Token" && claimsOf(credential.token).account) || {};
  return namespace && name ? { namespace, name } : undefined;
}

/**
 * The account that an earlier join made, under whatever name the host had then. A second account would leave the
 * first one's tokens valid.
 */
export function joinedAccountOf(
  cluster: KubeFedCluster | undefined,
  current: MemberCredential | undefined,
): Account | undefined {
  const account = accountOf(current);
  if (!cluster || !account || annotationOf(cluster, "source")) return undefined;
  const { namespace, name = "" } = cluster.metadata;
  return account.namespace === namespace && account.name.startsWith(`${name}-`) ? account : undefined;
}

/** Others may use the token of an account that no join made, so it is not revoked. */
export function leftoverWarnings(current: MemberCredential | undefined, account: Account): string[] {
  const other = accountOf(current);
  if (!current || !other || keyOf(other) === keyOf(account)) return [];
  if (credentialStatusOf(current)?.kind !== "PermanentToken") return [];
  return [
    `The earlier token never expires, and belongs to the service account ${keyOf(other)}, which this host does not manage. Unless something else uses the token, delete its Secret in the member.`,
  ];
}

/** The current token, if it has the life that is asked for, is not due, and works. A repeat then writes nothing. */
export async function reusableToken(
  current: MemberCredential | undefined,
  registrations: Registrations,
  options: AdminOptions & { ttlMs: number | undefined },
): Promise<string | undefined> {
  if (current?.kind !== "Token" || !current.ttlMs || current.ttlMs !== options.ttlMs) return undefined;
  if (isDue(current.token, ageMsOf(current.token, Date.now()))) return undefined;
  return (await unlessError(InputError, firstWorking(registrations, current, options))) && current.token;
}

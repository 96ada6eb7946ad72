// KubeFed renews no token, so each member with renewed tokens gets a permanent one before it takes over.
import type { KubeFedCluster } from "@fedkit/federation-core/api";
import {
  KubeClient,
  KubeError,
  builtInTypes,
  clientFor,
  type Connectable,
  type Stored,
} from "@fedkit/kube-client";
import { memberAccess } from "../../client/members/member-access.js";
import { withCredential, type MemberCredential } from "../../client/members/member-credential.js";
import { mayI, unlessForbidden } from "../../client/requests/forbidden.js";
import { AdminClient } from "../host/admin-client.js";
import type { AdminOptions, Change } from "../host/changes.js";
import { bareAddress } from "../members/accounts/cluster-clashes.js";
import { removeRenewalGrant, type Account } from "../members/accounts/member-account.js";
import { ensureToken } from "../members/accounts/member-token.js";
import { firstWorking } from "../members/accounts/member-trial.js";
import { accountOf } from "../members/accounts/stored-token.js";

export interface TokenSwapOptions extends AdminOptions {
  /**
   * Your own access to a member, for when its stored token has expired or may not make a permanent one. It is used
   * only if it has the member's address.
   */
  accessTo?: ((cluster: string) => Promise<Connectable | undefined>) | undefined;
}

/** A member that can be given a permanent token, through `member`. */
interface TokenSwap {
  cluster: Stored<KubeFedCluster>;
  current: MemberCredential;
  account: Account;
  member: KubeClient;
}

async function obstacleTo(member: KubeClient, { namespace }: Account, { signal }: AdminOptions) {
  try {
    for (const verb of ["create", "get", "list", "delete"])
      if (!(await mayI(member, verb, builtInTypes.secrets, { namespace, signal })))
        return `its token may not ${verb} Secrets in namespace ${namespace}`;
    return undefined;
  } catch (error) {
    if (!(error instanceof KubeError)) throw error;
    return error.message.replace(/\.$/, "");
  }
}

/** Finds a way to replace a renewed token, or says why there is none. It only reads. */
export async function planTokenSwap(
  cluster: Stored<KubeFedCluster>,
  current: MemberCredential,
  options: TokenSwapOptions,
): Promise<TokenSwap | { obstacle: string }> {
  const account = accountOf(current);
  if (!account) return { obstacle: "its token is not a service account's" };
  const member = new KubeClient(memberAccess(cluster, () => current));
  const obstacle = await obstacleTo(member, account, options);
  if (!obstacle) return { cluster, current, account, member };

  const access = await options.accessTo?.(cluster.metadata.name);
  const own = access && clientFor(access);
  const isSame = own && bareAddress(own.server) === bareAddress(cluster.spec.apiEndpoint);
  return isSame && !(await obstacleTo(own, account, options))
    ? { cluster, current, account, member: own }
    : { obstacle };
}

/** The renewed tokens are revoked last, once the permanent one has worked and the host has it. */
export async function swapToken(
  host: KubeClient,
  { cluster, current, account, member }: TokenSwap,
  options: AdminOptions,
): Promise<Change[]> {
  const federation = new AdminClient(host, options);
  const { changes } = federation;
  const inMember = changes.inMember(cluster.metadata.name);
  const revoked = await changes.allOrNothing(async () => {
    const { token, replaced } = await ensureToken(member, account, inMember);
    const credential = { kind: "Token", token: token ?? "", proxyUrl: current.proxyUrl } as const;
    await firstWorking([cluster], token ? credential : undefined, options);
    await changes.edit(federation.secrets, federation.systemRef(cluster.spec.secretRef.name), (secret) =>
      withCredential(secret, credential),
    );
    return replaced;
  });
  await unlessForbidden(removeRenewalGrant(member, account, inMember));
  for (const secret of revoked) await inMember.remove(member.resource(builtInTypes.secrets), secret);
  return changes.changes;
}

import { randomBytes } from "node:crypto";
import { builtInTypes, type KubeClient, type ObjectRef } from "@fedkit/kube-client";
import { waitFor } from "@fedkit/wait-utils";
import { textIn } from "../../../client/members/member-credential.js";
import { claimsOf } from "../../../client/members/token-claims.js";
import { requestToken } from "../../../client/members/token-renewal.js";
import type { ChangeSet } from "../../host/changes.js";

const permanentType = "kubernetes.io/service-account-token";
/**
 * fedkit sets this type on an empty Secret in a member. The member's short-lived tokens are bound to this Secret, so
 * deleting the Secret revokes them all.
 */
export const bindingType = "fedkit.io/token-binding";
const accountAnnotation = "kubernetes.io/service-account.name";

async function secretsOf(
  member: KubeClient,
  { namespace, name }: ObjectRef,
  type: string,
): Promise<ObjectRef[]> {
  const secrets = await member
    .resource(builtInTypes.secrets)
    .list({ namespace, fieldSelector: `type=${type}` });
  return secrets
    .filter(({ metadata }) => metadata.annotations?.[accountAnnotation] === name)
    .map(({ metadata }) => ({ namespace, name: metadata.name }));
}

/** The Secrets whose deletion revokes every token of the account, whether permanent or short-lived. */
export async function revocableSecretsOf(member: KubeClient, account: ObjectRef): Promise<ObjectRef[]> {
  return [
    ...(await secretsOf(member, account, permanentType)),
    ...(await secretsOf(member, account, bindingType)),
  ];
}

interface TokenOptions {
  rotateToken?: boolean | undefined;
  /** Absent for a permanent token. */
  ttlMs?: number | undefined;
  /** A working token of that life, which is kept unless it is about to be revoked. */
  reusable?: string | undefined;
}

/** A token of the account, which a dry run may lack, and the Secrets of the tokens that it replaces. */
export async function ensureToken(
  member: KubeClient,
  account: ObjectRef,
  changes: ChangeSet,
  { rotateToken, ttlMs, reusable }: TokenOptions = {},
): Promise<{ token: string | undefined; replaced: ObjectRef[] }> {
  const { dryRun, signal } = changes;
  const secrets = member.resource(builtInTypes.secrets);
  const type = ttlMs ? bindingType : permanentType;
  const [existing, ofOtherKind] = await Promise.all([
    secretsOf(member, account, type),
    secretsOf(member, account, ttlMs ? permanentType : bindingType),
  ]);
  // A permanent token is signed over its Secret's name, so a new one needs a new name.
  const fresh = { ...account, name: `${account.name}-${randomBytes(4).toString("hex")}` };
  const isFirst = !ttlMs && ofOtherKind.length === 0;
  const ref = rotateToken ? fresh : (existing[0] ?? (isFirst ? account : fresh));
  const replaced = [...(rotateToken ? existing : []), ...ofOtherKind];
  await changes.ensure(secrets, {
    metadata: { ...ref, annotations: { [accountAnnotation]: account.name } },
    type,
  });
  if (reusable && claimsOf(reusable).boundTo?.name === ref.name) return { token: reusable, replaced };
  if (dryRun && (ttlMs || !existing.includes(ref))) return { token: undefined, replaced };

  if (ttlMs) {
    const { name, uid } = (await secrets.get(ref, { signal })).metadata;
    return {
      token: await requestToken(member, account, { ttlMs, boundTo: { name, uid }, signal }),
      replaced,
    };
  }
  const secret = await waitFor(
    (signal) => secrets.get(ref, { signal }),
    (candidate) => textIn(candidate, "token") !== undefined,
    {
      description: `${member.server} to issue a token in Secret ${ref.name}`,
      describe: () => "no token. Check that the member's kube-controller-manager runs",
      signal,
    },
  );
  return { token: textIn(secret, "token"), replaced };
}

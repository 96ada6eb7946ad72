import { randomBytes } from "node:crypto";
import { valueAt, type KubeClient, type KubeObject, type ObjectRef } from "@fedkit/kube-client";
import { waitFor } from "@fedkit/wait-utils";
import { builtInTypes } from "../api/resource-types.js";
import type { AdminOptions, ChangeSet } from "./changes.js";

const tokenType = "kubernetes.io/service-account-token";
const accountAnnotation = "kubernetes.io/service-account.name";

export async function tokenSecretsOf(
  member: KubeClient,
  { namespace, name }: ObjectRef,
): Promise<ObjectRef[]> {
  const secrets = await member
    .resource(builtInTypes.secrets)
    .list({ namespace, fieldSelector: `type=${tokenType}` });
  return secrets
    .filter(({ metadata }) => metadata.annotations?.[accountAnnotation] === name)
    .map(({ metadata }) => ({ namespace, name: metadata.name }));
}

/** The account's token in base64, and the Secrets that a rotation has replaced. */
export async function ensureToken(
  member: KubeClient,
  account: ObjectRef,
  changes: ChangeSet,
  { rotateToken, dryRun, signal }: AdminOptions & { rotateToken?: boolean | undefined },
): Promise<{ token: string; replaced: ObjectRef[] }> {
  const secrets = member.resource(builtInTypes.secrets);
  const existing = await tokenSecretsOf(member, account);
  // A token is signed over its Secret's name, so a new one needs a new name.
  const ref = rotateToken
    ? { ...account, name: `${account.name}-${randomBytes(4).toString("hex")}` }
    : (existing[0] ?? account);
  const replaced = rotateToken ? existing : [];
  await changes.ensure(secrets, {
    metadata: { ...ref, annotations: { [accountAnnotation]: account.name } },
    type: tokenType,
  });
  if (dryRun && !existing.includes(ref)) return { token: "", replaced };

  const tokenIn = (secret: KubeObject) => valueAt(secret, "data", "token") as string | undefined;
  const secret = await waitFor(
    (signal) => secrets.get(ref, { signal }),
    (candidate) => Boolean(tokenIn(candidate)),
    {
      description: `${member.server} to issue a token in Secret ${ref.name}`,
      describe: () => "no token. Check that the member's kube-controller-manager runs",
      signal,
    },
  );
  return { token: tokenIn(secret) ?? "", replaced };
}

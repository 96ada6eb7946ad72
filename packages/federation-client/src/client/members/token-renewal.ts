import type { KubeFedCluster } from "@fedkit/federation-core/api";
import { redacting } from "@fedkit/federation-core/render";
import {
  InputError,
  KubeError,
  builtInTypes,
  valueAt,
  type KubeClient,
  type ObjectRef,
} from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import { credentialIn, withCredential } from "./member-credential.js";
import { claimsOf, type TokenClaims } from "./token-claims.js";

/** A member may give it a shorter life than was asked for. */
export async function requestToken(
  member: KubeClient,
  { namespace = "", name }: ObjectRef,
  { ttlMs, boundTo, signal }: Cancellable & Pick<TokenClaims, "boundTo"> & { ttlMs: number },
): Promise<string> {
  const spec = {
    expirationSeconds: Math.ceil(ttlMs / 1000),
    boundObjectRef: boundTo && { apiVersion: "v1", kind: "Secret", ...boundTo },
  };
  const path = `/api/v1/namespaces/${encodeURIComponent(namespace)}/serviceaccounts/${encodeURIComponent(name)}/token`;
  const token = valueAt(
    await member.request({ method: "POST", path, body: { spec }, signal }),
    "status",
    "token",
  );
  if (typeof token === "string" && claimsOf(token).expiresAtMs) return token;
  throw new KubeError(`${member.server} answered with no token that expires`);
}

/**
 * Replaces the short-lived token in a member's Secret, and resolves with the new one. It rejects with a conflict if
 * the Secret has changed meanwhile, so that it never undoes a `join`.
 */
export async function renewMemberToken(
  { host, member }: Record<"host" | "member", KubeClient>,
  { metadata: { namespace }, spec: { secretRef } }: KubeFedCluster,
  { signal }: Cancellable = {},
): Promise<string> {
  const secrets = host.resource(builtInTypes.secrets);
  const secret = await secrets.get({ namespace, name: secretRef.name }, { signal });
  const named = `Secret ${secretRef.name}`;
  const credential = credentialIn(secret, named);
  const { token: old = "", ttlMs } = credential.kind === "Token" ? credential : {};
  const { account, boundTo } = claimsOf(old);
  if (!ttlMs || !account) throw new InputError(`${named} holds no service account's token with a tokenTTL`);

  const token = await requestToken(member, account, { ttlMs, boundTo, signal });
  const renewed = withCredential(secret, { kind: "Token", token, ttlMs });
  await redacting(secrets.replace(renewed, { signal }), builtInTypes.secrets, renewed, secret);
  return token;
}

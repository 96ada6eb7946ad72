import type { ObjectRef } from "@fedkit/kube-client";
import * as z from "@fedkit/federation-core/zod";

/** What a token says about itself. Its signature is the member's to check. */
export interface TokenClaims {
  issuedAtMs?: number | undefined;
  expiresAtMs?: number | undefined;
  account?: ObjectRef | undefined;
  /** The Secret in the member whose deletion revokes it. */
  boundTo?: { name: string; uid: string } | undefined;
}

/** Up to the year 9999, which is the last that a status can hold. */
const seconds = z.number().min(0).max(253_402_300_799).optional();
const payloadSchema = z.object({
  iat: seconds,
  exp: seconds,
  sub: z.string().optional(),
  "kubernetes.io": z
    .object({ secret: z.object({ name: z.string(), uid: z.string() }).optional() })
    .optional(),
});

/** Empty for a token that is no JWT. */
export function claimsOf(token: string): TokenClaims {
  try {
    const text = Buffer.from(token.split(".")[1] ?? "", "base64url").toString();
    const { iat, exp, sub = "", ...rest } = payloadSchema.parse(JSON.parse(text));
    const [, namespace, name] = /^system:serviceaccount:([^:]+):([^:]+)$/.exec(sub) ?? [];
    return {
      issuedAtMs: iat && iat * 1000,
      expiresAtMs: exp && exp * 1000,
      account: name ? { namespace, name } : undefined,
      boundTo: rest["kubernetes.io"]?.secret,
    };
  } catch {
    return {};
  }
}

// Decides how the host is to log in to a member. A repeated `join` never trades a credential for a permanent token.
import { X509Certificate } from "node:crypto";
import { annotationOf, type KubeFedCluster } from "@fedkit/federation-core/api";
import { InputError } from "@fedkit/kube-client";
import {
  isKeyPair,
  shortestTtlMs,
  type MemberCredential,
} from "../../../client/members/member-credential.js";
import { defaultTokenTtlMs } from "../../../client/members/token-life.js";

/** At most one of the first three. Without any, a member keeps the kind that it has, and a new one gets renewed tokens. */
export interface LoginOptions {
  /** The life of tokens that the controller renews, from ten minutes up. Default: 30 days. 0 means a permanent token. */
  tokenTtlMs?: number | undefined;
  /** PEM. The certificate's user gets the rights. */
  clientCertificate?: { cert: string; key: string } | undefined;
  /** A plugin in the controller's provider file. `user`, whom it logs in as, gets the rights. */
  credentialProvider?: { name: string; args?: string[] | undefined; user?: string | undefined } | undefined;
  /** Issues a new token, and revokes the old ones once the host has it. */
  rotateToken?: boolean | undefined;
}

interface Login {
  /** Absent where the member is to issue a token. */
  given?: MemberCredential | undefined;
  ttlMs?: number | undefined;
  /** Those that get the account's rights too. */
  users: readonly string[] | "keep";
}

const flags = "--token-ttl, --client-certificate or --credential-provider";

function certificateLogin({ cert, key }: { cert: string; key: string }): Login {
  if (!isKeyPair({ cert, key }))
    throw new InputError(
      "The client certificate and key must be PEM, without a passphrase, and belong together.",
    );
  const user: unknown = new X509Certificate(cert).toLegacyObject().subject.CN;
  if (typeof user !== "string")
    throw new InputError("The client certificate needs one common name, which is its user.");
  return { given: { kind: "Certificate", cert, key }, users: [user] };
}

function askedFor({ tokenTtlMs, clientCertificate, credentialProvider }: LoginOptions): Login | undefined {
  if ([tokenTtlMs, clientCertificate, credentialProvider].filter((each) => each !== undefined).length > 1)
    throw new InputError(`Give only one of ${flags}.`);
  if (clientCertificate) return certificateLogin(clientCertificate);
  if (credentialProvider) {
    const { name: provider, args, user } = credentialProvider;
    if (!provider) throw new InputError("--credential-provider needs the name of a provider.");
    return { given: { kind: "Plugin", provider, args }, users: user ? [user] : "keep" };
  }
  if (tokenTtlMs === undefined) return undefined;
  if (tokenTtlMs !== 0 && !(tokenTtlMs >= shortestTtlMs))
    throw new InputError("--token-ttl must be 10m or more, or 0 for a permanent token.");
  return { ttlMs: tokenTtlMs || undefined, users: [] };
}

function kept(existing: KubeFedCluster | undefined, current: MemberCredential | undefined): Login {
  const source = annotationOf(existing, "source");
  if (source)
    throw new InputError(
      `This cluster is imported from ${source}, so change it there. To join it by hand instead, pass ${flags}.`,
    );
  if (current && current.kind !== "Agent")
    return current.kind === "Token" ? { ttlMs: current.ttlMs, users: [] } : { given: current, users: "keep" };
  if (["Certificate", "Plugin"].includes(existing?.status?.credential?.kind ?? ""))
    throw new InputError(`This cluster's Secret is lost, and it held no token. Pass ${flags}.`);
  return { ttlMs: defaultTokenTtlMs, users: [] };
}

/** `current` is what the host's Secret has now, if that is usable. */
export function chooseLogin(
  options: LoginOptions,
  existing: KubeFedCluster | undefined,
  current: MemberCredential | undefined,
): Login {
  const login = askedFor(options) ?? kept(existing, current);
  if (login.given && options.rotateToken)
    throw new InputError(
      "This cluster uses no token, so --rotate-token does not apply. --token-ttl gives it one.",
    );
  // Those who were bound for a certificate have nothing to do with a plugin.
  return login.users === "keep" && current?.kind !== login.given?.kind ? { ...login, users: [] } : login;
}

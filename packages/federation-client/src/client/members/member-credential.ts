// The format of a member's Secret on the host. No message here quotes a value of it.
import { X509Certificate, createPrivateKey } from "node:crypto";
import { parseDuration, type CredentialStatus } from "@fedkit/federation-core/api";
import {
  InputError,
  parseYaml,
  stringifyJson,
  timestamp,
  valueAt,
  type KubeObject,
} from "@fedkit/kube-client";
import * as z from "@fedkit/federation-core/zod";
import { claimsOf } from "./token-claims.js";
import { lifeMsOf } from "./token-life.js";

/** It names a plugin of the provider file, and never a command. */
export interface PluginCredential {
  kind: "Plugin";
  provider: string;
  /** They count only if the provider's policy says so, and likewise `env`. */
  args?: string[] | undefined;
  env?: Record<string, string> | undefined;
  /** For the ExecCredential's `spec.cluster.config`. */
  config?: unknown;
}

/** The host has none for the member. A command shows the gateway this pass, to prove that its user may read the Secret. */
export interface AgentCredential {
  kind: "Agent";
  pass: string;
  /** The agent's, unless it was given admin rights. */
  clusterRole?: string | undefined;
  /** Of the agent's certificate. */
  expiresAt?: string | undefined;
}

/** How the host logs in to a member. The controller renews a token that has `ttlMs`. */
export type MemberCredential = (
  | { kind: "Token"; token: string; ttlMs?: number | undefined }
  | { kind: "Certificate"; cert: string; key: string }
  | PluginCredential
  | AgentCredential
) & {
  /** The URL of the member's proxy with its password, which has a Secret of its own. */
  proxyUrl?: string | undefined;
  /** An agent has been invited to replace this credential. */
  hasInvitation?: boolean | undefined;
};

/** An API server issues no token for less. */
export const shortestTtlMs = 10 * 60_000;

const keys = {
  token: "token",
  ttl: "tokenTTL",
  cert: "tls.crt",
  key: "tls.key",
  provider: "provider",
  args: "providerArgs",
  env: "providerEnv",
  config: "providerConfig",
};

export function textIn(secret: KubeObject, key: string): string | undefined {
  const encoded = valueAt(secret, "data", key);
  return typeof encoded === "string" && encoded ? Buffer.from(encoded, "base64").toString() : undefined;
}

/** The Secret with these keys set. `undefined` removes one. */
export function withTexts<Secret extends KubeObject>(
  secret: Secret,
  texts: Record<string, string | undefined>,
): Secret {
  const others = Object.entries(secret.data ?? {}).filter(([key]) => !Object.hasOwn(texts, key));
  const ours = Object.entries(texts).flatMap(([key, text]) =>
    text === undefined ? [] : [[key, Buffer.from(text).toString("base64")] as const],
  );
  return { ...secret, data: Object.fromEntries([...others, ...ours]) };
}

/** `undefined` unless the text is one YAML or JSON document that fits. A parser's own message would quote the text. */
export function parseQuietly<Schema extends z.ZodType>(
  text: string,
  schema: Schema,
): z.infer<Schema> | undefined {
  try {
    const documents = parseYaml(text, { duplicateKeys: "lastWins" });
    return documents.length === 1 ? schema.parse(documents[0]) : undefined;
  } catch {
    return undefined;
  }
}

/** Whether both are PEM, and belong together. */
export function isKeyPair({ cert, key }: { cert: string; key: string }): boolean {
  try {
    return new X509Certificate(cert).checkPrivateKey(createPrivateKey(key));
  } catch {
    return false;
  }
}

/** Throws an `InputError` that begins with `named`. A token comes first, as it does for KubeFed. */
export function credentialIn(secret: KubeObject, named: string): MemberCredential {
  const unusable = (key: string, advice: string) =>
    new InputError(`${named} has no usable key "${key}". ${advice}, or join the cluster again.`);
  function parsed<Schema extends z.ZodType>(key: string, schema: Schema, what: string) {
    const text = textIn(secret, key);
    const value = text === undefined ? undefined : parseQuietly(text, schema);
    if (text !== undefined && value === undefined) throw unusable(key, `Make it ${what} in JSON`);
    return value;
  }
  const [token, ttl, provider] = [keys.token, keys.ttl, keys.provider].map((key) =>
    textIn(secret, key)?.trim(),
  );
  const [cert, key = ""] = [textIn(secret, keys.cert), textIn(secret, keys.key)];

  if (!token && cert) {
    if (!isKeyPair({ cert, key }))
      throw unusable(keys.key, `Make it the PEM key of the certificate in "${keys.cert}"`);
    return { kind: "Certificate", cert, key };
  }
  if (!token && provider)
    return {
      kind: "Plugin",
      provider,
      args: parsed(keys.args, z.array(z.string()), "a list of strings"),
      env: parsed(keys.env, z.record(z.string(), z.string()), "a map of strings"),
      config: parsed(keys.config, z.unknown(), "a value"),
    };
  if (!token || !/^[\x20-\x7e]+$/.test(token)) throw unusable(keys.token, "Add one");
  const ttlMs = ttl ? (parseDuration(ttl) ?? 0) : undefined;
  if (ttlMs !== undefined && ttlMs < shortestTtlMs)
    throw unusable(keys.ttl, "Make it a duration of 10m or more");
  return { kind: "Token", token, ttlMs };
}

function textsOf(credential: MemberCredential): Record<string, string | undefined> {
  if (credential.kind === "Agent") return {};
  if (credential.kind === "Certificate") return { [keys.cert]: credential.cert, [keys.key]: credential.key };
  if (credential.kind === "Token") {
    const { token, ttlMs } = credential;
    return { [keys.token]: token, [keys.ttl]: ttlMs ? `${Math.ceil(ttlMs / 1000)}s` : undefined };
  }
  const json = (value: unknown) => (value === undefined || value === null ? undefined : stringifyJson(value));
  return {
    [keys.provider]: credential.provider,
    [keys.args]: json(credential.args),
    [keys.env]: json(credential.env),
    [keys.config]: json(credential.config),
  };
}

/** The Secret with this credential in place of any other. Keys that are none of ours stay. */
export function withCredential<Secret extends KubeObject>(
  secret: Secret,
  credential: MemberCredential,
): Secret {
  const cleared = Object.fromEntries(Object.values(keys).map((key) => [key, undefined]));
  return withTexts(secret, { ...cleared, ...textsOf(credential) });
}

/** What may be shown of a credential. `undefined` for a token that does not show whether it expires. */
export function credentialStatusOf(credential: MemberCredential): CredentialStatus | undefined {
  const { kind } = credential;
  if (kind === "Plugin") return { kind, provider: credential.provider };
  if (kind === "Agent") return { kind, ...(credential.expiresAt && { expiresAt: credential.expiresAt }) };
  if (kind === "Certificate")
    return { kind, expiresAt: timestamp(Date.parse(new X509Certificate(credential.cert).validTo)) };
  const { expiresAtMs, account } = claimsOf(credential.token);
  const expiry = expiresAtMs === undefined ? undefined : { expiresAt: timestamp(expiresAtMs) };
  if (!credential.ttlMs) return expiry ? { kind, ...expiry } : account && { kind: "PermanentToken" };
  const lifeMs = lifeMsOf(credential.token);
  return { kind: "RenewedToken", ...expiry, ...(lifeMs && { lifeSeconds: Math.round(lifeMs / 1000) }) };
}

// The formats of what the host's Secrets hold for agents: a part of each member's Secret, and the gateway's own.
import { createHash, randomBytes } from "node:crypto";
import type { AgentRecord } from "@fedkit/federation-core/agents";
import * as z from "@fedkit/federation-core/zod";
import { InputError, type KubeObject } from "@fedkit/kube-client";
import { parseQuietly, textIn, withTexts, type AgentCredential } from "./member-credential.js";

/** An invitation or a pass. */
export const newSecretText = (): string => randomBytes(32).toString("base64url");

export const digestOf = (value: string | Buffer): string => createHash("sha256").update(value).digest("hex");

const recordSchema: z.ZodType<AgentRecord> = z.object({
  name: z.string(),
  gatewayUrl: z.string(),
  image: z.string().optional(),
  host: z.object({
    name: z.string(),
    id: z.string(),
    memberId: z.string().optional(),
    formerMark: z.string().optional(),
  }),
  clusterRole: z.string().optional(),
  invitation: z.object({
    digest: z.string(),
    expiresAt: z.string(),
    admitsAnyCluster: z.boolean().optional(),
    isUsed: z.boolean().optional(),
  }),
  agent: z
    .object({
      keyDigest: z.string(),
      memberId: z.string(),
      expiresAt: z.string().optional(),
      isSettled: z.boolean().optional(),
    })
    .optional(),
});

export function agentRecordIn(secret: KubeObject | undefined): AgentRecord | undefined {
  const text = secret && textIn(secret, "agent");
  return text ? parseQuietly(text, recordSchema) : undefined;
}

export const passIn = (secret: KubeObject): string | undefined => textIn(secret, "gatewayPass");

export function withPass<Secret extends KubeObject>(secret: Secret, gatewayPass: string): Secret {
  return withTexts(secret, { gatewayPass });
}

/** `undefined` removes the record and the pass. A first pass is good only for asking the gateway for the next. */
export function withAgentRecord<Secret extends KubeObject>(
  secret: Secret,
  record: AgentRecord | undefined,
): Secret {
  const gatewayPass = record && (passIn(secret) ?? newSecretText());
  return withTexts(secret, { agent: record && JSON.stringify(record), gatewayPass });
}

/** Throws an `InputError` that begins with `named`. */
export function agentCredentialIn(secret: KubeObject, named: string): AgentCredential {
  const [record, pass] = [agentRecordIn(secret), passIn(secret)];
  if (record && pass)
    return { kind: "Agent", pass, clusterRole: record.clusterRole, expiresAt: record.agent?.expiresAt };
  throw new InputError(`${named} has no record of the agent. Restore it, or join the cluster again.`);
}

export const gatewaySecretName = "fedkit-gateway";

/** The controller writes this, except that `join` adds to `hostnames`. */
export interface GatewayRecord {
  /** PEM. It signs the agents' certificates, and the gateway's unless that is given. */
  authority: { cert: string; key: string };
  /** PEM. What agents and commands check the gateway's certificate against. */
  trustedCa: string;
  /** The names in the gateway's own certificate. */
  hostnames: readonly string[];
  /** Where the other replicas reach the leader's gateway, as `host:port`. */
  leader: string;
}

export function gatewayIn(secret: KubeObject | undefined): GatewayRecord | undefined {
  const text = (key: string) => secret && textIn(secret, key);
  const [cert, key, trustedCa] = [text("authority.crt"), text("authority.key"), text("ca.crt")];
  if (!cert || !key || !trustedCa) return undefined;
  const hostnames = text("hostnames")?.split(",") ?? [];
  return { authority: { cert, key }, trustedCa, hostnames, leader: text("leader") ?? "" };
}

export function withGateway<Secret extends KubeObject>(secret: Secret, gateway: GatewayRecord): Secret {
  return withTexts(secret, {
    "authority.crt": gateway.authority.cert,
    "authority.key": gateway.authority.key,
    "ca.crt": gateway.trustedCa,
    hostnames: gateway.hostnames.join(",") || undefined,
    leader: gateway.leader,
  });
}

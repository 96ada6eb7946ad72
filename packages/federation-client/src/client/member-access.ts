import { X509Certificate } from "node:crypto";
import {
  InputError,
  apiVersionOf,
  parseApiVersion,
  valueAt,
  type CallOptions,
  type ClusterAccess,
  type KubeClient,
  type KubeObject,
  type ResourceClient,
  type ResourceType,
} from "@fedkit/kube-client";
import type { KubeFedCluster } from "../api/cluster.js";
import { annotations } from "../api/names.js";
import { builtInTypes } from "../api/resource-types.js";

/** The member's bearer token. An `InputError` means that the Secret is at fault, not the host. */
export async function readMemberToken(
  host: KubeClient,
  { metadata, spec }: KubeFedCluster,
  options?: CallOptions,
): Promise<string> {
  const ref = { namespace: metadata.namespace, name: spec.secretRef.name };
  const named = `Secret ${ref.namespace ?? ""}/${ref.name}`;
  const secret = await host.resource(builtInTypes.secrets).find(ref, options);
  if (!secret) throw new InputError(`${named} does not exist. Restore it, or join the cluster again.`);
  const encoded = valueAt(secret, "data", "token");
  const token = typeof encoded === "string" ? Buffer.from(encoded, "base64").toString().trim() : "";
  if (!/^[\x20-\x7e]+$/.test(token))
    throw new InputError(`${named} has no usable key "token". Add one, or join the cluster again.`);
  return token;
}

/** How to reach a member. Throws an `InputError` for a `caBundle` that holds no certificate. */
export function memberAccess(
  { metadata, spec }: KubeFedCluster,
  token: () => string | Promise<string>,
): ClusterAccess {
  const ca = spec.caBundle ? Buffer.from(spec.caBundle, "base64").toString() : undefined;
  try {
    if (ca) new X509Certificate(ca);
  } catch (cause) {
    throw new InputError("spec.caBundle holds no PEM certificate", { cause });
  }
  return {
    server: spec.apiEndpoint,
    serverName: metadata.annotations?.[annotations.tlsServerName],
    proxyUrl: spec.proxyURL,
    skipTlsChecks: spec.disabledTLSValidations,
    credentials: async () => ({ ca, headers: { authorization: `Bearer ${await token()}` } }),
  };
}

/** The client for the version that a rendered copy names, which a template or override may have changed. */
export function resourceFor(member: KubeClient, target: ResourceType, desired: KubeObject): ResourceClient {
  return member.resource({ ...target, ...parseApiVersion(desired.apiVersion ?? apiVersionOf(target)) });
}

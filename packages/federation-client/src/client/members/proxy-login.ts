// A KubeFedCluster names its proxy without the password, and a Secret beside it holds the whole URL. No message here quotes one.
import { withRawAnnotations, type KubeFedCluster } from "@fedkit/federation-core/api";
import {
  builtInTypes,
  isJsonObject,
  valueAt,
  type CallOptions,
  type KubeClient,
  type KubeObject,
  type ObjectMeta,
  type ObjectRef,
} from "@fedkit/kube-client";
import { textIn, withTexts } from "./member-credential.js";

const key = "proxyURL";
/** The field in a tool's record of what it applied, such as kubectl's annotation. */
const recordedField = /(?<="proxyURL"\s*:\s*")(?:[^"\\]|\\.)*/g;

/** It works on the text, so that the rest keeps its spelling and a malformed URL loses its password too. */
export function withoutPassword(url: string): string {
  const start = /^\w+:\/\//.exec(url)?.[0].length ?? 0;
  const [colon, at] = [url.indexOf(":", start), url.lastIndexOf("@")];
  return colon >= 0 && colon < at ? url.slice(0, colon) + url.slice(at) : url;
}

/** The cluster's `proxyURL`, if that shows a password. */
export function exposedProxyOf(cluster: object | undefined): string | undefined {
  const url = valueAt(cluster, "spec", "proxyURL");
  return typeof url === "string" && withoutPassword(url) !== url ? url : undefined;
}

/** The cluster with no proxy's password in its spec or annotations. If it has none, it is the same object. */
export function withoutProxyPassword<T extends { metadata: ObjectMeta; spec?: unknown }>(cluster: T): T {
  const scrubbed = Object.entries(cluster.metadata.annotations ?? {}).map(
    ([name, text]) => [name, text.replace(recordedField, withoutPassword)] as const,
  );
  const cleaned = withRawAnnotations(cluster, Object.fromEntries(scrubbed));
  const url = exposedProxyOf(cluster);
  if (!url || !isJsonObject(cluster.spec)) return cleaned;
  return { ...cleaned, spec: { ...cluster.spec, proxyURL: withoutPassword(url) } };
}

export function proxySecretRefOf({ namespace, name = "" }: ObjectMeta): ObjectRef {
  return { namespace, name: `${name}-proxy-login` };
}

export function withProxyLogin<Secret extends KubeObject>(secret: Secret, url: string): Secret {
  return withTexts(secret, { [key]: url });
}

/** Whether `url` is the cluster's own proxy and user with a password. No other proxy is ever sent that password. */
export function completesProxyOf({ spec }: KubeFedCluster, url: string | undefined): boolean {
  return url !== undefined && withoutPassword(url) === spec.proxyURL;
}

/** Whether the cluster's proxy names a user, and leaves the password to a Secret. */
export function lacksProxyPassword(cluster: KubeFedCluster): boolean {
  return cluster.spec.proxyURL?.includes("@") === true && !exposedProxyOf(cluster);
}

/** The URL of the cluster's proxy with its password, if a Secret has that. */
export async function readProxyLogin(
  host: KubeClient,
  cluster: KubeFedCluster,
  options?: CallOptions,
): Promise<string | undefined> {
  if (!lacksProxyPassword(cluster)) return undefined;
  const secret = await host.resource(builtInTypes.secrets).find(proxySecretRefOf(cluster.metadata), options);
  const url = secret && textIn(secret, key)?.trim();
  return completesProxyOf(cluster, url) ? url : undefined;
}

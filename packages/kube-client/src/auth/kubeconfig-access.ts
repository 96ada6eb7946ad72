import { readFile } from "node:fs/promises";
import type { RequestOptions } from "node:https";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import type { KubeConfig } from "@kubernetes/client-node";
import type { ClusterAccess, Credentials, FullCluster, FullUser } from "./access.js";
import { InputError } from "../errors/errors.js";
import { ExecPlugin, type ExecConfig } from "./exec-plugin.js";
import { stringifyJson, valueAt } from "../json/json.js";

/** Every client made from one KubeConfig shares its plugins' credentials, so that a person logs in once. */
const plugins = new WeakMap<KubeConfig, Map<string, ExecPlugin>>();

/** The access that kubectl would have in the current context. It does not follow a later change of context. */
export function accessOf(kubeConfig: KubeConfig): ClusterAccess {
  checkArguments({ kubeConfig }, { kubeConfig: { getCurrentCluster: "function" } });
  const cluster: FullCluster | null = kubeConfig.getCurrentCluster();
  if (!cluster)
    throw new InputError(`Kubeconfig context "${kubeConfig.getCurrentContext()}" names no known cluster`);
  const user = kubeConfig.getCurrentUser() ?? { name: "anonymous" };
  const plugin = pluginOf(kubeConfig, cluster, user);
  return {
    server: cluster.server,
    serverName: cluster.tlsServerName,
    proxyUrl: cluster.proxyUrl,
    skipTlsChecks: cluster.skipTLSVerify ? ["*"] : [],
    disableCompression: cluster.disableCompression,
    waitsForLogin: plugin?.isInteractive,
    async credentials(request) {
      const stated = await statedCredentials(kubeConfig, cluster, user);
      if (!plugin) return stated;
      const issued = await plugin.credentials(request);
      return { ...issued, ca: stated.ca, headers: { ...stated.headers, ...issued.headers } };
    },
  };
}

function pluginOf(kubeConfig: KubeConfig, cluster: FullCluster, user: FullUser): ExecPlugin | undefined {
  const exec = user.exec as ExecConfig | null | undefined;
  // kubectl runs no plugin for a user who has other credentials.
  const hasCertificate = [user.certData, user.certFile].some(Boolean);
  if (!exec || hasCertificate || user.token || user.tokenFile || user.username) return undefined;

  const known = plugins.get(kubeConfig) ?? new Map<string, ExecPlugin>();
  const key = stringifyJson([exec, cluster]);
  const plugin = known.get(key) ?? new ExecPlugin(exec, () => clusterInfo(cluster));
  plugins.set(kubeConfig, known.set(key, plugin));
  return plugin;
}

/** An ExecCredential's `spec.cluster`, which leaves out what is unset. */
async function clusterInfo(cluster: FullCluster) {
  const fields = {
    server: cluster.server,
    "tls-server-name": cluster.tlsServerName,
    "insecure-skip-tls-verify": cluster.skipTLSVerify,
    "certificate-authority-data": cluster.caFile ? await readFile(cluster.caFile, "base64") : cluster.caData,
    "proxy-url": cluster.proxyUrl,
    "disable-compression": cluster.disableCompression,
  };
  return {
    ...Object.fromEntries(Object.entries(fields).filter(([, value]) => value)),
    config: cluster.execConfig ?? null,
  };
}

/** Everything but what an exec plugin gives. */
async function statedCredentials(
  kubeConfig: KubeConfig,
  cluster: FullCluster,
  user: FullUser,
): Promise<Credentials> {
  // A view that asks for credentials alone, since client-node refuses plain HTTP.
  const view = Object.assign(Object.create(kubeConfig) as KubeConfig, {
    getCurrentCluster: () => ({ ...cluster, server: "https://unused", proxyUrl: undefined }),
    getCurrentUser: () => ({ ...user, exec: undefined }),
  });
  const options: RequestOptions = {};
  await view.applyToHTTPSOptions(options);

  const headers = { ...(options.headers as Credentials["headers"]), ...impersonationHeaders(user) };
  if (options.auth) headers.Authorization = `Basic ${Buffer.from(options.auth).toString("base64")}`;
  const token = await tokenInFile(user);
  if (token) headers.Authorization = `Bearer ${token}`;
  if (typeof headers.Authorization === "string") headers.Authorization = headers.Authorization.trim();
  const pem = (value: unknown) => (value as Buffer | string | undefined)?.toString();
  return { headers, ca: pem(options.ca), cert: pem(options.cert), key: pem(options.key) };
}

/** client-node would keep a pod's token for a minute, even after a 401. An inline token stands in for a lost file. */
async function tokenInFile(user: FullUser): Promise<string | undefined> {
  const path = user.tokenFile ?? valueAt(user.authProvider, "config", "tokenFile");
  if (typeof path !== "string" || !path) return undefined;
  try {
    return (await readFile(path, "utf8")).trim();
  } catch (error) {
    if (user.token) return undefined;
    throw error;
  }
}

/** Those beside `Impersonate-User`, which client-node sets. */
function impersonationHeaders({ impersonateGroups, impersonateUid, impersonateExtra }: FullUser) {
  const headers: NonNullable<Credentials["headers"]> = {};
  if (impersonateGroups) headers["Impersonate-Group"] = impersonateGroups;
  if (impersonateUid) headers["Impersonate-Uid"] = impersonateUid;
  for (const [key, values] of Object.entries(impersonateExtra ?? {}))
    headers[`Impersonate-Extra-${encodeURIComponent(key)}`] = values;
  return headers;
}

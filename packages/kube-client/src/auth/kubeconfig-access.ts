import { checkArguments } from "@fedkit/wait-utils/arguments";
import type { KubeConfig } from "@kubernetes/client-node";
import type { ClusterAccess, FullCluster } from "./access.js";
import { InputError } from "../errors/errors.js";
import { credentialSource } from "./kubeconfig-credentials.js";

/** The access that the kubeconfig's current context gives. */
export function accessOf(kubeConfig: KubeConfig): ClusterAccess {
  checkArguments({ kubeConfig }, { kubeConfig: { getCurrentCluster: "function" } });
  const cluster: FullCluster | null = kubeConfig.getCurrentCluster();
  if (!cluster)
    throw new InputError(`Kubeconfig context "${kubeConfig.getCurrentContext()}" names no known cluster`);
  return {
    server: cluster.server,
    serverName: cluster.tlsServerName,
    proxyUrl: cluster.proxyUrl,
    skipTlsChecks: cluster.skipTLSVerify ? ["*"] : [],
    disableCompression: cluster.disableCompression,
    ...credentialSource(kubeConfig, cluster, kubeConfig.getCurrentUser() ?? { name: "anonymous" }),
  };
}

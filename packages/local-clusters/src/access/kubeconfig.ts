export interface Access {
  name: string;
  /** `https://127.0.0.1:<port>` */
  server: string;
  /** An administrator's bearer token, valid for this cluster only. */
  token: string;
  /** PEM. */
  certificateAuthority: string;
}

/** A kubeconfig with a context per cluster, named after it. The first is current. */
export function kubeconfigFor(clusters: readonly Access[]): string {
  const config = {
    apiVersion: "v1",
    kind: "Config",
    "current-context": clusters[0]?.name,
    clusters: clusters.map(({ name, server, certificateAuthority }) => ({
      name,
      cluster: { server, "certificate-authority-data": btoa(certificateAuthority) },
    })),
    users: clusters.map(({ name, token }) => ({ name, user: { token } })),
    contexts: clusters.map(({ name }) => ({ name, context: { cluster: name, user: name } })),
  };
  return `${JSON.stringify(config, null, 2)}\n`;
}

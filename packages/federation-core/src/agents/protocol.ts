// What an agent, the gateway and `fedkit join` agree on. Agents outlive releases of the controller, so this only grows.

/** The agent asks to upgrade to this. The gateway is then the HTTP/2 client of that connection, and the agent its server. */
export const tunnelProtocol = "fedkit-tunnel/1";

export const gatewayPaths = {
  certificate: (cluster: string) => `/agents/${cluster}/certificate`,
  tunnel: (cluster: string) => `/agents/${cluster}/tunnel`,
  /** The member's API is under this path. */
  api: (cluster: string) => `/clusters/${cluster}`,
};

export function parseGatewayPath(
  path: string,
): { route: keyof typeof gatewayPaths; cluster: string; rest: string } | undefined {
  const [, agent, route] = /^\/agents\/([^/?]+)\/(certificate|tunnel)$/.exec(path) ?? [];
  if (agent) return { route: route === "tunnel" ? route : "certificate", cluster: agent, rest: "" };
  const [, cluster, rest] = /^\/clusters\/([^/?]+)(\/.*)$/s.exec(path) ?? [];
  return cluster && rest ? { route: "api", cluster, rest } : undefined;
}

/** The data of the agent's ConfigMap. Its Secret and its service account have the ConfigMap's name. */
export interface AgentSettings {
  cluster: string;
  gatewayUrl: string;
  /** PEM. */
  gatewayCa: string;
}

/** Without an invitation it is a renewal, and the connection's client certificate is the proof. */
export interface CertificateRequest {
  /** PEM. */
  publicKey: string;
  /** The UID of the member's `kube-system` namespace. */
  memberId: string;
  invitation?: string | undefined;
}

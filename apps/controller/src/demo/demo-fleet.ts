import { FederationClient } from "@fedkit/federation-client";
import { install, join } from "@fedkit/federation-client/admin";
import { configName } from "@fedkit/federation-core/api";
import { KubeClient, loadKubeConfig } from "@fedkit/kube-client";
import type { Fleet } from "@fedkit/local-clusters";

export const canary = "eu-west";
export const production = ["us-east", "ap-south"] as const;
export const members: [string, ...string[]] = [canary, ...production];
/** It dials out to the gateway. The host reaches the others directly. */
export const [agentMember] = members;

/** The shop's policy selects the members by these labels. */
export const memberLabels = { sells: "books" };

/** What each scene of the demo works with. */
export interface DemoFleet {
  fleet: Fleet;
  federation: FederationClient;
  gatewayUrl: string;
  /** A member as its own administrator reaches it, with no help from fedkit. */
  inside: (member: string) => KubeClient;
  /** Every call and wait takes these options. */
  limits: { signal: AbortSignal; timeoutMs: number; intervalMs: number };
}

/** The default settings take a minute and a half to fail over. */
const quickFailover = {
  clusterHealthCheck: { period: "500ms", failureThreshold: 2 },
  controllerDuration: { unavailableDelay: "2s", availableDelay: "2s" },
};

export const joinOptionsFor = (clusterName: string) => ({
  clusterName,
  hostClusterName: "host",
  labels: { ...memberLabels, ring: clusterName === canary ? "canary" : "production" },
});

/** Installs fedkit on the host, joins the members that need no gateway, and gives each member a simulated node. */
export async function federate(fleet: Fleet, signal: AbortSignal): Promise<Omit<DemoFleet, "gatewayUrl">> {
  const limits = { signal, timeoutMs: 60_000, intervalMs: 50 };
  const load = (context: string) => loadKubeConfig({ path: fleet.kubeconfigPath, context });
  const federation = new FederationClient(await load("host"));
  await install(federation.host, { signal });
  await federation.configs.patch(federation.systemRef(configName), { spec: quickFailover }, limits);

  const joins = members.map(async (name) => {
    if (name !== agentMember)
      await join(federation.host, { ...joinOptionsFor(name), member: await load(name), signal });
    await fleet.cluster(name).addNode();
  });
  await Promise.all(joins);
  const clients: Record<string, KubeClient> = {};
  const inside = (name: string) => (clients[name] ??= new KubeClient(fleet.cluster(name)));
  return { fleet, federation, inside, limits };
}

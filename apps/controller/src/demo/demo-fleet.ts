import { FederationClient } from "@fedkit/federation-client";
import { install, join } from "@fedkit/federation-client/admin";
import { configName } from "@fedkit/federation-core/api";
import { loadKubeConfig } from "@fedkit/kube-client";
import type { Fleet } from "@fedkit/local-clusters";

export const canary = "eu-west";
export const production = ["us-east", "ap-south"] as const;
export const members = [canary, ...production];

/** The shop's policy selects the members by these labels. */
export const memberLabels = { sells: "books" };

/** What each scene of the demo works with. */
export interface DemoFleet {
  fleet: Fleet;
  federation: FederationClient;
  /** Every call and wait takes these options. */
  limits: { signal: AbortSignal; timeoutMs: number; intervalMs: number };
}

/** The default settings take a minute and a half to fail over. */
const quickFailover = {
  clusterHealthCheck: { period: "500ms", failureThreshold: 2 },
  controllerDuration: { unavailableDelay: "2s", availableDelay: "2s" },
};

/** Installs fedkit on the host, joins the members, and gives each member a simulated node. */
export async function federate(fleet: Fleet, signal: AbortSignal): Promise<DemoFleet> {
  const limits = { signal, timeoutMs: 60_000, intervalMs: 50 };
  const load = (context: string) => loadKubeConfig({ path: fleet.kubeconfigPath, context });
  const federation = new FederationClient(await load("host"));
  await install(federation.host, { signal });
  await federation.configs.patch(federation.systemRef(configName), { spec: quickFailover }, limits);

  const joins = members.map(async (clusterName) => {
    await join(federation.host, {
      clusterName,
      member: await load(clusterName),
      hostClusterName: "host",
      labels: { ...memberLabels, ring: clusterName === canary ? "canary" : "production" },
      signal,
    });
    await fleet.cluster(clusterName).addNode();
  });
  await Promise.all(joins);
  return { fleet, federation, limits };
}

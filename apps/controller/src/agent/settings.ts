import { agentLabel, type AgentSettings } from "@fedkit/federation-core/agents";
import { InputError, builtInTypes, valueAt, type KubeClient } from "@fedkit/kube-client";

export interface FoundSettings extends AgentSettings {
  /** Of the agent's ConfigMap, Secret and service account. */
  ref: { namespace: string; name: string };
}

/** Finds the ConfigMap that the manifests of `fedkit join --agent` have made. */
export async function findSettings(
  member: KubeClient,
  wanted: string | undefined,
  signal: AbortSignal,
): Promise<FoundSettings> {
  const all = await member
    .resource(builtInTypes.configMaps)
    .list({ namespace: wanted, labelSelector: agentLabel, signal });
  const [found] = all;
  if (!found)
    throw new InputError(
      `The cluster at ${member.server} has no settings for this agent. ${wanted ? "Leave out --name, which is not the cluster's name, or check" : "Check"} the kubeconfig's context, and apply the manifests that "fedkit join NAME --agent" prints.`,
    );
  if (all.length > 1)
    throw new InputError(
      `The cluster has settings for several agents. Choose one with --name: ${all.map(({ metadata }) => metadata.name).join(", ")}.`,
    );
  const { namespace = "", name } = found.metadata;
  const text = (key: keyof AgentSettings) => {
    const value = valueAt(found, "data", key);
    if (typeof value === "string" && value.trim()) return value.trim();
    throw new InputError(
      `The ConfigMap ${namespace}/${name} lacks "${key}". Apply the agent's manifests again.`,
    );
  };
  const gatewayUrl = text("gatewayUrl");
  if (!gatewayUrl.startsWith("https://") || !URL.canParse(gatewayUrl))
    throw new InputError(`"gatewayUrl" in the ConfigMap ${namespace}/${name} must be an https URL.`);
  return { ref: { namespace, name }, cluster: text("cluster"), gatewayUrl, gatewayCa: text("gatewayCa") };
}

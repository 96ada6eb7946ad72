import { InputError, type CustomResourceDefinition, type ResourceType } from "@fedkit/kube-client/offline";

function resourceType(group: string, version: string, kind: string, plural: string): ResourceType {
  return { group, version, kind, plural, namespaced: true };
}

/** KubeFed's kinds, other than the federated ones and the version records. */
export const kubefedTypes = {
  clusters: resourceType("core.kubefed.io", "v1beta1", "KubeFedCluster", "kubefedclusters"),
  typeConfigs: resourceType("core.kubefed.io", "v1beta1", "FederatedTypeConfig", "federatedtypeconfigs"),
  configs: resourceType("core.kubefed.io", "v1beta1", "KubeFedConfig", "kubefedconfigs"),
  serviceStatuses: resourceType(
    "core.kubefed.io",
    "v1alpha1",
    "FederatedServiceStatus",
    "federatedservicestatuses",
  ),
  preferences: resourceType(
    "scheduling.kubefed.io",
    "v1alpha1",
    "ReplicaSchedulingPreference",
    "replicaschedulingpreferences",
  ),
};

export const fleetApps = resourceType("fedkit.io", "v1alpha1", "FleetApp", "fleetapps");
export const removalHolds = resourceType("fedkit.io", "v1alpha1", "RemovalHold", "removalholds");

/** external-dns's, which the host may lack. */
export const dnsEndpoints = resourceType("externaldns.k8s.io", "v1alpha1", "DNSEndpoint", "dnsendpoints");

/** Whether its group is not one of Kubernetes's own. */
export const isCustomType = ({ group }: Pick<ResourceType, "group">) =>
  group.includes(".") && !group.endsWith(".k8s.io");

/** `<plural>.<group>`, or the bare plural in the core group. CRDs and type configs are named so. */
export function qualifiedName({ plural, group }: Pick<ResourceType, "plural" | "group">): string {
  return group ? `${plural}.${group}` : plural;
}

/** Without the further fields that discovery or a table adds. */
export function bareType({ group, version, kind, plural, namespaced }: ResourceType): ResourceType {
  return { group, version, kind, plural, namespaced };
}

export function typeAt(
  { spec: { group, names, scope } }: CustomResourceDefinition,
  version: string,
): ResourceType {
  return { group, version, kind: names.kind, plural: names.plural, namespaced: scope === "Namespaced" };
}

/** The served versions, with the stored one first. */
export function typesIn(crd: CustomResourceDefinition): ResourceType[] {
  try {
    return crd.spec.versions
      .filter(({ served }) => served)
      .toSorted((a, b) => Number(b.storage) - Number(a.storage))
      .map(({ name }) => typeAt(crd, name));
  } catch (cause) {
    throw new InputError(`CustomResourceDefinition ${crd.metadata.name} lacks spec.names or spec.versions.`, {
      cause,
    });
  }
}

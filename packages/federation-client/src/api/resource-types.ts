import type { ResourceType } from "@fedkit/kube-client";

function resourceType(
  groupVersion: string,
  kind: string,
  plural: string,
  scope = "Namespaced",
): ResourceType {
  const [version = "", group = ""] = groupVersion.split("/").reverse();
  return { group, version, kind, plural, namespaced: scope === "Namespaced" };
}

/** KubeFed's kinds, other than the federated ones and the version records. */
export const kubefedTypes = {
  clusters: resourceType("core.kubefed.io/v1beta1", "KubeFedCluster", "kubefedclusters"),
  typeConfigs: resourceType("core.kubefed.io/v1beta1", "FederatedTypeConfig", "federatedtypeconfigs"),
  configs: resourceType("core.kubefed.io/v1beta1", "KubeFedConfig", "kubefedconfigs"),
  serviceStatuses: resourceType(
    "core.kubefed.io/v1alpha1",
    "FederatedServiceStatus",
    "federatedservicestatuses",
  ),
  preferences: resourceType(
    "scheduling.kubefed.io/v1alpha1",
    "ReplicaSchedulingPreference",
    "replicaschedulingpreferences",
  ),
};

export const fleetApps = resourceType("fedkit.io/v1alpha1", "FleetApp", "fleetapps");

/** external-dns's, which the host may lack. */
export const dnsEndpoints = resourceType("externaldns.k8s.io/v1alpha1", "DNSEndpoint", "dnsendpoints");

const admission = "admissionregistration.k8s.io/v1";
const rbac = "rbac.authorization.k8s.io/v1";

/** The kinds of Kubernetes itself that fedkit works with. */
export const builtInTypes = {
  admissionPolicies: resourceType(
    admission,
    "ValidatingAdmissionPolicy",
    "validatingadmissionpolicies",
    "Cluster",
  ),
  admissionPolicyBindings: resourceType(
    admission,
    "ValidatingAdmissionPolicyBinding",
    "validatingadmissionpolicybindings",
    "Cluster",
  ),
  clusterRoleBindings: resourceType(rbac, "ClusterRoleBinding", "clusterrolebindings", "Cluster"),
  clusterRoles: resourceType(rbac, "ClusterRole", "clusterroles", "Cluster"),
  configMaps: resourceType("v1", "ConfigMap", "configmaps"),
  deployments: resourceType("apps/v1", "Deployment", "deployments"),
  events: resourceType("v1", "Event", "events"),
  ingresses: resourceType("networking.k8s.io/v1", "Ingress", "ingresses"),
  jobs: resourceType("batch/v1", "Job", "jobs"),
  mutatingWebhooks: resourceType(
    admission,
    "MutatingWebhookConfiguration",
    "mutatingwebhookconfigurations",
    "Cluster",
  ),
  namespaces: resourceType("v1", "Namespace", "namespaces", "Cluster"),
  nodes: resourceType("v1", "Node", "nodes", "Cluster"),
  persistentVolumeClaims: resourceType("v1", "PersistentVolumeClaim", "persistentvolumeclaims"),
  pods: resourceType("v1", "Pod", "pods"),
  replicaSets: resourceType("apps/v1", "ReplicaSet", "replicasets"),
  roleBindings: resourceType(rbac, "RoleBinding", "rolebindings"),
  roles: resourceType(rbac, "Role", "roles"),
  secrets: resourceType("v1", "Secret", "secrets"),
  serviceAccounts: resourceType("v1", "ServiceAccount", "serviceaccounts"),
  services: resourceType("v1", "Service", "services"),
  validatingWebhooks: resourceType(
    admission,
    "ValidatingWebhookConfiguration",
    "validatingwebhookconfigurations",
    "Cluster",
  ),
};

/** Whether its group is not one of Kubernetes's own. */
export const isCustomType = ({ group }: Pick<ResourceType, "group">) =>
  group.includes(".") && !group.endsWith(".k8s.io");

/** `<plural>.<group>`, or the bare plural in the core group. CRDs and type configs are named so. */
export function qualifiedName({ plural, group }: Pick<ResourceType, "plural" | "group">): string {
  return group ? `${plural}.${group}` : plural;
}

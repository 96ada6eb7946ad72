import type { ResourceType } from "./objects.js";

function namespaced(api: { group: string; version: string }, kind: string, plural: string): ResourceType {
  return { ...api, kind, plural, namespaced: true };
}

const clusterScoped: typeof namespaced = (...names) => ({ ...namespaced(...names), namespaced: false });

const admission = { group: "admissionregistration.k8s.io", version: "v1" };
const apps = { group: "apps", version: "v1" };
const autoscaling = { group: "autoscaling", version: "v2" };
const batch = { group: "batch", version: "v1" };
const coordination = { group: "coordination.k8s.io", version: "v1" };
const core = { group: "", version: "v1" };
const networking = { group: "networking.k8s.io", version: "v1" };
const policy = { group: "policy", version: "v1" };
const rbac = { group: "rbac.authorization.k8s.io", version: "v1" };

/** The common types of Kubernetes itself, for `KubeClient.resource`. `findResource` finds any other. */
export const builtInTypes = {
  admissionPolicies: clusterScoped(admission, "ValidatingAdmissionPolicy", "validatingadmissionpolicies"),
  admissionPolicyBindings: clusterScoped(
    admission,
    "ValidatingAdmissionPolicyBinding",
    "validatingadmissionpolicybindings",
  ),
  clusterRoleBindings: clusterScoped(rbac, "ClusterRoleBinding", "clusterrolebindings"),
  clusterRoles: clusterScoped(rbac, "ClusterRole", "clusterroles"),
  configMaps: namespaced(core, "ConfigMap", "configmaps"),
  cronJobs: namespaced(batch, "CronJob", "cronjobs"),
  daemonSets: namespaced(apps, "DaemonSet", "daemonsets"),
  deployments: namespaced(apps, "Deployment", "deployments"),
  endpoints: namespaced(core, "Endpoints", "endpoints"),
  events: namespaced(core, "Event", "events"),
  horizontalPodAutoscalers: namespaced(autoscaling, "HorizontalPodAutoscaler", "horizontalpodautoscalers"),
  ingresses: namespaced(networking, "Ingress", "ingresses"),
  jobs: namespaced(batch, "Job", "jobs"),
  leases: namespaced(coordination, "Lease", "leases"),
  mutatingWebhooks: clusterScoped(admission, "MutatingWebhookConfiguration", "mutatingwebhookconfigurations"),
  namespaces: clusterScoped(core, "Namespace", "namespaces"),
  networkPolicies: namespaced(networking, "NetworkPolicy", "networkpolicies"),
  nodes: clusterScoped(core, "Node", "nodes"),
  persistentVolumeClaims: namespaced(core, "PersistentVolumeClaim", "persistentvolumeclaims"),
  persistentVolumes: clusterScoped(core, "PersistentVolume", "persistentvolumes"),
  podDisruptionBudgets: namespaced(policy, "PodDisruptionBudget", "poddisruptionbudgets"),
  pods: namespaced(core, "Pod", "pods"),
  replicaSets: namespaced(apps, "ReplicaSet", "replicasets"),
  replicationControllers: namespaced(core, "ReplicationController", "replicationcontrollers"),
  resourceQuotas: namespaced(core, "ResourceQuota", "resourcequotas"),
  roleBindings: namespaced(rbac, "RoleBinding", "rolebindings"),
  roles: namespaced(rbac, "Role", "roles"),
  secrets: namespaced(core, "Secret", "secrets"),
  serviceAccounts: namespaced(core, "ServiceAccount", "serviceaccounts"),
  services: namespaced(core, "Service", "services"),
  statefulSets: namespaced(apps, "StatefulSet", "statefulsets"),
  validatingWebhooks: clusterScoped(
    admission,
    "ValidatingWebhookConfiguration",
    "validatingwebhookconfigurations",
  ),
};

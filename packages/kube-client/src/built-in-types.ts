import type { ResourceType } from "./objects.js";

function namespaced(groupVersion: string, kind: string, plural: string): ResourceType {
  const [version = "", group = ""] = groupVersion.split("/").reverse();
  return { group, version, kind, plural, namespaced: true };
}

const clusterScoped: typeof namespaced = (...names) => ({ ...namespaced(...names), namespaced: false });

const admission = "admissionregistration.k8s.io/v1";
const networking = "networking.k8s.io/v1";
const rbac = "rbac.authorization.k8s.io/v1";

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
  configMaps: namespaced("v1", "ConfigMap", "configmaps"),
  cronJobs: namespaced("batch/v1", "CronJob", "cronjobs"),
  daemonSets: namespaced("apps/v1", "DaemonSet", "daemonsets"),
  deployments: namespaced("apps/v1", "Deployment", "deployments"),
  endpoints: namespaced("v1", "Endpoints", "endpoints"),
  events: namespaced("v1", "Event", "events"),
  horizontalPodAutoscalers: namespaced(
    "autoscaling/v2",
    "HorizontalPodAutoscaler",
    "horizontalpodautoscalers",
  ),
  ingresses: namespaced(networking, "Ingress", "ingresses"),
  jobs: namespaced("batch/v1", "Job", "jobs"),
  leases: namespaced("coordination.k8s.io/v1", "Lease", "leases"),
  mutatingWebhooks: clusterScoped(admission, "MutatingWebhookConfiguration", "mutatingwebhookconfigurations"),
  namespaces: clusterScoped("v1", "Namespace", "namespaces"),
  networkPolicies: namespaced(networking, "NetworkPolicy", "networkpolicies"),
  nodes: clusterScoped("v1", "Node", "nodes"),
  persistentVolumeClaims: namespaced("v1", "PersistentVolumeClaim", "persistentvolumeclaims"),
  persistentVolumes: clusterScoped("v1", "PersistentVolume", "persistentvolumes"),
  podDisruptionBudgets: namespaced("policy/v1", "PodDisruptionBudget", "poddisruptionbudgets"),
  pods: namespaced("v1", "Pod", "pods"),
  replicaSets: namespaced("apps/v1", "ReplicaSet", "replicasets"),
  replicationControllers: namespaced("v1", "ReplicationController", "replicationcontrollers"),
  resourceQuotas: namespaced("v1", "ResourceQuota", "resourcequotas"),
  roleBindings: namespaced(rbac, "RoleBinding", "rolebindings"),
  roles: namespaced(rbac, "Role", "roles"),
  secrets: namespaced("v1", "Secret", "secrets"),
  serviceAccounts: namespaced("v1", "ServiceAccount", "serviceaccounts"),
  services: namespaced("v1", "Service", "services"),
  statefulSets: namespaced("apps/v1", "StatefulSet", "statefulsets"),
  validatingWebhooks: clusterScoped(
    admission,
    "ValidatingWebhookConfiguration",
    "validatingwebhookconfigurations",
  ),
};

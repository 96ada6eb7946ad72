{{- /* What the controller needs wherever federated objects live. It can't create or delete one. */}}
{{- define "fedkit.workloadRules" }}
  - apiGroups: {{ toJson .Values.federatedGroups }}
    resources: ["*"]
    verbs: [get, list, watch, update, patch]
  - apiGroups: [core.kubefed.io]
    resources: [propagatedversions, propagatedversions/status]
    verbs: [get, list, create, update, patch]
  - apiGroups: [core.kubefed.io]
    resources: [federatedservicestatuses]
    verbs: [list, watch, create, update]
  # An object that is made again takes over its old records. Under the admission plugin
  # OwnerReferencesPermissionEnforcement, as on OpenShift, only whoever may delete a record can change its owner.
  - apiGroups: [core.kubefed.io]
    resources: [propagatedversions, federatedservicestatuses]
    verbs: [delete]
  - apiGroups: [scheduling.kubefed.io]
    resources: [replicaschedulingpreferences]
    verbs: [list, watch]
  - apiGroups: [scheduling.kubefed.io]
    resources: [replicaschedulingpreferences/status]
    verbs: [update, patch]
  - apiGroups: [fedkit.io]
    resources: [fleetapps]
    verbs: [get, list, watch]
  - apiGroups: [fedkit.io]
    resources: [fleetapps/status]
    verbs: [update, patch]
  - apiGroups: [fedkit.io]
    resources: [removalholds]
    verbs: [list, watch, create, patch, delete]
  # To tell "helm uninstall" from a "helm upgrade" that lacked the post-renderer, and put these on the host.
  - apiGroups: ["", apps]
    resources: [serviceaccounts, services, daemonsets, deployments, statefulsets]
    verbs: [list]
  # To read the Secret that a FederatedSecret names. It can't list or watch Secrets, so it finds no other.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get]
  - apiGroups: [externaldns.k8s.io]
    resources: [dnsendpoints]
    verbs: [list, watch, create, update, delete]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  # To tell a deleted object from one that goes with its namespace, and to know the host's own Namespace when the host
  # is a member too.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get]
{{- end }}
{{- $name := include "fedkit.name" . }}
{{- $subjects := list (dict "kind" "ServiceAccount" "name" $name "namespace" .Release.Namespace) | toJson }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "fedkit.metadata" . | nindent 2 }}
  {{- with .Values.serviceAccountAnnotations }}
  annotations: {{ toJson . }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "fedkit.metadata" . | nindent 2 }}
rules:
  - apiGroups: [core.kubefed.io]
    resources: [kubefedconfigs, kubefedclusters, federatedtypeconfigs]
    verbs: [list, watch]
  - apiGroups: [core.kubefed.io]
    resources: [kubefedclusters/status, federatedtypeconfigs/status]
    verbs: [update]
  # For a type's finalizer, a cluster's version label, and taking the password out of its proxyURL.
  - apiGroups: [core.kubefed.io]
    resources: [federatedtypeconfigs, kubefedclusters]
    verbs: [patch]
  {{- if .Values.clusterSources }}
  - apiGroups: [core.kubefed.io]
    resources: [kubefedclusters]
    verbs: [create, update]
  {{- end }}
  # It reads and renews the members' credentials, reads the endpoints', and keeps the proxies' passwords, the apps'
  # revisions and the notifications.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, create, update, delete]
  {{- range $resource, $group := dict "leases" "coordination.k8s.io" .Values.resourceLock "" }}
  - apiGroups: [{{ quote $group }}]
    resources: [{{ $resource }}]
    verbs: [create]
  - apiGroups: [{{ quote $group }}]
    resources: [{{ $resource }}]
    resourceNames: [kubefed-controller-manager]
    verbs: [get, update]
  {{- end }}
  # A client that waits changes this Lease to ask for a heartbeat.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [fedkit-waits]
    verbs: [list, watch]
  {{- if eq .Values.scope "Namespaced" }}
  {{- include "fedkit.workloadRules" . }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "fedkit.metadata" . | nindent 2 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }} }
subjects: {{ $subjects }}
{{- if eq .Values.scope "Cluster" }}
{{- $clusterWide := printf "%s:%s" $name .Release.Namespace | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $clusterWide }}
  labels:
    {{- include "fedkit.labels" . | nindent 4 }}
rules:
  {{- include "fedkit.workloadRules" . }}
  - apiGroups: [core.kubefed.io]
    resources: [clusterpropagatedversions, clusterpropagatedversions/status]
    verbs: [get, list, create, update, patch]
  # To change a record's owner, as above.
  - apiGroups: [core.kubefed.io]
    resources: [clusterpropagatedversions]
    verbs: [delete]
  # To tell a deleted object from one that goes with its CRD.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $clusterWide }}
  labels:
    {{- include "fedkit.labels" . | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $clusterWide }} }
subjects: {{ $subjects }}
{{- end }}

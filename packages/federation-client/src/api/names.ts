import { keyOf, type ObjectMeta } from "@fedkit/kube-client/offline";

export const defaultSystemNamespace = "kube-federation-system";
/** The only KubeFedConfig that counts. */
export const configName = "kubefed";

/** On a copy: `true` marks it as ours, and `false` means never touch it. */
export const managedLabel = "kubefed.io/managed";

/** On a federated object or a preference: the set that `apply` made it for. */
export const setLabel = "fedkit.io/set";

/** On a federated object: the FleetApp that it belongs to. */
export const appLabel = "fedkit.io/app";

/** On a KubeFedCluster: the member's minor version of Kubernetes, such as `v1.34`. */
export const versionLabel = "fedkit.io/kubernetes-version";

/** Helm's annotation. With the value `keep`, an object outlives its release, or its set. */
export const resourcePolicy = "helm.sh/resource-policy";

export const annotations = {
  /** On a federated object: `true` keeps its copies when it is deleted. */
  orphan: "kubefed.io/orphan",
  /** On a federated object: JSON DeleteOptions for its copies. */
  deleteOptions: "kubefed.io/deleteoption",
  /** On a federated object: the clusters that may hold a copy, separated by commas. */
  holders: "fedkit.io/holders",
  /** Beside it: when the newest of those clusters was joined, if that was after the object was made. */
  holdersJoined: "fedkit.io/holders-joined",
  /** On a federated object: the selectors that chose its holders, as JSON. The deletion guard reads them. */
  selectedBy: "fedkit.io/selected-by",
  /** On a federated object: the ids of the removals that the deletion guard holds, separated by commas. */
  heldRemovals: "fedkit.io/held-removals",
  /** On a federated object: the ids of the removals that someone has approved, separated by commas. */
  approvedRemovals: "fedkit.io/approved-removals",
  /** On a federated object, a FleetApp, a FederatedNamespace or a KubeFedCluster: no copy beneath it is written, unless it is `false`. */
  suspended: "fedkit.io/suspended",
  /** Beside the app label: the app's namespace, if that is not the object's own. */
  appNamespace: "fedkit.io/app-namespace",
  /** On a federated object: its digest in its app's `spec.input`. */
  input: "fedkit.io/input",
  /** On a FleetApp: `apply` is storing its objects, so they make no revision yet. */
  applying: "fedkit.io/applying",
  /** On a FleetApp: the approved stages, each as `<status.rollout>/<stage>`, separated by commas. */
  approved: "fedkit.io/approved",
  /** On a FleetApp: `<status.rollout>/<revision>` returns every cluster to that revision. */
  undo: "fedkit.io/undo",
  /** On a FleetApp: the value of `status.rollout` starts that rollout again. */
  retry: "fedkit.io/retry",
  /** On a FleetApp: each new value makes it choose its clusters afresh. */
  rebalance: "fedkit.io/rebalance",
  /** On a copy's pod template: the revision that last changed its configuration. */
  restartedFor: "fedkit.io/restarted-for",
  /** On the pod template of a hook's Job: the rollout that it runs for. */
  runFor: "fedkit.io/run-for",
  /** On a federated object: `Propagate` sends its template's annotations, whatever the config says. */
  templateAnnotations: "fedkit.io/template-annotations",
  /** On a federated object: what the scheduler must remember of its split, as JSON. */
  split: "fedkit.io/split",
  /** Beside it: the path of the replicas, while those are left to the members' autoscalers. */
  autoscaled: "fedkit.io/autoscaled",
  /** On a federated HorizontalPodAutoscaler: each cluster's part of its bounds, as JSON. */
  bounds: "fedkit.io/bounds",
  /** On a preference: the `totalReplicas` that `apply` was last given. */
  appliedTotal: "fedkit.io/applied-total",
  /** On a federated object: `Replace` or `ServerSideApply`, in place of its type's strategy. */
  updateStrategy: "fedkit.io/update-strategy",
  /** On a federated object: `true` lets a copy be deleted and made again when an immutable field changes. */
  recreate: "fedkit.io/recreate",
  /** On a FederatedJob: its runs in members that delete a finished Job, as JSON. */
  runs: "fedkit.io/runs",
  /** On a federated object: `apply` was given a policy. */
  hadPolicy: "fedkit.io/had-policy",
  /** On a plain object on the host: Helm keeps it there for a chart's `lookup` to find. */
  hostCopy: "fedkit.io/host-copy",
  /** Beside the set label: the set and the object, each as `namespace/name`. */
  madeBy: "fedkit.io/made-by",
  /** On a federated object from Helm: what its conversion lost. */
  notCarried: "fedkit.io/not-carried",
  /** On a FederatedIngress or FederatedService: DNS names, separated by commas, or `true` for the Ingress's hosts. */
  dns: "fedkit.io/dns",
  /** Beside it: the records' time to live, in seconds. */
  dnsTtl: "fedkit.io/dns-ttl",
  /** On a KubeFedCluster: scheduled replicas move away, unless it is `false`. */
  drained: "fedkit.io/drained",
  /** On a KubeFedCluster: the kubeconfig's `tls-server-name`, for which KubeFed's spec has no field. */
  tlsServerName: "fedkit.io/tls-server-name",
  /**
   * On a KubeFedCluster whose member another host joined first, and on the copies made there: this host's name. A
   * copy is ours only if it has the same value as its cluster, or both have none.
   */
  host: "fedkit.io/host",
  /** On an imported KubeFedCluster and its Secret: where it comes from, as `ArgoCD argocd/eu-west`. */
  source: "fedkit.io/source",
  /** Beside it: why the cluster no longer follows its source. */
  sourceProblem: "fedkit.io/source-problem",
  /** Beside it: the UID of the member's `kube-system`, which is the same at each of its addresses. */
  memberId: "fedkit.io/member-id",
  /** On a source of clusters: the name for its KubeFedCluster. */
  clusterName: "fedkit.io/cluster-name",
  /** On a FederatedNamespace: its objects are written only while the KubeFedConfig has a team for it. */
  team: "fedkit.io/team",
  /** On a copy: the annotation keys that came from the host. On the host: those that came from `apply`. */
  ownedAnnotations: "fedkit.io/owned-annotations",
  /** On a Namespace, a DNSEndpoint or an imported KubeFedCluster: the label keys that came from its origin. */
  ownedLabels: "fedkit.io/owned-labels",
  /** On a ServiceAccount: the names in `imagePullSecrets` that came from the host. */
  ownedPullSecrets: "fedkit.io/owned-pull-secrets",
  /** On a member's system namespace: `join` made it, so `unjoin` may remove it. */
  createdByJoin: "fedkit.io/created-by-join",
} as const;

export const finalizers = {
  sync: "kubefed.io/sync-controller",
  typeConfig: "core.kubefed.io/federated-type-config",
} as const;

export function isManaged({ metadata }: { metadata: ObjectMeta }): boolean {
  return metadata.labels?.[managedLabel] === "true";
}

export function isHostCopy({ metadata }: { metadata: ObjectMeta }): boolean {
  return metadata.annotations?.[annotations.hostCopy] === "true";
}

/** A misspelt value suspends too, since whoever set it is about to change a member by hand. */
export function isSuspended({ metadata }: { metadata: ObjectMeta }): boolean {
  return (metadata.annotations?.[annotations.suspended] ?? "false") !== "false";
}

export function isKept({ metadata }: { metadata: ObjectMeta }): boolean {
  return metadata.annotations?.[resourcePolicy]?.trim().toLowerCase() === "keep";
}

/** As `Deployment shop/web`, for messages. */
export function describeObject({ kind = "", metadata }: { kind?: string; metadata: ObjectMeta }): string {
  return `${kind} ${keyOf({ namespace: metadata.namespace, name: metadata.name ?? metadata.generateName ?? "" })}`;
}

/** The names in one of our list annotations. */
export function listedIn({ metadata }: { metadata: ObjectMeta }, annotation: string): string[] {
  return metadata.annotations?.[annotation]?.split(",").filter(Boolean) ?? [];
}

/** The list with `finalizer` added or taken out. It is the same list if nothing changes. */
export function withFinalizer(
  { finalizers }: ObjectMeta,
  finalizer: string,
  present: boolean,
): string[] | undefined {
  if ((finalizers?.includes(finalizer) ?? false) === present) return finalizers;
  return present ? [...(finalizers ?? []), finalizer] : finalizers?.filter((name) => name !== finalizer);
}

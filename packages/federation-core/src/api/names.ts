// docs/reference/labels.md is generated from the comments on the names below.

export const defaultSystemNamespace = "kube-federation-system";
/** The only KubeFedConfig that counts. */
export const configName = "kubefed";

/**
 * You can set this label on an object in a member. The controller gives each copy the value `true`. Set the value to
 * `false`, and the controller never adopts, changes or deletes the object.
 */
export const managedLabel = "kubefed.io/managed";

/**
 * fedkit sets this label on a federated object, a FleetApp or a ReplicaSchedulingPreference. It names the set that
 * `fedkit apply --name` put the object in.
 */
export const setLabel = "fedkit.io/set";

/**
 * You can set this label on a federated object. It names the FleetApp that the object belongs to. A policy with an
 * `app` section sets the label for you.
 */
export const appLabel = "fedkit.io/app";

/**
 * fedkit sets this label on a Job that it runs in a member for a check. The value is a digest that stands for the app,
 * the check and the cluster.
 */
export const checkLabel = "fedkit.io/check-of";

/**
 * fedkit sets this label on an agent's objects in a member. The value is the name of the agent's Deployment, and the
 * agent finds its ConfigMap by the label.
 */
export const agentLabel = "fedkit.io/agent";

/**
 * fedkit sets this label on a KubeFedCluster. It gives the member's minor version of Kubernetes, such as `v1.34`,
 * for use in cluster selectors.
 */
export const versionLabel = "fedkit.io/kubernetes-version";

/**
 * You can set this label on a Secret on the host. With the value `true`, a FederatedSecret in the same namespace may
 * name the Secret in `spec.secretRef`, and so copy its data to the members.
 */
export const federateLabel = "fedkit.io/federate";

/**
 * fedkit sets this type on a Secret on the host. The Secret holds the values that `fedkit apply` keeps out of a
 * FederatedSecret.
 */
export const valuesType = "fedkit.io/values.v1";
/** How the name of such a Secret starts. */
export const valuesPrefix = "fedkit-values-";

/**
 * You can set this annotation on a manifest or a federated object. With the value `keep`, the object and its copies
 * stay when its Helm release is uninstalled, or when its set is pruned or deleted by name.
 */
export const resourcePolicy = "helm.sh/resource-policy";

export const annotations = {
  /**
   * fedkit sets this annotation on a KubeFedCluster whose member is reached through an agent. It names the agent's
   * objects in the member.
   */
  agentName: "fedkit.io/agent-name",
  /** fedkit sets this annotation on an agent's pod. It is a digest of the invitation, so that a new one restarts the pod. */
  invitation: "fedkit.io/invitation",
  /**
   * You can set this annotation on a federated object or a RemovalHold. With the value `true`, the copies stay in the
   * members when the object is deleted. `fedkit orphaning-deletion enable` sets the annotation for you.
   */
  orphan: "kubefed.io/orphan",
  /**
   * You can set this annotation on a federated object. It holds Kubernetes DeleteOptions as JSON, such as
   * `{"gracePeriodSeconds":30}`, which the controller uses when it deletes the copies.
   */
  deleteOptions: "kubefed.io/deleteoption",
  /**
   * fedkit sets this annotation on a federated object. It lists the clusters that may have a copy, separated by
   * commas. A deletion of the object waits for these clusters.
   */
  holders: "fedkit.io/holders",
  /**
   * fedkit sets this annotation on a federated object. It records when the newest cluster in `fedkit.io/holders`
   * joined, if that was after the object was created. A cluster that joins later under a listed name counts as a
   * different cluster.
   */
  holdersJoined: "fedkit.io/holders-joined",
  /**
   * fedkit sets this annotation on a federated object. It records, as JSON, the selectors that last chose each
   * cluster. The deletion guard uses them to tell an edited placement from a relabelled cluster. If the annotation
   * is missing, a selector that stops matching counts as a relabelling.
   */
  selectedBy: "fedkit.io/selected-by",
  /**
   * fedkit sets this annotation on a federated object. It lists the IDs of the removals that are waiting for an
   * approval, such as `eu-west:964f5376`, separated by commas.
   */
  heldRemovals: "fedkit.io/held-removals",
  /**
   * You can set this annotation on a federated object or a RemovalHold. It lists the approved removals, separated by
   * commas. To approve a removal, add its ID, or run `fedkit removals approve`.
   */
  approvedRemovals: "fedkit.io/approved-removals",
  /**
   * You can set this annotation on a manifest or a federated object. It lets the controller overwrite a member's own
   * object of the copy's name. The value `true` agrees for every cluster, including those that join later. Otherwise
   * it lists, separated by commas, the names of clusters or the IDs that the object's status gives. `--adopt` sets the
   * annotation for you.
   */
  adopt: "fedkit.io/adopt",
  /**
   * fedkit sets this annotation on a copy. `Adopted` marks an object that was in the member before fedkit took it
   * over, and `Created` marks a Namespace that fedkit made.
   */
  origin: "fedkit.io/origin",
  /**
   * fedkit sets this annotation on a federated object. It is present while the object's app is suspended, so that
   * deleting the app does not free the copies for deletion.
   */
  appSuspended: "fedkit.io/app-suspended",
  /**
   * fedkit sets this annotation on a federated object. It names the app whose revisions the copies were last written
   * from, so that another app can take over its last good revision, and so that a lost record is noticed. `apply` sets it to
   * `none` on an object that it prunes as the others enter their first app.
   */
  lastApp: "fedkit.io/last-app",
  /**
   * You can set this annotation on a federated object, a FleetApp, a FederatedNamespace or a KubeFedCluster. With
   * any value other than `false`, the controller writes nothing to the copies of that object, app, namespace or
   * cluster. `fedkit suspend` sets the annotation for you.
   */
  suspended: "fedkit.io/suspended",
  /**
   * You can set this annotation on a federated object. It names the namespace of the FleetApp in `fedkit.io/app`. An
   * object needs it if the object is cluster-scoped, or is in another namespace than its app.
   */
  appNamespace: "fedkit.io/app-namespace",
  /**
   * fedkit sets this annotation on a federated object. It holds the object's digest. The controller compares it with
   * the FleetApp's `spec.input` to tell whether all the app's objects have reached the host.
   */
  input: "fedkit.io/input",
  /**
   * fedkit sets this annotation on a FleetApp. It is present while `fedkit apply` stores the app's objects, and
   * stops the controller from making a revision out of half of them. If `fedkit apply` is interrupted, the
   * annotation stays until you run the command again.
   */
  applying: "fedkit.io/applying",
  /**
   * You can set this annotation on a FleetApp. It lists the approved stages as `ID/STAGE`, separated by commas,
   * where `ID` is the app's `status.rollout`, which changes with each attempt. `ID/STAGE:untested` passes a stage that
   * can't try the revision, `ID/STAGE:window` lifts its windows, and `ID/STAGE:freeze` lifts a freeze for it.
   * `fedkit rollout approve` and `fedkit rollout override` set the annotation for you, and record your name.
   */
  approved: "fedkit.io/approved",
  /**
   * fedkit sets this annotation on a FleetApp. Each line says who has made an edit or a request, and counts only for one
   * generation of that very FleetApp. An admission policy checks each new line's name against the user who writes it.
   */
  signatures: "fedkit.io/signatures",
  /**
   * You can set this annotation on a FleetApp. The value `ID/REVISION` returns every cluster to that revision, where
   * `ID` is the app's `status.rollout`. `fedkit rollout undo` sets the annotation for you.
   */
  undo: "fedkit.io/undo",
  /**
   * You can set this annotation on a FleetApp. Give it the value of the app's `status.rollout` to start a failed or
   * undone rollout again. `fedkit rollout retry` sets the annotation for you.
   */
  retry: "fedkit.io/retry",
  /**
   * You can set this annotation on a FleetApp. Give it the value of the app's `status.rollout` to restart the app's pods
   * stage by stage. It has no effect until the app's latest change has passed every stage. `fedkit rollout restart` sets
   * the annotation for you.
   */
  restart: "fedkit.io/restart",
  /**
   * You can set this annotation on a FleetApp. With any value other than `false`, no further cluster starts to update.
   * Repairs, scaling, failover and rollbacks go on. `fedkit rollout pause` sets the annotation for you.
   */
  paused: "fedkit.io/paused",
  /**
   * You can set this annotation on a FleetApp. Each time you give it a new value, the app chooses its clusters
   * again. `fedkit rebalance` sets the annotation for you.
   */
  rebalance: "fedkit.io/rebalance",
  /**
   * You can set this annotation on a FleetApp. Give it JSON with a new `id`, and optionally the name of a `check` or a
   * `cluster`, to have the app's checks measured once. `status.checkRun` has the results for as long as the annotation
   * stays. `fedkit rollout check` sets and removes the annotation for you.
   */
  check: "fedkit.io/check",
  /**
   * fedkit sets this annotation on the pod template of a copy. In an app, it names the revision
   * that last restarted the pods, or changed a ConfigMap or Secret that they use. A new value makes Kubernetes replace
   * the pods.
   */
  restartedFor: "fedkit.io/restarted-for",
  /**
   * fedkit sets this annotation on a copy of a Job or Pod that is a Helm hook. It names the rollout and the event that
   * the hook runs for, so that it runs again at the next one.
   */
  runFor: "fedkit.io/run-for",
  /**
   * fedkit sets this annotation on a federated object. It is for an object that a chart has both as a template and as a
   * hook, and holds the hook's events and weight as JSON. An app writes the object as early as that hook.
   */
  alsoHook: "fedkit.io/also-hook",
  /**
   * fedkit sets this annotation on a FleetApp. It is present while `fedkit delete` runs the app's delete hooks, and
   * stops rollouts and repairs. If the command is interrupted, run it again, or `fedkit apply` the app to keep it.
   */
  uninstall: "fedkit.io/uninstall",
  /**
   * You can set this annotation on a federated object. With the value `Propagate`, the annotations in the template
   * reach the copies, whatever the KubeFedConfig says. fedkit sets the annotation when it converts a manifest that
   * has annotations.
   */
  templateAnnotations: "fedkit.io/template-annotations",
  /**
   * fedkit sets this annotation on a federated object. It holds the scheduler's state as JSON, including each
   * cluster's share and known capacity, and any move in progress. If the annotation is lost, the scheduler starts
   * again from what the members run.
   */
  split: "fedkit.io/split",
  /**
   * fedkit sets this annotation on a federated object. It is present while the members' autoscalers set the
   * workload's replicas, and its value is the path of the replicas field.
   */
  autoscaled: "fedkit.io/autoscaled",
  /**
   * fedkit sets this annotation on a FederatedHorizontalPodAutoscaler. It holds each cluster's part of `minReplicas`
   * and `maxReplicas`, as JSON.
   */
  bounds: "fedkit.io/bounds",
  /**
   * fedkit sets this annotation on a ReplicaSchedulingPreference. It records the `totalReplicas` that your manifests
   * or policy last gave. `fedkit apply` leaves a total that you have scaled alone until that number changes, and an
   * app's revisions hold it.
   */
  appliedTotal: "fedkit.io/applied-total",
  /**
   * You can set this annotation on a federated object. The value `Replace` or `ServerSideApply` says how the
   * controller updates the copies, and wins over the FederatedTypeConfig's `updateStrategy`. Objects made from
   * manifests get `ServerSideApply` unless the policy says otherwise.
   */
  updateStrategy: "fedkit.io/update-strategy",
  /**
   * You can set this annotation on a federated object. With the value `true`, the controller deletes a copy and
   * creates it again when an immutable field changes. It never does so for a Namespace, a volume, a volume claim or
   * a CRD. The value `false` also stops it for finished Jobs.
   */
  recreate: "fedkit.io/recreate",
  /**
   * You can set this annotation on a manifest or a federated object. With the value `true`, the controller creates a
   * copy that is missing, and never changes or deletes an object of that name. The CRDs in a chart's `crds/` folder get it.
   */
  createOnly: "fedkit.io/create-only",
  /**
   * fedkit sets this annotation on a FederatedJob. It records the Job's result in each member as JSON, so that a Job
   * with `ttlSecondsAfterFinished` does not run again after the member deletes it. A record counts only as long as
   * the member has the very namespace that the Job ran in.
   */
  runs: "fedkit.io/runs",
  /**
   * fedkit sets this annotation on a federated object. It records whether `fedkit apply` or the Helm post-renderer was
   * given a policy, so that a later run without one can be stopped.
   */
  hadPolicy: "fedkit.io/had-policy",
  /**
   * fedkit sets this annotation on a federated object that Helm installed with a policy. While it is there, the
   * controller does not act on a version of the object that was rendered without a policy.
   */
  needsPolicy: "fedkit.io/needs-policy",
  /**
   * fedkit sets this annotation on a Secret or a ConfigMap on the host. It marks the plain copy that a Helm release
   * keeps there for the chart's `lookup`.
   */
  hostCopy: "fedkit.io/host-copy",
  /**
   * fedkit sets this annotation on a federated object, a FleetApp or a ReplicaSchedulingPreference. It names the
   * object's set and the object itself, each as `namespace/name`. A clone of the object under another name therefore
   * does not count as part of the set.
   */
  madeBy: "fedkit.io/made-by",
  /**
   * fedkit sets this annotation on a federated object that Helm installed. It says what was lost when the chart's
   * object was converted. `fedkit status` shows the text.
   */
  notCarried: "fedkit.io/not-carried",
  /**
   * You can set this annotation on a federated Ingress, Service, Gateway or route. It lists DNS names, separated by
   * commas, which the controller publishes for external-dns with the members' addresses. The value `true` publishes
   * the object's own host names, which a Service lacks.
   */
  dns: "fedkit.io/dns",
  /**
   * You can set this annotation on a federated Ingress, Service, Gateway or route. It gives the time to live of the
   * records from `fedkit.io/dns`, in seconds. The default is 60.
   */
  dnsTtl: "fedkit.io/dns-ttl",
  /**
   * You can set this annotation on a KubeFedCluster. With any value other than `false`, scheduled replicas and the
   * apps that choose their own clusters move off the member. `fedkit drain` sets the annotation for you.
   */
  drained: "fedkit.io/drained",
  /**
   * You can set this annotation on a KubeFedCluster. The controller expects this name in the certificate of the
   * member's API server. `fedkit join` copies it from the kubeconfig's `tls-server-name`.
   */
  tlsServerName: "fedkit.io/tls-server-name",
  /**
   * fedkit sets this annotation on a KubeFedCluster, its service account in the member, and the copies there. It
   * names this host if another host joined the member first. A host treats a copy as its own only if the copy and
   * the KubeFedCluster have the same value, or neither has the annotation.
   */
  host: "fedkit.io/host",
  /**
   * fedkit sets this annotation on an imported KubeFedCluster and its Secret. It names the object that the cluster
   * was imported from, such as `ArgoCD argocd/eu-west`.
   */
  source: "fedkit.io/source",
  /**
   * fedkit sets this annotation on an imported KubeFedCluster. It explains why the controller can no longer update
   * the cluster from its source.
   */
  sourceProblem: "fedkit.io/source-problem",
  /**
   * fedkit sets this annotation on a KubeFedCluster. It holds the UID of the member's `kube-system` namespace, which
   * tells a rebuilt member from the old one, and keeps the controller from importing one cluster twice.
   */
  memberId: "fedkit.io/member-id",
  /**
   * You can set this annotation on a ClusterProfile, a Cluster API Cluster or an Argo CD cluster Secret. It chooses
   * the name of the imported KubeFedCluster. Set it before the cluster is first imported.
   */
  clusterName: "fedkit.io/cluster-name",
  /**
   * fedkit sets this annotation on a team's FederatedNamespace, and the team's RoleBinding in each member. The
   * controller writes the copies in a marked namespace only while the KubeFedConfig has an entry for the team. It
   * changes the RoleBinding `fedkit-team` only if the binding is marked.
   */
  team: "fedkit.io/team",
  /**
   * fedkit sets this annotation on a copy, a DNSEndpoint, or an object that `fedkit apply` stored on the host. It
   * lists the annotation keys that fedkit wrote, so that fedkit can remove those later and leave other annotations alone.
   */
  ownedAnnotations: "fedkit.io/owned-annotations",
  /**
   * fedkit sets this annotation on a copy of a Namespace, a DNSEndpoint or an imported KubeFedCluster. It lists the
   * label keys that fedkit wrote, so that fedkit can remove those later and leave other labels alone.
   */
  ownedLabels: "fedkit.io/owned-labels",
  /**
   * fedkit sets this annotation on a copy. For selectors and other maps that Kubernetes gives a single owner, it lists
   * the keys that came from the host, as JSON, so that the controller can leave the member's own keys alone.
   */
  ownedKeys: "fedkit.io/owned-keys",
  /**
   * fedkit sets this annotation on a copy of a ServiceAccount. It lists the names in `imagePullSecrets` that came
   * from the host, so that the controller can leave the member's own entries alone.
   */
  ownedPullSecrets: "fedkit.io/owned-pull-secrets",
  /**
   * fedkit sets this annotation on the system namespace in a member. It records that `fedkit join` created the
   * namespace, so `fedkit unjoin` may delete it.
   */
  createdByJoin: "fedkit.io/created-by-join",
  /**
   * fedkit sets this annotation on a KubeFedCluster and its service account in the member. It holds the UID that the
   * host's KubeFedConfig had at the join. A host that is restored from a backup has a new UID, and recognises its
   * accounts by the value on its KubeFedClusters.
   */
  hostId: "fedkit.io/host-id",
  /**
   * fedkit sets this annotation on a service account in a member that has no `fedkit.io/host-id`. It lists the hosts
   * that found the account's name already taken, so that their `fedkit unjoin` leaves the account alone.
   */
  notOwnedBy: "fedkit.io/not-owned-by",
  /**
   * fedkit sets this annotation on the service account of a replaced host. It names the host that ran `fedkit join
   * --take-over`. Later joins ignore the account, but the account keeps its rights.
   */
  replacedBy: "fedkit.io/replaced-by",
  /**
   * fedkit sets this annotation on the KubeFedConfig. It records this host's `fedkit.io/host` value for each member
   * that was unjoined, as JSON by address, so that the host gets the same value if it joins the member again.
   */
  formerMarks: "fedkit.io/former-marks",
  /**
   * fedkit sets this annotation on the leader's Lease. It says as JSON which kinds the controller reports on, and
   * which objects' status it has yet to bring up to date, so that no wait passes on an old report. On
   * the lock that fedkit shares with KubeFed, it only says that the holder is a fedkit replica.
   */
  heartbeat: "fedkit.io/heartbeat",
} as const;

export const finalizers = {
  /**
   * fedkit sets this finalizer on a federated object. It keeps a deleted object on the host until the controller has
   * deleted or orphaned the copies. If you remove the finalizer yourself, the copies stay in the members.
   */
  sync: "kubefed.io/sync-controller",
  /**
   * fedkit sets this finalizer on a FederatedTypeConfig. It keeps a deleted FederatedTypeConfig on the host until
   * the controller has stopped working on the type.
   */
  typeConfig: "core.kubefed.io/federated-type-config",
} as const;

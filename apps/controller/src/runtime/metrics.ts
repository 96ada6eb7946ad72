import type { ClusterEntry, CredentialStatus, FleetApp } from "@fedkit/federation-core/api";
import type { WorkQueue } from "@fedkit/wait-utils";
import { Counter, Gauge, Histogram, Registry, Summary, linearBuckets } from "prom-client";
import type { TaskGroup } from "./task-group.js";

const steps = (start: number, width: number, count: number) =>
  linearBuckets(start, width, count).map((bound) => Number(bound.toFixed(3)));
const operationBuckets = [0.01, 0.05, 0.1, 0.5, 1, ...steps(2.5, 2.5, 12), 50, 75, 100, 1000];
const reconcileBuckets = [
  [0.005, 0.01, 0.025],
  steps(0.05, 0.05, 10),
  steps(0.6, 0.1, 5),
  steps(1.25, 0.25, 4),
  steps(2.5, 0.5, 6),
  steps(6, 1, 5),
  [15, 20, 25, 30, 40, 50, 60],
].flat();

const deprecated = "Deprecated: use controller_runtime_reconcile_time_seconds.";
/** The deprecated metrics' names for the queues. */
const oldControllerNames: Partial<Record<string, string>> = {
  federatedtypeconfig: "federatedtypeconfigcontroller",
  replicaschedulingpreference: "schedulingpreferencecontroller",
  federatedservicestatus: "statuscontroller",
};

const expiringKinds = ["Token", "RenewedToken", "Certificate", "Agent"];
const clusterStates = ["ready", "notready", "offline"] as const;
export type ClusterState = (typeof clusterStates)[number];

interface TrackedQueue {
  name: string;
  queue: WorkQueue;
  concurrency: () => number;
}

/** Names, labels and buckets are KubeFed's, so that its dashboards keep working. Ours start with `fedkit_`. */
export class Metrics {
  readonly registry = new Registry();
  readonly #queues = new Set<TrackedQueue>();
  readonly #clusters = new Set<string>();
  /** Read at each scrape, as `apps` is. Each map has, by object, the status entries of its held and suspended copies. */
  readonly stoppedCopies = new Set<ReadonlyMap<string, readonly ClusterEntry[]>>();
  readonly apps = new Set<ReadonlyMap<string, FleetApp>>();
  readonly outboxes = new Set<() => readonly { endpoint: string }[]>();

  readonly joinedClusters = this.#gauge("joined_cluster_total", "Registered clusters.");
  readonly probeSeconds = this.#histogram(
    "cluster_health_status_duration_seconds",
    "Time of one health probe.",
  );
  readonly connectSeconds = this.#histogram(
    "cluster_client_connection_duration_seconds",
    "Time to get a member's credentials.",
  );
  readonly writeSeconds = this.#histogram(
    "dispatch_operation_duration_seconds",
    "Time of one write to a member.",
    ["action"],
  );
  readonly isLeader = this.#gauge("leader_election_master_status", "1 while this replica leads.");
  readonly brakedPreferences = this.#gauge(
    "fedkit_failover_brake_engaged",
    "Preferences whose split the failover brake holds.",
  );
  readonly unplacedReplicas = this.#gauge("fedkit_unplaced_replicas", "Replicas that no cluster takes.");
  readonly deletionGuard = this.#gauge("fedkit_deletion_guard_enabled", "1 while the deletion guard is on.");
  readonly importProblems = this.#gauge(
    "fedkit_cluster_source_problems",
    "Selected clusters that can't be imported or followed, and sources that can't be listed.",
  );
  readonly measurements = this.#counter(
    "fedkit_check_measurements_total",
    "Measurements of rollouts' checks.",
    ["kind", "result"],
  );
  readonly notifications = this.#counter(
    "fedkit_notifications_total",
    "Tries to send a notification, and notifications that were dropped.",
    ["endpoint", "result"],
  );
  readonly #credentialExpiry = this.#gauge(
    "fedkit_credential_expiry_timestamp_seconds",
    "When a member's token or client certificate expires.",
    ["cluster", "kind"],
  );
  readonly #renewalFailing = this.#gauge(
    "fedkit_token_renewal_failing",
    "1 while a member's short-lived token is due and can't be renewed.",
    ["cluster"],
  );
  readonly #clusterStates = this.#gauge(
    "kubefedcluster_total",
    "1 for the state that a cluster's last probe found.",
    ["state", "cluster"],
  );
  readonly #reconciles = this.#counter("controller_runtime_reconcile_total", "Reconciles.", [
    "controller",
    "result",
  ]);
  readonly #errors = this.#counter("controller_runtime_reconcile_errors_total", "Failed reconciles.", [
    "controller",
  ]);
  readonly #reconcileSeconds = this.#histogram(
    "controller_runtime_reconcile_time_seconds",
    "Time of one reconcile.",
    ["controller"],
    reconcileBuckets,
  );

  readonly #oldSyncSeconds = this.#histogram("reconcile_federated_resources_duration_seconds", deprecated);
  readonly #oldReconcileSeconds = [
    this.#histogram("controller_runtime_reconcile_duration_seconds", deprecated, ["controller"]),
    new Summary({
      name: "controller_runtime_reconcile_quantile_seconds",
      help: deprecated,
      labelNames: ["controller"],
      percentiles: [],
      registers: [this.registry],
    }),
  ];

  constructor() {
    this.#collected("fedkit_app_phase", "1 for the phase that an app is in.", ["app", "phase"], (gauge) => {
      for (const [app, { status }] of [...this.apps].flatMap((apps) => [...apps]))
        if (status?.phase) gauge.set({ app, phase: status.phase }, 1);
    });
    this.#collected(
      "fedkit_notifications_waiting",
      "Notifications still to be accepted.",
      ["endpoint"],
      (gauge) => {
        for (const waiting of this.outboxes) for (const { endpoint } of waiting()) gauge.inc({ endpoint });
      },
    );
    this.#copyGauge("fedkit_held_removals", "Copies whose removal waits for an approval.", "RemovalHeld");
    this.#copyGauge(
      "fedkit_suspended_copies",
      "Copies that are not written, since they are suspended.",
      "Suspended",
    );
    this.#queueGauge("workqueue_depth", "Keys that are due.", "name", ({ queue }) => queue.size);
    this.#queueGauge(
      "controller_runtime_active_workers",
      "Running reconciles.",
      "controller",
      ({ queue }) => queue.active,
    );
    this.#queueGauge(
      "controller_runtime_max_concurrent_reconciles",
      "Reconciles allowed at once.",
      "controller",
      ({ concurrency }) => concurrency(),
    );
  }

  /** The age of the oldest unfinished reconcile. */
  get longestReconcileMs(): number {
    return Math.max(0, ...[...this.#queues].map(({ queue }) => queue.longestRunningMs));
  }

  /** Returns the function that records one reconcile. The queue's series go when the task group stops. */
  trackQueue(tasks: TaskGroup, name: string, queue: WorkQueue, concurrency: () => number) {
    const controller = { controller: name };
    const oldName = oldControllerNames[name];
    const isTypeSync = !name.includes(":");
    tasks.keepIn(this.#queues, { name, queue, concurrency });
    tasks.onStop(() => {
      for (const result of ["success", "error"]) this.#reconciles.remove({ ...controller, result });
      this.#errors.remove(controller);
      this.#reconcileSeconds.remove(controller);
    });
    return (result: "success" | "error", durationMs: number) => {
      if (tasks.signal.aborted) return;
      this.#reconciles.inc({ controller: name, result });
      if (result === "error") this.#errors.inc(controller);
      const seconds = durationMs / 1000;
      this.#reconcileSeconds.observe(controller, seconds);
      if (oldName)
        for (const metric of this.#oldReconcileSeconds) metric.observe({ controller: oldName }, seconds);
      else if (isTypeSync) this.#oldSyncSeconds.observe(seconds);
    };
  }

  /** `undefined` drops the cluster's series. */
  setClusterState(cluster: string, current: ClusterState | undefined): void {
    if (current) this.#clusters.add(cluster);
    else this.#clusters.delete(cluster);
    for (const state of clusterStates) {
      if (current) this.#clusterStates.set({ state, cluster }, Number(state === current));
      else this.#clusterStates.remove({ state, cluster });
    }
  }

  /** `undefined` drops the cluster's series. */
  setCredential(cluster: string, { kind, expiresAt, message }: Partial<CredentialStatus> = {}): void {
    for (const other of expiringKinds) this.#credentialExpiry.remove({ cluster, kind: other });
    if (expiresAt) this.#credentialExpiry.set({ cluster, kind }, Date.parse(expiresAt) / 1000);
    if (kind === "RenewedToken") this.#renewalFailing.set({ cluster }, Number(message !== undefined));
    else this.#renewalFailing.remove({ cluster });
  }

  #gauge(name: string, help: string, labelNames: string[] = []) {
    return new Gauge({ name, help, labelNames, registers: [this.registry] });
  }

  #counter(name: string, help: string, labelNames: string[]) {
    return new Counter({ name, help, labelNames, registers: [this.registry] });
  }

  #histogram(name: string, help: string, labelNames: string[] = [], buckets = operationBuckets) {
    return new Histogram({ name, help, labelNames, buckets, registers: [this.registry] });
  }

  /** A gauge whose series `fill` makes anew at each scrape. */
  #collected(name: string, help: string, labelNames: string[], fill: (gauge: Gauge) => void) {
    const collect = () => {
      gauge.reset();
      fill(gauge);
    };
    const gauge: Gauge = new Gauge({ name, help, labelNames, registers: [this.registry], collect });
  }

  #copyGauge(name: string, help: string, status: string) {
    this.#collected(name, help, ["cluster"], (gauge) => {
      for (const cluster of this.#clusters) gauge.set({ cluster }, 0);
      const entries = [...this.stoppedCopies].flatMap((copies) => [...copies.values()].flat());
      for (const entry of entries) if (entry.status === status) gauge.inc({ cluster: entry.name });
    });
  }

  #queueGauge(name: string, help: string, label: string, read: (tracked: TrackedQueue) => number) {
    this.#collected(name, help, [label], (gauge) => {
      for (const tracked of this.#queues) gauge.inc({ [label]: tracked.name }, read(tracked));
    });
  }
}

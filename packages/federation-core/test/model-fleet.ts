import { planSplit } from "../src/scheduling/split.js";

const delays = { availableDelayMs: 20_000, unavailableDelayMs: 60_000 };
const capacityRetryPeriodMs = 600_000;
const paths = {
  replicasPath: "/spec/replicas",
  readyReplicasPath: "/status/readyReplicas",
  selectorPath: "",
};
const at = (ms) => new Date(ms).toISOString();

/** One workload on members that exist only as numbers, with a clock that moves when told to. */
export class ModelFleet {
  nowMs = 1_000_000;
  failoverBrake = true;
  scope = "Cluster";
  namespace = { metadata: {}, spec: { placement: { clusterSelector: {} } } };
  object = { metadata: {}, spec: {} };
  members = {};
  writes = 0;

  constructor(names, spec, mode = "Proportional") {
    this.mode = mode;
    this.preference = { metadata: { namespace: "shop", name: "web", uid: "1", generation: 1 }, spec };
    for (const name of names) this.join(name);
  }

  join(name) {
    this.members[name] = { up: true, sinceMs: 0, room: Infinity, replicas: 0, ready: 0, drained: false };
  }

  edit(spec) {
    Object.assign(this.preference.spec, spec);
    this.preference.metadata.generation++;
    return this.schedule();
  }

  /** Gives the workload an autoscaler, which makes each member run its `load` as far as its bounds allow. */
  autoscale(minReplicas, maxReplicas) {
    const spec = { minReplicas, maxReplicas, scaleTargetRef: { kind: "Deployment", name: "web" } };
    const metadata = { namespace: "shop", name: "scaler", ...this.autoscaler?.metadata };
    this.autoscaler = { metadata, spec: { placement: { clusterSelector: {} }, template: { spec } } };
    return this.schedule();
  }

  set(name, fields) {
    const member = this.members[name];
    if (fields.up === !member.up) member.sinceMs = this.nowMs;
    Object.assign(member, fields);
    return this.schedule();
  }

  wait(seconds) {
    this.nowMs += seconds * 1000;
    return this.schedule();
  }

  /** Starts some or all of the pods that fit. */
  start(only?, count = Infinity) {
    for (const [name, member] of Object.entries(this.members)) {
      if (member.up && (only ?? name) === name)
        member.ready = Math.min(member.replicas, member.room, member.ready + count);
    }
    return this.schedule();
  }

  /** Starts pods until nothing more moves. */
  settle() {
    for (let round = 0; round < 12; round++) this.start();
    return this.split;
  }

  /** One reconcile, and its propagation to the members that are up. */
  schedule() {
    const members = Object.entries(this.members);
    const countOf = ({ replicas, ready, room }) => {
      const fitting = Math.min(replicas, room);
      return { replicas, ready, pods: { ready, fitting, stuck: replicas - fitting } };
    };
    const clusterOf = (name, { up, sinceMs, drained, suspended = false, labels, freeCpu }) => {
      const ready = { type: "Ready", status: up ? "True" : "False", lastTransitionTime: at(sinceMs) };
      const annotations = { "fedkit.io/drained": String(drained), "fedkit.io/suspended": String(suspended) };
      const metadata = { creationTimestamp: at(0), annotations };
      const room = freeCpu === undefined ? undefined : { free: { cpu: String(freeCpu), memory: "1Ti" } };
      return { name, labels, object: { metadata, status: { conditions: [ready], room } } };
    };
    this.last = planSplit({
      ...this,
      paths,
      settings: { ...delays, capacityRetryPeriodMs, mode: this.mode },
      clusters: members.map(([name, member]) => clusterOf(name, member)),
      counts: new Map(
        members
          .filter(([, { up, isUnread }]) => up && !isUnread)
          .map(([name, member]) => [name, countOf(member)]),
      ),
    });
    if (this.last.update) {
      this.object = JSON.parse(JSON.stringify(this.last.update));
      this.writes++;
    }
    this.autoscaler = this.last.autoscalerUpdate ?? this.autoscaler;
    for (const [name, member] of members.filter(([, { up }]) => up)) {
      const [min = this.split[name] ?? 0, max = min] = this.bounds[name] ?? [];
      member.replicas = Math.min(Math.max(member.load ?? 0, min), max);
      member.ready = Math.min(member.ready, member.replicas, member.room);
    }
    return this.split;
  }

  get split() {
    const { placement, overrides = [] } = this.object.spec;
    const replicasIn = (name) =>
      overrides
        .find(({ clusterName }) => clusterName === name)
        ?.clusterOverrides.find(({ path }) => path === paths.replicasPath)?.value;
    return Object.fromEntries((placement?.clusters ?? []).map(({ name }) => [name, replicasIn(name)]));
  }

  /** By cluster, as noted on the autoscaler. */
  get bounds() {
    const { clusters = [] } = JSON.parse(this.autoscaler?.metadata.annotations?.["fedkit.io/bounds"] ?? "{}");
    return Object.fromEntries(clusters.map(({ name, min, max }) => [name, [min, max]]));
  }

  get problems() {
    return [...this.last.failures, ...this.last.warnings].map(({ reason }) => reason);
  }
}

/** A fleet whose replicas are all scheduled and ready. */
export function running(...args) {
  const fleet = new ModelFleet(...args);
  fleet.settle();
  return fleet;
}

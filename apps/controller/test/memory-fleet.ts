import { FederationClient } from "@fedkit/federation-client";
import { defaultTypes, qualifiedName, readSettings } from "@fedkit/federation-core/api";
import { customResourceDefinitions, timestamp } from "@fedkit/kube-client";
import { VersionManager } from "@fedkit/version-manager";
import { pino } from "pino";
import { expect, onTestFinished } from "vitest";
import { FederatedObjects } from "../src/fleet/federated-objects.js";
import { CopyCaches } from "../src/member/caches/copy-caches.js";
import { MemberQueue } from "../src/member/connections/member-queue.js";
import { TeamClients } from "../src/member/connections/team-clients.js";
import { memberCopiesOf } from "../src/member/member-side.js";
import { startSharedParts } from "../src/pipelines/shared-parts.js";
import { BurstDetector } from "../src/runtime/burst-detector.js";
import { HostReads } from "../src/runtime/host-reads.js";
import { LiveSettings } from "../src/runtime/live-settings.js";
import { Metrics } from "../src/runtime/metrics.js";
import { TaskGroup } from "../src/runtime/task-group.js";
import { Topic } from "../src/runtime/topic.js";
import { ManualClock } from "./manual-clock.js";
import { MemoryCluster } from "./memory-cluster.js";

const type = defaultTypes.configMaps;
export const key = "shop/web";
export const everywhere = { clusterSelector: {} };
export const on = (...names) => ({ clusters: names.map((name) => ({ name })) });
export const settingsOf = (spec) => readSettings({ spec: { scope: "Cluster", ...spec } }).settings;

/** Stands in for `Members`. A test says which clusters are joined and ready. */
class MemoryMembers {
  changes = new Topic();
  joins = 0;
  #clusters = new Map();
  #ready = new Map();

  constructor(fleet) {
    this.fleet = fleet;
  }

  get clusters() {
    return [...this.#clusters.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  get = (name) => this.#clusters.get(name);
  ready = (name) => this.#ready.get(name);
  isReady = (name) => this.#ready.has(name);

  /** Joins the cluster, or changes it. */
  set(name, { labels, annotations, memberId, isReady = true } = {}) {
    const { context, servers, clock, tasks } = this.fleet;
    const before = this.get(name);
    const [was] = before?.object.status.conditions ?? [];
    const ready = { type: "Ready", status: isReady ? "True" : "False" };
    const isSame = (was ?? ready).status === ready.status;
    const status = {
      memberId,
      conditions: [isSame ? { ...was, ...ready } : { ...ready, lastTransitionTime: timestamp(clock.date()) }],
    };
    const object = context.federation.clusters.put({ metadata: { name, labels, annotations }, status });
    const after = { name, labels, object, joinNumber: before?.joinNumber ?? ++this.joins };
    this.#clusters.set(name, after);
    servers[name] ??= new MemoryCluster(clock);
    if (!isReady) this.#ready.delete(name);
    else if (!this.ready(name))
      this.#ready.set(name, {
        tasks,
        cluster: name,
        client: servers[name],
        teams: new TeamClients(tasks, servers[name]),
        queue: new MemberQueue(tasks, context, name, () => 1),
      });
    this.changes.publish({ name, before, after });
  }

  unjoin(name) {
    const before = this.get(name);
    this.fleet.context.federation.clusters.erase(name);
    this.#clusters.delete(name);
    this.#ready.delete(name);
    this.changes.publish({ name, before, after: undefined });
  }
}

/** All that a loop needs, with no server and no real time: a host with the namespace "shop", and members a and b. */
export async function memoryFleet({ federatedType = type } = {}) {
  const stop = new AbortController();
  const clock = new ManualClock();
  const host = new MemoryCluster(clock);
  const [logs, events] = [[], []];
  const context = {
    clock,
    federation: new FederationClient(host),
    settings: new LiveSettings(settingsOf()),
    log: pino({}, { write: (line) => logs.push(JSON.parse(line)) }),
    metrics: new Metrics(),
    events: { warn: (_, { reason }) => events.push(reason) },
    burst: new BurstDetector(clock),
    hostReads: new HostReads(),
    failoverBrake: true,
  };
  const fleet = { clock, context, host, events, logs, servers: {} };
  const running = TaskGroup.run(stop.signal, (tasks) => {
    fleet.tasks = tasks;
    return new Promise((resolve) => tasks.onStop(resolve));
  });
  onTestFinished(async () => {
    stop.abort();
    await running;
    expect(logs.filter(({ level }) => level >= 50)).toEqual([]);
  });

  const { tasks } = fleet;
  const crds = host.resource(customResourceDefinitions);
  for (const { federated } of [federatedType, defaultTypes.namespaces])
    crds.put({ metadata: { name: qualifiedName(federated) } });
  const federatedNamespaces = host.resource(defaultTypes.namespaces.federated);
  federatedNamespaces.put({ metadata: { namespace: "shop", name: "shop" }, spec: { placement: everywhere } });
  const members = new MemoryMembers(fleet);
  for (const name of ["a", "b"]) members.set(name);
  const objects = host.resource(federatedType.federated);
  const namespaces = new FederatedObjects(tasks, context, defaultTypes.namespaces);
  const shared = startSharedParts(tasks, context, members, {
    namespaces: () => namespaces,
    scheduler: () => fleet.scheduler,
  });
  const cached = new FederatedObjects(tasks, context, federatedType);
  const copyCaches = new CopyCaches({ tasks, context, members, type: federatedType, objects: cached });
  const parts = {
    ...shared,
    tasks,
    context,
    namespaces,
    copyCaches,
    caches: { type: federatedType, objects: cached, copies: memberCopiesOf(context, copyCaches) },
    versions: new VersionManager(host, { targetKind: federatedType.target.kind, namespaced: true }),
    rules: { target: federatedType.target },
    kind: {},
    wakes: { claims: new Topic(), reports: new Topic() },
  };
  shared.holds.start();
  await clock.advance(5000);
  host.takeWrites();

  return Object.assign(fleet, {
    parts,
    members,
    crds,
    objects,
    federatedNamespaces,
    copies: (cluster) => fleet.servers[cluster].resource(federatedType.target),
    /** By member, the writes since the last call. */
    takeMemberWrites: () =>
      Object.fromEntries(Object.entries(fleet.servers).map(([name, server]) => [name, server.takeWrites()])),
    async add(name, spec = {}, metadata = {}) {
      objects.put({
        metadata: { namespace: "shop", name, ...metadata },
        spec: { placement: everywhere, template: { data: { mark: "1" } }, ...spec },
      });
      await clock.settle();
    },
    async edit(patch, editedKey = key) {
      objects.edit(editedKey, patch);
      await clock.settle();
    },
    /** How many reconciles a queue has run. */
    async reconciles(queue) {
      const { values } = await context.metrics.registry
        .getSingleMetric("controller_runtime_reconcile_total")
        .get();
      return values
        .filter(({ labels }) => labels.controller === queue)
        .reduce((sum, { value }) => sum + value, 0);
    },
  });
}

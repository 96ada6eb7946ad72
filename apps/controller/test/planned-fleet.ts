// Runs the real commands and the real controller on one fleet in memory.
import { FederationClient } from "@fedkit/federation-client";
import { apply, plan } from "@fedkit/federation-client/admin";
import {
  annotationOf,
  appOf,
  configName,
  defaultTypes,
  federatedTypeFor,
  fleetApps,
  hasAnnotation,
  kubefedTypes,
  qualifiedName,
  typeConfigFor,
} from "@fedkit/federation-core/api";
import { builtInTypes, jsonEqual } from "@fedkit/kube-client";
import { systemClock } from "@fedkit/wait-utils";
import { vi } from "vitest";
import { enforceNamespaces, serveApi } from "./memory-api.js";
import { memoryApp } from "./memory-app.js";
import { settingsOf } from "./memory-fleet.js";
import { manifestsOf } from "./scenarios.js";

const autoscalers = federatedTypeFor(builtInTypes.horizontalPodAutoscalers);
const types = [
  defaultTypes.namespaces,
  defaultTypes.configMaps,
  defaultTypes.deployments,
  federatedTypeFor(builtInTypes.persistentVolumeClaims),
  autoscalers,
];
const targets = types.map(({ target }) => target);
const { clusters: clusterType, preferences } = kubefedTypes;

/** Longer than any rollout, move or handover takes. */
const settleMs = 15 * 60_000;

/** Makes all time and chance follow the manual clock, until the mocks are restored. */
function followClock(clock) {
  vi.spyOn(Date, "now").mockImplementation(clock.date);
  vi.spyOn(performance, "now").mockImplementation(clock.now);
  vi.spyOn(systemClock, "startTimer").mockImplementation(clock.startTimer);
  vi.spyOn(Math, "random").mockReturnValue(0.5);
}

/** Copies are named as `a Deployment`, since a scenario has one object of each kind. */
export class PlannedFleet {
  #app;
  #clusters;

  static async start({ clusters, fleet, team }) {
    const app = await memoryApp({}, { isEmpty: true });
    const planned = new PlannedFleet(app, clusters, fleet);
    await app.restart();
    await planned.limit(team);
    return planned;
  }

  constructor(app, clusters, fleet) {
    [this.#app, this.#clusters, this.fleet] = [app, clusters, fleet];
    const { host, members, servers, clock, context } = app;
    const { federation } = context;
    followClock(clock);
    vi.spyOn(FederationClient.prototype, "reach").mockImplementation(
      async ({ metadata }) => servers[metadata.name],
    );

    const hostTypes = [clusterType, preferences, fleetApps, builtInTypes.namespaces];
    serveApi(host, [...hostTypes, ...types.map(({ federated }) => federated)]);
    app.crds.put({ metadata: { name: qualifiedName(autoscalers.federated) } });
    federation.typeConfigs.put({
      ...typeConfigFor(autoscalers),
      metadata: federation.systemRef(autoscalers.name),
    });
    // UIDs are counters, and no member's Namespace may pass for the host's.
    host.version += 1_000_000;

    // The stand-in for `Members` writes each KubeFedCluster itself, so an apply has to go through it.
    for (const { name } of members.clusters) members.unjoin(name);
    const put = federation.clusters.put.bind(federation.clusters);
    federation.clusters.put = ({ metadata, status }) =>
      put({ metadata: { ...metadata, ...federation.systemRef(metadata.name) }, spec: {}, status });
    federation.clusters.replace = async ({ metadata }) => members.set(metadata.name, metadata);

    for (const name of clusters) {
      delete servers[name];
      app.join(name, { labels: fleet[`${name}.labels`] });
      serveApi(servers[name], targets);
      enforceNamespaces(servers[name], targets);
      this.#runAutoscaler(servers[name]);
    }
  }

  stop() {
    this.#app.tasks.stop();
    vi.restoreAllMocks();
  }

  /** `plan` shows a rollout as complete, so a person lets it go on without a stage that can't try it. */
  async #settle() {
    const { clock, context, request } = this.#app;
    await clock.advance(settleMs);
    const { stages = [] } = context.federation.apps.objects.get("shop/shop")?.status ?? {};
    if (!stages.some(({ state }) => state === "Untested")) return;
    request("approved", "america:untested");
    await clock.advance(settleMs);
  }

  /** Gives the namespace to a team, or to none. */
  async limit(team) {
    const { federation, settings } = this.#app.context;
    const spec = {
      scope: "Cluster",
      scheduler: { mode: "Proportional" },
      ...(team && { teams: [{ namespace: "shop", ...team }] }),
    };
    federation.configs.put({ metadata: federation.systemRef(configName), spec });
    settings.set(settingsOf(spec));
    await this.#settle();
  }

  async relabel(name, labels) {
    const { members } = this.#app;
    members.set(name, { ...members.get(name).object.metadata, labels });
    this.fleet = { ...this.fleet, [`${name}.labels`]: labels };
    await this.#settle();
  }

  /**
   * Plans and applies an edit, and lets the controller settle. A partial input has only the manifests that change,
   * so `plan` has to find for itself what else they bear on.
   */
  async edit(edit, { isPartial = false } = {}) {
    const { host, clock, context } = this.#app;
    const { federation } = context;
    const before = this.snapshot();
    const applied = before.isInstalled ? manifestsOf(this.fleet, this.#clusters) : [];
    this.fleet = { ...this.fleet, ...edit };
    const all = manifestsOf(this.fleet, this.#clusters);
    const changed = all.filter((each) => !applied.some((other) => jsonEqual(each, other)));
    const prune = !isPartial || applied.some(({ kind }) => !all.some((each) => each.kind === kind));
    const options = { manifests: prune ? all : changed, name: "shop", namespace: "shop", prune };

    const { clusters, rollouts = [] } = await plan(host, options);
    // `apply` prunes a preference last, and the scheduler may divide the workload once more just before that.
    if (!this.fleet["preference.exists"] && federation.preferences.objects.has("shop/web"))
      federation.preferences.erase("shop/web");
    // An apply is no transaction, so a controller that is running may act between two changes that have no order.
    const owners = new Set(Object.keys(edit).map((field) => field.split(".")[0]));
    const pause = owners.size > 1 ? this.#app.restart({ afterMs: 1000 }) : clock.advance(1000);
    // The clock runs meanwhile, since an apply that meets the controller's writes waits before it tries again.
    await Promise.all([apply(host, { ...options, review: () => true }), pause]);
    await this.#settle();
    const changes = new Map(
      clusters.flatMap(({ name, changes }) => changes.map((change) => [`${name} ${change.kind}`, change])),
    );
    return { input: options.manifests, changes, rollouts, before, after: this.snapshot() };
  }

  /** Ends the suspensions of the objects that have been pruned, which no input can reach. */
  async resumePruned() {
    for (const { federated } of types) {
      const resource = this.#app.host.resource(federated);
      for (const [key, { metadata }] of [...resource.objects])
        if (metadata.deletionTimestamp)
          resource.edit(key, { metadata: { annotations: { "fedkit.io/suspended": null } } });
    }
    await this.#settle();
  }

  /** As the member's own autoscaler with no load: it keeps a workload that runs within its bounds. */
  #runAutoscaler(server) {
    const [scalers, workloads] = [autoscalers, defaultTypes.deployments].map(({ target }) =>
      server.resource(target),
    );
    const scale = () => {
      const bounds = scalers.objects.get("shop/scaler")?.spec;
      const running = workloads.objects.get("shop/web")?.spec.replicas;
      if (!bounds || !running || !this.#isAutoscaled()) return;
      const replicas = Math.min(Math.max(running, bounds.minReplicas), bounds.maxReplicas);
      workloads.edit("shop/web", { spec: { replicas } });
    };
    const { onEdit } = workloads;
    scalers.onEdit = () => this.#app.clock.startTimer(scale, 15_000);
    workloads.onEdit = (...edit) => {
      onEdit(...edit);
      scalers.onEdit();
    };
  }

  /** Whether the controller leaves the workload's replicas to the members. */
  #isAutoscaled() {
    return hasAnnotation(this.#app.onHost("deployments").objects.get("shop/web"), "autoscaled");
  }

  /** What the members have, and what the host says of it. */
  snapshot() {
    const { host, context } = this.#app;
    const kindsWith = (test) =>
      types.flatMap(({ federated, target }) =>
        [...host.resource(federated).objects.values()].some(test) ? target.kind : [],
      );
    return {
      fleet: this.fleet,
      isInstalled: host.resource(builtInTypes.namespaces).objects.has("shop"),
      isAutoscaled: this.#isAutoscaled(),
      copies: this.#copies(),
      held: this.#held(),
      suspended: this.#reported("Suspended"),
      app: context.federation.apps.objects.get("shop/shop")?.status,
      kinds: kindsWith(({ metadata }) => !metadata.deletionTimestamp),
      kindsInApp: kindsWith(appOf),
    };
  }

  #copies() {
    return new Map(
      this.#clusters.flatMap((name) =>
        targets.flatMap((target) =>
          [...this.#app.servers[name].resource(target).objects.values()].map((copy) => [
            `${name} ${target.kind}`,
            copy,
          ]),
        ),
      ),
    );
  }

  /** The copies in the clusters that `clustersOf` names for each federated object. */
  #copiesBy(clustersOf) {
    return types.flatMap(({ federated, target }) =>
      [...this.#app.host.resource(federated).objects.values()]
        .flatMap(clustersOf)
        .map((name) => `${name} ${target.kind}`),
    );
  }

  #reported(wanted) {
    return this.#copiesBy(({ status }) =>
      (status?.clusters ?? []).filter((entry) => entry.status === wanted).map(({ name }) => name),
    );
  }

  /** Status says "Suspended" of a copy that is held too, and a deleted object leaves its holds in a RemovalHold. */
  #held() {
    const suspended = this.#reported("Suspended");
    const listed = this.#copiesBy((object) =>
      annotationOf(object, "heldRemovals").map((id) => id.split(":")[0]),
    );
    const recorded = [...this.#app.context.federation.removalHolds.objects.values()].flatMap(({ spec }) =>
      spec.removals.map(({ cluster }) => `${cluster} ${spec.object.target.kind}`),
    );
    return [
      ...this.#reported("RemovalHeld"),
      ...listed.filter((copy) => suspended.includes(copy)),
      ...recorded,
    ];
  }
}

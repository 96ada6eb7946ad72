import { defaultTypes } from "@fedkit/federation-client";
import { isManaged, readyCondition } from "@fedkit/federation-core/api";
import { builtInTypes, customResourceDefinitions } from "@fedkit/kube-client";
import { describe, expect, it, onTestFinished } from "vitest";
import { countRequests } from "../testbed/counting.js";
import { FaultyProxy } from "../testbed/faulty-proxy.js";
import { conditionOf, entryOf, eventually, stays } from "../testbed/observe.js";
import { relayTo } from "../testbed/relay.js";
import { on } from "../testbed/samples.js";
import { stallDelete } from "../testbed/stalled-delete.js";
import { Testbed } from "../testbed/testbed.js";

const quickWatches = "--watch-timeout=3s";
const bed = await Testbed.federated({ controllerArgs: [quickWatches] });
const { federation } = bed;
const namespace = await bed.namespace();
const create = (name, spec = {}) =>
  bed.create(defaultTypes.configMaps, { namespace, name }, { template: { data: { color: "red" } }, ...spec });
const colorIn = async (subject, cluster) => (await subject.copy(cluster))?.data.color;
const paint = (subject, color) => subject.patch({ spec: { template: { data: { color } } } });

describe("isolation", () => {
  it("serves a while b's Secret is missing, across a restart, and heals b when it is restored", async () => {
    const secrets = bed.host.resource(builtInTypes.secrets);
    const ref = federation.systemRef((await federation.cluster("b")).spec.secretRef.name);
    const { data } = await secrets.get(ref);
    await secrets.delete(ref);
    await bed.startController(quickWatches);
    const cluster = await federation.waitForCluster("b", { ready: false });
    expect(readyCondition(cluster)).toMatchObject({
      reason: "ClusterConfigMalformed",
      message: expect.stringContaining(ref.name),
    });

    const subject = await create("no-secret");
    await eventually(async () => (await subject.get()).status?.clusters).toMatchObject([
      { name: "a" },
      { status: "ClusterNotReady" },
    ]);
    expect(await colorIn(subject, "a")).toBe("red");
    await secrets.create({ metadata: ref, data });
    await subject.propagated();
  });

  it("serves a while b forbids listing one type", async () => {
    const roles = bed.clients.b.resource(builtInTypes.clusterRoles);
    const ref = { name: "kubefed-controller-manager:b-host" };
    const { rules } = await roles.get(ref);
    await roles.patch(ref, { rules: [{ ...rules[0], resources: ["namespaces", "secrets"] }, rules[1]] });
    await bed.startController(quickWatches);

    const subject = await create("forbidden");
    const secret = await bed.create(defaultTypes.secrets, { namespace, name: "allowed" }, {});
    await eventually(async () => (await subject.get()).status?.clusters).toEqual([
      { name: "a" },
      {
        name: "b",
        status: "CachedRetrievalFailed",
        message: expect.stringContaining('cannot list resource "configmaps"'),
      },
    ]);
    await secret.propagated();
    await roles.patch(ref, { rules });
    await subject.propagated();
  });

  it("edits the same object in a while b is frozen but still counts as ready", async () => {
    await bed.configureForTest({ clusterHealthCheck: { failureThreshold: 1000 } });
    const subject = await create("frozen");
    await subject.propagated();
    bed.fleet.cluster("b").freeze();
    onTestFinished(() => bed.fleet.cluster("b").thaw());
    for (const color of ["green", "blue"]) {
      await paint(subject, color);
      await eventually(async () => (await subject.get()).status).toMatchObject({
        observedGeneration: (await subject.get()).metadata.generation,
        clusters: [{ name: "a" }, { name: "b", status: "InProgress" }],
      });
      expect(await colorIn(subject, "a")).toBe(color);
    }
    bed.fleet.cluster("b").thaw();
    await subject.propagated();
    expect(await colorIn(subject, "b")).toBe("blue");
  });
});

it("while b is down: deletes what b never held, holds the rest, and catches up on its return", async () => {
  const [onlyA, both, moved, edited] = await Promise.all([
    create("only-a", { placement: on("a") }),
    create("both"),
    create("moved"),
    create("edited"),
  ]);
  await Promise.all([onlyA, both, moved, edited].map((subject) => subject.propagated()));
  const bringBack = await bed.stopMember("b");

  await Promise.all([onlyA.delete(), both.delete(), moved.place(on("a"))]);
  await onlyA.gone();
  await eventually(async () => (await both.get()).status.clusters).toMatchObject([
    { name: "b", status: "ClusterNotReady" },
  ]);
  await both.goneFrom("a");

  await bringBack();
  await both.gone();
  expect(await both.copy("b")).toBeUndefined();
  await moved.goneFrom("b");
  await edited.editCopy("b", { data: { color: "green" } });
  await eventually(() => colorIn(edited, "b")).toBe("red");
});

/** Routes the controller's way to the host through a proxy, until the test ends. */
async function proxyToHost() {
  const proxy = await FaultyProxy.before(bed.fleet.cluster("host"));
  onTestFinished(() => bed.startController(quickWatches).finally(() => proxy.close()));
  await bed.startController("--kubeconfig", bed.fleet.kubeconfigPath, "--master", proxy.url);
  return proxy;
}

describe("a host that forbids one type's watch", () => {
  const stateOf = async ({ name }) =>
    (await federation.typeConfigs.get(federation.systemRef(name))).status.propagationController;

  it("shows in that type's status and in /readyz, and stops no other type", async () => {
    const allow = (await proxyToHost()).forbid(/federateddeployments\?/);
    await eventually(() => stateOf(defaultTypes.deployments)).toBe("NotRunning");
    expect(await bed.controller.get("/readyz")).toMatchObject({
      status: 503,
      body: expect.stringMatching(/Forbidden/),
    });
    await (await create("beside-forbidden")).propagated();
    expect(await stateOf(defaultTypes.configMaps)).toBe("Running");
    allow();
    await eventually(() => stateOf(defaultTypes.deployments)).toBe("Running");
    await bed.controller.ready();
  });

  it("hides a FederatedNamespace's deletion and return only until the next list", async () => {
    const proxy = await proxyToHost();
    const name = await bed.namespace(on("a"));
    const subject = await bed.create(
      defaultTypes.configMaps,
      { namespace: name, name: "follower" },
      { template: {} },
    );
    await subject.propagated();
    const allow = proxy.forbid(/federatednamespaces\?/);
    await eventually(() => stateOf(defaultTypes.namespaces)).toBe("NotRunning");

    const [namespaces, ref] = [
      bed.host.resource(defaultTypes.namespaces.federated),
      { namespace: name, name },
    ];
    await namespaces.delete(ref);
    await namespaces.patch(ref, { metadata: { finalizers: null } });
    await bed.create(defaultTypes.namespaces, ref, { placement: on("a", "b") });
    allow();
    await subject.matching("a", "b");
  });
});

describe("a deletion that races the claim", () => {
  const { federated } = defaultTypes.configMaps;

  /** Runs `act` when the controller's claim of the object is about to reach the host. */
  async function beforeClaim(name, act) {
    const proxy = await proxyToHost();
    await (await create(`before-${name}`)).propagated();
    proxy.onRequest = async ({ method, url }) => {
      if (method !== "PATCH" || !url.endsWith(`/${name}`)) return;
      proxy.onRequest = undefined;
      await act(proxy);
    };
  }

  it("makes no copy if the deletion wins, while the watch lags", async () => {
    const ref = { namespace, name: "short-lived" };
    let catchUp;
    await beforeClaim(ref.name, async (proxy) => {
      const release = proxy.delayWatches();
      await bed.host.resource(federated).delete(ref);
      catchUp = release;
    });
    const subject = await create(ref.name);
    await eventually(() => catchUp).toBeDefined();
    await stays(() => subject.copy("a"), undefined, 1000);
    catchUp();
  });

  it.each([
    { name: "overtaken", annotations: {}, left: undefined },
    { name: "overtaken-orphan", annotations: { "kubefed.io/orphan": "true" }, left: "unmanaged" },
  ])(
    "does what the finalizer would have done if both succeed: $name",
    async ({ name, annotations, left }) => {
      const ref = { namespace, name };
      let finishDelete;
      await beforeClaim(name, async () => (finishDelete = await stallDelete(bed, federated, ref)));
      const subject = await bed.create(defaultTypes.configMaps, { annotations, ...ref }, { template: {} });
      await subject.matching("a", "b");
      await finishDelete();
      await subject.gone();

      const stateIn = async (cluster) => {
        const copy = await subject.copy(cluster);
        return copy && (isManaged(copy) ? "managed" : "unmanaged");
      };
      await eventually(() => Promise.all(["a", "b"].map(stateIn))).toEqual([left, left]);
    },
  );
});

describe("recovery", () => {
  it("notices a link that has gone silent, and loses no event", async () => {
    await bed.configureForTest({ clusterHealthCheck: { failureThreshold: 1000, timeout: "1s" } });
    const relay = await relayTo(bed, "a");
    const subject = await create("silent");
    await subject.propagated();
    relay.silence();
    await subject.editCopy("a", { data: { color: "green" } });
    await eventually(() => colorIn(subject, "a")).toBe("red");
  });

  it("keeps a copy that is pinned to a member that is cut off", async () => {
    const relay = await relayTo(bed, "a");
    const subject = await create("pinned", { placement: on("a") });
    const { uid } = (await subject.matching("a")).a.metadata;
    await relay.cut();
    await eventually(async () => entryOf(await subject.get(), "a")?.status).toBe("ClusterNotReady");
    await relay.mend();
    await subject.propagated();
    expect((await subject.copy("a")).metadata.uid).toBe(uid);
  });

  it("starts with what was edited while it was away, and lists the version records once", async () => {
    const backlog = await Promise.all(Array.from({ length: 100 }, (_, index) => create(`backlog-${index}`)));
    const edited = await create("last-in-the-list");
    for (const subject of [...backlog, edited]) await subject.propagated();
    await bed.stopController();
    await Promise.all(backlog.map((subject) => subject.editCopy("a", { data: { color: "drifted" } })));
    await paint(edited, "blue");
    const listings = () =>
      countRequests(bed.host, ({ verb, resource }) => verb === "LIST" && resource === "propagatedversions");
    const listedBefore = await listings();

    await bed.startController(quickWatches);
    const writtenAt = async (subject, color) => {
      await eventually(() => colorIn(subject, "a")).toBe(color);
      return Number((await subject.copy("a")).metadata.resourceVersion);
    };
    const editAt = await writtenAt(edited, "blue");
    const repairsAt = await Promise.all(backlog.map((subject) => writtenAt(subject, "red")));
    expect(repairsAt.filter((at) => at < editAt).length).toBeLessThan(backlog.length / 2);
    // A machine that stalls can cost the controller its lead, and each new term lists again.
    const terms = bed.controller.logs.filter(({ msg }) => msg === "leading").length;
    expect((await listings()) - listedBefore).toBe(terms);
    await Promise.all(backlog.map((subject) => subject.delete().then(subject.gone)));
  });

  it("outlives a restart of the host with etcd compacted, and is not ready meanwhile", async () => {
    const subject = await create("host-restart");
    await subject.propagated();
    await bed.fleet.cluster("host").stop();
    await eventually(() => bed.controller.get("/readyz")).toMatchObject({ status: 503 });
    expect(await bed.controller.get("/healthz")).toEqual({ status: 200, body: "OK" });
    await subject.editCopy("a", { data: { color: "green" } });
    await eventually(() => colorIn(subject, "a")).toBe("red");

    await bed.fleet.compactStorage();
    await bed.fleet.cluster("host").start();
    await paint(subject, "blue");
    await eventually(() => colorIn(subject, "b")).toBe("blue");
    await bed.controller.ready();
  });
});

it("serves metrics, and logs no credential", async () => {
  const metrics = async () => (await bed.controller.get("/metrics")).body;
  await (await create("measured")).propagated();
  await eventually(metrics).toContain('kubefedcluster_total{state="ready",cluster="a"} 1');
  const body = await metrics();
  expect(body).toMatch(/^joined_cluster_total 2$/m);
  expect(body).toMatch(
    /^controller_runtime_reconcile_total\{controller="federatedconfigmap",result="success"\} [1-9]/m,
  );
  expect([...body.matchAll(/^# TYPE (\w+)/gm)].map(([, name]) => name)).toEqual(
    expect.arrayContaining([
      "cluster_health_status_duration_seconds",
      "cluster_client_connection_duration_seconds",
      "dispatch_operation_duration_seconds",
      "reconcile_federated_resources_duration_seconds",
      "controller_runtime_reconcile_errors_total",
      "controller_runtime_reconcile_time_seconds",
      "controller_runtime_reconcile_duration_seconds",
      "controller_runtime_reconcile_quantile_seconds",
      "controller_runtime_max_concurrent_reconciles",
      "controller_runtime_active_workers",
    ]),
  );
  expect(bed.controller.stdout).not.toMatch(RegExp(`eyJ|${bed.fleet.cluster("host").token}`));
});

describe("unknown is not absent", () => {
  it("keeps the settings when the KubeFedConfig vanishes", async () => {
    await federation.configs.delete(federation.systemRef("kubefed"));
    await (await create("no-config")).propagated();
    expect((await bed.controller.get("/readyz")).status).toBe(200);
  });

  it("deletes nothing when the FederatedNamespace CRD goes", async () => {
    const subject = await create("survivor");
    await subject.propagated();
    const crds = bed.host.resource(customResourceDefinitions);
    const ref = { name: "federatednamespaces.types.kubefed.io" };
    await crds.delete(ref);
    await eventually(() => crds.find(ref)).toBeUndefined();
    await eventually(async () => conditionOf(await subject.get()).reason).toBe("ComputePlacementFailed");
    await stays(() => Promise.all([colorIn(subject, "a"), colorIn(subject, "b")]), ["red", "red"], 1000);
  });
});

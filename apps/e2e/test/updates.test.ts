// Updates that a server-side apply can't make alone, and what is divided along with the replicas.
import { createCrd } from "@fedkit/crd-fixtures";
import { apply, drain, join, plan, undrain } from "@fedkit/federation-client/admin";
import { builtInTypeOf } from "@fedkit/federation-core/manifests";
import { KubeClient, builtInTypes, loadKubeConfig } from "@fedkit/kube-client";
import { defaultControllers } from "@fedkit/local-clusters";
import { describe, expect, it, onTestFinished } from "vitest";
import { fleetFor } from "../testbed/fleets.js";
import { serveMetrics } from "../testbed/metrics-api.js";
import { eventually, settled, stays } from "../testbed/observe.js";
import { manifest, podTemplate, workload } from "../testbed/samples.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({
  agents: ["b"],
  config: { ...calmHealth, controllerDuration: { availableDelay: "1s" } },
  controllers: [...defaultControllers, "disruption"],
});
await Promise.all(bed.members.map((name) => bed.fleet.cluster(name).addNode()));
const namespace = await bed.namespace();

const text = { type: "string" };
const object = (properties, more = {}) => ({ type: "object", properties, ...more });
const widgetSpec = object({
  listeners: {
    type: "array",
    items: object({ port: { type: "integer" }, host: text }, { required: ["port"] }),
    "x-kubernetes-list-type": "map",
    "x-kubernetes-list-map-keys": ["port"],
  },
  source: object(
    { git: text, oci: text, note: text },
    { oneOf: [{ required: ["git"] }, { required: ["oci"] }] },
  ),
  storage: object(
    { mode: text, size: text, owner: text },
    { "x-kubernetes-validations": [{ rule: "self.mode == 'Disk' || !has(self.size)" }] },
  ),
  tags: { type: "object", additionalProperties: text, "x-kubernetes-map-type": "atomic" },
});
const widgets = { group: "example.com", version: "v1", plural: "widgets", kind: "Widget", namespaced: true };
const versions = [
  { name: "v1", served: true, storage: true, schema: { openAPIV3Schema: object({ spec: widgetSpec }) } },
];
for (const client of Object.values(bed.clients)) {
  const names = { kind: "Widget", plural: "widgets" };
  const spec = { group: "example.com", scope: "Namespaced", names, versions };
  await createCrd(client, { metadata: { name: "widgets.example.com" }, spec });
}

const inputOf = (manifests, rules = []) => ({ namespace, manifests, policy: { rules } });
const store = async (...input) => (await apply(bed.host, inputOf(...input))).waitUntilReady();
const planned = async (...input) =>
  (await plan(bed.host, inputOf(...input))).clusters.map(({ changes }) =>
    changes.filter(({ kind }) => kind !== "Namespace"),
  );
const changedLines = ({ diff }) =>
  diff.filter((line) => /^[+-]/.test(line)).map((line) => line.replace(/ +/, " "));

/** A manifest's copy in a member. */
function copyOf({ apiVersion, kind, metadata: { name } }, client = bed.clients.a) {
  const resource = client.resource(kind === "Widget" ? widgets : builtInTypeOf(apiVersion, kind));
  const ref = { namespace, name };
  return {
    get: () => resource.get(ref),
    spec: async () => (await resource.find(ref))?.spec,
    owners: async () =>
      (await resource.get(ref)).metadata.managedFields
        .filter(({ fieldsV1 }) => fieldsV1["f:spec"])
        .map(({ manager }) => manager),
    edit: (change) => resource.update(ref, ({ spec }) => void change(spec), { fieldManager: "someone" }),
  };
}

const service = (name, spec) => manifest("Service", name, { spec });
const widget = (name, spec) => manifest("Widget", name, { spec }, "example.com/v1");
function pods(kind, name, { container = {}, pod = {}, ...spec } = {}) {
  const template = podTemplate(name, container);
  Object.assign(template.spec, pod);
  const replicas = kind === "DaemonSet" ? undefined : 0;
  return manifest(kind, name, { spec: { ...workload(name).spec, replicas, template, ...spec } }, "apps/v1");
}
const deployment = (name, spec) => pods("Deployment", name, spec);
const budgetFor = ({ metadata, spec: { selector } }, spec) =>
  manifest("PodDisruptionBudget", metadata.name, { spec: { selector, ...spec } }, "policy/v1");
const containerIn = (spec) => spec.template.spec.containers[0];
const withContainer = (name, container) => deployment(name, { container });
const http = { name: "http", port: 80 };

describe("a change by hand is put back", async () => {
  const cases = [
    [
      service("port", { ports: [http] }),
      ({ ports }) => Object.assign(ports[0], { port: 81, targetPort: 81 }),
    ],
    [service("unnamed-port", { ports: [{ port: 80 }] }), ({ ports }) => (ports[0].port = 81)],
    [service("protocol", { ports: [http] }), ({ ports }) => (ports[0].protocol = "UDP")],
    [
      service("dns", {
        ports: [
          { name: "tcp", port: 53 },
          { name: "udp", port: 53, protocol: "UDP" },
        ],
      }),
      ({ ports }) => (ports[0].port = 54),
    ],
    [
      withContainer("container-port", { ports: [{ containerPort: 80 }] }),
      (spec) => (containerIn(spec).ports[0].containerPort = 81),
    ],
    [withContainer("container-name", {}), (spec) => (containerIn(spec).name = "other")],
    [
      withContainer("env-name", { env: [{ name: "A", value: "1" }] }),
      (spec) => (containerIn(spec).env[0].name = "B"),
    ],
    [
      withContainer("env-source", { env: [{ name: "A", value: "1" }] }),
      (spec) =>
        (containerIn(spec).env = [{ name: "A", valueFrom: { secretKeyRef: { name: "s", key: "k" } } }]),
    ],
    [
      deployment("probe-and-volume", {
        container: {
          livenessProbe: { httpGet: { port: 80 } },
          volumeMounts: [{ name: "data", mountPath: "/data" }],
        },
        pod: { volumes: [{ name: "data", configMap: { name: "data" } }] },
      }),
      (spec) => {
        containerIn(spec).livenessProbe = { exec: { command: ["true"] } };
        containerIn(spec).volumeMounts[0].mountPath = "/other";
        spec.template.spec.volumes = [{ name: "data", emptyDir: {} }];
      },
    ],
    [
      deployment("strategy", { strategy: { type: "Recreate" } }),
      (spec) => (spec.strategy = { type: "RollingUpdate" }),
    ],
    [
      widget("listener", { listeners: [{ port: 80, host: "a" }] }),
      ({ listeners }) => (listeners[0].port = 81),
    ],
    [widget("source", { source: { git: "a" } }), (spec) => (spec.source = { oci: "b" })],
    [
      manifest(
        "Ingress",
        "atomic-union",
        { spec: { defaultBackend: { service: { name: "web", port: { number: 80 } } } } },
        "networking.k8s.io/v1",
      ),
      (spec) => (spec.defaultBackend.service.port = { name: "http" }),
    ],
  ].map(([given, change]) => ({ name: given.metadata.name, given, change }));

  it("after an install", async () => {
    await apply(bed.host, inputOf(cases.map(({ given }) => given)));
    for (const { given } of cases) await eventually(copyOf(given).spec).toBeDefined();
  });

  it.for(cases)("$name", async ({ given, change }) => {
    const copy = copyOf(given);
    const before = await copy.get();
    await copy.edit(change);
    await eventually(() => copy.owners(), 15_000).toEqual(["fedkit"]);
    expect(await copy.spec()).toEqual(before.spec);
  });

  it("and what the member added stays, as plan says", async () => {
    const given = service("added", { ports: [http], selector: { app: "web" } });
    const copy = copyOf(given);
    await store([given]);
    await bed.stopController();
    await copy.edit((spec) => {
      spec.ports = [
        { name: "metrics", port: 9090 },
        { name: "http", port: 81 },
      ];
      spec.selector.hash = "1";
    });
    const [[change], others] = await planned([given]).finally(() => bed.startController());
    expect(changedLines(change)).toEqual([
      "- port: 81",
      "+ port: 80",
      "- targetPort: 81",
      "+ targetPort: 80",
    ]);
    // The way to an agent's member leads through the controller.
    expect(others).toMatchObject([{ action: "unknown" }]);
    await eventually(copy.spec).toMatchObject({
      ports: [{ port: 9090 }, http],
      selector: { app: "web", hash: "1" },
    });
  });
});

describe("a change of the manifest is made in place, as plan says", () => {
  const volume = (name, source) => deployment(name, { pod: { volumes: [{ name: "data", ...source }] } });
  const recreate = { strategy: { type: "Recreate" } };
  const onDelete = { updateStrategy: { type: "OnDelete" } };
  const cases = [
    {
      from: deployment("recreate"),
      to: deployment("recreate", recreate),
      has: ({ strategy }) => ({ strategy }),
      is: recreate,
    },
    {
      from: deployment("empty", { strategy: {} }),
      to: deployment("empty", recreate),
      has: ({ strategy }) => ({ strategy }),
      is: recreate,
    },
    {
      from: deployment("null"),
      to: deployment("null", { strategy: { type: "Recreate", rollingUpdate: null } }),
      has: ({ strategy }) => ({ strategy }),
      is: recreate,
    },
    {
      from: pods("StatefulSet", "stateful"),
      to: pods("StatefulSet", "stateful", onDelete),
      has: ({ updateStrategy }) => ({ updateStrategy }),
      is: onDelete,
    },
    {
      from: pods("DaemonSet", "daemon"),
      to: pods("DaemonSet", "daemon", onDelete),
      has: ({ updateStrategy }) => updateStrategy.type,
      is: "OnDelete",
    },
    {
      from: volume("volume", {}),
      to: volume("volume", { hostPath: { path: "/data" } }),
      has: (spec) => Object.keys(spec.template.spec.volumes[0]).sort(),
      is: ["hostPath", "name"],
    },
    {
      from: withContainer("probe", { livenessProbe: { httpGet: { port: 80 } } }),
      added: (spec) =>
        Object.assign(containerIn(spec).livenessProbe, {
          httpGet: { port: 80, host: "x" },
          timeoutSeconds: 9,
        }),
      to: withContainer("probe", { livenessProbe: { tcpSocket: { port: 80 } } }),
      has: (spec) => [
        containerIn(spec).livenessProbe.httpGet,
        containerIn(spec).livenessProbe.timeoutSeconds,
      ],
      is: [undefined, 9],
    },
    {
      from: service("type", { type: "LoadBalancer", ports: [http] }),
      added: (spec) =>
        Object.assign(spec, { loadBalancerSourceRanges: ["192.0.2.0/24"], sessionAffinity: "ClientIP" }),
      to: service("type", { ports: [http] }),
      has: (spec) => [spec.type, spec.loadBalancerSourceRanges, spec.ports[0].nodePort, spec.sessionAffinity],
      is: ["ClusterIP", undefined, undefined, "ClientIP"],
    },
    {
      from: widget("mode", { storage: { mode: "Disk" } }),
      added: ({ storage }) => Object.assign(storage, { size: "1", owner: "member" }),
      to: widget("mode", { storage: { mode: "Memory" } }),
      has: ({ storage }) => storage,
      is: { mode: "Memory", owner: "member" },
    },
    {
      from: withContainer("lookalike", { env: [{ name: "A", value: "1" }] }),
      added: (spec) => containerIn(spec).env.push({ name: "THEIRS", value: "true" }),
      to: withContainer("lookalike", {
        env: [
          { name: "A", value: "1" },
          { name: "NEW", value: "true" },
        ],
      }),
      has: (spec) =>
        containerIn(spec)
          .env.map(({ name }) => name)
          .sort(),
      is: ["A", "NEW", "THEIRS"],
    },
  ].map((each) => ({ name: each.from.metadata.name, ...each }));

  it("after an install", async () => {
    await apply(bed.host, inputOf(cases.map(({ from }) => from)));
    for (const { from } of cases) await eventually(copyOf(from).spec).toBeDefined();
  });

  it.for(cases)("$name", async ({ to, added, has, is }) => {
    const copy = copyOf(to);
    const { uid } = (await copy.get()).metadata;
    if (added) await copy.edit(added);
    expect((await planned([to]))[0]).toMatchObject([{ action: "update" }]);
    await apply(bed.host, inputOf([to]));
    await eventually(async () => has(await copy.spec()), 15_000).toEqual(is);
    expect([(await copy.get()).metadata.uid, (await planned([to]))[0]]).toEqual([uid, []]);
  });

  it("even with the change from Replace, and at a takeover", async () => {
    const env = (name, source) => withContainer(name, { env: [{ name: "A", ...source }] });
    const valueFrom = { secretKeyRef: { name: "s", key: "k" } };
    await store([env("replaced", { value: "1" })], [{ match: {}, updateStrategy: "Replace" }]);
    const { metadata, spec } = env("theirs", { value: "1" });
    await bed.clients.a
      .resource(builtInTypes.deployments)
      .create({ metadata: { ...metadata, namespace }, spec }, { fieldManager: "someone" });
    const manifests = ["replaced", "theirs"].map((name) => env(name, { valueFrom }));
    expect((await planned(manifests))[0].map(changedLines)).toEqual(
      manifests.map(() => expect.arrayContaining(['- value: "1"'])),
    );
    await (await apply(bed.host, { ...inputOf(manifests), adopt: true })).waitUntilReady();
    for (const each of manifests)
      expect(containerIn(await copyOf(each).spec()).env).toEqual([{ name: "A", valueFrom }]);
  });

  it("but a mistake is still refused, and costs the member nothing", async () => {
    await store([service("mistake", { ports: [http] })]);
    const wrong = service("mistake", { ports: [http, { name: "wrong", port: 70_000 }] });
    await copyOf(wrong).edit(({ ports }) => ports.push({ name: "theirs", port: 9090 }));
    expect((await planned([wrong]))[0]).toMatchObject([
      { action: "fail", message: expect.stringContaining("70000") },
    ]);
  });
});

describe("a key that a member adds to an atomic map stays, and one that the manifest drops goes", () => {
  it.for([
    {
      name: "selector",
      make: (selector) => service("selector", { ports: [http], selector }),
      at: (spec) => spec.selector,
    },
    { name: "tags", make: (tags) => widget("tags", { tags }), at: (spec) => spec.tags },
    {
      name: "nodeSelector",
      make: (nodeSelector) => deployment("nodes", { pod: { nodeSelector } }),
      at: (spec) => spec.template.spec.nodeSelector,
    },
  ])("in $name", async ({ make, at }) => {
    const copy = copyOf(make({}));
    const keys = async () => at(await copy.spec());
    await store([make({ app: "web", tier: "1" })]);
    await copy.edit((spec) => Object.assign(at(spec), { hash: "1", app: "wrong" }));
    await eventually(keys).toEqual({ app: "web", tier: "1", hash: "1" });

    expect(changedLines((await planned([make({ app: "web" })]))[0][0])).toEqual(['- tier: "1"']);
    await store([make({ app: "web" })]);
    expect(await keys()).toEqual({ app: "web", hash: "1" });
    await copy.edit((spec) => (at(spec).app = "wrong"));
    await eventually(keys).toEqual({ app: "web", hash: "1" });
    await store([make(undefined)]);
    expect(await keys()).toBeUndefined();
  });

  it("however often it changes, which is no conflict", async () => {
    const given = service("often", { ports: [http], selector: { app: "web" } });
    const copy = copyOf(given);
    await store([given]);
    for (const hash of ["1", "2", "3", "4"]) {
      await copy.edit(({ selector }) => (selector.hash = hash));
      await eventually(
        async () =>
          (await copy.get()).metadata.managedFields.find(({ manager }) => manager === "fedkit").fieldsV1[
            "f:spec"
          ],
      ).toHaveProperty(["f:selector"]);
    }
    await store([given]);
    expect((await copy.spec()).selector).toEqual({ app: "web", hash: "4" });
  });

  it("even if both happen while no controller runs", async () => {
    const make = (selector) => service("unseen", { ports: [http], selector });
    const copy = copyOf(make({}));
    await store([make({ app: "web", tier: "1" })]);
    await bed.stopController();
    await copy.edit(({ selector }) => (selector.hash = "1"));
    await apply(bed.host, inputOf([make({ app: "web" })])).finally(() => bed.startController());
    await eventually(async () => (await copy.spec()).selector).toEqual({ app: "web", hash: "1" });
  });
});

it("a budget is divided with the replicas, and follows them", async () => {
  const web = deployment("web");
  const budget = (spec) => budgetFor(web, spec);
  const rules = (totalReplicas) => [
    { match: { kind: "Deployment" }, replicas: { totalReplicas, rebalance: true } },
  ];
  const parts = async () => {
    const copies = await Promise.all(bed.members.map((name) => copyOf(budget({}), bed.clients[name]).get()));
    return copies.map(({ spec, status }) => [
      spec.minAvailable ?? spec.maxUnavailable,
      status.disruptionsAllowed,
    ]);
  };
  const plannedParts = async (...input) =>
    (await planned(...input)).map((changes) =>
      changes
        .filter(({ kind }) => kind === "PodDisruptionBudget")
        .flatMap(changedLines)
        .filter((line) => /^\+ m..(Av|Unav)/.test(line))
        .join(),
    );

  const four = [web, budget({ minAvailable: 4 })];
  await store([budget({ minAvailable: 4 })]);
  expect(await plannedParts(four, rules(6))).toEqual(["+ minAvailable: 2", "+ minAvailable: 2"]);
  await store(four, rules(6));
  await eventually(parts).toEqual([
    [2, 1],
    [2, 1],
  ]);

  const writes = () => bed.memberWrites({ target: builtInTypeOf("policy/v1", "PodDisruptionBudget") });
  const before = await settled(writes);
  await bed.startController();
  await stays(writes, before, 1500);

  await drain(bed.host, { clusterName: "a" });
  await eventually(parts).toEqual([
    [0, 0],
    [4, 2],
  ]);
  await undrain(bed.host, { clusterName: "a" });
  await eventually(parts).toEqual([
    [2, 1],
    [2, 1],
  ]);

  await store([web, budget({ minAvailable: "75%" })], rules(8));
  await eventually(parts).toEqual([
    ["75%", 1],
    ["75%", 1],
  ]);
  await store([web, budget({ maxUnavailable: 4 })], rules(8));
  await eventually(parts).toEqual([
    [2, 2],
    [2, 2],
  ]);
  const { warnings } = await plan(bed.host, inputOf([web, budget({ minAvailable: 7 })], rules(8)));
  expect(warnings).toContainEqual(expect.stringContaining("none can be evicted in"));
});

it("a minimum of 0 stays 0 where the member supports it, and is 1 elsewhere", async () => {
  const gate = { "feature-gates": "HPAScaleToZero=true" };
  const fleet = await fleetFor({
    clusters: ["c"],
    apiServerFlags: gate,
    controllers: [...defaultControllers, "horizontalpodautoscaling"],
    controllerManagerFlags: {
      "horizontal-pod-autoscaler-sync-period": "1s",
      "horizontal-pod-autoscaler-downscale-stabilization": "1s",
    },
  });
  onTestFinished(() => fleet.stop());
  const member = await loadKubeConfig({ path: fleet.kubeconfigPath, context: "c" });
  const c = new KubeClient(member);
  await fleet.cluster("c").addNode();
  const metrics = await serveMetrics(c);
  metrics.value = 100;
  await join(bed.host, { clusterName: "c", member, hostClusterName: "host" });
  await bed.federation.waitForCluster("c");
  await eventually(() => c.resource(builtInTypes.namespaces).find({ name: namespace })).toBeDefined();

  const worker = deployment("worker");
  const external = { metric: { name: "queue" }, target: { type: "AverageValue", averageValue: "100" } };
  const spec = {
    scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "worker" },
    minReplicas: 0,
    maxReplicas: 9,
    metrics: [{ type: "External", external }],
  };
  const scaler = manifest("HorizontalPodAutoscaler", "worker", { spec }, "autoscaling/v2");
  const input = [[worker, scaler], [{ match: { kind: "Deployment" }, replicas: {} }]];
  const inEach = (given, field) => () =>
    Promise.all([bed.clients.a, c].map(async (client) => (await copyOf(given, client).spec())?.[field]));
  const replicas = inEach(worker, "replicas");
  await store(...input);
  expect([await inEach(scaler, "minReplicas")(), await replicas()]).toEqual([
    [1, 0],
    [1, 1],
  ]);

  metrics.value = 0;
  await eventually(replicas).toEqual([1, 0]);
  const { generation } = (await copyOf(worker, c).get()).metadata;
  await bed.startController();
  await store(...input);
  expect([(await planned(...input)).flat(), (await copyOf(worker, c).get()).metadata.generation]).toEqual([
    [],
    generation,
  ]);
  metrics.value = 300;
  await eventually(replicas).toEqual([1, 3]);

  // Its budget follows what the autoscalers run.
  const guard = budgetFor(worker, { minAvailable: 2 });
  expect(
    (await planned([guard]))
      .flat()
      .flatMap(changedLines)
      .filter((line) => line.includes("minAvailable")),
  ).toEqual([0, 0, 2].map((part) => `+ minAvailable: ${part}`));
  await store([guard]);
  expect(await inEach(guard, "minAvailable")()).toEqual([0, 2]);
  metrics.value = 0;
  await eventually(inEach(guard, "minAvailable")).toEqual([1, 0]);
});

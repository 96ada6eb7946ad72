import { createCrd, crdNamed, typeOf, withScale } from "@fedkit/crd-fixtures";
import { defaultTypes, federatedTypeFor } from "@fedkit/federation-client";
import { builtInTypes } from "@fedkit/kube-client";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { countWrites, eventually, settled, stays } from "../testbed/observe.js";
import { on, podTemplate, workload } from "../testbed/samples.js";
import { holdStarts, schedule } from "../testbed/scheduled.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

const periodMs = 1000;
const bed = await Testbed.federated({
  agents: ["b"],
  config: { ...calmHealth, scheduler: { unschedulablePeriod: `${periodMs}ms` } },
});
const nodes = {
  a: await bed.fleet.cluster("a").addNode({ cpu: "1" }),
  b: await bed.fleet.cluster("b").addNode(),
};
const namespace = await bed.namespace();
const { deployments, replicaSets } = defaultTypes;
await bed.federation.clusters.patch(bed.federation.systemRef("a"), { metadata: { labels: { foo: "bar" } } });

const weighted = (minReplicas?) => ({ a: { weight: 2, minReplicas }, b: { weight: 1, minReplicas } });
const needingOneCpu = (app) => workload(app, { resources: { requests: { cpu: "1" } } });
// A cluster's room is written some time after the pods have changed.
const hostWrites = () =>
  countWrites(bed.host, ({ group }) => ["types.kubefed.io", "scheduling.kubefed.io"].includes(group));
const writes = async () => [await hostWrites(), await bed.memberWrites(deployments)];

describe.each(["KubeFed", "Proportional"])("in %s mode", (mode) => {
  beforeAll(() => bed.configure({ scheduler: { mode } }));

  describe.each([deployments, replicaSets])("a $target.kind", (type) => {
    it.for([
      [
        { totalReplicas: 4, clusters: {} },
        { a: 2, b: 2 },
      ],
      [
        { totalReplicas: 6, clusters: weighted() },
        { a: 4, b: 2 },
      ],
      [
        { totalReplicas: 6, clusters: weighted(3) },
        { a: 3, b: 3 },
      ],
      [{ totalReplicas: 6, clusters: weighted(3), intersectWithClusterSelector: true }, { a: 6 }],
    ])("is split by %j into %j", async ([spec, split]) => {
      const placement = spec.intersectWithClusterSelector
        ? { clusterSelector: { matchLabels: { foo: "bar" } } }
        : on();
      const subject = await schedule(bed, namespace, spec, { type, placement });
      await subject.splits(split);
      await subject.runs({ b: 0, ...split });
      await eventually(subject.status).toMatchObject({
        conditions: [{ type: "Scheduled", status: "True" }],
        clusters: Object.entries(split).map(([name, replicas]) => ({ name, replicas })),
        unplacedReplicas: 0,
      });
    });
  });

  it.for([
    [false, { a: 1, b: 3 }],
    // The pod that stays pending in a would show when there is room again.
    [true, { a: 2, b: 3 }],
  ])(
    "with rebalance %s, what doesn't fit moves, and the split then holds still",
    async ([rebalance, split]) => {
      const name = bed.uniqueName();
      const subject = await schedule(
        bed,
        namespace,
        { totalReplicas: 4, rebalance },
        { name, template: needingOneCpu(name) },
      );
      await subject.splits(split);
      await subject.runs({ a: 1, b: 3 });
      expect((await subject.status()).clusters[0]).toMatchObject({ target: 1, reason: "Capacity" });
      await stays(writes, await settled(writes, 1500), 3 * periodMs);
      await subject.prefer({ totalReplicas: 0 });
      await eventually(() =>
        bed.clients.a.resource(builtInTypes.pods).list({ labelSelector: `app=${name}` }),
      ).toEqual([]);
    },
  );
});

it("takes another workload's stuck pods for no sign that a member is full", async () => {
  holdStarts(nodes.a);
  const rival = await bed.clients.a.resource(builtInTypes.deployments).create({
    metadata: { namespace, name: "rival" },
    ...workload("shared", { replicas: 2, resources: { requests: { cpu: "100" } } }),
  });
  onTestFinished(() => bed.clients.a.resource(builtInTypes.deployments).delete(rival.metadata));
  const selector = { matchExpressions: [{ key: "app", operator: "In", values: ["shared"] }] };
  const template = { spec: { selector, template: podTemplate("shared") } };
  const subject = await schedule(bed, namespace, { totalReplicas: 4 }, { template });
  await subject.runs({ a: 0, b: 2 });
  await stays(
    async () => (await subject.status()).clusters.map(({ reason }) => reason),
    ["Weight", "Weight"],
    3 * periodMs,
  );
});

it("scales down from the larger cluster, and beats retainReplicas with a warning", async () => {
  const clusters = { a: { weight: 1 }, b: { weight: 7 } };
  const subject = await schedule(bed, namespace, { totalReplicas: 8, clusters }, { retainReplicas: true });
  await subject.runs({ a: 1, b: 7 });
  await subject.prefer({ totalReplicas: 2, clusters: null });
  await subject.runs({ a: 1, b: 1 });
  expect(await subject.problems()).toEqual(["RetainReplicasOverridden"]);
});

it.for([
  [{ targetKind: "FederatedSecret" }, "UnsupportedTargetKind"],
  [{ targetKind: "FederatedReplicaSet" }, "TargetNotFound"],
  [{ clusters: { a: { weight: -1 } } }, "InvalidPreference"],
  [{ clusters: { a: { weight: 1, maxReplicas: 1 } } }, "UnplacedReplicas"],
])("reports %j in status and as an event", async ([spec, reason]) => {
  const subject = await schedule(bed, namespace, { totalReplicas: 3, ...spec });
  await eventually(async () => (await subject.status())?.conditions).toMatchObject([
    { status: "False", reason },
  ]);
  await eventually(() => bed.events(namespace)).toContainEqual(
    expect.objectContaining({ reason, involvedObject: expect.objectContaining(subject.ref) }),
  );
});

describe("drain", () => {
  async function drain(...flags) {
    onTestFinished(() => bed.succeed("undrain", "a"));
    return bed.fedkit("drain", "a", ...flags);
  }

  it("moves a StatefulSet despite its minimum, and lists what stays", async () => {
    await bed.succeed("enable", "statefulsets");
    const type = await bed.federation.type("statefulsets.apps");
    const moving = await schedule(
      bed,
      namespace,
      { totalReplicas: 3, rebalance: true, clusters: weighted(1) },
      { type, name: "db" },
    );
    const stranded = await schedule(
      bed,
      namespace,
      { totalReplicas: 1, clusters: { a: { weight: 1 } } },
      { name: "local" },
    );
    await (
      await bed.create(defaultTypes.configMaps, { namespace, name: "zone" }, { placement: on("a") })
    ).propagated();
    await moving.runs({ a: 2, b: 1 });
    await stranded.runs({ a: 1 });

    expect(await drain("--dry-run")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("db: 2 left"),
    });
    expect((await bed.federation.cluster("a")).metadata.annotations).not.toHaveProperty([
      "fedkit.io/drained",
    ]);
    const { code, stdout } = await drain();
    expect({ code, end: stdout.split("\n").slice(-6) }).toEqual({
      code: 0,
      end: [
        "Cluster a is drained.",
        "Staying in a:",
        `  FederatedDeployment ${namespace}/local: 1 left, with nowhere to go`,
        `  FederatedConfigMap ${namespace}/zone: pinned, since no preference governs it`,
        expect.stringMatching(/^Done on the host /),
        "",
      ],
    });
    expect([(await moving.copy("a")).spec.replicas, (await moving.copy("b")).status.readyReplicas]).toEqual([
      0, 3,
    ]);

    await bed.succeed("undrain", "a");
    await moving.runs({ a: 2, b: 1 });
  });

  it("times out while a custom kind's replacements are not ready, and leaves the mark", async () => {
    const crd = withScale(crdNamed("Pool"), { specReplicasPath: ".spec.size" });
    await Promise.all(Object.values(bed.clients).map((client) => createCrd(client, crd)));
    await bed.succeed("enable", "pools");
    const type = federatedTypeFor(typeOf(crd));
    const scheduling = {
      replicasPath: "/spec/size",
      readyReplicasPath: "/status/up",
      selectorPath: "/spec/labels",
    };
    await bed.federation.typeConfigs.patch(bed.federation.systemRef(type.name), { spec: { scheduling } });
    const subject = await schedule(
      bed,
      namespace,
      { totalReplicas: 4 },
      { type, template: { spec: { labels: { pool: "x" } } } },
    );
    await eventually(async () => (await subject.copy("b"))?.spec.size).toBe(2);

    // On a busy machine, a second can end before the first answer.
    await eventually(() => drain("--timeout=1s")).toMatchObject({
      code: 255,
      stderr: expect.stringMatching(/^fedkit: Timed out .*it stays drained.* 2 of FederatedPool .*\n$/),
    });
    await subject.splits({ a: 2, b: 4 });
    await eventually(async () => (await subject.copy("b")).spec.size).toBe(4);
    await bed.clients.b
      .resource(type.target)
      .patch(subject.ref, { status: { up: 4 } }, { subresource: "status" });
    expect(await drain()).toMatchObject({ code: 0 });
    expect((await subject.copy("a")).spec.size).toBe(0);
  });

  it("names the clusters when given a wrong one", async () => {
    expect(await bed.fedkit("drain", "nope")).toMatchObject({
      code: 255,
      stderr: 'fedkit: No cluster "nope" is joined. Choose one of: a, b.\n',
    });
  });
});

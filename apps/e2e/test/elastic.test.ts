// Clusters that are chosen, weights by label and room, full clusters, and Kubernetes's own autoscaler.
import { federatedTypeFor } from "@fedkit/federation-client";
import { apply, plan, readManifests, readPolicy, rolloutStatus } from "@fedkit/federation-client/admin";
import { builtInTypeOf } from "@fedkit/federation-core/manifests";
import { builtInTypes } from "@fedkit/kube-client";
import { defaultControllers } from "@fedkit/local-clusters";
import { expect, it, onTestFinished } from "vitest";
import { serveMetrics } from "../testbed/metrics-api.js";
import { comesToMatch, eventually, stays } from "../testbed/observe.js";
import { relayTo } from "../testbed/relay.js";
import { workload } from "../testbed/samples.js";
import { schedule } from "../testbed/scheduled.js";
import { Testbed } from "../testbed/testbed.js";

const bed = await Testbed.federated({
  members: ["a", "b", "c"],
  controllers: [...defaultControllers, "horizontalpodautoscaling", "resourcequota"],
  controllerManagerFlags: {
    "horizontal-pod-autoscaler-sync-period": "1s",
    "horizontal-pod-autoscaler-downscale-stabilization": "1s",
  },
  config: {
    clusterHealthCheck: { period: "500ms", timeout: "10s", failureThreshold: 2 },
    controllerDuration: { unavailableDelay: "1s", availableDelay: "1s" },
    scheduler: { mode: "Proportional", unschedulablePeriod: "1s" },
  },
});
const [nodes, metrics] = [{}, {}];
await Promise.all([
  ...bed.members.map(async (name) => (nodes[name] = await bed.fleet.cluster(name).addNode())),
  ...Object.entries(bed.clients).map(async ([name, client]) => (metrics[name] = await serveMetrics(client))),
]);
const autoscalers = builtInTypeOf("autoscaling/v2", "HorizontalPodAutoscaler");

const clusterRef = (name) => bed.federation.systemRef(name);
const label = (name, labels) => bed.federation.clusters.patch(clusterRef(name), { metadata: { labels } });
const roomOf = async (name) => (await bed.federation.cluster(name)).status.room;

/** One of the examples, in a namespace of its own. */
async function example(manifestPath, policyPath) {
  const namespace = await bed.namespace();
  const manifests = await readManifests([`../../examples/${manifestPath}`]);
  const input = { namespace, manifests, policy: await readPolicy(`../../examples/${policyPath}`) };
  const { name } = manifests[0].metadata;
  const inEach = (type, read) => async () => {
    const copies = bed.members.map((member) => bed.clients[member].resource(type).find({ namespace, name }));
    return (await Promise.all(copies)).map((copy) => (copy ? read(copy) : "-")).join(" ");
  };
  return {
    input,
    ref: { namespace, name },
    inEach,
    ready: inEach(builtInTypes.deployments, ({ status }) => status.readyReplicas ?? 0),
    store: async () => (await apply(bed.host, input)).waitUntilReady(),
  };
}

it("an app on two of three clusters survives losing one, and is drained and rebalanced", async () => {
  await label("a", { region: "eu", zone: "1", site: "on-premises" });
  await label("b", { region: "eu", zone: "2" });
  await label("c", { region: "eu", zone: "1" });
  const link = await relayTo(bed, "a");
  const { input, ref, ready, inEach, store } = await example("app/app.yaml", "placement.yaml");
  const fedkit = (...args) => bed.succeed(...args, "hello", "-n", ref.namespace);
  onTestFinished(() =>
    bed.federation.apps.patch(ref, { metadata: { annotations: { "fedkit.io/suspended": "true" } } }),
  );
  input.policy.app.placement.replaceAfter = "3s";

  const preview = await plan(bed.host, input);
  expect(preview.rollouts[0].moves.map(({ action, cluster }) => `${action} ${cluster}`)).toEqual([
    "add a",
    "add b",
  ]);
  expect(preview.clusters.map(({ changes }) => changes.length)).toEqual([3, 3, 0]);
  await store();
  expect([await ready(), await inEach(builtInTypes.configMaps, () => "yes")()]).toEqual([
    "2 2 -",
    "yes yes -",
  ]);
  expect(await fedkit("status", "deployment")).toMatch(
    /a +yes +Chosen \(group eu\): It is preferred for site[^]*b +yes +Chosen \(group eu\): It spreads the app to zone=2[^]*c +no +Its app has not chosen it: Group eu has enough/,
  );

  expect(await bed.succeed("status")).toMatch(RegExp(`${ref.namespace}/hello +yes +a, b\n`));

  const { apiVersion, kind, spec } = await bed.federation.cluster("b");
  const relabelled = { apiVersion, kind, spec, metadata: { ...clusterRef("b"), labels: { region: "us" } } };
  const { rollouts, clusters } = await plan(bed.host, { manifests: [relabelled] });
  expect(rollouts[0].moves).toMatchObject([
    { cluster: "b", action: "leave", why: "Its labels don't match group eu" },
    { cluster: "c", action: "add" },
  ]);
  expect(clusters.map(({ changes }) => changes.map(({ action }) => action).join())).toEqual([
    "",
    "delete,delete,delete",
    "create,create,create",
  ]);

  await link.cut();
  await comesToMatch(() => rolloutStatus(bed.host, ref), {
    ready: true,
    clusters: [{ name: "b" }, { name: "c" }],
  });
  await eventually(ready).toBe("2 2 2");
  expect(await fedkit("status", "app")).toMatch(/a +eu +Refused +It is not ready/);
  // On a busy machine, a healthy cluster can take that long to scale.
  await bed.federation.apps.patch(ref, { spec: { placement: { replaceAfter: "1h" } } });
  await link.mend();
  await eventually(ready).toBe("- 2 2");

  await comesToMatch(() => rolloutStatus(bed.host, ref), {
    placement: { clusters: [{ why: "Group eu has enough clusters without it" }, {}, {}] },
  });
  expect(await fedkit("rebalance")).toMatch(
    /is changing its clusters:\n {2}add a: .*\n {2}leave c: A rebalance/,
  );
  await eventually(ready).toBe("2 2 -");

  onTestFinished(() => bed.succeed("undrain", "b"));
  expect(await bed.succeed("drain", "b")).not.toContain("Staying");
  expect(await ready()).toMatch(/^2 . 2$/);
  await eventually(ready).toBe("2 - 2");
});

it("a new cluster takes its share by label", async () => {
  await label("a", { size: "large" });
  await label("b", { size: "small" });
  await bed.federation.clusters.delete(clusterRef("c"));
  const { ready, store } = await example("app/app.yaml", "weights.yaml");
  await store();
  expect(await ready()).toBe("8 4 -");
  await bed.join("c");
  await label("c", { size: "small" });
  await eventually(ready).toBe("6 3 3");
});

it("load raises replicas across the fleet, without the host and through a failover", async () => {
  const link = await relayTo(bed, "a");
  const { input, ref, ready, inEach, store } = await example(
    "autoscaling/app.yaml",
    "autoscaling/fedkit.yaml",
  );
  const bounds = inEach(autoscalers, ({ spec }) => `${spec.minReplicas}-${spec.maxReplicas}`);
  const load = (...values) => values.forEach((value, index) => (metrics[bed.members[index]].value = value));
  await store();
  await eventually(async () => [await ready(), await bounds()]).toEqual(["1 1 1", "1-4 1-4 1-4"]);

  load(400, 200, 200);
  await eventually(ready).toBe("4 2 2");
  await bed.stopController();
  load(300, 900, 300);
  await eventually(ready).toBe("3 4 3");
  await bed.startController();
  await comesToMatch(() => bed.federation.preferences.get(ref), { status: { replicas: 10 } });
  expect((await plan(bed.host, input)).clusters.flatMap(({ changes }) => changes)).toEqual([]);
  expect((await apply(bed.host, input)).changes.filter(({ action }) => action !== "unchanged")).toEqual([]);
  const state = async () => [await ready(), await bed.memberWrites({ target: autoscalers })];
  await stays(state, ["3 4 3", (await state())[1]], 2000);

  await link.cut();
  load(300, 900, 600);
  await eventually(ready).toBe("3 6 6");
  expect(await bounds()).toMatch(/^1-4 [12]-6 [12]-6$/);
  await link.mend();
  // The cluster that is back starts with its part of what the fleet runs.
  await eventually(async () => [await ready(), await bounds()]).toEqual(["4 4 4", "4-4 4-4 4-4"]);
});

it("kubectl and an autoscaler on the host drive a preference's total, which apply leaves alone", async () => {
  const { input, ref, ready, store } = await example("app/app.yaml", "app/fedkit.yaml");
  await store();
  await bed.kubectl("scale", "rsp/hello", "--replicas=6", "-n", ref.namespace);
  await eventually(ready).toBe("2 2 2");
  const scale = () => bed.federation.preferences.get(ref, { subresource: "scale" });
  await comesToMatch(scale, { spec: { replicas: 6 }, status: { replicas: 6, selector: "app in (hello)" } });

  const [, { spec }] = await readManifests(["../../examples/autoscaling/app.yaml"]);
  const scaleTargetRef = {
    apiVersion: "scheduling.kubefed.io/v1alpha1",
    kind: "ReplicaSchedulingPreference",
    name: "hello",
  };
  metrics.host.value = 900;
  await bed.host.resource(autoscalers).create({ metadata: ref, spec: { ...spec, scaleTargetRef } });
  await eventually(ready).toBe("3 3 3");
  await bed.host.resource(autoscalers).delete(ref);

  expect((await apply(bed.host, input)).warnings).toEqual([expect.stringContaining("has been scaled to 9")]);
  expect((await scale()).spec.replicas).toBe(9);
  input.policy.rules[0].replicas.totalReplicas = 3;
  await store();
  await eventually(ready).toBe("1 1 1");
});

it("a cluster reports its room, writes only a notable change, and is weighed by it", async () => {
  const namespace = await bed.namespace();
  onTestFinished(() => nodes.a.resize({ cpu: "8" }));
  await nodes.a.resize({ cpu: "32" });
  await eventually(() => roomOf("a")).toMatchObject({
    allocatable: { cpu: "32000m" },
    free: { cpu: "32000m" },
  });
  await eventually(() => roomOf("c")).toMatchObject({ free: { cpu: "8000m" } });
  const template = workload("roomy", { resources: { requests: { cpu: "300m" } } });
  const subject = await schedule(
    bed,
    namespace,
    { totalReplicas: 6, weighBy: "Room", rebalance: true },
    { template },
  );
  await subject.runs({ a: 4, b: 1, c: 1 });
  const versions = () =>
    Promise.all(
      bed.members.map(async (name) => (await bed.federation.cluster(name)).metadata.resourceVersion),
    );
  await stays(versions, await versions(), 5000);
  await subject.prefer({ totalReplicas: 12 });
  await eventually(() => roomOf("a")).toMatchObject({ free: { cpu: expect.not.stringMatching("32000m") } });
  await subject.runs({ a: 8, b: 2, c: 2 });
});

it("a quota or a gate makes a member full, and it is offered its share again", async () => {
  await bed.configureForTest({
    scheduler: { mode: "Proportional", unschedulablePeriod: "1s", capacityRetryPeriod: "4s" },
  });
  await bed.succeed("enable", "statefulsets.apps");
  const [limited, gated] = [await bed.namespace(), await bed.namespace()];
  const quotas = bed.clients.a.resource(builtInTypeOf("v1", "ResourceQuota"));
  const quota = await quotas.create({
    metadata: { namespace: limited, name: "none" },
    spec: { hard: { pods: "0" } },
  });
  await comesToMatch(() => quotas.get(quota.metadata), { status: { hard: { pods: "0" } } });

  const gates = [
    { op: "add", path: "/spec/template/spec/schedulingGates", value: [{ name: "example.com/queue" }] },
  ];
  const statefulSets = federatedTypeFor(builtInTypeOf("apps/v1", "StatefulSet"));
  const subjects = await Promise.all([
    schedule(bed, limited, { totalReplicas: 6 }),
    schedule(bed, limited, { totalReplicas: 6 }, { type: statefulSets }),
    schedule(
      bed,
      gated,
      { totalReplicas: 6 },
      { overrideRules: [{ clusterName: "a", clusterOverrides: gates }] },
    ),
  ]);
  for (const subject of subjects) await subject.runs({ a: 0, b: 3, c: 3 });
  for (const subject of subjects) await subject.splits({ a: 2, b: 3, c: 3 });
  expect((await subjects[0].status()).clusters[0]).toMatchObject({ target: 0, reason: "Capacity" });

  const pods = bed.clients.a.resource(builtInTypes.pods);
  await eventually(() => pods.list({ namespace: gated })).toHaveLength(2);
  for (const { metadata } of await pods.list({ namespace: gated }))
    await pods.patch(metadata, { spec: { schedulingGates: null } });
  await subjects[2].runs({ a: 2, b: 2, c: 2 });
});

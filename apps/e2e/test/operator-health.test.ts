// The test plays the operators. What a status means is tested row by row in federation-core's health folder.
import { defaultTypes, federatedTypeFor } from "@fedkit/federation-client";
import { enable } from "@fedkit/federation-client/admin";
import { dnsEndpoints } from "@fedkit/federation-core/api";
import { builtInTypeOf } from "@fedkit/federation-core/manifests";
import { builtInTypes, formatYaml } from "@fedkit/kube-client";
import { describe, expect, it } from "vitest";
import { comesToMatch, conditionOf, stays } from "../testbed/observe.js";
import { addOperatedKind } from "../testbed/operated.js";
import { canary, openApp, production } from "../testbed/release.js";
import { manifest } from "../testbed/samples.js";
import { Subject, Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({ config: calmHealth });
await bed.federation.clusters.patch(bed.federation.systemRef("a"), {
  metadata: { labels: { ring: "canary" } },
});
const gatewayGroup = "gateway.networking.k8s.io";
const [gateways, routes, databases, meshes, queues] = await Promise.all([
  addOperatedKind(bed, "Gateway", gatewayGroup),
  addOperatedKind(bed, "HTTPRoute", gatewayGroup),
  ...["Database", "Mesh", "Queue"].map((kind) => addOperatedKind(bed, kind)),
  enable(bed.host, { name: "persistentvolumeclaims" }),
  bed.addDnsEndpointCrd(),
]);

const inA = { clusters: [{ name: "a" }] };
const ready = (subject) => async () => conditionOf(await subject.get(), "Ready");
const saying = (words) => ({ status: "False", message: expect.stringContaining(words) });
const isTrue = { status: "True" };

async function create(type, namespace, name, spec, annotations?) {
  const subject = await bed.create(
    type,
    { namespace, name, annotations },
    { template: { spec: {} }, ...spec },
  );
  await subject.propagated();
  return subject;
}

describe.concurrent("while the controller runs", () => {
  it("stops a release in the canary whose gateway refuses its route", async () => {
    const app = await openApp(bed, { stages: [canary, production] });
    const route = new Subject(bed, routes, { namespace: app.namespace, name: "web" });
    const parentRef = { name: "edge" };
    const release = (host) =>
      app.store([
        manifest(
          "HTTPRoute",
          "web",
          { spec: { parentRefs: [parentRef], hostnames: [host] } },
          `${gatewayGroup}/v1`,
        ),
      ]);
    async function answer(cluster, host, condition) {
      await comesToMatch(() => route.copy(cluster), { spec: { hostnames: [host] } });
      const observedGeneration = (await route.copy(cluster)).metadata.generation;
      const conditions = [{ type: "Accepted", observedGeneration, ...condition }];
      await route.editStatus(cluster, { parents: [{ parentRef, conditions }] });
    }
    await release("shop.example.com");
    for (const cluster of bed.members) await answer(cluster, "shop.example.com", isTrue);
    await app.reaches("Complete", 1);

    await release("shop.example.org");
    const lastTransitionTime = new Date().toISOString();
    await answer("a", "shop.example.org", {
      status: "False",
      reason: "NoMatchingListenerHostname",
      lastTransitionTime,
    });
    await comesToMatch(ready(route), saying("a: parent edge: NoMatchingListenerHostname"));
    await answer("a", "shop.example.com", isTrue);
    await app.reaches("RolledBack", 2);
    expect((await route.copy("b")).metadata.generation).toBe(1);
  });

  it("publishes a Gateway's addresses, for its own hosts and for its routes'", async () => {
    const namespace = await bed.namespace();
    const dns = { "fedkit.io/dns": "true" };
    const parentRef = { name: "edge" };
    const listeners = [{ hostname: "*.example.com" }];
    const gateway = await create(gateways, namespace, "edge", { template: { spec: { listeners } } }, dns);
    const template = { spec: { parentRefs: [parentRef], hostnames: ["shop.example.com"] } };
    const route = await create(routes, namespace, "web", { template, placement: inA }, dns);
    const programmed = (status, value) => ({
      conditions: [{ type: "Programmed", status }],
      addresses: [{ value }],
    });
    await route.editStatus("a", { parents: [{ parentRef, conditions: [{ type: "Accepted", ...isTrue }] }] });
    await gateway.editStatus("a", programmed("True", "192.0.2.1"));
    await gateway.editStatus("b", programmed("False", "192.0.2.2"));
    await comesToMatch(ready(gateway), saying("b: Programmed is False"));

    const records = async () =>
      (await bed.host.resource(dnsEndpoints).list({ namespace })).flatMap(({ spec }) => spec.endpoints);
    await comesToMatch(records, [
      { dnsName: "*.example.com", targets: ["192.0.2.1", "192.0.2.2"] },
      { dnsName: "shop.example.com", targets: ["192.0.2.1"] },
    ]);
    expect(await bed.kubectl("get", "federatedgateways", "-n", namespace)).toContain("192.0.2.1,192.0.2.2");
  });

  it("waits for an operator that has written the status of a member's own object", async () => {
    const namespace = await bed.namespace();
    const own = bed.clients.a.resource(databases.target);
    const { metadata } = await own.create({ metadata: { namespace, name: "own" } });
    await own.patch(metadata, { status: { phase: "Running" } }, { subresource: "status" });
    const database = await create(databases, namespace, "db", { placement: inA });
    await comesToMatch(ready(database), saying("no status yet"));
    await stays(async () => (await ready(database)()).status, "False", 13_000);
    await database.editStatus("a", { phase: "Running" });
    await comesToMatch(ready(database), isTrue);
  });

  it("passes a release of a kind whose status nobody writes, after a grace", async () => {
    const app = await openApp(bed, { stages: [canary, production] });
    const mesh = new Subject(bed, meshes, { namespace: app.namespace, name: "mesh" });
    await app.store([manifest("Mesh", "mesh", { spec: {} }, "example.com/v1")]);
    await comesToMatch(ready(mesh), saying("no status yet"));
    await app.reaches("Complete", 1);
  });

  it("accepts a claim that waits for its consumer, and an Ingress that nobody serves", async () => {
    const namespace = await bed.namespace();
    await bed.clients.a.resource(builtInTypeOf("storage.k8s.io/v1", "StorageClass")).create({
      metadata: { name: "late" },
      provisioner: "example.com/disks",
      volumeBindingMode: "WaitForFirstConsumer",
    });
    const claim = (storageClassName) => {
      const spec = {
        storageClassName,
        accessModes: ["ReadWriteOnce"],
        resources: { requests: { storage: "1Gi" } },
      };
      const type = federatedTypeFor(builtInTypes.persistentVolumeClaims);
      return create(type, namespace, storageClassName, { template: { spec }, placement: inA });
    };
    const template = { spec: { defaultBackend: { service: { name: "web", port: { number: 80 } } } } };
    const ingress = await create(defaultTypes.ingresses, namespace, "web", { template });
    const [late, mistyped] = [await claim("late"), await claim("lte")];
    await comesToMatch(ready(late), isTrue);
    await comesToMatch(ready(ingress), isTrue);
    expect(await ready(mistyped)()).toMatchObject(saying("It is Pending"));
  });

  it("follows a type's rule and a policy's as they change, and writes nothing to a member for it", async () => {
    const namespace = await bed.namespace();
    const configRef = bed.federation.systemRef(queues.name);
    const setRule = (health) => bed.federation.typeConfigs.patch(configRef, { spec: { health } });
    await setRule({ failed: "status.lag > 100", current: "status.lag < 10" });
    const other = await create(queues, namespace, "other", { placement: inA });
    const ours = new Subject(bed, queues, { namespace, name: "ours" });
    const file = await bed.file(
      "queue.yaml",
      formatYaml(manifest("Queue", "ours", { spec: {} }, "example.com/v1")),
    );
    const applyWith = async (health, ...flags) => {
      const policy = await bed.file("fedkit.yaml", formatYaml({ rules: [{ placement: inA, health }] }));
      return bed.fedkit("apply", "-f", file, "--policy", policy, "-n", namespace, ...flags);
    };

    expect(await applyWith({ current: "status.lag <" })).toMatchObject({
      code: 255,
      stderr: expect.stringMatching(/line 2 of \S+: health.current does not compile at line 1, column 13/),
    });
    expect(await applyWith({ current: "status.lag < 60" })).toMatchObject({ code: 0 });
    await ours.propagated();
    for (const each of [ours, other]) await each.editStatus("a", { lag: 50 });
    await comesToMatch(ready(ours), isTrue);
    await comesToMatch(ready(other), saying("does not say that it is current"));

    const writes = await bed.memberWrites(queues);
    expect(await applyWith({ failed: "status.lag > 20", current: "true" }, "--wait")).toMatchObject({
      code: 255,
      stderr: expect.stringContaining("says that it has failed"),
    });
    await setRule({ current: "status.lag < 100" });
    await comesToMatch(ready(other), isTrue);
    await setRule({ current: "status.lag <\n  )" });
    await comesToMatch(ready(other), saying("unknown"));
    await comesToMatch(() => bed.federation.typeConfigs.get(configRef), {
      status: { healthRuleError: expect.stringContaining("line 2, column 3") },
    });
    await expect(setRule({ current: null })).rejects.toThrow("needs either current or conditionType");
    expect(await bed.memberWrites(queues)).toBe(writes);
  });
});

it("changes no report when the controller restarts", async () => {
  const versions = async () => {
    const types = [routes, databases, meshes, defaultTypes.ingresses];
    const lists = await Promise.all(types.map(({ federated }) => bed.host.resource(federated).list()));
    return lists.flat().map(({ metadata, status }) => [metadata.name, status]);
  };
  const before = await versions();
  await bed.startController();
  await stays(versions, before, 5000);
});

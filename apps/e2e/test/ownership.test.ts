import { defaultTypes, kubefedTypes, managedLabel } from "@fedkit/federation-client";
import { typeConfigFor } from "@fedkit/federation-core/api";
import { builtInTypes } from "@fedkit/kube-client";
import { describe, expect, it, onTestFinished } from "vitest";
import { conditionOf, entryOf, eventually, settled } from "../testbed/observe.js";
import { job, on, override, workload } from "../testbed/samples.js";
import { Testbed } from "../testbed/testbed.js";

const bed = await Testbed.federated({ agents: ["b"] });
const { configMaps, deployments, jobs, namespaces, services } = defaultTypes;
const namespace = await bed.namespace();
const red = { template: { data: { color: "red" } } };
const writes = async () => ({
  host: await bed.hostWrites(),
  // A member's own controller writes the ReplicaSets of a Deployment.
  members: await bed.memberWrites(
    ...Object.values(defaultTypes).filter((type) => type !== defaultTypes.replicaSets),
  ),
});

describe("drift", () => {
  it("is repaired after an edit, a deletion and the loss of the label", async () => {
    const subject = await bed.create(configMaps, { namespace, name: "drift" }, red);
    await subject.propagated();
    await subject.editCopy("a", { data: { color: "green", extra: "x" } });
    await eventually(async () => (await subject.copy("a")).data).toEqual({ color: "red" });
    await bed.clients.a.resource(configMaps.target).delete(subject.ref);
    await subject.matching("a");
    await subject.editCopy("a", { metadata: { labels: null } });
    await eventually(async () => (await subject.copy("a")).metadata.labels).toEqual({
      [managedLabel]: "true",
    });
  });

  it("is left alone in a copy that opts out, which also outlives its federated object", async () => {
    const subject = await bed.create(configMaps, { namespace, name: "opt-out" }, red);
    await subject.propagated();
    await subject.editCopy("a", {
      metadata: { labels: { [managedLabel]: "false" } },
      data: { color: "mine" },
    });
    await eventually(async () => entryOf(await subject.get(), "a").status).toBe("ManagedLabelFalse");
    await subject.delete();
    await subject.gone();
    expect((await subject.copy("a")).data).toEqual({ color: "mine" });
  });
});

describe("an object that a member already has", () => {
  const plant = (name) =>
    bed.clients.a
      .resource(configMaps.target)
      .create({ metadata: { namespace, name }, data: { color: "old" } });

  it("is adopted once the change to it is agreed", async () => {
    const planted = await plant("adopted");
    const subject = await bed.create(configMaps, { namespace, name: "adopted" }, red);
    await eventually(async () => entryOf(await subject.get(), "a")).toMatchObject({
      status: "AlreadyExists",
      message: expect.stringContaining('change data.color from "old" to "red"'),
    });
    expect(await subject.copy("a")).toEqual(planted);

    await subject.patch({ metadata: { annotations: { "fedkit.io/adopt": "a" } } });
    await subject.propagated();
    expect(await subject.copy("a")).toMatchObject({
      metadata: { uid: planted.metadata.uid },
      data: { color: "red" },
    });
  });

  it("is untouched, by deletion too, while adoption is off", async () => {
    await bed.configureForTest({ syncController: { adoptResources: "Disabled" } });
    const planted = await plant("foreign");
    const subject = await bed.create(configMaps, { namespace, name: "foreign" }, red);
    await eventually(async () => (await subject.get()).status?.clusters).toMatchObject([
      { status: "AlreadyExists" },
      { name: "b" },
    ]);
    await subject.delete();
    await subject.gone();
    expect(await subject.copy("a")).toEqual(planted);
  });
});

describe("what a member chose", () => {
  it("stays when the template drops an annotation", async () => {
    const template = { metadata: { annotations: { ours: "1", kept: "1" } } };
    const subject = await bed.create(configMaps, { namespace, name: "annotated" }, { template });
    await subject.propagated();
    await subject.editCopy("a", { metadata: { annotations: { theirs: "1" } } });
    await subject.patch({ spec: { template: { metadata: { annotations: { ours: null } } } } });
    await subject.propagated();
    expect((await subject.copy("a")).metadata.annotations).toEqual({
      kept: "1",
      theirs: "1",
      "fedkit.io/owned-annotations": "kept",
    });
  });

  it("includes a Service's addresses and node ports", async () => {
    const subject = await bed.create(
      services,
      { namespace, name: "ports" },
      { template: { spec: { type: "NodePort", ports: [{ port: 80 }] } } },
    );
    const { clusterIP, ports } = (await subject.matching("a")).a.spec;
    await subject.patch({ spec: { template: { spec: { selector: { app: "web" } } } } });
    await subject.propagated();
    expect((await subject.copy("a")).spec).toMatchObject({ clusterIP, ports, selector: { app: "web" } });
  });

  it("includes replicas, with retainReplicas", async () => {
    const subject = await bed.create(
      deployments,
      { namespace, name: "scaled" },
      { template: workload("scaled"), retainReplicas: true },
    );
    await subject.propagated();
    await subject.editCopy("a", { spec: { replicas: 3 } });
    await subject.patch({ spec: { template: { spec: { minReadySeconds: 5 } } } });
    await subject.propagated();
    expect((await subject.copy("a")).spec).toMatchObject({ replicas: 3, minReadySeconds: 5 });
  });
});

describe("a failure in one cluster", () => {
  it("shows the member's refusal to change a Job's image", async () => {
    const subject = await bed.create(jobs, { namespace, name: "once" }, { template: job() });
    await subject.propagated();
    await subject.patch({
      spec: {
        overrides: [override("b", { path: "/spec/template/spec/containers/0/image", value: "app:2" })],
      },
    });
    await eventually(async () => entryOf(await subject.get(), "b")).toMatchObject({
      status: "UpdateFailed",
      message: expect.stringContaining("spec.template: Invalid value"),
    });
    expect(entryOf(await subject.get(), "a")).toEqual({ name: "a" });
    await subject.delete();
    await subject.gone();
  });

  it.for([
    ["out-of-range", [override("b", { path: "/data/color/3", value: "x" })], "/data/color/3"],
    ["named-twice", [override("b"), override("b")], "twice"],
  ])("is all that an override which is %s causes", async ([name, overrides, cause]) => {
    const subject = await bed.create(configMaps, { namespace, name }, { ...red, overrides });
    await eventually(async () => (await subject.get()).status?.clusters).toEqual([
      { name: "a" },
      { name: "b", status: "ApplyOverridesFailed", message: expect.stringContaining(cause) },
    ]);
    expect(conditionOf(await subject.get())).toMatchObject({ status: "False", reason: "CheckClusters" });
  });
});

describe("status of copies", () => {
  const collect = async (type, spec = {}) => {
    const ref = bed.federation.systemRef(type.name);
    await bed.federation.typeConfigs.patch(ref, { spec: { statusCollection: "Enabled", ...spec } });
    onTestFinished(() =>
      bed.federation.typeConfigs.update(ref, (config) => (config.spec = typeConfigFor(type).spec)),
    );
  };
  const balanced = async (name) => {
    const subject = await bed.create(
      services,
      { namespace, name },
      { template: { spec: { type: "LoadBalancer", ports: [{ port: 80 }] } }, placement: on("a") },
    );
    await subject.propagated();
    const status = { loadBalancer: { ingress: [{ hostname: "lb.example.com" }] } };
    await bed.clients.a.resource(services.target).patch(subject.ref, { status }, { subresource: "status" });
    return { subject, status };
  };

  it("is gathered in a FederatedServiceStatus", async () => {
    const { group, version, kind, plural: pluralName } = kubefedTypes.serviceStatuses;
    await collect(services, { statusType: { group, version, kind, pluralName, scope: "Namespaced" } });
    const { subject, status } = await balanced("gathered");
    await eventually(() => bed.host.resource(kubefedTypes.serviceStatuses).find(subject.ref)).toMatchObject({
      metadata: { ownerReferences: [{ kind: "FederatedService", name: "gathered" }] },
      clusterStatus: [
        { clusterName: "a", status },
        { clusterName: "b", status: {} },
      ],
    });
  });

  it("is remote status with the gate on, where a kind without any causes no further writes", async () => {
    await bed.configureForTest({
      featureGates: [{ name: "RawResourceStatusCollection", configuration: "Enabled" }],
    });
    await Promise.all([collect(services), collect(configMaps)]);
    const { subject, status } = await balanced("remote");
    await eventually(async () => entryOf(await subject.get(), "a").remoteStatus).toEqual(status);

    const statusless = await bed.create(configMaps, { namespace, name: "statusless" }, red);
    await statusless.propagated();
    const { metadata } = await statusless.get();
    await settled(writes);
    expect((await statusless.get()).metadata.resourceVersion).toBe(metadata.resourceVersion);
  });
});

describe("at rest", () => {
  it("a Deployment has cost one write per member, though they add the revision annotation", async () => {
    const before = await settled(writes);
    const subject = await bed.create(
      deployments,
      { namespace, name: "resting" },
      { template: workload("resting") },
    );
    await eventually(async () => (await subject.copy("a"))?.metadata.annotations).toEqual({
      "deployment.kubernetes.io/revision": "1",
    });
    await subject.propagated();
    expect((await settled(writes)).members - before.members).toBe(2);
  });

  it("a restart writes only the copy that was edited meanwhile", async () => {
    const subject = await bed.create(configMaps, { namespace, name: "restart" }, red);
    await subject.propagated();
    await bed.stopController();
    await subject.editCopy("b", { data: { color: "green" } });
    const before = await writes();
    await bed.startController();
    await eventually(async () => (await subject.copy("b")).data).toEqual({ color: "red" });
    expect((await settled(writes)).members - before.members).toBe(1);
  });
});

it("adopts the host's own Namespace with adoption off, keeps its labels and never deletes it", async () => {
  await bed.configureForTest({ syncController: { adoptResources: "Disabled" } });
  await bed.succeed("join", "host");
  await bed.federation.waitForCluster("host");
  const name = await bed.hostNamespace({ "pod-security.kubernetes.io/enforce": "baseline" });
  const subject = await bed.create(
    namespaces,
    { namespace: name, name },
    { template: { metadata: { labels: { team: "shop" } } }, placement: on("host") },
  );
  await subject.propagated();
  const held = async () => (await bed.host.resource(builtInTypes.namespaces).get({ name })).metadata;
  expect((await held()).labels).toMatchObject({
    "pod-security.kubernetes.io/enforce": "baseline",
    team: "shop",
    [managedLabel]: "true",
  });

  await subject.delete();
  await subject.gone();
  expect(await held()).not.toHaveProperty("deletionTimestamp");
  expect((await held()).labels).not.toHaveProperty([managedLabel]);
});

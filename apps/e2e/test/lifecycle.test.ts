import { crdNamed, createCrd, typeOf } from "@fedkit/crd-fixtures";
import { defaultTypes, federatedTypeFor, managedLabel } from "@fedkit/federation-client";
import { builtInTypes } from "@fedkit/kube-client";
import { beforeAll, describe, expect, it } from "vitest";
import { conditionOf, entryOf, eventually, stays } from "../testbed/observe.js";
import { backend, everywhere, job, on, override, workload } from "../testbed/samples.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({ agents: ["b"], config: calmHealth });
const { configMaps, deployments, namespaces } = defaultTypes;
const rule = (verb) => ({ apiGroups: [""], resources: ["pods"], verbs: [verb] });

const customCrds = [crdNamed("Widget"), crdNamed("Region", "Cluster")];
const [widgets, regions] = customCrds.map((crd) => federatedTypeFor(typeOf(crd)));
const define = (crd, ...clusters) => Promise.all(clusters.map((name) => createCrd(bed.clients[name], crd)));

beforeAll(async () => {
  await Promise.all(customCrds.map((crd) => define(crd, "host", "a", "b")));
  for (const { spec } of customCrds) await bed.succeed("enable", spec.names.kind);
});

const lives = [
  [defaultTypes.clusterRoles, { rules: [rule("get")] }, { rules: [rule("list")] }],
  [configMaps, { data: { color: "red" } }, { data: { color: "blue" } }],
  [deployments, workload("web"), { spec: { replicas: 2 } }],
  [
    defaultTypes.ingresses,
    { spec: { defaultBackend: backend("old") } },
    { spec: { defaultBackend: backend("new") } },
  ],
  [defaultTypes.jobs, job(), { spec: { parallelism: 3 } }],
  [namespaces, { metadata: { labels: { tier: "one" } } }, { metadata: { labels: { tier: "two" } } }],
  [defaultTypes.replicaSets, workload("set"), { spec: { replicas: 2 } }],
  [defaultTypes.secrets, { data: { key: "b25l" } }, { data: { key: "dHdv" } }],
  [
    defaultTypes.serviceAccounts,
    { automountServiceAccountToken: true },
    { automountServiceAccountToken: false },
  ],
  [
    defaultTypes.services,
    { spec: { type: "NodePort", ports: [{ port: 80 }] } },
    { spec: { selector: { app: "web" } } },
  ],
  [widgets, { spec: { size: 9223372036854775807n } }, { spec: { size: 9223372036854775806n } }],
  [regions, { spec: { zones: 1 } }, { spec: { zones: 2 } }],
];

it.concurrent.for(lives.map((life) => [life[0].target.kind, ...life]))(
  "creates, updates, moves and deletes a %s",
  async ([, type, template, edit], { expect }) => {
    const namespace = await (type === namespaces
      ? bed.hostNamespace()
      : type.target.namespaced && bed.namespace());
    const subject = await bed.create(
      type,
      { ...(namespace && { namespace }), name: namespace || "sample" },
      { template, placement: on("a") },
    );
    await subject.propagated();
    expect(await subject.copy("a")).toMatchObject(template);
    expect((await subject.copy("a")).metadata.labels[managedLabel]).toBe("true");
    expect(await subject.copy("b")).toBeUndefined();

    await subject.patch({ spec: { template: edit, placement: on("a", "b") } });
    expect((await subject.propagated()).status.clusters).toEqual([{ name: "a" }, { name: "b" }]);
    expect(await subject.matching("a", "b")).toMatchObject({ a: edit, b: edit });

    await subject.place(on("b"));
    if (type === namespaces) await subject.approveRemoval("a", "PlacementEdited");
    expect((await subject.propagated()).status.clusters).toEqual([{ name: "b" }]);
    expect(await subject.copy("a")).toBeUndefined();

    await subject.delete();
    await subject.gone();
    expect(await subject.copy("b")).toBeUndefined();
  },
);

const configMap = async (spec = {}, metadata = {}) =>
  bed.create(
    configMaps,
    { namespace: metadata.namespace ?? (await bed.namespace()), name: "settings", ...metadata },
    { template: { data: { color: "red" } }, ...spec },
  );

describe("placement", () => {
  it("follows a cluster's labels", async () => {
    const subject = await configMap({ placement: { clusterSelector: { matchLabels: { tier: "edge" } } } });
    const label = (tier) =>
      bed.federation.clusters.patch(bed.federation.systemRef("b"), { metadata: { labels: { tier } } });
    expect((await subject.propagated()).status.clusters).toBeUndefined();
    await label("edge");
    await subject.matching("b");
    expect(await subject.copy("a")).toBeUndefined();
    await label(null);
    await subject.approveRemoval("b", "ClusterRelabelled");
    await subject.goneFrom("b");
  });

  it("is limited by the FederatedNamespace, and waits for one", async () => {
    const namespace = await bed.hostNamespace();
    const subject = await configMap({}, { namespace });
    await eventually(async () => conditionOf(await subject.get())?.reason).toBe("NamespaceNotFederated");
    await bed.create(namespaces, { namespace, name: namespace }, { placement: on("a") });
    await eventually(async () => (await subject.get()).status.clusters).toEqual([{ name: "a" }]);
  });

  it("leaves copies alone while a selector is invalid, and still deletes them with the object", async () => {
    const subject = await configMap();
    await subject.propagated();
    await subject.place({ clusterSelector: { matchExpressions: [{ key: "tier", operator: "Near" }] } });
    await eventually(async () => conditionOf(await subject.get())).toMatchObject({
      reason: "ComputePlacementFailed",
      message: expect.stringContaining("Near"),
    });
    expect(await subject.copy("a")).toBeDefined();
    await subject.delete();
    await subject.gone();
    expect(await subject.copy("a")).toBeUndefined();
  });

  it("warns of a cluster that is not joined", async () => {
    const subject = await configMap({ placement: on("a", "typo") });
    expect(conditionOf(await subject.propagated()).message).toContain('"typo"');
    await eventually(() => bed.events(subject.ref.namespace)).toMatchObject([
      { type: "Warning", reason: "UnknownCluster" },
    ]);
  });
});

describe("deletion", () => {
  it.for([
    [false, undefined],
    [true, {}],
    [undefined, {}],
  ])("with orphanDependents %s", async ([orphanDependents, labels]) => {
    const subject = await configMap();
    await subject.propagated();
    await subject.resource.delete(subject.ref, { orphanDependents });
    await subject.gone();
    for (const cluster of bed.members) {
      const copy = await subject.copy(cluster);
      expect(copy && (copy.metadata.labels ?? {})).toEqual(labels);
    }
  });

  it("takes a whole collection", async () => {
    const first = await configMap();
    const second = await configMap({}, { ...first.ref, name: "more" });
    await Promise.all([first.propagated(), second.propagated()]);
    await first.resource.deleteCollection({ namespace: first.ref.namespace, orphanDependents: false });
    await Promise.all([first.gone(), second.gone()]);
    expect([await first.copy("a"), await second.copy("b")]).toEqual([undefined, undefined]);
  });

  it("waits for a copy that a finalizer holds, and says so", async () => {
    const subject = await configMap();
    await subject.propagated();
    await subject.editCopy("a", { metadata: { finalizers: ["example.com/hold"] } });
    await subject.delete();
    await eventually(async () => entryOf(await subject.get(), "a")).toMatchObject({
      status: "WaitingForRemoval",
      message: expect.stringContaining("example.com/hold"),
    });
    await subject.editCopy("a", { metadata: { finalizers: null } });
    await subject.gone();
  });

  it("is held up by a broken delete option until it is corrected", async () => {
    const subject = await configMap({}, { annotations: { "kubefed.io/deleteoption": "{" } });
    await subject.propagated();
    await subject.delete();
    await eventually(async () => conditionOf(await subject.get()).reason).toBe("InvalidDeleteOption");
    await subject.patch({
      metadata: { annotations: { "kubefed.io/deleteoption": '{"gracePeriodSeconds":0}' } },
    });
    await subject.gone();
  });

  it("only unlabels a managed object that has no federated one", async () => {
    const ref = { namespace: await bed.namespace(), name: "stray" };
    const held = bed.clients.a.resource(builtInTypes.configMaps);
    await held.create({ metadata: { ...ref, labels: { [managedLabel]: "true" } } });
    await eventually(async () => (await held.get(ref)).metadata.labels ?? {}).toEqual({});
  });
});

describe("types", () => {
  it("stop and start with their type config", async () => {
    const config = bed.federation.systemRef(widgets.name);
    const state = async () => (await bed.federation.typeConfigs.get(config)).status.propagationController;
    await bed.federation.typeConfigs.patch(config, { spec: { propagation: "Disabled" } });
    await eventually(state).toBe("NotRunning");
    const subject = await bed.create(
      widgets,
      { namespace: await bed.namespace(), name: "late" },
      { overrides: [override("b", { path: "/size", value: 2 })] },
    );
    await stays(() => subject.copy("a"), undefined, 1000);

    await bed.succeed("enable", "widgets");
    await subject.propagated();
    expect(await subject.copy("b")).toMatchObject({ size: 2 });
    await bed.federation.typeConfigs.delete(config);
    await eventually(() => bed.federation.typeConfigs.find(config)).toBeUndefined();
    expect(await subject.copy("a")).toBeDefined();
  });

  it("serve one member while another lacks the CRD, and that one once it has it", async () => {
    const crd = crdNamed("Gadget", "Cluster");
    const gadgets = federatedTypeFor(typeOf(crd));
    await define(crd, "host", "a");
    await bed.succeed("enable", "gadgets");
    const subject = await bed.create(gadgets, { name: "one" }, { placement: everywhere });
    await eventually(async () => (await subject.get()).status?.clusters).toMatchObject([
      { name: "a" },
      { name: "b", status: "CachedRetrievalFailed" },
    ]);
    await define(crd, "b");
    await subject.propagated();
  });
});

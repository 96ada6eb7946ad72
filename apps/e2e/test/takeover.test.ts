// One migration, in order: KubeFed stops, fedkit starts, the CRDs are upgraded, and the way back is prepared.
import { readFileSync } from "node:fs";
import { defaultTypes, federatedCrd, federatedTypeFor } from "@fedkit/federation-client";
import { memberAccess, readMemberCredential } from "@fedkit/federation-client/internal";
import { defaultSystemNamespace, typeConfigFor } from "@fedkit/federation-core/api";
import { KubeClient, builtInTypes, customResourceDefinitions } from "@fedkit/kube-client";
import { waitFor } from "@fedkit/wait-utils";
import { describe, expect, it } from "vitest";
import { helmFor } from "../testbed/helm.js";
import {
  addDeadWebhook,
  asStock,
  expectKubeFedToAccept,
  installKubeFed,
  restore,
  storedConfig,
} from "../testbed/kubefed.js";
import { conditionOf, eventually, settled, stays } from "../testbed/observe.js";
import { everywhere, on, override, workload } from "../testbed/samples.js";
import { Subject, Testbed } from "../testbed/testbed.js";

const bed = await Testbed.bare(["m1", "m2"]);
const { federation, members } = bed;
const { configMaps, deployments, ingresses } = defaultTypes;
const helm = await helmFor(bed);
const configRef = federation.systemRef("kubefed");
const crds = bed.host.resource(customResourceDefinitions);
const subject = (type, namespace, name) => new Subject(bed, type, { namespace, name });
const managed = (metadata) => ({ ...metadata, labels: { "kubefed.io/managed": "true" } });

const quotas = federatedTypeFor(
  { group: "", version: "v1", kind: "ResourceQuota", plural: "resourcequotas", namespaced: true },
  { federatedGroup: "fleet.example.com" },
);
const quotaCrd = asStock(federatedCrd(quotas.federated, { shortNames: ["quota"] }));
quotaCrd.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.addedByHand = { type: "string" };

async function restoreNamespace(name, clusters) {
  await bed.host.resource(builtInTypes.namespaces).create({ metadata: { name } });
  await restore(bed, {
    federated: {
      kind: "FederatedNamespace",
      metadata: { namespace: name, name },
      spec: { placement: on(...clusters) },
    },
    copies: Object.fromEntries(clusters.map((cluster) => [cluster, { metadata: managed({ name }) }])),
  });
}

/** KubeFed gives a share even to a cluster that the namespace excludes, and lists the shares in any order. */
async function restoreScheduled(namespace, clusters, split) {
  const ref = { namespace, name: "scheduled" };
  const overrides = ["m2", "m1"].map((name) =>
    override(name, { path: "/spec/replicas", value: split[name] }),
  );
  const spec = { placement: on("m2", "m1"), overrides, template: workload(ref.name) };
  const copyIn = (name) => [
    name,
    { metadata: managed(ref), ...workload(ref.name, { replicas: split[name] }) },
  ];
  await restore(bed, {
    federated: { kind: "FederatedDeployment", metadata: ref, spec },
    copies: Object.fromEntries(clusters.map(copyIn)),
  });
  await federation.preferences.create({
    metadata: ref,
    spec: { targetKind: "FederatedDeployment", totalReplicas: split.m1 + split.m2 },
  });
  for (const name of clusters) {
    const copy = () => bed.clients[name].resource(deployments.target).get(ref);
    await waitFor(copy, ({ status }) => status.readyReplicas === split[name]);
  }
}

await installKubeFed(bed, helm, [quotaCrd]);
await federation.typeConfigs.create({
  ...typeConfigFor(quotas),
  metadata: federation.systemRef(quotas.name),
});
for (const name of members) {
  await bed.succeed("join", name, "--token-ttl=0");
  await bed.fleet.cluster(name).addNode();
  // An API server labels a token's Secret on the day's first use, which was KubeFed's.
  const cluster = await federation.cluster(name);
  await new KubeClient(memberAccess(cluster, () => readMemberCredential(bed.host, cluster))).request({
    path: "/api",
  });
  const longAgo = "2024-01-01T00:00:00Z";
  const conditions = [{ type: "Ready", status: "True", lastProbeTime: longAgo, lastTransitionTime: longAgo }];
  await federation.clusters.replace({ ...cluster, status: { conditions } }, { subresource: "status" });
}
await restoreNamespace("app", members);
await restoreNamespace("narrow", ["m1"]);
for (const entry of JSON.parse(readFileSync("../../vectors/takeover.json", "utf8")))
  await restore(bed, entry);
const annotated = { namespace: "app", name: "annotated" };
await restore(bed, {
  federated: {
    kind: "FederatedConfigMap",
    metadata: annotated,
    spec: {
      placement: everywhere,
      template: { data: { a: "1" } },
      overrides: [override("m1", { op: "add", path: "/metadata/annotations", value: { team: "shop" } })],
    },
  },
  copies: {
    m1: { metadata: { ...managed(annotated), annotations: { team: "shop" } }, data: { a: "1" } },
    m2: { metadata: managed(annotated), data: { a: "1" } },
  },
});
await restoreScheduled("app", members, { m1: 1, m2: 4 });
await restoreScheduled("narrow", ["m1"], { m1: 3, m2: 3 });

// A member's own controllers write ReplicaSets and service accounts.
const { replicaSets, serviceAccounts, ...copied } = defaultTypes;
const memberWrites = () => bed.memberWrites(...Object.values(copied));
const scheduledSpecs = () =>
  Promise.all(
    ["app", "narrow"].map(
      async (namespace) => (await subject(deployments, namespace, "scheduled").get()).spec,
    ),
  );

describe("on stock CRDs", () => {
  it("the controller starts with no write to a member, and the host goes quiet", async () => {
    const [before, specs] = [await memberWrites(), await scheduledSpecs()];
    await bed.startController();
    await eventually(async () => (await subject(ingresses, "app", "web").get()).metadata.annotations).toEqual(
      {
        "fedkit.io/holders": "m1,m2",
        "fedkit.io/selected-by": JSON.stringify([{ own: {}, namespace: {} }]),
      },
    );
    await settled(() => bed.hostWrites(), 3000);
    expect(await memberWrites()).toBe(before);
    expect(await scheduledSpecs()).toEqual(specs);
  });

  it("a preference's problems are Warning events", async () => {
    const about = ({ involvedObject }) => involvedObject.kind === "ReplicaSchedulingPreference";
    await eventually(async () => (await bed.events("narrow")).filter(about)).toMatchObject([
      { type: "Warning", message: expect.stringContaining("m2") },
    ]);
  });

  it("edits flow, and template annotations are still dropped", async () => {
    const map = subject(configMaps, "app", "annotated");
    await map.patch({
      spec: { template: { data: { a: "2" }, metadata: { annotations: { dropped: "yes" } } } },
    });
    await eventually(() => map.copy("m1")).toMatchObject({
      data: { a: "2" },
      metadata: { annotations: { team: "shop" } },
    });
    await map.propagated();
    expect((await map.copy("m2")).metadata.annotations?.dropped).toBeUndefined();

    await federation.preferences.patch(
      { namespace: "app", name: "scheduled" },
      { spec: { totalReplicas: 8 } },
    );
    await eventually(
      async () => (await subject(deployments, "app", "scheduled").copy("m1")).status.readyReplicas,
    ).toBe(4);
    await bed.stopController();
  });
});

describe("install", () => {
  async function stored() {
    const types = [federation.configs, federation.typeConfigs, federation.clusters, federation.preferences];
    const lists = await Promise.all(
      [...types, federation.resource(deployments)].map((resource) => resource.list()),
    );
    return lists.flat().map(({ metadata, spec }) => ({ uid: metadata.uid, spec }));
  }

  it("lists each change and what is in the way, in a dry run", async () => {
    await addDeadWebhook(bed, "validations.core.kubefed.io", "core.kubefed.io", [
      "kubefedconfigs",
      "federatedtypeconfigs",
    ]);
    await addDeadWebhook(
      bed,
      "mutation.core.kubefed.io",
      "core.kubefed.io",
      ["kubefedconfigs"],
      builtInTypes.mutatingWebhooks,
    );
    const { stdout, stderr } = await bed.withoutWrites("install", "--dry-run");
    expect(stdout).toContain("federatedresourcequotas.fleet.example.com updated");
    expect(stderr).toMatch(
      /validations\.core\.kubefed\.io .*\n.*mutation\.core\.kubefed\.io .*\n.*Helm release kubefed/,
    );
    expect((await bed.withoutWrites("install", "--dry-run", "--take-over")).stdout).toContain(
      "validations.core.kubefed.io deleted",
    );
  });

  it("keeps every object and setting, through the uninstall of KubeFed's release too", async () => {
    const before = await stored();
    expect(await bed.fedkit("install", "--take-over")).toMatchObject({ code: 0, stderr: "" });
    await helm("uninstall", "kubefed", "-n", defaultSystemNamespace);
    expect(
      await bed.host.resource(builtInTypes.serviceAccounts).find(federation.systemRef("kubefed-controller")),
    ).toBeUndefined();
    expect(await stored()).toEqual(before);
    expect(
      (await federation.typeConfigs.list()).filter(({ metadata }) => metadata.deletionTimestamp),
    ).toEqual([]);
    expect((await federation.configs.get(configRef)).spec).toEqual(storedConfig);
    expect(await bed.withoutWrites("install", "--take-over")).toMatchObject({ code: 0, stderr: "" });
  });

  it("adds to every CRD, and removes nothing", async () => {
    const upgraded = await crds.get(quotaCrd.metadata);
    expect(upgraded.spec).toMatchObject(JSON.parse(JSON.stringify(quotaCrd.spec)));
    const [{ schema, additionalPrinterColumns }] = upgraded.spec.versions;
    expect(schema.openAPIV3Schema.properties.status.properties.conditions.items.properties).toHaveProperty(
      "message",
    );
    expect(additionalPrinterColumns.map(({ name }) => name)).toContain("propagated");
    await expect(federation.configs.patch(configRef, { spec: { scope: "Namespaced" } })).rejects.toThrow(
      "can't be changed",
    );
  });

  it("does not take a host that has lost its config for a new one", async () => {
    await federation.configs.delete(configRef);
    await bed.succeed("install");
    expect(await federation.settings()).toMatchObject({
      templateAnnotations: "Drop",
      scheduler: { mode: "KubeFed" },
    });
  });

  it("is followed by statuses, and by no write to a member", async () => {
    const before = await memberWrites();
    await bed.startController();
    await eventually(async () =>
      conditionOf(await federation.preferences.get({ namespace: "app", name: "scheduled" }), "Scheduled"),
    ).toMatchObject({ status: "True" });
    await stays(memberWrites, before);
  });
});

describe("rollback", () => {
  it("is refused while fedkit leads", async () => {
    expect(await bed.fedkit("rollback", "--yes")).toMatchObject({
      code: 255,
      stderr: expect.stringContaining("still leads"),
    });
    // A dry run is how to find what blocks before the controller is removed.
    expect(await bed.fedkit("rollback", "--dry-run")).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("still leads"),
    });
    await bed.stopController();
  });

  it("lists what KubeFed would treat differently, and changes nothing without --yes", async () => {
    await federation.configs.update(configRef, (config) => {
      config.spec = {
        scope: "Cluster",
        featureGates: [{ name: "FederatedIngress", configuration: "Enabled" }],
        syncController: { templateAnnotations: "Propagate" },
      };
    });
    const listed =
      /FederatedConfigMap app\/annotated: .*annotations.*\nFederatedIngress app\/web: .*annotations/;
    expect(await bed.withoutWrites("rollback")).toMatchObject({
      code: 255,
      stdout: expect.stringMatching(listed),
    });
    expect(await bed.withoutWrites("rollback", "--dry-run")).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(listed),
    });
  });

  it("fills in what KubeFed demands, keeps our fields, and writes to no member", async () => {
    const before = await memberWrites();
    await bed.succeed("rollback", "--yes");
    const config = await federation.configs.get(configRef);
    expectKubeFedToAccept(config);
    expect(config.spec.syncController.templateAnnotations).toBe("Propagate");
    expect(await memberWrites()).toBe(before);
  });

  it("writes a missing config, and needs no --yes where nothing differs", async () => {
    await federation.configs.delete(configRef);
    await bed.succeed("rollback");
    expectKubeFedToAccept(await federation.configs.get(configRef));
  });
});

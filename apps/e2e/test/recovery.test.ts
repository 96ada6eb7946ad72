// What happens on the host by accident, or while it is put back together, costs no copy.
import { defaultTypes, kubefedTypes } from "@fedkit/federation-client";
import { install, join, unjoin } from "@fedkit/federation-client/admin";
import { qualifiedName } from "@fedkit/federation-core/api";
import { builtInTypes, customResourceDefinitions, loadKubeConfig, unlessNotFound } from "@fedkit/kube-client";
import { propagatedVersions } from "@fedkit/version-manager";
import { describe, expect, it, onTestFinished } from "vitest";
import { ControllerRun } from "../testbed/binary.js";
import { countRequests, countWrites } from "../testbed/counting.js";
import { conditionOf, entryOf, eventually, settled, stays } from "../testbed/observe.js";
import { everywhere, on, override, workload } from "../testbed/samples.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

// With no workload controllers, a copy's version moves only if somebody writes to it.
const bed = await Testbed.federated({
  config: calmHealth,
  controllers: ["garbagecollector", "namespace", "serviceaccount", "serviceaccount-token"],
});
const { federation, host } = bed;
const { configMaps, deployments, namespaces } = defaultTypes;
const memberWrites = () => bed.memberWrites(configMaps, deployments, namespaces);
const accessTo = (context) => loadKubeConfig({ path: bed.fleet.kubeconfigPath, context });
const gate = (name, configuration) => ({ featureGates: [{ name, configuration }] });

/** A namespace with a ConfigMap and a Deployment, all propagated. */
async function app(placement = everywhere) {
  const namespace = await bed.namespace(placement);
  const subjects = [
    await bed.create(configMaps, { namespace, name: "settings" }, { template: { data: { color: "red" } } }),
    await bed.create(deployments, { namespace, name: "web" }, { template: workload("web", { replicas: 1 }) }),
  ];
  const propagated = () => Promise.all(subjects.map((subject) => subject.propagated()));
  await propagated();
  return { namespace, settings: subjects[0], web: subjects[1], propagated };
}

describe("an edit", () => {
  it("that moves one cluster's replicas writes to that member alone", async () => {
    const { web } = await app();
    const before = await memberWrites();
    await web.patch({ spec: { overrides: [override("b", { path: "/spec/replicas", value: 2 })] } });
    await web.propagated();
    expect([(await web.copy("b")).spec.replicas, await memberWrites()]).toEqual([2, before + 1]);
  });

  it("by server-side apply can withdraw a field, since our status writes take none from its author", async () => {
    const { settings } = await app();
    const { apiVersion, kind } = await settings.get();
    const apply = (data) =>
      host
        .resource(configMaps.federated)
        .patch(
          settings.ref,
          { apiVersion, kind, metadata: settings.ref, spec: { template: { data } } },
          { type: "apply", fieldManager: "author" },
        );
    for (const data of [{ size: "large" }, { shape: "round" }]) {
      await apply(data);
      await settings.propagated();
      expect((await settings.copy("a")).data).toEqual({ color: "red", ...data });
    }
  });

  it("that turns retainReplicas off brings back the template's", async () => {
    const { web } = await app();
    await web.patch({ spec: { retainReplicas: true } });
    await web.propagated();
    await web.editCopy("a", { spec: { replicas: 5 } });
    await stays(async () => (await web.copy("a")).spec.replicas, 5, 1000);
    await web.patch({ spec: { retainReplicas: false } });
    await eventually(async () => (await web.copy("a")).spec.replicas).toBe(1);
  });

  it("of the settings lists no cache again, and ends no term", async () => {
    const isOurs = ({ verb, resource }) =>
      verb === "LIST" && /^(federated)?deployments$|^propagatedversions$/.test(resource);
    const lists = () =>
      Promise.all(Object.values(bed.clients).map((client) => countRequests(client, isOurs)));
    const { settings } = await app();
    const before = await settled(lists, 1000);
    await bed.configureForTest({
      ...gate("RawResourceStatusCollection", "Enabled"),
      clusterHealthCheck: { ...calmHealth.clusterHealthCheck, period: "3s" },
      leaderElect: { leaseDuration: "20s" },
      scheduler: { mode: "KubeFed" },
      syncController: { maxConcurrentReconciles: 4 },
    });
    await settings.patch({ spec: { template: { data: { color: "blue" } } } });
    await settings.propagated();
    expect(await lists()).toEqual(before);
    expect(bed.controller.logs.filter(({ msg }) => msg === "leading")).toHaveLength(1);
  });
});

it("plan promises nothing while PushReconciler is off", async () => {
  const namespace = await bed.namespace();
  const file = await bed.file("app.yaml", "{ apiVersion: v1, kind: ConfigMap, metadata: { name: late } }");
  await bed.configureForTest(gate("PushReconciler", "Disabled"));
  const { clusters, warnings } = JSON.parse(
    (await bed.fedkit("plan", "-f", file, "-n", namespace, "-o=json")).stdout,
  );
  expect(clusters.flatMap(({ changes }) => changes)).toEqual([]);
  expect(warnings.join()).toMatch(/PushReconciler is off/);
});

it.for(["running", "stopped"])(
  "a cluster that is joined again loses nothing, with the controller %s",
  async (state) => {
    const label = () =>
      federation.clusters.patch(federation.systemRef("a"), { metadata: { labels: { ring: "one" } } });
    await label();
    const { namespace, web, propagated } = await app({ clusterSelector: { matchLabels: { ring: "one" } } });
    const before = await settled(() => bed.memberWrites(deployments), 1000);
    const isThere = async () => {
      const { metadata } = await bed.clients.a.resource(builtInTypes.namespaces).get({ name: namespace });
      return !metadata.deletionTimestamp;
    };

    if (state === "stopped") await bed.stopController();
    const options = { clusterName: "a", hostClusterName: "host" };
    await unjoin(host, options);
    await join(host, { ...options, member: await accessTo("a") });
    if (state === "stopped") await bed.startController();
    await federation.waitForCluster("a");
    await eventually(async () => (await web.get()).status.clusters).toBeUndefined();
    await stays(isThere, true, 1500);

    await label();
    await eventually(async () => entryOf(await web.get(), "a")).toEqual({ name: "a" });
    await propagated();
    expect(await bed.memberWrites(deployments)).toBe(before);
    await web.place(on());
    await web.approveRemoval("a", "PlacedNowhere");
    await web.goneFrom("a");
  },
);

it("deleting a type's CRD leaves its copies as they are, and its objects can come back", async () => {
  const { web } = await app();
  const [{ spec }, before] = [await web.get(), await memberWrites()];
  const crds = host.resource(customResourceDefinitions);
  const crd = { name: qualifiedName(deployments.federated) };
  await crds.delete(crd);
  await eventually(() => crds.find(crd)).toBeUndefined();
  await stays(memberWrites, before, 1000);

  await install(host);
  await bed.startController();
  await bed.create(deployments, web.ref, spec);
  await web.propagated();
  expect(await memberWrites()).toBe(before);
});

describe("a backup that is restored under a running controller rewrites no copy", () => {
  const stages = {
    clusters: [kubefedTypes.clusters],
    objects: [configMaps.federated, deployments.federated, kubefedTypes.preferences],
    namespaces: [namespaces.federated],
  };

  /** Takes everything out of the host, as its loss would, and returns it by stage. */
  async function backUpAndLose() {
    const backup = {};
    for (const [stage, types] of Object.entries(stages)) {
      backup[stage] = [];
      for (const resource of types.map((type) => host.resource(type))) {
        for (const { metadata, status, ...object } of await resource.list()) {
          const { uid, resourceVersion, managedFields, ...kept } = metadata;
          backup[stage].push(() => resource.create({ ...object, metadata: kept }));
          if (kept.finalizers) await resource.patch(kept, { metadata: { finalizers: null } });
          await resource.delete(kept);
        }
      }
    }
    const records = host.resource(propagatedVersions);
    for (const { metadata } of await records.list()) await unlessNotFound(records.delete(metadata));
    return backup;
  }

  it.for(["objects clusters namespaces", "clusters namespaces objects", "namespaces objects clusters"])(
    "in the order %s",
    async (order) => {
      const { web, propagated } = await app();
      await federation.preferences.create({
        metadata: web.ref,
        spec: { targetKind: "FederatedDeployment", totalReplicas: 4 },
      });
      await eventually(async () =>
        (await Promise.all(bed.members.map(web.copy))).map(({ spec }) => spec.replicas),
      ).toEqual([2, 2]);
      const before = await settled(memberWrites, 1000);
      await bed.stopController();
      const backup = await backUpAndLose();
      await bed.startController();

      for (const stage of order.split(" ")) {
        for (const restore of backup[stage]) {
          const { metadata } = await restore();
          if (stage === "clusters") await federation.waitForCluster(metadata.name);
        }
        await stays(memberWrites, before, 1000);
      }
      await propagated();
      expect(await memberWrites()).toBe(before);
    },
  );
});

it("two hosts that join one member leave each other's copies alone", async () => {
  const { namespace, settings } = await app(on("a"));
  const second = bed.clients.b;
  await install(second);
  const { warnings } = await join(second, {
    clusterName: "a",
    member: await accessTo("a"),
    hostClusterName: "b",
  });
  expect(warnings.join()).toMatch(/another host/i);
  const writes = () =>
    countWrites(bed.clients.a, ({ resource }) => /^(configmaps|namespaces)$/.test(resource));
  const before = await settled(writes, 1000);
  const controller = new ControllerRun(["--host-cluster-context=b"], { env: bed.env });
  onTestFinished(() => controller.stop());

  const create = async (type, name, template) => {
    const resource = second.resource(type.federated);
    await resource.create({ metadata: { namespace, name }, spec: { placement: everywhere, template } });
    return {
      get: () => resource.get({ namespace, name }),
      delete: () => resource.delete({ namespace, name }),
      find: () => resource.find({ namespace, name }),
    };
  };
  await second.resource(builtInTypes.namespaces).create({ metadata: { name: namespace } });
  const clashing = [
    await create(configMaps, "settings", { data: { color: "green" } }),
    await create(namespaces, namespace),
  ];
  const own = await create(configMaps, "own", {});
  for (const { get } of clashing)
    await eventually(async () => entryOf(await get(), "a")?.message).toMatch(/another host/);
  await eventually(async () => conditionOf(await own.get())?.status).toBe("True");
  await stays(writes, before + 1, 1000);

  for (const each of clashing) await each.delete();
  for (const { find } of clashing) await eventually(find).toBeUndefined();
  expect((await settings.copy("a")).data).toEqual({ color: "red" });
  expect((await bed.clients.a.resource(builtInTypes.namespaces).get({ name: namespace })).status.phase).toBe(
    "Active",
  );
});

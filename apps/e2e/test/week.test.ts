// An ordinary week's work, with default settings and no flag that confirms anything. It must make no hold.
import { join } from "node:path";
import { defaultTypes } from "@fedkit/federation-client";
import { builtInTypes, formatYaml } from "@fedkit/kube-client";
import { afterEach, expect, it } from "vitest";
import { helmWithPostRenderer } from "../testbed/helm.js";
import { eventually } from "../testbed/observe.js";
import { manifest, workload } from "../testbed/samples.js";
import { heldIn } from "../testbed/shop.js";
import { Subject, Testbed } from "../testbed/testbed.js";

const bed = await Testbed.federated({
  config: { controllerDuration: { unavailableDelay: "1s", availableDelay: "1s" } },
});
await Promise.all(bed.members.map((name) => bed.fleet.cluster(name).addNode()));
await bed.federation.clusters.patch(bed.federation.systemRef("a"), {
  metadata: { labels: { ring: "canary" } },
});
const { configMaps, deployments, namespaces } = defaultTypes;

afterEach(async () => {
  expect(
    bed.controller.logs.filter(({ status }) => ["RemovalHeld", "AlreadyExists"].includes(status)),
  ).toEqual([]);
  expect((await bed.events()).filter(({ reason }) => reason === "RemovalHeld")).toEqual([]);
  expect([await heldIn(bed), await bed.federation.removalHolds.list()]).toEqual([[], []]);
});

const web = (image, replicas = 2) =>
  manifest("Deployment", "web", workload("web", { image, replicas }), "apps/v1");
const service = manifest("Service", "web", { spec: { selector: { app: "web" }, ports: [{ port: 80 }] } });
const settings = (name) => manifest("ConfigMap", name, { data: { name } });

async function flagsFor(namespace, objects, policy) {
  const folder = await bed.folder({
    "app.yaml": objects.map(formatYaml).join("---\n"),
    "fedkit.yaml": formatYaml(policy),
  });
  return ["-f", folder, "--policy", join(folder, "fedkit.yaml"), "-n", namespace, "--name=shop"];
}
const ship = async (...input) => bed.succeed("apply", ...(await flagsFor(...input)), "--prune", "--wait");
const replicasOf = (namespace) => () =>
  Promise.all(
    bed.members.map(
      async (name) =>
        (await new Subject(bed, deployments, { namespace, name: "web" }).copy(name))?.spec.replicas ?? 0,
    ),
  );

it("ships, upgrades, prunes, undoes and deletes an app", async () => {
  const stages = [
    { name: "canary", clusterSelector: { matchLabels: { ring: "canary" } } },
    { name: "rest", clusterSelector: {} },
  ];
  const policy = { app: { name: "shop", rollout: { stages } } };
  const login = manifest("Secret", "login", { stringData: { password: "1" } });
  await ship("app", [web("web:1"), service, login, settings("settings-1")], policy);
  await ship("app", [web("web:2"), service, login, settings("settings-2")], policy);
  await ship("app", [web("web:3"), service, login, settings("settings-2"), settings("extra")], policy);
  await bed.succeed("rollout", "undo", "shop", "-n", "app");
  await new Subject(bed, configMaps, { namespace: "app", name: "extra" }).goneFrom("a", "b");
  await ship("app", [web("web:4"), service, settings("settings-2")], policy);
  await bed.succeed("delete", "--name=shop", "-n", "app");
  expect(await replicasOf("app")()).toEqual([0, 0]);
});

it("scales to zero and back, drains a member, and fails over", async () => {
  const policy = { rules: [{ match: { kind: "Deployment" }, replicas: { rebalance: true } }] };
  const replicas = replicasOf("scaled");
  for (const [total, split] of [
    [4, [2, 2]],
    [0, [0, 0]],
    [2, [1, 1]],
  ]) {
    await ship("scaled", [web("web:1", total), service], policy);
    await eventually(replicas).toEqual(split);
  }
  await bed.succeed("drain", "b");
  await eventually(replicas).toEqual([2, 0]);
  await bed.succeed("undrain", "b");
  await eventually(replicas).toEqual([1, 1]);
  const bringBack = await bed.stopMember("b");
  await eventually(
    async () =>
      (await new Subject(bed, deployments, { namespace: "scaled", name: "web" }).copy("a")).spec.replicas,
  ).toBe(2);
  await bed.succeed("apply", ...(await flagsFor("scaled", [web("web:2", 2), service], policy)));
  await bringBack();
  await eventually(replicas).toEqual([1, 1]);
});

it("moves an app that has its Namespace among its manifests", async () => {
  const policy = {
    app: { name: "shop", placement: { groups: [{ name: "any", clusterSelector: {}, count: 1 }] } },
  };
  const objects = (image) => [manifest("Namespace", "roaming"), web(image, 1), service];
  await ship("roaming", objects("web:1"), policy);
  const home = new Subject(bed, namespaces, { namespace: "roaming", name: "roaming" });
  const cluster = (await home.copy("a")) ? "a" : "b";
  expect(await bed.succeed("drain", cluster)).not.toContain("approve");
  await ship("roaming", objects("web:2"), policy);
  await home.goneFrom(cluster);
  await bed.succeed("undrain", cluster);
});

it("installs, upgrades and uninstalls a chart", async () => {
  const { helm, renderer } = await helmWithPostRenderer(bed, "3.19.0");
  const namespace = await bed.namespace();
  const chart = join(await bed.folder(), "app");
  await helm("create", chart);
  const app = new Subject(bed, deployments, { namespace, name: "app" });
  for (const values of ["image.tag=1", "image.tag=2,serviceAccount.create=false"]) {
    await helm("upgrade", "--install", "app", chart, "-n", namespace, ...renderer(), "--set", values);
    await app.propagated();
  }
  await helm("uninstall", "app", "-n", namespace, "--wait");
  await app.goneFrom("a", "b");
  expect(await bed.clients.a.resource(builtInTypes.services).list({ namespace })).toEqual([]);
});

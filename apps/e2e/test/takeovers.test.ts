// The objects that a member has before fedkit comes to it.
import { defaultTypes } from "@fedkit/federation-client";
import { apply, enable } from "@fedkit/federation-client/admin";
import { builtInTypes } from "@fedkit/kube-client";
import { expect, it } from "vitest";
import { entryOf, eventually, stays } from "../testbed/observe.js";
import { planning } from "../testbed/planning.js";
import { manifest, on, workload } from "../testbed/samples.js";
import { claimSpec, heldIn, reports } from "../testbed/shop.js";
import { Subject, Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({ agents: ["b"], config: calmHealth, outsiders: ["c"] });
const { configMaps, deployments, namespaces, secrets } = defaultTypes;
const { input, plan } = planning(bed);
const inMember = (cluster, { target }) => bed.clients[cluster].resource(target);
const login = (password) => manifest("Secret", "db", { stringData: { password } });
const create = (cluster, type, namespace, object) =>
  inMember(cluster, type).create({ ...object, metadata: { ...object.metadata, namespace } });
const passwordIn = async (cluster, namespace) =>
  atob((await inMember(cluster, secrets).get({ namespace, name: "db" })).data.password);

it("apply shows what it would overwrite, and needs --adopt. The copy is then deleted only with an approval", async () => {
  const namespace = await bed.namespace();
  for (const cluster of ["a", "b"]) await create(cluster, secrets, namespace, login(`live-in-${cluster}`));
  const flags = [...(await input([login("generated")])), "-n", namespace];

  const planned = await plan(...flags);
  expect(planned.changes).toMatchObject(
    Array(2).fill({ action: "adopt", message: expect.stringContaining("--adopt") }),
  );
  const refused = await bed.fedkit("apply", ...flags, "--yes");
  expect(refused).toMatchObject({ code: 2, stdout: "" });
  expect(refused.stderr).toMatch(/a has its own Secret .*change data\.password[^]*--adopt/);
  const values = ["live-in-a", "generated"].flatMap((value) => [value, btoa(value)]);
  expect(values.filter((value) => (planned.stdout + refused.stderr).includes(value))).toEqual([]);
  await expect(apply(bed.host, { manifests: [login("generated")], namespace })).rejects.toThrow("adopt");

  await bed.succeed("apply", ...flags, "--adopt", "--wait");
  expect([await passwordIn("a", namespace), (await plan(...flags)).code]).toEqual(["generated", 0]);
  await bed.succeed("apply", ...(await input([login("rotated")])), "-n", namespace, "--wait");
  expect(await passwordIn("b", namespace)).toBe("rotated");

  expect((await bed.fedkit("delete", ...flags)).stderr).toMatch(/before fedkit took it over[^]*--yes/);
  const db = new Subject(bed, secrets, { namespace, name: "db" });
  await db.delete();
  await db.gone();
  expect(await heldIn(bed, namespace)).toEqual(["Deleted a Secret/db", "Deleted b Secret/db"]);
  await bed.succeed("removals", "approve", "secret", "db", "-n", namespace, "--yes");
  await db.goneFrom("a", "b");
});

it("an object that would not change is taken over without a word, defaults and all", async () => {
  const namespace = await bed.namespace();
  const web = manifest("Deployment", "web", workload("web"), "apps/v1");
  const { metadata } = await create("a", deployments, namespace, web);
  await bed.succeed("apply", ...(await input([web])), "-n", namespace, "--wait");
  expect((await inMember("a", deployments).get(metadata)).metadata).toMatchObject({
    uid: metadata.uid,
    annotations: { "fedkit.io/origin": "Adopted" },
  });
});

it.for([
  ["changed", { color: "blue", size: "1" }, 'change data.color from "red" to "blue"'],
  ["added", { color: "red", size: "1", shape: "round" }, "add data.shape"],
  ["removed", { color: "red" }, "remove data.size"],
])(
  "a hand-written object waits if a field would be %s, until its annotation agrees",
  async ([, data, difference]) => {
    const namespace = await bed.namespace();
    const { metadata } = await create(
      "a",
      configMaps,
      namespace,
      manifest("ConfigMap", "web", { data: { color: "red", size: "1" } }),
    );
    const web = await bed.create(configMaps, { namespace, name: "web" }, { template: { data } });
    await reports(web, "AlreadyExists", "a");
    await web.matching("b");
    const { message } = entryOf(await web.get(), "a");
    expect(await bed.fedkit("status", "configmap", "web", "-n", namespace)).toMatchObject({
      stdout: expect.stringContaining(difference),
    });
    expect((await web.copy("a")).metadata.resourceVersion).toBe(metadata.resourceVersion);
    await web.patch({
      metadata: { annotations: { "fedkit.io/adopt": /add (\S+) to the annotation/.exec(message)[1] } },
    });
    await web.matching("a");
  },
);

it("a member's own Namespace outlives its deletion on the host, and every approval", async () => {
  const namespace = bed.uniqueName();
  await inMember("a", namespaces).create({ metadata: { name: namespace } });
  await create("a", secrets, namespace, login("own"));
  const flags = await input([manifest("ConfigMap", "web")], [{ placement: on("b") }]);
  await bed.succeed("apply", ...flags, "-n", namespace, "--wait");
  const home = new Subject(bed, namespaces, { namespace, name: namespace });
  await home.propagated();

  await bed.host.resource(builtInTypes.namespaces).delete({ name: namespace });
  await home.gone();
  await eventually(() => heldIn(bed, namespace)).toEqual([
    `NamespaceDeleted b Namespace/${namespace}`,
    "NamespaceDeleted b ConfigMap/web",
  ]);
  await bed.succeed("removals", "approve", "-n", namespace, "--yes");
  await home.goneFrom("b");
  expect(await inMember("a", namespaces).get({ name: namespace })).toMatchObject({
    status: { phase: "Active" },
  });
  expect(await passwordIn("a", namespace)).toBe("own");
});

it("a Namespace of unknown origin is held, even by a confirmed delete", async () => {
  const namespace = bed.uniqueName();
  const flags = [...(await input([manifest("Namespace", namespace)])), "-n", namespace];
  await bed.succeed("apply", ...flags, "--wait");
  const home = new Subject(bed, namespaces, { namespace, name: namespace });
  await home.editCopy("a", { metadata: { annotations: { "fedkit.io/origin": null } } });
  await eventually(
    async () => (await home.copy("a")).metadata.annotations?.["fedkit.io/origin"],
  ).toBeUndefined();
  expect(await bed.succeed("delete", ...flags, "--yes")).toMatch(
    /stay until you approve.*\n {2}Namespace test-\d+: in a\n/,
  );
  expect([await home.copy("b"), await heldIn(bed, namespace)]).toEqual([
    undefined,
    [`Deleted a Namespace/${namespace}`],
  ]);
});

it("join shows what it would overwrite and --adopt agrees, and unjoin lists and removes the copies", async () => {
  const [namespace, made] = [await bed.namespace(), await bed.namespace()];
  await enable(bed.host, { name: "persistentvolumeclaims" });
  const claims = await bed.federation.type("persistentvolumeclaims");
  await inMember("c", namespaces).create({ metadata: { name: namespace } });
  await create("c", secrets, namespace, login("own"));
  const db = await bed.create(
    secrets,
    { namespace, name: "db" },
    { template: { stringData: { password: "fleet" } } },
  );
  const api = await bed.create(secrets, { namespace: made, name: "api" }, { template: {} });
  const data = await bed.create(claims, { namespace, name: "data" }, { template: { spec: claimSpec } });

  const joined = await bed.fedkit("join", "c");
  expect(joined).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/c has its own Secret .*db[^]*--adopt/),
  });
  await reports(db, "AlreadyExists", "c");
  await stays(() => passwordIn("c", namespace), "own", 500);
  await bed.succeed("join", "c", "--adopt");
  await Promise.all([db, api, data].map((subject) => subject.matching("c")));

  const names = async () => {
    const found = await Promise.all([db.copy("c"), api.copy("c"), data.copy("c")]);
    return found.flatMap((copy) => (copy && !copy.metadata.deletionTimestamp ? copy.metadata.name : []));
  };
  expect(await bed.succeed("unjoin", "c", "--delete-copies", "--yes", "--dry-run")).toMatch(
    /would be deleted from c/,
  );
  expect(await bed.succeed("unjoin", "c")).toMatch(
    new RegExp(`copies stay in c.*--delete-copies[^]*Secret ${made}/api`),
  );
  expect(await names()).toEqual(["db", "api", "data"]);
  expect(await bed.succeed("unjoin", "c", "--delete-copies")).toMatch(
    /may lose data.*--yes[^]*PersistentVolumeClaim/,
  );
  expect(await names()).toEqual(["db", "data"]);
  await bed.succeed("unjoin", "c", "--delete-copies", "--yes");
  expect(await names()).toEqual([]);
  const phaseOf = async (name) => (await inMember("c", namespaces).find({ name }))?.status.phase;
  expect([await phaseOf(namespace), (await phaseOf(made)) === "Active"]).toEqual(["Active", false]);
});

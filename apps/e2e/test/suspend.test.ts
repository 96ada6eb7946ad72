import { defaultTypes } from "@fedkit/federation-client";
import { describe, expect, it } from "vitest";
import { conditionOf, eventually } from "../testbed/observe.js";
import { planning } from "../testbed/planning.js";
import { manifest, on, workload } from "../testbed/samples.js";
import { schedule } from "../testbed/scheduled.js";
import { metric, openShop, reports, untouched, writesSent } from "../testbed/shop.js";
import { Subject, Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({ agents: ["b"], config: calmHealth });
await Promise.all(bed.members.map((name) => bed.fleet.cluster(name).addNode()));
const { configMaps, deployments } = defaultTypes;
const { input, plan } = planning(bed);
const marked = (mark) => ({ data: { mark } });
const suspended = { metadata: { annotations: { "fedkit.io/suspended": "true" } } };

describe.each([
  { scope: "cluster", stopped: ["b"], subject: () => ["cluster", "b"] },
  { scope: "namespace", stopped: ["a", "b"], subject: ({ namespace }) => ["namespace", namespace] },
])("a suspended $scope", ({ stopped, subject }) => {
  it("gets no create, update, repair or deletion until it is resumed, even from a new controller", async () => {
    const shop = await openShop(bed);
    const names = ["edited", "fixed", "moved", "deleted", "orphaned"];
    const all = await Promise.all(names.map((name) => shop.addMap(name)));
    const [edited, fixed, moved, deleted, orphaned] = all;
    expect(await bed.succeed("suspend", ...subject(shop))).toMatch(/is suspended\.\nDone on the host .*\n$/);

    await fixed.editCopy("b", marked("by hand"));
    const isIntact = await untouched([shop.home, ...all], stopped);
    await edited.patch({ spec: { template: marked("2") } });
    await shop.home.patch({ spec: { template: { metadata: { labels: { team: "shop" } } } } });
    await moved.place(on("a"));
    await orphaned.patch({ metadata: { annotations: { "kubefed.io/orphan": "true" } } });
    await Promise.all([deleted.delete(), orphaned.delete()]);
    const added = await bed.create(
      configMaps,
      { namespace: shop.namespace, name: "added" },
      { template: {} },
    );
    for (const each of [...all, added]) await reports(each, "Suspended", ...stopped);
    if (!stopped.includes("a"))
      await Promise.all([edited.matching("a"), added.matching("a"), deleted.goneFrom("a")]);
    await bed.startController();
    await eventually(() => metric(bed, 'fedkit_suspended_copies{cluster="b"}')).toBe(7);
    await isIntact();
    expect([await added.copy("b"), await writesSent(bed)]).toEqual([undefined, 0]);
    expect(await bed.succeed("status")).toMatch(
      /b +yes .*Suspended|Suspended until "fedkit resume": FederatedNamespace/,
    );

    const shown = await bed.fedkit("resume", ...subject(shop));
    expect(shown).toMatchObject({ code: 255, stderr: expect.stringContaining("--yes") });
    for (const line of [
      /create ConfigMap .*added/,
      /delete ConfigMap .*deleted/,
      /delete ConfigMap .*moved/,
      /release ConfigMap .*orphaned/,
      /- +mark: by hand/,
    ])
      expect(shown.stdout).toMatch(line);
    expect(shown.stdout.includes("Cluster a")).toBe(stopped.includes("a"));
    await isIntact();

    await bed.succeed("resume", ...subject(shop), "--yes");
    await Promise.all([edited, fixed, added].map((each) => each.matching("a", "b")));
    await Promise.all([moved.goneFrom("b"), deleted.gone(), orphaned.gone()]);
    await eventually(() => metric(bed, "fedkit_suspended_copies")).toBe(0);
  });
});

it("a suspended object keeps a fix by hand through a repeated apply, and its status is still reported", async () => {
  const { namespace } = await openShop(bed);
  const args = async (image) => [
    ...(await input([
      manifest("Deployment", "web", workload("web", { replicas: 1, image }), "apps/v1"),
      manifest("ConfigMap", "other"),
    ])),
    ...["-n", namespace],
  ];
  await bed.succeed("apply", ...(await args("app:1")), "--wait");
  const [web, other] = [
    new Subject(bed, deployments, { namespace, name: "web" }),
    new Subject(bed, configMaps, { namespace, name: "other" }),
  ];
  await bed.succeed("suspend", "deployment/web", "-n", namespace);
  await web.editCopy("a", { spec: { replicas: 3 } });
  await other.editCopy("a", { metadata: { labels: { "kubefed.io/managed": null } } });
  await other.matching("a");

  const update = await args("app:2");
  expect((await plan(...update)).lines).toEqual(
    ["a", "b"].map((name) => `${name} suspended Deployment ${namespace}/web`),
  );
  const applied = await bed.fedkit("apply", ...update, "--wait", "--timeout=2s");
  expect(applied).toMatchObject({
    code: 255,
    stderr: expect.stringMatching(/web is suspended, so[^]*Timed out/),
  });
  await eventually(async () => (await web.get()).status.summary.replicas).toBe("4/4");
  const object = await web.get();
  for (const type of ["Propagation", "Ready"])
    expect(conditionOf(object, type)).toMatchObject({ status: "False", reason: "Suspended" });
  const events = async () => (await bed.events(namespace)).filter(({ reason }) => reason === "Suspended");
  await eventually(events).toMatchObject([{ message: expect.stringContaining("its copies in a, b") }]);
  expect((await web.copy("a")).spec).toMatchObject({
    replicas: 3,
    template: { spec: { containers: [{ image: "app:1" }] } },
  });

  expect(await bed.succeed("resume", "deployment", "web", "-n", namespace, "--yes")).toMatch(
    /update Deployment .*replicas 3 -> 1/,
  );
  await web.matching("a", "b");
});

it("resuming where nothing has changed asks nothing and writes nothing, and names what stays suspended", async () => {
  const shop = await openShop(bed);
  const web = await shop.addMap("web");
  const writes = await writesSent(bed);
  await Promise.all([web.patch(suspended), shop.home.patch(suspended)]);
  await reports(web, "Suspended", "a", "b");
  expect(await bed.fedkit("resume", "configmap", "web", "-n", shop.namespace)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("No copy will change"),
    stderr: expect.stringContaining(`Namespace ${shop.namespace} is suspended`),
  });
  await bed.succeed("resume", "ns", shop.namespace);
  await web.propagated();
  expect(await bed.succeed("resume", "ns", shop.namespace)).toContain("is not suspended");
  expect(await writesSent(bed)).toBe(writes);
});

it("the scheduler leaves a suspended share as it is", async () => {
  const { namespace } = await openShop(bed);
  const web = await schedule(bed, namespace, { totalReplicas: 4, rebalance: true });
  await web.runs({ a: 2, b: 2 });
  await bed.succeed("suspend", "cluster", "b");
  await eventually(async () => (await web.status()).clusters[1].reason).toBe("Suspended");
  await web.prefer({ totalReplicas: 8 });
  await web.splits({ a: 6, b: 2 });
  expect(await bed.fedkit("drain", "b")).toMatchObject({
    code: 255,
    stderr: expect.stringContaining("Resume it first"),
  });

  expect(await bed.succeed("resume", "cluster", "b", "--yes")).toMatch(/Cluster b:\n.*replicas 2 -> 4/);
  await web.runs({ a: 4, b: 4 });
  await web.patch(suspended);
  await eventually(web.problems).toEqual(["Suspended"]);
  await web.prefer({ totalReplicas: 2 });
  await eventually(async () => (await web.status()).observedGeneration).toBe(3);
  expect(await web.split()).toEqual({ a: 4, b: 4 });
  await bed.succeed("resume", "deployment", web.ref.name, "-n", namespace, "--yes");
  await web.splits({ a: 1, b: 1 });
});

it("suspend fails if a leading controller does not confirm, and needs none that is stopped", async () => {
  const shop = await openShop(bed);
  bed.controller.child.kill("SIGSTOP");
  const unconfirmed = await bed.fedkit("suspend", "namespace", shop.namespace, "--timeout=500ms");
  bed.controller.child.kill("SIGCONT");
  expect(unconfirmed).toMatchObject({ code: 255, stderr: expect.stringContaining("has not confirmed") });
  await bed.stopController();
  expect(await bed.succeed("suspend", "cluster", "a")).toMatch(/^Cluster a is suspended\.\nDone on the host/);
  const { stdout } = await bed.fedkit("rollback");
  for (const line of [/KubeFedCluster .*\/a\b[^]*suspended/, /FederatedNamespace[^]*suspended/])
    expect(stdout).toMatch(line);
});

it.each([
  [["web"], /Name "cluster NAME"/],
  [["cluster", "c"], /No cluster "c"/],
  [["namespace", "nope"], /no FederatedNamespace "nope"/],
  [["deployment", "nope"], /no FederatedDeployment "nope"/],
  [["statefulset", "db"], /not enabled/],
])("suspend %j is refused", (args, message) => bed.refuses(["suspend", ...args], message));

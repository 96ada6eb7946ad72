// What a release's model needs real servers for. Its rules are tested row by row in apps/controller/src/host/rollouts.
import { apply, approveRollout, drain, undoRollout } from "@fedkit/federation-client/admin";
import { builtInTypes } from "@fedkit/kube-client";
import { defaultControllers } from "@fedkit/local-clusters";
import { describe, expect, it } from "vitest";
import { comesToMatch } from "../testbed/observe.js";
import { badImage, canary, gated, openApp, password, production, web } from "../testbed/release.js";
import { manifest, workload } from "../testbed/samples.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({ agents: ["b"], config: calmHealth, controllers: defaultControllers });
await Promise.all(bed.members.map((name) => bed.fleet.cluster(name).addNode()));
await bed.federation.clusters.patch(bed.federation.systemRef("a"), {
  metadata: { labels: { ring: "canary" } },
});
const { configMaps, pods, secrets } = builtInTypes;
const hasty = { stages: [canary, production], deadline: "12s" };

describe.concurrent("going back", () => {
  it("deletes the pod that keeps a StatefulSet from its old version, and no other", async () => {
    const app = await openApp(bed, hasty);
    const db = (image) => manifest("StatefulSet", "db", workload("db", { replicas: 2, image }), "apps/v1");
    const running = async () =>
      (await bed.clients.a.resource(pods).list({ namespace: app.namespace })).map(({ metadata, spec }) => ({
        uid: metadata.uid,
        image: spec.containers[0].image,
      }));
    await (await app.store([db("db:1")])).waitUntilReady();
    const [first] = await running();
    await app.store([db(badImage)]);
    await app.reaches("RolledBack", 2);
    expect(await running()).toEqual([first, { uid: expect.any(String), image: "db:1" }]);
  });

  it("brings back what was pruned, and lists all that it changes", async () => {
    const app = await openApp(bed, { stages: [canary, production] });
    const release = (number) => [
      manifest("ConfigMap", `cfg-${number}`, { data: { number: String(number) } }),
      web(`web:${number}`),
      password(`key-${number}`),
    ];
    const held = async (name) => (await app.copies(configMaps, name)).map(Boolean);
    for (const number of [1, 2]) await (await app.store(release(number), { prune: true })).waitUntilReady();
    await comesToMatch(() => held("cfg-1"), [false, false]);

    const { stdout } = await app.rollout("undo");
    for (const line of [/ConfigMap \S*cfg-1/, /ConfigMap \S*cfg-2/, /Secret \S*db/, /Deployment \S*web/])
      expect(stdout).toMatch(line);
    expect(stdout).not.toContain("key-");
    await app.reaches("RolledBack", 2);
    expect([await held("cfg-1"), await held("cfg-2"), await app.images()]).toEqual([
      [true, true],
      [false, false],
      ["web:1", "web:1"],
    ]);
    expect((await app.copies(secrets, "db")).map(({ data }) => atob(data.password))).toEqual([
      "key-1",
      "key-1",
    ]);
  });

  it.for([
    ["a mistyped app name", { app: { name: "shpo", rollout: hasty } }],
    ["no app", {}],
  ])("takes what runs under %s as the last good revision", async ([, policy]) => {
    const app = await openApp(bed, hasty);
    const generated = (name) => manifest("ConfigMap", name, { data: { name } });
    const manifests = [web("web:1"), password("first"), generated("cfg-1")];
    await (
      await apply(bed.host, { ...app.query, manifests, policy: { ...policy, rules: [] } })
    ).waitUntilReady();
    const before = await app.productionWrites();
    const uids = async (name) => (await app.copies(configMaps, name)).map((copy) => copy?.metadata.uid);
    const held = await uids("cfg-1");
    await app.store([web(badImage), password("second"), generated("cfg-2")], { prune: true });
    await comesToMatch(app.report, { phase: "RolledBack" });
    expect([await app.images(), await app.productionWrites()]).toEqual([["web:1", "web:1"], before]);
    expect([await uids("cfg-1"), await uids("cfg-2")]).toEqual([held, [undefined, undefined]]);
    expect((await app.copies(secrets, "db")).map(({ data }) => atob(data.password))).toEqual([
      "first",
      "first",
    ]);

    await (
      await app.store([web("web:2"), password("second"), generated("cfg-2")], { prune: true })
    ).waitUntilReady();
    await comesToMatch(() => uids("cfg-1"), [undefined, undefined]);
  });

  it("refuses to undo an app that its objects have left, and announces no deletion that an undo has made", async () => {
    const app = await openApp(bed, hasty);
    const settings = (name) => [manifest("ConfigMap", name, { data: { name } })];
    for (const name of ["cfg-1", "cfg-2"])
      await (await app.store(settings(name), { prune: true })).waitUntilReady();
    await undoRollout(bed.host, app.query);
    await app.reaches("RolledBack", 2);
    const again = await bed.fedkit("apply", ...(await app.input(settings("cfg-2"))), "--prune", "--wait");
    expect(again).toMatchObject({ code: 255, stderr: expect.stringContaining("was undone") });
    expect(again.stderr).not.toMatch(/This deletes|replaced/);

    await (await app.store(settings("cfg-3"), { prune: true })).waitUntilReady();
    const renamed = await app.store(settings("cfg-3"), { policy: { app: { name: "shpo" }, rules: [] } });
    expect(renamed.warnings).toEqual([expect.stringContaining("check app.name")]);
    await renamed.waitUntilReady();
    await expect(undoRollout(bed.host, app.query)).rejects.toThrow("its objects have left it");
  });

  it("lets no approval release what an apply has just replaced", async () => {
    const app = await openApp(bed, gated);
    await (await app.store([web("web:1"), password("first")])).waitUntilReady();
    await app.store([web("web:wrong"), password("first")]);
    await app.reaches("AwaitingApproval", 2);
    const before = await app.productionWrites();
    await app.store([web("web:fixed"), password("first")]);
    await expect(approveRollout(bed.host, { ...app.query, revision: 2 })).rejects.toThrow();
    await app.reaches("AwaitingApproval", 3);
    expect(await app.productionWrites()).toEqual(before);
    await undoRollout(bed.host, app.query);
    await comesToMatch(app.images, ["web:1", "web:1"]);
  });
});

it("keeps divided replicas through a failed release that lowers them, and drains the rolled-back app", async () => {
  const app = await openApp(bed, hasty);
  const policy = {
    app: { name: "shop", rollout: hasty },
    rules: [{ match: { kind: "Deployment" }, replicas: {} }],
  };
  const store = (image, replicas) =>
    app.store([manifest("Deployment", "web", workload("web", { replicas, image }), "apps/v1")], { policy });
  const replicas = async () =>
    (await app.copies(builtInTypes.deployments, "web")).map(({ spec }) => spec.replicas);
  await (await store("web:1", 4)).waitUntilReady();
  await store(badImage, 2);
  await app.reaches("RolledBack", 2);
  expect(await replicas()).toEqual([2, 2]);
  await drain(bed.host, { clusterName: "a", timeoutMs: 60_000 });
  await comesToMatch(replicas, [0, 4]);
});

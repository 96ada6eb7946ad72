import { describe, expect, it } from "vitest";
import { canary, deploymentOf, memoryApp, production } from "../../../test/memory-app.js";
import { on } from "../../../test/memory-fleet.js";

const minute = 60_000;
const none = { a: [], b: [], c: [] };
const having = (app, type, name) => app.inEach(type, name, (copy) => copy && "+");

describe("an undo of a release that pruned objects", () => {
  async function undone() {
    const app = await memoryApp();
    app.put("secrets", "token", { template: { data: { key: "b2xk" } }, placement: on("a", "b") });
    await app.clock.advance(minute);
    app.put("configMaps", "settings-2", { template: { data: {} } });
    app.release("v2");
    await app.remove("configMaps", "settings");
    await app.remove("secrets", "token");
    expect([await app.after(minute), app.marks(), app.onHost("secrets").objects.size]).toEqual([
      "Complete: v2 v2 v2",
      "- - -",
      0,
    ]);
    app.takeMemberWrites();
    app.request("undo", "2");
    expect(await app.after(minute)).toBe("RolledBack: v1 v1 v1");
    return app;
  }

  it("brings them back where they were, before the workload, and keeps them through restarts and drift", async () => {
    const app = await undone();
    expect([app.marks(), having(app, "secrets", "token"), having(app, "configMaps", "settings-2")]).toEqual([
      "1 1 1",
      "+ + -",
      "- - -",
    ]);
    expect(app.takeMemberWrites().c).toEqual([
      "create configmaps shop/settings",
      "replace deployments shop/web",
      "delete configmaps shop/settings-2",
    ]);
    expect(app.status().changes.map(({ action, name }) => `${action} ${name}`)).toEqual([
      "create settings",
      "delete settings-2",
      "create token",
      "update web",
    ]);
    await app.restart();
    await app.clock.advance(2 * minute);
    expect(app.takeMemberWrites()).toEqual(none);
    app.copies("b", "configMaps").erase("shop/settings");
    app.join("d", {});
    expect([await app.after(minute), app.marks()]).toEqual(["RolledBack: v1 v1 v1 v1", "1 1 1 1"]);
  });

  it("removes them again with the next release, stage by stage", async () => {
    const app = await undone();
    app.edit({ spec: { rollout: { stages: [canary, { ...production, approval: true }] } } });
    app.release("v3");
    expect([await app.after(minute), app.marks()]).toEqual(["AwaitingApproval: v3 v1 v1", "- 1 1"]);
    app.request("approved", "production");
    expect([await app.after(minute), app.marks(), having(app, "secrets", "token")]).toEqual([
      "Complete: v3 v3 v3",
      "- - -",
      "- - -",
    ]);
  });

  it("hands them to the objects that are applied again, with no write", async () => {
    const app = await undone();
    app.takeMemberWrites();
    app.configure("1");
    app.put("secrets", "token", { template: { data: { key: "b2xk" } }, placement: on("a", "b") });
    app.release("v1");
    await app.remove("configMaps", "settings-2");
    expect([await app.after(minute), app.status().revision, app.takeMemberWrites()]).toEqual([
      "Complete: v1 v1 v1",
      2,
      none,
    ]);
  });

  it("keeps them while only the app is deleted, and deletes them with its objects", async () => {
    const app = await undone();
    app.context.federation.apps.erase("shop/shop");
    await app.clock.advance(2 * minute);
    expect(app.marks()).toBe("1 1 1");
    await app.remove("deployments", "web");
    await app.remove("configMaps", "settings-2");
    await app.clock.advance(minute);
    expect([app.images(), app.marks(), app.storedSecrets()]).toEqual(["- - -", "- - -", []]);
  });

  it("gives a scheduled workload the replicas that it last had", async () => {
    const app = await memoryApp();
    const { preferences } = app.context.federation;
    const spec = {
      targetKind: "FederatedDeployment",
      totalReplicas: 5,
      clusters: { a: { weight: 1 }, b: { weight: 4 } },
    };
    preferences.put({ metadata: { namespace: "shop", name: "api" }, spec });
    app.put("deployments", "api", { template: deploymentOf("v1", 0), placement: on() });
    await app.clock.advance(minute);
    preferences.erase("shop/api");
    await app.remove("deployments", "api");
    await app.clock.advance(minute);
    const replicas = () => app.inEach("deployments", "api", (copy) => copy?.spec.replicas);
    expect(replicas()).toBe("- - -");
    app.request("undo", "2");
    expect([await app.after(minute), replicas()]).toEqual(["RolledBack: v1 v1 v1", "1 4 0"]);
  });

  it("is the only thing that brings one back", async () => {
    const app = await memoryApp();
    app.onHost("configMaps").edit("shop/settings", { metadata: { finalizers: null } });
    app.onHost("configMaps").erase("shop/settings");
    await app.clock.advance(2 * minute);
    expect(app.marks()).toBe("1 1 1");
  });
});

describe("the total that a manifest gives divided replicas", () => {
  async function divided(rollout, { isNoted = true } = {}) {
    const app = await memoryApp(rollout, { isEmpty: true });
    const { preferences } = app.context.federation;
    const applied = (total) => ({
      metadata: { namespace: "shop", name: "web", annotations: { "fedkit.io/applied-total": String(total) } },
      spec: { targetKind: "FederatedDeployment", totalReplicas: total, rebalance: true },
    });
    preferences.put(isNoted ? applied(12) : { ...applied(12), metadata: { namespace: "shop", name: "web" } });
    app.create();
    app.put("deployments", "web", { template: deploymentOf("v1", 0), placement: on() });
    await app.clock.advance(minute);
    return {
      ...app,
      scale: (totalReplicas) => preferences.edit("shop/web", { spec: { totalReplicas } }),
      apply(image, total) {
        preferences.edit("shop/web", applied(total));
        app.put("deployments", "web", { template: deploymentOf(image, 0) });
      },
      seen: async () =>
        `${await app.after(minute)}, ${app.inEach("deployments", "web", ({ spec }) => spec.replicas)}`,
    };
  }

  it("falls only once its release is complete, and returns with an undo", async () => {
    const app = await divided({ stages: [canary, { ...production, approval: true }] });
    app.apply("v2", 0);
    expect(await app.seen()).toBe("AwaitingApproval: v2 v1 v1, 4 4 4");
    app.request("approved", "production");
    expect(await app.seen()).toBe("Complete: v2 v2 v2, 0 0 0");
    app.request("undo", "1");
    expect(await app.seen()).toBe("RolledBack: v1 v1 v1, 4 4 4");
  });

  it.each([3, 30])("returns from %i with a rollback, where scaling still applies at once", async (total) => {
    const app = await divided({ deadline: "10s" });
    app.apply("broken", total);
    expect(await app.seen()).toBe("RolledBack: v1 v1 v1, 4 4 4");
    app.scale(6);
    expect(await app.seen()).toBe("RolledBack: v1 v1 v1, 2 2 2");
  });

  it("does not start a failed release again when a tool first notes it", async () => {
    const app = await divided({ deadline: "10s" }, { isNoted: false });
    app.put("deployments", "web", { template: deploymentOf("broken", 0) });
    await app.seen();
    app.takeMemberWrites();
    app.apply("broken", 12);
    expect([await app.seen(), app.takeMemberWrites().a]).toEqual(["RolledBack: v1 v1 v1, 4 4 4", []]);
  });

  it("waits for no stage if nothing else changes", async () => {
    const app = await divided({ stages: [canary, { ...production, approval: true }] });
    app.apply("v1", 3);
    expect([await app.seen(), app.condition("Ready").status]).toEqual(["Complete: v1 v1 v1, 1 1 1", "True"]);
  });
});

describe("a release is judged", () => {
  async function withSickWorker(member) {
    const app = await memoryApp({ deadline: "1m" });
    app.put("deployments", "worker", {
      template: { spec: { replicas: 1, template: { spec: { containers: [{ image: "v1" }] } } } },
    });
    await app.clock.advance(minute);
    const setWorker = (availableReplicas) =>
      app.copies(member, "deployments").edit("shop/worker", { status: { availableReplicas } });
    return { app, setWorker };
  }

  it.each(["a", "c"])("not on what was sick in %s before it, however that flaps", async (member) => {
    const { app, setWorker } = await withSickWorker(member);
    app.edit({
      spec: {
        rollout: {
          stages: [
            { ...canary, soak: "20s" },
            { ...production, soak: "20s" },
          ],
        },
      },
    });
    setWorker(0);
    app.release("v2");
    await app.restart();
    for (let round = 0; round < 6; round++) {
      await app.clock.advance(10_000);
      for (const count of [1, 0]) setWorker(count);
    }
    expect([await app.after(1000), app.condition("Ready").message]).toEqual([
      "Complete: v2 v2 v2",
      expect.stringContaining(`${member}: Deployment shop/worker`),
    ]);
  });

  /** The release reaches the canary before the controller has seen that member's Deployments. */
  async function startsBlind(app) {
    const listed = new Promise((resolve) => app.clock.startTimer(resolve, 10_000));
    app.servers.a.intercept = (request) => request === "list deployments" && listed;
    await app.restart();
  }

  it("not on what was sick before it, even if that is seen only after its first step", async () => {
    const { app, setWorker } = await withSickWorker("a");
    setWorker(0);
    app.configure("2");
    await startsBlind(app);
    expect([await app.after(40_000), app.marks()]).toEqual(["Complete: v1 v1 v1", "2 2 2"]);
  });

  it("on a copy that it had changed when that was first seen, so its rollback waits for that copy", async () => {
    const { app } = await withSickWorker("a");
    app.release("broken");
    await startsBlind(app);
    await app.clock.advance(14_000);
    expect([await app.after(0), await app.after(minute)]).toEqual([
      "Progressing: v1 v1 v1",
      "RolledBack: v1 v1 v1",
    ]);
  });

  it("on what it breaks, and a release that follows does not inherit the excuse", async () => {
    const { app, setWorker } = await withSickWorker("a");
    app.release("v2");
    await app.clock.advance(3000);
    setWorker(0);
    await app.clock.advance(20_000);
    app.release("v3");
    expect(await app.after(70_000)).toBe("Progressing: v1 v1 v1");
    expect([await app.after(minute), app.condition("Stalled")]).toMatchObject([
      "Failed: v1 v1 v1",
      {
        reason: "RollbackStuck",
        message: expect.stringMatching(/^Revision 2 is not healthy yet in a: Deployment shop\/worker/),
      },
    ]);
    setWorker(1);
    expect(await app.after(5000)).toBe("RolledBack: v1 v1 v1");
  });
});

describe("a rollback", () => {
  it("shows what runs while the app is suspended or a cluster is away", async () => {
    const app = await memoryApp();
    const suspend = (value) => app.edit({ metadata: { annotations: { "fedkit.io/suspended": value } } });
    const shown = () =>
      app.status().clusters.map(({ revision, pinnedRevision = "" }) => `${revision}${pinnedRevision}`);
    app.release("v2");
    await app.clock.advance(minute);
    suspend("true");
    app.change("c", { isReady: false });
    await app.clock.settle();
    app.request("undo", "1");
    expect([await app.after(minute), shown()]).toEqual(["Suspended: v2 v2 v2", ["21", "21", "21"]]);
    suspend(null);
    expect([await app.after(minute), shown()]).toEqual(["Progressing: v1 v1 v2", ["1", "1", "21"]]);
    app.change("c", {});
    expect(await app.after(minute)).toBe("RolledBack: v1 v1 v1");
  });

  it("removes what the release added whatever the members' clocks say, and names what stays", async () => {
    const app = await memoryApp();
    app.servers.a.clock = {
      ...app.clock,
      noteStep: () => app.clock.noteStep(),
      date: () => app.clock.date() - 2 * minute,
    };
    app.put("configMaps", "added", { template: { data: {} } });
    app.put("claims", "data", { template: { spec: {} } });
    app.release("broken");
    expect([await app.after(minute), having(app, "configMaps", "added"), app.status().warnings]).toEqual([
      "RolledBack: v1 v1 v1",
      "- - -",
      ["PersistentVolumeClaim shop/data stays as it is in a"],
    ]);
  });
});

it("installs the app afresh in a member that is built anew", async () => {
  const app = await memoryApp();
  app.change("c", { memberId: "first" });
  app.release("v2");
  await app.clock.advance(minute);
  app.change("c", { memberId: "first", isReady: false });
  app.copies("c", "deployments").erase("shop/web");
  app.copies("c", "configMaps").erase("shop/settings");
  app.takeMemberWrites();
  app.change("c", { memberId: "second" });
  expect([await app.after(minute), app.takeMemberWrites().c]).toEqual([
    "Complete: v2 v2 v2",
    ["create configmaps shop/settings", "create deployments shop/web"],
  ]);
});

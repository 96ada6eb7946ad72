// The ways round the stages, each of which must end at the canary or at a person.
import { builtInTypes } from "@fedkit/kube-client";
import { describe, expect, it } from "vitest";
import { canary, deploymentOf, memoryApp, production } from "../../../test/memory-app.js";
import { on } from "../../../test/memory-fleet.js";

const minute = 60_000;
const soaking = { stages: [{ ...canary, soak: "1m" }, production] };
const gated = { stages: [canary, { ...production, approval: true }] };
const none = { a: [], b: [], c: [] };
const drained = { annotations: { "fedkit.io/drained": "true" } };
const override = (clusterName, path, value) => ({ clusterName, clusterOverrides: [{ path, value }] });
const image = "/spec/template/spec/containers/0/image";
const restarts = (app) =>
  app.inEach(
    "deployments",
    "web",
    (copy) => copy.spec.template.metadata?.annotations["fedkit.io/restarted-for"],
  );
const replicas = (app) => app.inEach("deployments", "web", (copy) => copy?.spec.replicas);

describe("an approval", () => {
  it.each([0, 100, 1900])("releases nothing that was replaced %i ms before it", async (delayMs) => {
    const app = await memoryApp(gated);
    app.release("wrong");
    await app.clock.advance(minute);
    app.takeMemberWrites();
    app.release("v3");
    if (delayMs) await app.clock.advance(delayMs);
    app.request("approved", "production");
    expect([await app.after(minute), app.takeMemberWrites().b]).toEqual(["AwaitingApproval: v3 v1 v1", []]);
  });

  it("that was given ahead releases nothing while an apply is half done, and a failure still goes back", async () => {
    const app = await memoryApp({
      stages: [
        { ...canary, soak: "1m" },
        { ...production, approval: true },
      ],
    });
    app.release("wrong");
    await app.clock.advance(10_000);
    app.request("approved", "production");
    await app.clock.advance(1000);
    app.edit({ metadata: { annotations: { "fedkit.io/applying": "true" } } });
    expect(await app.after(5 * minute)).toBe("Progressing: wrong v1 v1");
    app.copies("a", "deployments").edit("shop/web", { status: { availableReplicas: 0 } });
    expect(await app.after(11 * minute)).toBe("Progressing: v1 v1 v1");
  });
});

describe("a stage that can't try the change", () => {
  const idle = { overrides: [override("a", "/spec/replicas", 0)] };
  const slips = {
    "is drained": [(app) => app.change("a", drained), "a is drained"],
    "has lost its labels": [(app) => app.change("a", { labels: {} }), "It matches no cluster"],
    "is unjoined": [(app) => app.members.unjoin("a"), "It matches no cluster"],
    "is down, and may be skipped": [(app) => app.change("a", { isReady: false }), "a is out of reach"],
    "has no replica": [
      (app) => app.put("deployments", "web", idle),
      "It runs no replica of Deployment shop/web",
    ],
  };

  it.each(Object.keys(slips))("waits for a person if its cluster %s", async (slip) => {
    const app = await memoryApp({ stages: [{ ...canary, soak: "1m", maxUnreachable: 1 }, production] });
    const [befall, why] = slips[slip];
    befall(app);
    app.release("v2");
    await app.restart();
    expect(await app.after(5 * minute)).toMatch(/^AwaitingApproval: v. v1 v1/);
    expect([app.condition("Ready").reason, app.status().stages[0]]).toMatchObject([
      "StageUntested",
      { state: "Untested", message: why },
    ]);
    app.request("approved", "canary");
    expect(await app.after(10_000)).toMatch(/^AwaitingApproval/);
    app.request("approved", "canary:untested");
    expect(await app.after(50_000)).toMatch(/^Progressing: v. v2 v2/);
    expect(await app.after(20_000)).toMatch(/^Complete/);
  });

  it("goes on by itself once the canary is back", async () => {
    const app = await memoryApp();
    app.change("a", drained);
    app.release("v2");
    await app.clock.advance(minute);
    app.change("a", {});
    expect(await app.after(minute)).toBe("Complete: v2 v2 v2");
  });

  it("waits if the scheduler or the app's placement has left a drained canary", async () => {
    const app = await memoryApp({}, { isEmpty: true });
    app.create({
      rollout: soaking,
      placement: { groups: [{ name: "any", count: 2, prefer: [canary.clusterSelector] }] },
    });
    app.release("v1");
    await app.clock.advance(minute);
    app.change("a", drained);
    expect(await app.after(minute)).toBe("Complete: - v1 v1");
    app.release("v2");
    expect([await app.after(2 * minute), app.status().stages[0].message]).toEqual([
      "AwaitingApproval: - v1 v1",
      "a is drained",
    ]);
  });

  it("is skipped if it has never had a cluster, and hands on its soak", async () => {
    const unused = { name: "lab", clusterSelector: { matchLabels: { ring: "lab" } }, soak: "1m" };
    const app = await memoryApp({ stages: [unused, canary, production] });
    app.release("v2");
    expect([await app.after(minute), await app.after(minute)]).toEqual([
      "Progressing: v2 v1 v1",
      "Complete: v2 v2 v2",
    ]);
  });

  it("holds up neither a first install, nor a workload that runs nowhere", async () => {
    const app = await memoryApp({}, { isEmpty: true });
    app.change("a", drained);
    app.create();
    app.release("v1");
    expect(await app.after(minute)).toBe("Complete: v1 v1 v1");
    app.change("a", {});
    app.put("deployments", "web", { template: deploymentOf("v2", 0) });
    expect(await app.after(minute)).toBe("Complete: v2 v2 v2");
  });
});

describe("a change that is not meant for a stage", () => {
  it("skips it even while it is drained and down, and hands on its soak and approval", async () => {
    const app = await memoryApp({ stages: [{ ...canary, soak: "1m", approval: true }, production] });
    app.change("a", { ...drained, isReady: false });
    app.put("deployments", "web", { overrides: [override("b", image, "v2")] });
    expect(await app.after(10_000)).toBe("AwaitingApproval: v1 v1 v1");
    expect(app.status().stages).toMatchObject([
      { state: "Skipped" },
      { soakSeconds: 60, approval: "Required" },
    ]);
    app.request("approved", "production");
    expect([await app.after(minute), await app.after(10_000)]).toEqual([
      "Progressing: v1 v2 v1",
      "Complete: v1 v2 v1",
    ]);
    expect(app.takeMemberWrites()).toEqual({ ...none, b: ["replace deployments shop/web"] });
  });

  it("restarts only the pods whose own configuration has changed", async () => {
    const app = await memoryApp();
    app.put("configMaps", "settings", { overrides: [override("c", "/data/mark", "own")] });
    expect([await app.after(minute), restarts(app)]).toEqual(["Complete: v1 v1 v1", "- - 2"]);
    app.configure("2");
    expect([await app.after(minute), restarts(app)]).toEqual(["Complete: v1 v1 v1", "3 3 2"]);
    app.takeMemberWrites();
    app.put("secrets", "unused", { template: { data: {} } });
    await app.clock.advance(minute);
    expect(app.takeMemberWrites().c).toEqual(["create secrets shop/unused"]);
  });
});

describe("a cluster that a release adds", () => {
  const prefer = (app, ...names) =>
    app.context.federation.preferences.put({
      metadata: { namespace: "shop", name: "web" },
      spec: {
        targetKind: "FederatedDeployment",
        totalReplicas: 6,
        clusters: Object.fromEntries(names.map((name) => [name, { weight: 1 }])),
      },
    });
  const groupOf = (...values) => ({
    placement: {
      groups: [
        { name: "all", clusterSelector: { matchExpressions: [{ key: "site", operator: "In", values }] } },
      ],
    },
  });
  const placeIn = (app, placement) => {
    app.put("deployments", "web", { placement });
    app.put("configMaps", "settings", { placement });
  };
  const ways = {
    "the objects' placement": (app, ...names) => placeIn(app, { clusterSelector: null, ...on(...names) }),
    "the app's groups": (app, ...names) => app.edit({ spec: groupOf(...names) }),
    "a preference": prefer,
    "a label": (app, ...names) => {
      placeIn(app, { clusterSelector: { matchLabels: { shop: "yes" } } });
      for (const name of names)
        app.change(name, { labels: { ...app.members.get(name).labels, shop: "yes" } });
    },
  };

  async function runningInTwo(place, rollout = gated) {
    const app = await memoryApp(rollout, { isEmpty: true });
    for (const site of ["a", "b", "c"])
      app.change(site, { labels: { ...app.members.get(site).labels, site } });
    // The scheduler keeps a copy with no replicas in a cluster that has no share.
    app.images = () =>
      app.inEach("deployments", "web", (copy) =>
        copy?.spec.replicas ? copy.spec.template.spec.containers[0].image : undefined,
      );
    app.create();
    app.release("v1");
    app.configure("1");
    place(app, "a", "b");
    expect(await app.after(minute)).toBe("Complete: v1 v1 -");
    return app;
  }

  it.each(Object.keys(ways))(
    "by %s starts with its own values at its stage, and goes again with an undo",
    async (way) => {
      const app = await runningInTwo(ways[way]);
      const started = new Set();
      app.servers.c.intercept = () =>
        void (app.images().endsWith("-") || started.add(`${app.images().slice(-2)} ${app.marks().slice(4)}`));
      app.release("v2");
      app.put("configMaps", "settings", { overrides: [override("c", "/data/mark", "own")] });
      await app.clock.settle();
      ways[way](app, "a", "b", "c");
      expect(await app.after(minute)).toBe("AwaitingApproval: v2 v1 -");
      await app.restart();
      app.request("approved", "production");
      expect([await app.after(minute), app.marks()]).toEqual(["Complete: v2 v2 v2", "1 1 own"]);
      expect([...started].filter((each) => each !== "v2 own")).toEqual([]);
      expect(replicas(app)).toBe(way === "a preference" ? "2 2 2" : "1 1 1");

      app.request("undo", "1");
      expect([await app.after(minute), replicas(app)]).toEqual([
        "RolledBack: v1 v1 -",
        way === "a preference" ? "3 3 0" : "1 1 -",
      ]);
      app.request("retry");
      await app.clock.advance(minute);
      app.request("approved", "production");
      expect(await app.after(minute)).toBe("Complete: v2 v2 v2");
    },
  );

  it.each(Object.keys(ways).slice(0, 3))(
    "in the place of the canary, by %s, has the app before the canary loses it",
    async (way) => {
      const app = await runningInTwo(ways[way]);
      ways[way](app, "b", "c");
      expect(await app.after(5 * minute)).toBe("AwaitingApproval: v1 v1 -");
      app.request("approved", "production");
      expect([await app.after(1000), await app.after(minute)]).toEqual([
        "Progressing: v1 v1 v1",
        "Complete: - v1 v1",
      ]);
      app.request("undo", "1");
      expect([await app.after(1000), await app.after(minute)]).toEqual([
        "Progressing: v1 v1 v1",
        "RolledBack: v1 v1 -",
      ]);
    },
  );

  it("is what a cluster counts as that joins while its own values wait for their stage", async () => {
    const app = await memoryApp(gated);
    app.put("configMaps", "settings", {
      template: { data: { mark: "2" } },
      overrides: [override("d", "/data/mark", "own")],
    });
    await app.clock.advance(minute);
    app.join("d", {});
    expect([await app.after(minute), app.marks()]).toEqual(["AwaitingApproval: v1 v1 v1 -", "2 1 1 -"]);
    app.request("approved", "production");
    expect([await app.after(minute), app.marks()]).toEqual(["Complete: v1 v1 v1 v1", "2 2 2 own"]);
  });

  it("is unlike one that a release gives up, which keeps its copy until its stage", async () => {
    const app = await memoryApp(gated);
    app.put("deployments", "web", { placement: on("b") });
    expect(await app.after(minute)).toBe("AwaitingApproval: - v1 v1");
    app.request("undo", "1");
    expect(await app.after(minute)).toBe("RolledBack: v1 v1 v1");
    app.request("retry");
    await app.clock.advance(minute);
    app.request("approved", "production");
    expect(await app.after(minute)).toBe("Complete: - v1 -");
  });
});

describe("what runs is the baseline", () => {
  const inApp = (name) => ({ labels: { "fedkit.io/app": name } });
  const statusOf = (app, name) => app.context.federation.apps.objects.get(`shop/${name}`).status;
  function moveTo(app, name, release, rollout = { stages: [canary, production] }) {
    app.context.federation.apps.put({ metadata: { namespace: "shop", name }, spec: { rollout } });
    app.put("deployments", "web", { template: deploymentOf(release) }, inApp(name));
  }

  it.each([
    ["is there", () => undefined],
    ["has been pruned", (app) => app.context.federation.apps.erase("shop/shop")],
    [
      "has gone with its records",
      (app) => (app.context.federation.apps.erase("shop/shop"), app.loseRecords()),
    ],
  ])("under a mistyped name, when the old app %s", async (_, befall) => {
    const app = await memoryApp();
    app.configure("2");
    await app.clock.advance(minute);
    app.takeMemberWrites();
    moveTo(app, "shpo", "broken");
    app.put("configMaps", "settings", {}, inApp("shpo"));
    befall(app);
    await app.restart();
    await app.clock.advance(minute);
    expect([statusOf(app, "shpo").phase, app.images(), restarts(app)]).toEqual([
      "RolledBack",
      "v1 v1 v1",
      "2 2 2",
    ]);
    expect(app.takeMemberWrites()).toEqual({ ...none, a: Array(2).fill("replace deployments shop/web") });

    moveTo(app, "shop", "v2", gated);
    app.put("configMaps", "settings", {}, inApp("shop"));
    expect([await app.after(minute), app.takeMemberWrites()]).toEqual([
      "AwaitingApproval: v2 v1 v1",
      { ...none, a: ["replace deployments shop/web"] },
    ]);
  });

  it("in a cluster that the same edit takes out of the placement", async () => {
    const app = await memoryApp(gated);
    moveTo(app, "shpo", "v2", gated);
    app.put("deployments", "web", { placement: { clusters: [{ name: "a" }] } }, inApp("shpo"));
    await app.clock.advance(minute);
    expect([statusOf(app, "shpo").phase, app.images()]).toEqual(["AwaitingApproval", "v2 v1 v1"]);
  });

  it("as the pruned app had it, whose records go once they have been taken over", async () => {
    const app = await memoryApp(gated);
    app.release("unproven");
    await app.clock.advance(minute);
    moveTo(app, "shpo", "broken");
    app.put("configMaps", "settings", {}, inApp("shpo"));
    app.context.federation.apps.erase("shop/shop");
    await app.clock.advance(minute);
    const owners = [...app.host.resource(builtInTypes.secrets).objects.values()].flatMap(
      ({ metadata }) => metadata.annotations?.["fedkit.io/rollout-of"] ?? [],
    );
    expect([app.images(), ...new Set(owners)]).toEqual(["v1 v1 v1", "shop/shpo"]);
  });

  it("for a workload that moves to an app that runs already, even in the middle of a rollout", async () => {
    const app = await memoryApp(gated);
    app.context.federation.apps.put({
      metadata: { namespace: "shop", name: "other" },
      spec: { rollout: gated },
    });
    app.put("secrets", "token", { template: { data: {} } }, inApp("other"));
    app.release("unproven");
    await app.clock.advance(minute);
    moveTo(app, "other", "broken");
    await app.clock.advance(minute);
    expect([statusOf(app, "other").phase, app.images(), app.status().phase]).toEqual([
      "RolledBack",
      "v1 v1 v1",
      "Complete",
    ]);
  });

  it("even in clusters that the app has not chosen, which keep the workload until their stage and get nothing else", async () => {
    const app = await memoryApp(gated, { isEmpty: true });
    const groups = [{ name: "first", clusterSelector: canary.clusterSelector }];
    app.create({ rollout: gated, placement: { groups } });
    app.configure("1");
    app.put("deployments", "web", { template: deploymentOf("v1") }, {});
    await app.clock.advance(minute);
    app.release("v2");
    expect([await app.after(minute), app.marks()]).toEqual(["AwaitingApproval: v2 v1 v1", "1 - -"]);
    app.request("approved", "production");
    expect([await app.after(minute), app.marks()]).toEqual(["Complete: v2 - -", "1 - -"]);
  });

  it("for objects that were in no app, each cluster with its own values, and repairs them from it", async () => {
    const app = await memoryApp(gated, { isEmpty: true });
    app.put(
      "deployments",
      "web",
      { template: deploymentOf("v1"), overrides: [override("c", image, "own")] },
      {},
    );
    await app.clock.advance(minute);
    app.takeMemberWrites();
    app.create();
    app.put("deployments", "web", { template: deploymentOf("v2"), overrides: null }, inApp("shop"));
    expect([await app.after(minute), app.takeMemberWrites()]).toEqual([
      "AwaitingApproval: v2 v1 own",
      { ...none, a: ["replace deployments shop/web"] },
    ]);
    app.copies("c", "deployments").erase("shop/web");
    app.request("undo", "1");
    expect(await app.after(minute)).toBe("RolledBack: v1 v1 own");
  });

  it("unless a member that has a copy can't say what it runs", async () => {
    const app = await memoryApp(gated, { isEmpty: true });
    app.put("deployments", "web", { template: deploymentOf("v1") }, {});
    await app.clock.advance(minute);
    app.change("c", { isReady: false });
    app.create();
    app.release("v2");
    expect([await app.after(minute), app.condition("Ready").message]).toEqual([
      "Progressing: v1 v1 v1",
      expect.stringMatching(/What runs in c is unknown.*unjoin/),
    ]);
    app.change("c", {});
    expect(await app.after(minute)).toBe("AwaitingApproval: v2 v1 v1");
  });

  describe("on a host that is restored without its Secrets, statuses and version records", () => {
    async function restored(release) {
      const app = await memoryApp(gated);
      app.release(release);
      await app.clock.advance(minute);
      if (release !== "v1") app.request("undo", "1");
      await app.clock.advance(minute);
      const restarting = app.restart({ afterMs: 1000 });
      app.loseRecords();
      app.host.resource({ plural: "propagatedversions" }).objects.clear();
      app.edit({ status: null });
      app.takeMemberWrites();
      await restarting;
      return app;
    }

    it("an app that runs what it says goes on", async () => {
      const app = await restored("v1");
      expect([await app.after(minute), app.takeMemberWrites()]).toEqual(["Complete: v1 v1 v1", none]);
    });

    it.each([
      ["retries it", (app) => app.request("retry"), "AwaitingApproval: wrong v1 v1"],
      ["reverts it", (app) => app.release("v1"), "Complete: v1 v1 v1"],
    ])("a release that was undone waits until a person %s", async (_, decide, after) => {
      const app = await restored("wrong");
      expect([await app.after(minute), app.condition("Stalled").reason, app.takeMemberWrites()]).toEqual([
        "Failed: v1 v1 v1",
        "RecordLost",
        none,
      ]);
      decide(app);
      expect([await app.after(minute), app.takeMemberWrites().b]).toEqual([after, []]);
    });
  });

  it("when only the revisions' Secrets are lost", async () => {
    const app = await memoryApp();
    const secrets = app.host.resource({ plural: "secrets" });
    for (const key of [...secrets.objects.keys()].filter((each) => each.includes("revision")))
      secrets.erase(key);
    app.release("broken");
    await app.restart();
    expect([await app.after(minute), app.takeMemberWrites().b]).toEqual(["RolledBack: v1 v1 v1", []]);
  });
});

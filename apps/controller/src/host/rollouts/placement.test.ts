import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { canary, deploymentOf, memoryApp, production } from "../../../test/memory-app.js";
import { on, settingsOf } from "../../../test/memory-fleet.js";

const minute = 60_000;
const none = { a: [], b: [], c: [] };
const first = (...names) => names.map((name) => ({ matchLabels: { name } }));
const pair = { name: "pair", count: 2, prefer: first("a", "b") };
const placement = { groups: [pair], replaceAfter: "5m" };

/** Placed in a and b, with c to spare. */
async function placedApp({ rollout, preference, isRunningFirst = false } = {}) {
  const app = await memoryApp({}, { isEmpty: true });
  const set = (name, options = {}) =>
    app.members.set(name, { labels: { name, ring: name === "a" ? "canary" : "" }, ...options });
  for (const name of "abc") set(name);
  await app.clock.advance(minute);
  app.create({ rollout, ...(!isRunningFirst && { placement }) });
  if (preference)
    app.context.federation.preferences.put({
      metadata: { namespace: "shop", name: "web" },
      spec: { targetKind: "FederatedDeployment", ...preference },
    });
  app.put("deployments", "web", {
    template: deploymentOf("v1", preference ? 0 : 1),
    ...(preference && { placement: undefined }),
  });
  app.configure("1");
  await app.clock.advance(minute);
  return Object.assign(app, {
    set,
    drain: (name) => set(name, { annotations: { "fedkit.io/drained": "true" } }),
    replicas: () => app.inEach("deployments", "web", (copy) => copy?.spec.replicas),
    verdicts: () =>
      app
        .status()
        .placement.clusters.map(({ state }) => state)
        .join(" "),
    why: () => app.condition("Ready").reason ?? "Ready",
  });
}

describe("an app with a placement", () => {
  it("never writes to a cluster that it has not chosen", async () => {
    const app = await placedApp();
    expect([app.images(), app.marks(), app.verdicts(), app.why()]).toEqual([
      "v1 v1 -",
      "1 1 -",
      "Chosen Chosen Refused",
      "Ready",
    ]);
    expect(app.takeMemberWrites().c).toEqual(["create namespaces shop"]);
  });

  it("moves nothing for a better cluster, a restart, a lost status or a lost record", async () => {
    const app = await placedApp();
    app.takeMemberWrites();
    app.edit({ spec: { placement: { groups: [{ ...pair, prefer: first("c") }] } } });
    await app.clock.advance(minute);
    app.edit({ status: null });
    await app.restart();
    await app.clock.advance(minute);
    const secrets = app.host.resource({ plural: "secrets" });
    for (const key of [...secrets.objects.keys()]) secrets.erase(key);
    await app.restart();
    expect([await app.after(minute), app.why(), app.takeMemberWrites()]).toEqual([
      "Complete: v1 v1 -",
      "Ready",
      none,
    ]);

    app.edit({ metadata: { annotations: { "fedkit.io/rebalance": "now" } } });
    await app.clock.advance(minute);
    expect([app.images().endsWith("v1"), app.images().split("v1").length - 1]).toEqual([true, 2]);
  });

  it("leaves the clusters that it ran in before, when the placement is added", async () => {
    const app = await placedApp({ isRunningFirst: true });
    app.takeMemberWrites();
    app.edit({ spec: { placement } });
    expect([await app.after(minute), app.takeMemberWrites()]).toMatchObject([
      "Complete: v1 v1 -",
      { a: [], b: [] },
    ]);
    app.edit({ spec: { placement: null } });
    expect([await app.after(minute), app.status().placement]).toEqual(["Complete: v1 v1 v1", undefined]);
  });

  it("stays where it is while its spec is mistyped, or it is deleted", async () => {
    const app = await placedApp({ preference: { totalReplicas: 6 } });
    app.takeMemberWrites();
    app.edit({ spec: { placement: null, placment: placement } });
    expect([await app.after(minute), app.verdicts()]).toEqual(["Failed: v1 v1 -", "Chosen Chosen Refused"]);
    app.context.federation.apps.erase("shop/shop");
    await app.clock.advance(minute);
    await app.restart();
    await app.clock.advance(minute);
    app.create({ placement });
    expect([await app.after(minute), app.replicas(), app.takeMemberWrites()]).toEqual([
      "Complete: v1 v1 -",
      "3 3 -",
      none,
    ]);
  });

  it("chooses only where its workloads may go, and is not ready while a group is short", async () => {
    const app = await placedApp();
    app.put("deployments", "web", { placement: on("b", "c") });
    expect([await app.after(minute), app.marks()]).toEqual(["Complete: - v1 v1", "- 1 1"]);
    app.edit({ spec: { placement: { groups: [{ ...pair, count: 3 }] } } });
    await app.clock.advance(minute);
    expect(app.condition("Ready")).toMatchObject({
      reason: "GroupUnfilled",
      message: expect.stringContaining("a: The placement of"),
    });
  });

  it("waits for the clusters of a restored host", async () => {
    const app = await placedApp();
    app.members.unjoin("b");
    app.context.federation.apps.erase("shop/shop");
    app.create({ placement });
    await app.restart();
    expect(await app.after(9 * minute)).toMatch(/: v1 v1 -$/);
    expect(await app.after(2 * minute)).toBe("Complete: v1 v1 v1");
  });
});

describe("a replacement", () => {
  it("follows replaceAfter, and the lost cluster is emptied when it is back", async () => {
    const app = await placedApp();
    app.set("a", { isReady: false });
    expect([await app.after(5 * minute - 2000), app.why()]).toEqual(["Complete: v1 v1 -", "Unhealthy"]);
    expect([await app.after(minute), app.why(), app.verdicts()]).toEqual([
      "Complete: v1 v1 v1",
      "Ready",
      "Refused Chosen Chosen",
    ]);
    expect(app.status().clusters.map(({ name }) => name)).toEqual(["b", "c"]);
    app.set("a");
    expect([await app.after(minute), app.marks()]).toEqual(["Complete: - v1 v1", "- 1 1"]);
  });

  it.for([undefined, { totalReplicas: 6 }])(
    "is healthy before the old one goes, with the preference %j, across restarts",
    async (preference) => {
      const app = await placedApp({ preference });
      const [total, ready] = [
        preference ? 6 : 2,
        (copy) => Math.min(copy?.spec.replicas ?? 0, copy?.status?.readyReplicas ?? 0),
      ];
      app.drain("a");
      for (let step = 0; step < 150; step++) {
        await app.clock.advance(100);
        if (step % 35 === 10) await app.restart();
        const counts = app.inEach("deployments", "web", ready).split(" ").map(Number);
        expect(counts.reduce((sum, count) => sum + count)).toBeGreaterThanOrEqual(total);
        if (counts[0] > 0) expect(app.marks()).toMatch(/^1/);
      }
      await app.clock.advance(minute);
      expect([app.replicas(), app.marks(), app.why()]).toEqual([
        `- ${total / 2} ${total / 2}`,
        "- 1 1",
        "Ready",
      ]);
    },
  );

  it("gets its share although the replicas have failed over already", async () => {
    const app = await placedApp({ preference: { totalReplicas: 6 } });
    app.set("a", { isReady: false });
    await app.clock.advance(2 * minute);
    expect(app.replicas()).toBe("3 6 -");
    await app.clock.advance(4 * minute);
    expect([app.replicas(), app.why()]).toEqual(["3 3 3", "Ready"]);
  });

  it("gets the last good revision while a rollout waits", async () => {
    const app = await placedApp({ rollout: { stages: [canary, { ...production, approval: true }] } });
    app.release("v2");
    expect(await app.after(minute)).toBe("AwaitingApproval: v2 v1 -");
    app.drain("b");
    expect(await app.after(minute)).toBe("AwaitingApproval: v2 - v1");
    app.request("approved", "production");
    expect(await app.after(minute)).toBe("Complete: v2 - v2");
  });

  it("is made for an app that is sick in one cluster, but not for a release that is", async () => {
    const app = await placedApp({ rollout: { stages: [canary], onFailure: "Pause" } });
    app.release("broken");
    expect(await app.after(60 * minute)).toBe("Failed: broken v1 -");
    app.release("v1");
    await app.clock.advance(minute);
    app.copies("a", "deployments").edit("shop/web", { status: { availableReplicas: 0, readyReplicas: 0 } });
    expect([await app.after(4 * minute), await app.after(2 * minute)]).toEqual([
      "Complete: v1 v1 -",
      "Complete: - v1 v1",
    ]);
  });

  it("is not made while the app is suspended", async () => {
    const app = await placedApp();
    app.edit({ metadata: { annotations: { "fedkit.io/suspended": "true" } } });
    app.drain("a");
    expect([await app.after(60 * minute), app.verdicts()]).toEqual([
      "Suspended: v1 v1 -",
      "Chosen Chosen Refused",
    ]);
  });

  it.for([undefined, {}])(
    "costs no volume claim without an approval, with the guard %j",
    async (deletionGuard) => {
      const app = await placedApp();
      app.context.settings.set(settingsOf({ deletionGuard }));
      app.put("claims", "data", { template: { spec: {} } });
      await app.clock.advance(minute);
      app.drain("a");
      expect([await app.after(minute), app.inEach("claims", "data", (copy) => copy?.metadata.name)]).toEqual([
        "Complete: - v1 v1",
        "data data data",
      ]);
      expect(app.onHost("claims").objects.get("shop/data").status.clusters[0]).toMatchObject({
        status: "RemovalHeld",
        message: expect.stringContaining("The app's placement has left the cluster"),
      });
    },
  );
});

it("an app always keeps two copies, and comes to rest on two clusters, whatever came in between", async () => {
  const member = fc.constantFrom("a", "b", "c");
  const step = fc.oneof(
    { weight: 3, arbitrary: fc.record({ waitMs: fc.constantFrom(0, 100, 3500, 90_000, 6 * minute) }) },
    { weight: 3, arbitrary: fc.record({ member, isReady: fc.boolean(), isDrained: fc.boolean() }) },
    fc.record({ prefer: member }),
    fc.record({ image: fc.constantFrom("v1", "v2", "broken") }),
    fc.record({ restarts: fc.constant(true) }),
  );
  const run = async (isScheduled, steps) => {
    const app = await placedApp({ preference: isScheduled ? { totalReplicas: 6 } : undefined });
    const counts = new Set();
    const note = () =>
      void counts.add(
        app
          .images()
          .replace(/[- ]/g, "")
          .replace(/broken|v\d/g, "x").length,
      );
    for (const server of Object.values(app.servers)) server.intercept = note;
    const release = (image) =>
      app.put("deployments", "web", { template: deploymentOf(image, isScheduled ? 0 : 3) });
    for (const [
      index,
      { waitMs = 0, member, isReady, isDrained, prefer, image, restarts },
    ] of steps.entries()) {
      if (member) app.set(member, { isReady, annotations: { "fedkit.io/drained": String(isDrained) } });
      if (prefer)
        app.edit({
          metadata: { annotations: { "fedkit.io/rebalance": String(index) } },
          spec: { placement: { groups: [{ ...pair, prefer: first(prefer) }] } },
        });
      if (image) release(image);
      if (restarts) await app.restart();
      await app.clock.advance(waitMs);
    }
    for (const name of "abc") app.set(name);
    release("v3");
    await app.clock.advance(3 * minute);
    const replicas = app.replicas().split(" ").map(Number).filter(Number.isFinite);
    expect([app.why(), app.images().split(" ").sort(), replicas[0] + replicas[1]]).toEqual([
      "Ready",
      ["-", "v3", "v3"],
      6,
    ]);
    expect([app.marks(), Math.min(2, ...counts)]).toEqual([app.images().replaceAll("v3", "1"), 2]);
    app.takeMemberWrites();
    app.host.takeWrites();
    await app.clock.advance(10 * minute);
    expect([app.takeMemberWrites(), app.host.takeWrites()]).toEqual([none, []]);
  };
  const steps = fc.array(step, { maxLength: 20, size: "max" });
  await fc.assert(fc.asyncProperty(fc.boolean(), steps, run), {
    seed: 14,
    numRuns: 25,
  });
});

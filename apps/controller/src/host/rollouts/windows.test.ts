import { timestamp } from "@fedkit/kube-client";
import { describe, expect, it } from "vitest";
import { canary, memoryApp, production } from "../../../test/memory-app.js";
import { settingsOf } from "../../../test/memory-fleet.js";

const [minute, hour] = [60_000, 3_600_000];

/** The clock starts at midnight in UTC. */
const mornings = { from: "02:00", to: "03:00", timeZone: "UTC" };
const within = (window) => ({
  stages: [canary, production].map((stage) => ({ ...stage, windows: [window] })),
});
const why = (app) => `${app.condition("Ready").reason}: ${app.condition("Ready").message}`;
const at = (app, hours) => timestamp(Math.floor(app.clock.date() / (24 * hour)) * 24 * hour + hours * hour);

describe("a window", () => {
  it("lets the first install, a repair and a joiner through, and a release only once it opens", async () => {
    const app = await memoryApp(within(mornings));
    app.release("v2");
    app.copies("b", "deployments").erase("shop/web");
    app.join("d", {});
    expect(await app.after(hour)).toBe("Progressing: v1 v1 v1 v1");
    expect([why(app), app.status().stages[0]]).toMatchObject([
      `AwaitingWindow: Revision 2 in stage canary waits to start in a. The next window opens at ${at(app, 2)}`,
      { state: "AwaitingWindow", opensAt: at(app, 2) },
    ]);
    await app.restart();
    expect(await app.after(hour + minute)).toBe("Complete: v2 v2 v2 v2");
  });

  it("keeps no rollback or undo waiting after it has closed", async () => {
    const app = await memoryApp({ ...within({ ...mornings, to: "02:10" }), deadline: "20m" });
    app.release("stuck");
    expect(await app.after(2.25 * hour)).toBe("Progressing: stuck v1 v1");
    expect(await app.after(10 * minute)).toBe("RolledBack: v1 v1 v1");
    app.release("v2");
    expect(await app.after(24 * hour)).toBe("Complete: v2 v2 v2");
    app.request("undo", "1");
    expect(await app.after(minute)).toBe("RolledBack: v1 v1 v1");
  });

  it("lets a failover through while a release waits", async () => {
    const app = await memoryApp({}, { isEmpty: true });
    const prefer = ["a", "b"].map((name) => ({ matchLabels: { name } }));
    for (const name of "abc") app.change(name, { labels: { name } });
    app.create({
      rollout: within(mornings),
      placement: { groups: [{ name: "one", count: 1, prefer }], replaceAfter: "1m" },
    });
    app.release("v1");
    await app.clock.advance(minute);
    app.release("v2");
    expect(await app.after(minute)).toBe("Progressing: v1 - -");
    app.change("a", { isReady: false });
    expect(await app.after(5 * minute)).toBe("Progressing: v1 v1 -");
  });

  it("holds back a cluster that catches up", async () => {
    const app = await memoryApp({
      stages: [canary, { ...production, maxUnreachable: 1, windows: [mornings] }],
    });
    app.change("c", { isReady: false });
    app.release("v2");
    await app.clock.advance(4 * hour);
    app.change("c", { isReady: true });
    expect([await app.after(hour), why(app)]).toEqual([
      "Complete: v2 v2 v1",
      `AwaitingWindow: Still to catch up: c. The next window opens at ${at(app, 26)}`,
    ]);
    expect(await app.after(22 * hour)).toBe("Complete: v2 v2 v2");
  });

  it("follows the sun, and names a cluster that has no zone", async () => {
    const app = await memoryApp({
      stages: [{ ...production, windows: [{ from: "10:00", to: "11:00", timeZoneLabel: "zone" }] }],
    });
    app.change("a", { labels: { zone: "Asia.Tokyo" } });
    app.change("b", { labels: { zone: "Asia.Kolkata" } });
    app.release("v2");
    expect([await app.after(2 * hour), await app.after(3 * hour), why(app)]).toEqual([
      "Progressing: v2 v1 v1",
      "Progressing: v2 v2 v1",
      expect.stringMatching(/^TimeZoneUnknown: .* c has no label zone/),
    ]);
    app.change("c", { labels: { zone: "Asia.Karachi" } });
    expect(await app.after(minute)).toBe("Complete: v2 v2 v2");
  });

  it("goes by the calendar when the clock is put right", async () => {
    const app = await memoryApp(within(mornings));
    app.release("v2");
    await app.clock.advance(minute);
    const { date } = app.clock;
    app.clock.date = () => date() + 2 * hour;
    expect(await app.after(11 * minute)).toBe("Complete: v2 v2 v2");
  });

  it.each([
    [{ days: ["Monday"] }, '"Monday" is not one of Mon, Tue'],
    [{ timeZone: "Europe/Berln" }, '"Europe/Berln" is not UTC or a zone'],
    [{ to: "02:00" }, "from and to must differ"],
  ])("with %j is named in status, and releases nothing", async (slip, message) => {
    const app = await memoryApp();
    app.edit({ spec: { rollout: within({ ...mornings, ...slip }) } });
    app.release("v2");
    expect([await app.after(3 * hour), why(app)]).toEqual([
      "Failed: v1 v1 v1",
      expect.stringContaining(message),
    ]);
  });
});

describe("a freeze", () => {
  const freeze = (app, hours) =>
    app.context.settings.set(
      settingsOf({ freezes: [{ from: at(app, 0), to: at(app, hours), reason: "Sale" }] }),
    );

  it("holds an app that has no stages, until it ends or is lifted", async () => {
    const app = await memoryApp({ stages: [] });
    freeze(app, 40 * 24);
    app.release("v2");
    expect([await app.after(hour), why(app)]).toEqual([
      "Progressing: v1 v1 v1",
      expect.stringMatching(`^Frozen: .* frozen until ${at(app, 40 * 24)} \\(Sale\\)$`),
    ]);
    app.context.settings.set(settingsOf());
    expect(await app.after(minute)).toBe("Complete: v2 v2 v2");
    freeze(app, 2);
    app.release("v3");
    expect([await app.after(minute), await app.after(hour)]).toEqual([
      "Progressing: v2 v2 v2",
      "Complete: v3 v3 v3",
    ]);
  });

  it("is not lifted by the override of a window", async () => {
    const app = await memoryApp(within(mornings));
    freeze(app, 1);
    app.release("v2");
    await app.clock.advance(minute);
    app.request("approved", "canary:window");
    expect([await app.after(minute), await app.after(hour)]).toEqual([
      "Progressing: v1 v1 v1",
      "Progressing: v2 v1 v1",
    ]);
  });
});

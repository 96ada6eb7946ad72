import { describe, expect, it } from "vitest";
import { canary, memoryApp, production } from "../../../test/memory-app.js";
import { errorRate, serveMetrics } from "../../../test/memory-metrics.js";

/** The canary turns healthy about 5 s after a release, and is first measured 30 s later. */
async function checkedApp(valueIn, stage = {}, check = {}) {
  const app = await memoryApp({
    stages: [{ ...canary, checks: [{ ...errorRate, ...check }], ...stage }, production],
  });
  return { ...app, asked: serveMetrics(app, valueIn) };
}

const inTurn =
  (...values) =>
  () =>
    values.length > 1 ? values.shift() : values[0];

describe("a rollout's checks", () => {
  it("need one good measurement after the update, and none at rest", async () => {
    const app = await checkedApp(() => 0);
    app.release("v2");
    expect(await app.after(30_000)).toBe("Progressing: v2 v1 v1");
    expect(app.status().checks).toMatchObject([{ result: "Pending" }]);
    expect(await app.after(15_000)).toBe("Complete: v2 v2 v2");
    await app.after(600_000);
    expect(app.asked).toEqual(["a"]);
    expect(app.status().checks).toMatchObject([{ result: "Good", values: ["0"] }]);
  });

  it("outlast a blip, and roll back after three bad measurements in a row", async () => {
    const app = await checkedApp(inTurn(1, 1, 0, 0.5, 0.51, 0.52), { soak: "1h" });
    app.release("v2");
    expect(await app.after(170_000)).toBe("Progressing: v2 v1 v1");
    expect(await app.after(30_000)).toBe("RolledBack: v1 v1 v1");
    expect(app.condition("Stalled").message).toContain(
      "Check errors is bad in a: 0.52 is above the max of 0.01",
    );
    await app.after(600_000);
    expect(app.status().checks).toMatchObject([{ values: ["1", "0", "0.5", "0.51", "0.52"] }]);
    expect(app.asked).toHaveLength(6);
  });

  it("are measured once more as the soak ends, however long their interval", async () => {
    const app = await checkedApp(() => 0, { soak: "5m" }, { interval: "1h" });
    app.release("v2");
    expect(await app.after(300_000)).toBe("Progressing: v2 v1 v1");
    expect(await app.after(15_000)).toBe("Complete: v2 v2 v2");
    expect(app.asked).toHaveLength(2);
  });

  it("ask for a person without data, and go on when it comes", async () => {
    let hasData = false;
    const app = await checkedApp(() => (hasData ? 0 : undefined));
    app.release("v2");
    expect(await app.after(700_000)).toBe("AwaitingApproval: v2 v1 v1");
    expect(app.condition("Ready").message).toContain("Check errors is unknown in a: The query gave no data");
    hasData = true;
    expect(await app.after(40_000)).toBe("Complete: v2 v2 v2");
  });

  it("are unknown once their endpoint is taken away", async () => {
    const app = await checkedApp(() => 0);
    app.release("v2");
    await app.after(10_000);
    app.context.settings.set({ ...app.context.settings.current, endpoints: [] });
    expect(await app.after(100_000)).toMatch(/: v2 v1 v1$/);
    expect(app.status().checks).toMatchObject([
      { result: "Unknown", message: 'The KubeFedConfig has no endpoint "metrics"' },
    ]);
  });

  it("abort a measurement of a revision that is replaced, and don't count its answer", async () => {
    const pending = [];
    const app = await checkedApp((_, signal) => new Promise((resolve) => pending.push({ resolve, signal })));
    app.release("v2");
    await app.after(40_000);
    app.release("v3");
    await app.after(40_000);
    expect(pending.map(({ signal }) => signal.aborted)).toEqual([true, false]);
    pending[0].resolve(0);
    expect(await app.after(1000)).toBe("Progressing: v3 v1 v1");
    pending[1].resolve(0);
    expect(await app.after(10_000)).toBe("Complete: v3 v3 v3");
  });

  it("end with their app", async () => {
    const app = await checkedApp(() => 0, { soak: "1h" });
    app.release("v2");
    await app.after(40_000);
    app.context.federation.apps.erase("shop/shop");
    await app.clock.advance(120_000);
    expect(app.asked).toHaveLength(1);
  });

  it("bring new values to status with far fewer looks than measurements", async () => {
    const checks = Array.from({ length: 16 }, (_, index) => ({
      ...errorRate,
      name: `c${index}`,
      interval: "1s",
    }));
    let value = 0;
    const slowly = () =>
      new Promise((resolve) => app.clock.startTimer(() => resolve(value), app.asked.length % 700));
    const app = await checkedApp(slowly, { soak: "1h", clusterSelector: {}, checks });
    app.release("v2");
    await app.after(10_000);
    const [looks, asked] = [await app.reconciles("fleetapp"), app.asked.length];
    value = 0.005;
    await app.after(10_000);
    expect(new Set(app.status().checks.map(({ values }) => values.at(-1)))).toEqual(new Set(["0.005"]));
    expect(app.asked.length - asked).toBeGreaterThan(250);
    expect((await app.reconciles("fleetapp")) - looks).toBeLessThanOrEqual(20);
  });
});

describe("a request to try the checks", () => {
  const ask = (app, request) =>
    app.edit({ metadata: { annotations: { "fedkit.io/check": request && JSON.stringify(request) } } });

  it("is answered once, even across a restart, and the answer goes with it", async () => {
    const app = await checkedApp((cluster) => (cluster === "b" ? 1 : 0), { clusterSelector: {} });
    ask(app, { id: "1" });
    await app.after(1000);
    const { checkRun } = app.status();
    expect(checkRun).toMatchObject({ id: "1", measured: 3, good: 2 });
    expect(checkRun.results[0]).toMatchObject({ cluster: "b", result: "Bad", query: '"b"', value: "1" });
    await app.restart();
    await app.after(30_000);
    expect([app.status().checkRun, app.asked]).toEqual([checkRun, ["a", "b", "c"]]);
    ask(app, null);
    await app.after(1000);
    expect(app.status().checkRun).toBeUndefined();
  });

  it("neither passes nor fails a stage", async () => {
    const app = await checkedApp(inTurn(1, 1, 1, 0, undefined));
    app.release("v2");
    await app.after(10_000);
    for (const id of ["1", "2", "3", "4"]) {
      ask(app, { id });
      await app.after(1000);
    }
    expect(app.status()).toMatchObject({ checkRun: { good: 1 }, checks: [{ result: "Pending" }] });
    expect(await app.after(60_000)).toBe("Progressing: v2 v1 v1");
  });

  it("is aborted when it is withdrawn", async () => {
    const signals = [];
    const app = await checkedApp((_, signal) => new Promise(() => signals.push(signal)));
    ask(app, { id: "1" });
    await app.after(1000);
    expect(app.status().checkRun).toEqual({ id: "1" });
    ask(app, null);
    await app.after(1000);
    expect(signals).toMatchObject([{ aborted: true }]);
  });
});

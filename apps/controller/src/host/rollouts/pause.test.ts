import { expect, it } from "vitest";
import { canary, memoryApp, production } from "../../../test/memory-app.js";

const minute = 60_000;
const pause = (app, value = "true") => app.edit({ metadata: { annotations: { "fedkit.io/paused": value } } });
const soaked = { stages: [{ ...canary, soak: "2m" }, production] };

it("starts no further update, across a new revision and a restart of the controller", async () => {
  const app = await memoryApp(soaked);
  app.release("v2");
  expect(await app.after(minute)).toBe("Progressing: v2 v1 v1");
  pause(app);
  expect(await app.after(60 * minute)).toBe("Paused: v2 v1 v1");
  expect(app.status().stages.map(({ state }) => state)).toEqual(["Held", "Waiting"]);
  expect(app.condition("Ready")).toMatchObject({
    status: "False",
    reason: "Paused",
    message: expect.stringContaining('"fedkit rollout resume shop -n shop"'),
  });
  app.release("v3");
  await app.restart();
  expect([await app.after(60 * minute), app.status().revision]).toEqual(["Paused: v2 v1 v1", 3]);
  pause(app, null);
  expect(await app.after(minute)).toBe("Progressing: v3 v1 v1");
  expect([await app.after(3 * minute), app.status().paused]).toEqual(["Complete: v3 v3 v3", undefined]);
});

it("leaves an app ready while nothing waits, and goes on repairing it and giving it to new clusters", async () => {
  const app = await memoryApp();
  pause(app);
  app.copies("b", "deployments").erase("shop/web");
  app.join("d", {});
  expect(await app.after(minute)).toBe("Complete: v1 v1 v1 v1");
  expect([app.status().paused, app.condition("Ready").status]).toEqual([true, "True"]);
});

it("rolls back a failure, and takes an undo", async () => {
  const app = await memoryApp(soaked);
  app.release("stuck");
  await app.after(minute);
  pause(app);
  expect(await app.after(12 * minute)).toBe("RolledBack: v1 v1 v1");

  pause(app, "false");
  app.release("v3");
  expect(await app.after(4 * minute)).toBe("Complete: v3 v3 v3");
  pause(app);
  app.request("undo", "1");
  expect(await app.after(minute)).toBe("RolledBack: v1 v1 v1");
});

it("keeps a cluster that has missed a release from catching up, and says so", async () => {
  const app = await memoryApp({ stages: [canary, { ...production, maxUnreachable: 1 }] });
  app.change("c", { isReady: false });
  app.release("v2");
  expect(await app.after(minute)).toBe("Complete: v2 v2 v1");
  pause(app);
  await app.after(1000);
  app.change("c", { isReady: true });
  expect([await app.after(minute), app.condition("Ready").reason]).toEqual(["Complete: v2 v2 v1", "Paused"]);
  pause(app, null);
  expect(await app.after(minute)).toBe("Complete: v2 v2 v2");
});

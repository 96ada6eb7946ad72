import { expect, it } from "vitest";
import { canary, deploymentOf, memoryApp, production } from "../../../test/memory-app.js";

const minute = 60_000;
const soaked = { stages: [{ ...canary, soak: "2m" }, production] };
const markOf = (copy) => copy?.spec.template.metadata?.annotations?.["fedkit.io/restarted-for"];
const marks = (app, name = "web") => app.inEach("deployments", name, markOf);
const writes = (app) => Object.values(app.takeMemberWrites()).flat();

/** The phase, the revision and the restart marks, once that much time has passed. */
async function after(app, durationMs) {
  await app.clock.advance(durationMs);
  return `${app.status().phase} ${app.status().revision}: ${marks(app)}`;
}

it("restarts stage by stage, once, and changes no federated object", async () => {
  const app = await memoryApp(soaked);
  const specs = () => structuredClone(app.onHost("deployments").objects.get("shop/web").spec);
  const before = specs();
  app.request("restart");
  expect(await after(app, minute)).toBe("Progressing 2: 2 - -");
  expect(app.status().changes).toMatchObject([{ action: "restart", name: "web" }]);
  await app.restart();
  expect(await after(app, 4 * minute)).toBe("Complete 2: 2 2 2");
  expect([specs(), app.status().history.map(({ restartOf }) => restartOf)]).toEqual([before, [undefined, 1]]);

  writes(app);
  await app.restart();
  app.release("v1");
  await app.clock.advance(minute);
  app.edit({ metadata: { annotations: { "fedkit.io/restart": null } } });
  expect([await after(app, 5 * minute), writes(app)]).toEqual(["Complete 2: 2 2 2", []]);
  expect(app.condition("Ready").status).toBe("True");
});

it("starts again from the first stage when it is asked twice", async () => {
  const app = await memoryApp(soaked);
  app.request("restart");
  await app.clock.advance(minute);
  app.request("restart");
  expect(await after(app, minute)).toBe("Progressing 3: 3 - -");
  expect(await after(app, 3 * minute)).toBe("Complete 3: 3 3 3");
});

it("never sends out a revision that has failed, and waits for one that is on its way", async () => {
  const app = await memoryApp(soaked);
  app.release("broken");
  await app.clock.advance(5 * minute);
  writes(app);
  app.request("restart");
  expect([await after(app, 5 * minute), writes(app)]).toEqual(["RolledBack 2: - - -", []]);

  app.release("v3");
  await app.clock.advance(30_000);
  app.request("restart");
  expect(await after(app, minute)).toBe("Progressing 3: - - -");
  expect([await after(app, 6 * minute), app.images()]).toEqual(["Complete 4: 4 4 4", "v3 v3 v3"]);
});

it("is carried on by an edit that overtakes it, and not taken back by older content", async () => {
  const app = await memoryApp(soaked);
  app.put("deployments", "db", { template: deploymentOf("db") });
  await app.clock.advance(4 * minute);
  app.request("restart");
  await app.clock.advance(minute);
  app.release("v2");
  await app.clock.advance(minute);
  expect(marks(app, "db")).toBe("3 - -");
  expect([await after(app, 3 * minute), marks(app, "db")]).toEqual(["Complete 4: 3 3 3", "3 3 3"]);

  app.request("restart");
  await app.clock.advance(4 * minute);
  writes(app);
  app.release("v1");
  expect(await after(app, 4 * minute)).toBe("Complete 6: 5 5 5");
  expect(writes(app).filter((write) => write.includes("db"))).toEqual([]);
});

it("is rolled back if the new pods fail, and an undo then makes the app ready", async () => {
  const app = await memoryApp(soaked);
  const copies = app.copies("a", "deployments");
  const { onEdit } = copies;
  copies.onEdit = (key, copy) => markOf(copy) ?? onEdit(key, copy);
  app.request("restart");
  expect(await after(app, 12 * minute)).toBe("RolledBack 2: - - -");
  app.request("undo", "1");
  expect([await after(app, minute), app.condition("Ready").status]).toEqual(["Complete 1: - - -", "True"]);
  app.release("v2");
  expect(await after(app, 4 * minute)).toBe("Complete 3: - - -");
  expect(app.status().history.find(({ revision }) => revision === 2).result).toBe("Failed");
});

it("runs no hook, on its way out or back, and leaves the next release its hooks", async () => {
  const app = await memoryApp();
  const metadata = { annotations: { "helm.sh/hook": "pre-upgrade,post-upgrade,pre-rollback" } };
  app.put("jobs", "migrate", { template: { metadata, spec: deploymentOf("ok").spec } });
  await app.clock.advance(2 * minute);
  const kinds = () => [...new Set(writes(app).map((write) => write.split(" ")[1]))].sort();
  expect(kinds()).toEqual(["jobs"]);
  app.request("restart");
  expect([await after(app, 2 * minute), kinds()]).toEqual(["Complete 3: 3 3 3", ["deployments"]]);
  app.request("undo", "2");
  expect([await after(app, 2 * minute), kinds()]).toEqual(["Complete 2: - - -", ["deployments"]]);
  expect([app.condition("Ready").status, app.status().history.at(-2).result]).toEqual(["True", "Undone"]);
  app.release("v2");
  expect([await after(app, 2 * minute), kinds()]).toEqual(["Complete 4: - - -", ["deployments", "jobs"]]);
});

it("reaches a cluster whose override replaces the pods' annotations, and outlasts a lost record", async () => {
  const app = await memoryApp();
  const patch = { path: "/spec/template/metadata", value: { annotations: { role: "b" } } };
  app.put("deployments", "web", { overrides: [{ clusterName: "b", clusterOverrides: [patch] }] });
  await app.clock.advance(minute);
  app.request("restart");
  expect(await after(app, minute)).toBe("Complete 3: 3 3 3");
  expect(app.inEach("deployments", "web", (copy) => copy.spec.template.metadata.annotations.role)).toBe(
    "- b -",
  );
  writes(app);
  app.loseRecords();
  await app.restart();
  expect([await after(app, minute), writes(app)]).toEqual(["Complete 1: 3 3 3", []]);
  app.request("restart");
  expect(await after(app, minute)).toBe("Complete 2: 4 4 4");
});

it("makes no revision for an app that has no pods", async () => {
  const app = await memoryApp({}, { isEmpty: true });
  app.create();
  app.configure("1");
  await app.clock.advance(minute);
  app.request("restart");
  expect(await after(app, minute)).toBe("Complete 1: - - -");
});

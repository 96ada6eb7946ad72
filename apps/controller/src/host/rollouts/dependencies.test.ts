import { expect, it } from "vitest";
import { canary, deploymentOf, memoryApp, production } from "../../../test/memory-app.js";
import { on } from "../../../test/memory-fleet.js";

const minute = 60_000;
const why = (app) => `${app.condition("Ready").reason}: ${app.condition("Ready").message}`;

/** The app "shop" depends on the app "db". Neither has objects yet. */
async function dependentApp(spec) {
  const app = await memoryApp({}, { isEmpty: true });
  app.create({ dependsOn: [{ name: "db" }], rollout: { stages: [canary, production] }, ...spec });
  const { apps, preferences } = app.context.federation;
  return Object.assign(app, {
    createDb: (spec = {}) => apps.put({ metadata: { namespace: "shop", name: "db" }, spec }),
    releaseDb: (image, more) =>
      app.put(
        "deployments",
        "db",
        { template: deploymentOf(image), ...more },
        { labels: { "fedkit.io/app": "db" } },
      ),
    approveDb() {
      const { rollout } = apps.objects.get("shop/db").status;
      apps.edit("shop/db", { metadata: { annotations: { "fedkit.io/approved": `${rollout}/production` } } });
    },
    divide() {
      preferences.put({
        metadata: { namespace: "shop", name: "web" },
        spec: { targetKind: "FederatedDeployment", totalReplicas: 12, rebalance: true },
      });
      app.put("deployments", "web", { template: deploymentOf("v1", 0), placement: undefined });
    },
    replicas: () => app.inEach("deployments", "web", (copy) => copy?.spec.replicas),
  });
}

it("installs in each cluster once the dependency is ready there, however long that takes", async () => {
  const app = await dependentApp();
  app.release("v0");
  expect([await app.after(minute), why(app)]).toEqual([
    "Progressing: - - -",
    expect.stringMatching(/^DependencyMissing: .*shop\/db, which does not exist/),
  ]);
  app.release("v1");
  app.createDb();
  app.releaseDb("1", { placement: on("a", "b") });
  expect([await app.after(60 * minute), why(app)]).toEqual([
    "Progressing: v1 v1 -",
    expect.stringMatching(/^AwaitingDependencies: .*shop\/db, which does not run in c/),
  ]);
  app.releaseDb("1", { placement: on("a", "b", "c") });
  expect([await app.after(minute), app.condition("Ready").status]).toEqual(["Complete: v1 v1 v1", "True"]);
});

it("keeps a release behind its dependency's, and a joiner only behind its health", async () => {
  const app = await dependentApp();
  app.createDb({ rollout: { stages: [canary, { ...production, approval: true }] } });
  app.releaseDb("1");
  app.release("v1");
  await app.clock.advance(minute);
  app.release("v2");
  app.releaseDb("2");
  expect(await app.after(minute)).toBe("Progressing: v2 v1 v1");
  app.join("d", {});
  await app.restart();
  expect(await app.after(minute)).toBe("Progressing: v2 v1 v1 v1");
  app.approveDb();
  expect(await app.after(minute)).toBe("Complete: v2 v2 v2 v2");
});

it("removes nothing when a dependency turns sick or goes, and still repairs and goes back", async () => {
  const app = await dependentApp();
  app.createDb();
  app.releaseDb("1");
  app.release("v1");
  await app.clock.advance(minute);
  app.release("stuck");
  await app.clock.advance(minute);
  app.copies("a", "deployments").edit("shop/db", { status: { availableReplicas: 0 } });
  app.context.federation.apps.erase("shop/db");
  app.copies("b", "deployments").erase("shop/web");
  expect([await app.after(11 * minute), app.status().warnings]).toEqual([
    "RolledBack: v1 v1 v1",
    ["It depends on the app shop/db, which does not exist"],
  ]);
});

it("says that a dependency which was rolled back needs a person", async () => {
  const app = await dependentApp();
  app.createDb();
  app.releaseDb("1");
  app.release("v1");
  await app.clock.advance(minute);
  app.releaseDb("broken");
  app.release("v2");
  expect([await app.after(minute), why(app)]).toEqual([
    "Progressing: v1 v1 v1",
    expect.stringContaining("shop/db, which has failed or was undone"),
  ]);
});

it("names a cycle, and goes on once it is broken", async () => {
  const app = await dependentApp();
  app.createDb({ dependsOn: [{ name: "shop", namespace: "shop" }] });
  app.releaseDb("1");
  app.release("v1");
  expect([await app.after(minute), why(app)]).toEqual([
    "Progressing: - - -",
    expect.stringMatching(/^DependencyCycle: .*shop\/shop → shop\/db → shop\/shop/),
  ]);
  app.context.federation.apps.edit("shop/db", { spec: { dependsOn: null } });
  expect(await app.after(minute)).toBe("Complete: v1 v1 v1");
});

it("moves no replicas to a cluster that waits for a dependency", async () => {
  const app = await dependentApp();
  app.createDb();
  app.releaseDb("1", { placement: on("a", "b", "c") });
  app.divide();
  await app.clock.advance(minute);
  app.join("d", {});
  await app.clock.advance(5 * minute);
  expect(app.replicas()).toBe("4 4 4 -");
  app.releaseDb("1", { placement: on("a", "b", "c", "d") });
  await app.clock.advance(5 * minute);
  expect(app.replicas()).toBe("3 3 3 3");
});

it("fails over past a cluster that lacks the dependency", async () => {
  const prefer = ["a", "b"].map((name) => ({ matchLabels: { name } }));
  const app = await dependentApp({
    placement: { groups: [{ name: "one", count: 1, prefer }], replaceAfter: "1m" },
  });
  for (const name of "abc") app.change(name, { labels: { name } });
  app.createDb();
  app.releaseDb("1", { placement: on("a", "c") });
  app.release("v1");
  expect(await app.after(minute)).toBe("Complete: v1 - -");
  app.change("a", { isReady: false });
  await app.clock.advance(3 * minute);
  expect(app.images()).toBe("v1 - v1");
});

import { ApiError, builtInTypes } from "@fedkit/kube-client";
import { describe, expect, it } from "vitest";
import { canary, memoryApp, production } from "../../../test/memory-app.js";
import { settingsOf } from "../../../test/memory-fleet.js";

const minute = 60_000;
const smoke = (image, spec) => ({
  name: "smoke",
  job: {
    spec: { template: { spec: { containers: [{ image, args: ["${fedkit.cluster.name}"] }] } }, ...spec },
  },
});
const stagesWith = (check, more) => [{ ...canary, checks: [check], ...more }, production];

/** An app whose canary runs that image as a check. `made` has every Job that the canary is sent. */
async function checked(image, { spec, ...more } = {}) {
  const app = await memoryApp({ stages: stagesWith(smoke(image, spec), more) });
  const [store, made] = [app.copies("a", "jobs"), []];
  const create = store.create.bind(store);
  const result = Object.assign(app, { store, made, most: 0, jobs: () => [...store.objects.values()] });
  store.create = async (job) => {
    made.push(await create(job));
    result.most = Math.max(result.most, store.objects.size);
    return made.at(-1);
  };
  return result;
}
const checkIn = (app) => app.status().checks?.[0];
const forbid = (app, verb) => {
  app.servers.a.intercept = (request) => {
    if (request.startsWith(`${verb} jobs`))
      throw new ApiError(403, { reason: "Forbidden", message: "No right" });
  };
};

it("passes a stage on new Jobs that succeed, with safe defaults, and leaves none behind", async () => {
  const app = await checked("ok", { soak: "2m" });
  expect(app.made).toEqual([]);
  app.release("v2");
  expect(await app.after(4 * minute)).toBe("Complete: v2 v2 v2");
  expect([app.made.length > 2, app.most, app.jobs()]).toEqual([true, 1, []]);
  expect(Object.keys(app.made[0].metadata.labels)).toEqual(["fedkit.io/check-of"]);
  expect(app.made[0].spec).toEqual({
    backoffLimit: 0,
    activeDeadlineSeconds: 300,
    ttlSecondsAfterFinished: 3600,
    template: { spec: { restartPolicy: "Never", containers: [{ name: "check", image: "ok", args: ["a"] }] } },
  });
});

it("rolls back on failed Jobs, and keeps and names the last, even when the check is tried", async () => {
  const app = await checked("broken");
  app.release("v2");
  expect(await app.after(4 * minute)).toBe("RolledBack: v1 v1 v1");
  const { name } = app.made[2].metadata;
  expect([app.made.length, app.jobs().map(({ metadata }) => metadata.name)]).toEqual([3, [name]]);
  expect(app.condition("Ready").message).toContain(`kubectl logs -n shop job/${name}`);

  for (const id of ["1", "2"]) {
    app.edit({ metadata: { annotations: { "fedkit.io/check": JSON.stringify({ id }) } } });
    await app.after(minute);
  }
  expect(app.jobs().map(({ metadata }) => metadata.name)).toEqual([name, app.made[4].metadata.name]);
});

it("asks for a person if the Jobs never end, and has only one at a time", async () => {
  const app = await checked("stuck", { spec: { activeDeadlineSeconds: 60 } });
  app.release("v2");
  expect(await app.after(12 * minute)).toBe("AwaitingApproval: v2 v1 v1");
  expect([checkIn(app).message, app.most]).toEqual(["Its Job has not ended within 60 s", 1]);
});

it("takes a Job that the member stops at its deadline, or that someone deletes, for unknown", async () => {
  const app = await checked("stuck");
  app.release("v2");
  await app.after(minute);
  const key = () => [...app.store.objects.keys()][0];
  app.store.edit(key(), {
    status: { conditions: [{ type: "Failed", status: "True", reason: "DeadlineExceeded" }] },
  });
  await app.after(10_000);
  expect([checkIn(app).result, app.jobs()]).toEqual(["Unknown", []]);
  await app.after(40_000);
  app.store.erase(key());
  await app.after(30_000);
  expect(checkIn(app)).toMatchObject({
    result: "Unknown",
    message: "Its Job was deleted before it had ended",
  });
});

it("after a restart, goes by no Job of the earlier controller, and deletes only its own", async () => {
  const app = await checked("stuck");
  app.release("v2");
  await app.after(minute);
  const [{ metadata, spec }] = app.jobs();
  app.store.put({ metadata: { ...metadata, name: `${metadata.name}-debug` }, spec });
  await app.restart();
  app.store.edit(`shop/${metadata.name}`, { status: { conditions: [{ type: "Complete", status: "True" }] } });
  expect(await app.after(2 * minute)).toBe("Progressing: v2 v1 v1");
  expect(app.jobs().map((job) => job.metadata.name)).toEqual([
    `${metadata.name}-debug`,
    app.made[1].metadata.name,
  ]);
});

it.each([
  ["an undo", (app) => app.request("undo", "1")],
  ["the app's deletion", (app) => app.context.federation.apps.erase("shop/shop")],
])("deletes a running Job at %s", async (_, end) => {
  const app = await checked("stuck");
  app.release("v2");
  await app.after(minute);
  expect(app.jobs()).toHaveLength(1);
  end(app);
  await app.clock.advance(5000);
  expect(app.jobs()).toEqual([]);
});

it("adds no Job while an earlier one can't be deleted", async () => {
  const app = await checked("ok", { soak: "5m" });
  forbid(app, "delete");
  app.release("v2");
  expect([await app.after(8 * minute), app.made.length]).toEqual(["Progressing: v2 v1 v1", 1]);
  expect(checkIn(app).message).toContain("No right");
  app.servers.a.intercept = undefined;
  expect([await app.after(2 * minute), app.jobs()]).toEqual(["Complete: v2 v2 v2", []]);
});

describe("has only the rights of a copy", () => {
  const annotated = (name) => ({ metadata: { annotations: { [`fedkit.io/${name}`]: "true" } } });
  const namespaces = (app) =>
    app.host.resource({ ...builtInTypes.namespaces, plural: "federatednamespaces" });
  const configure = (app, spec) => app.context.settings.set(settingsOf(spec));
  async function tried(app) {
    app.edit({ metadata: { annotations: { "fedkit.io/check": '{"id":"1"}' } } });
    await app.clock.advance(minute);
    return app.status().checkRun.results[0];
  }

  it("so it writes as the team's account", async () => {
    const app = await checked("ok");
    configure(app, { teams: [{ namespace: "shop", serviceAccount: "deployer" }] });
    await app.after(minute);
    app.servers.a.impersonated.clear();
    expect((await tried(app)).result).toBe("Good");
    expect([...app.servers.a.impersonated]).toEqual(["system:serviceaccount:shop:deployer"]);
  });

  it.each([
    ["Its app is suspended", (app) => app.edit(annotated("suspended"))],
    ["Its namespace is suspended", (app) => namespaces(app).edit("shop/shop", annotated("suspended"))],
    ["has no team for it", (app) => namespaces(app).edit("shop/shop", annotated("team"))],
    [
      "may not use the cluster",
      (app) => configure(app, { teams: [{ namespace: "shop", placement: { clusters: [{ name: "b" }] } }] }),
    ],
  ])('so it makes no Job, and says "%s"', async (words, change) => {
    const app = await checked("ok");
    change(app);
    await app.after(5000);
    expect([await tried(app), app.made]).toMatchObject([
      { result: "Unknown", message: expect.stringContaining(words) },
      [],
    ]);
  });
});

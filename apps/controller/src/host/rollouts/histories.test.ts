import fc from "fast-check";
import { expect, it } from "vitest";
import { canary, deploymentOf, memoryApp, production } from "../../../test/memory-app.js";

const member = fc.constantFrom("a", "b", "c");
const step = fc.oneof(
  { weight: 4, arbitrary: fc.record({ waitMs: fc.constantFrom(0, 100, 2100, 6000, 30_000) }) },
  {
    weight: 3,
    arbitrary: fc.record({
      image: fc.constantFrom("v1", "v2", "v3", "stuck", "broken"),
      mark: fc.constantFrom("1", "2"),
    }),
  },
  {
    weight: 3,
    arbitrary: fc.record({
      action: fc.constantFrom("approve", "approve", "undo", "retry", "restart", "add", "delete"),
    }),
  },
  fc.record({ member, isReady: fc.boolean() }),
  fc.record({ member, byHand: fc.constantFrom("edit", "erase") }),
);

it("gives production only what was approved, and ends with every copy current, whatever came in between", async () => {
  let approvals = 0;
  const run = async (steps) => {
    const stages = [
      { ...canary, soak: "2s" },
      { ...production, approval: true, maxConcurrency: 1, maxUnreachable: 1 },
    ];
    const app = await memoryApp({ stages, deadline: "20s", restartOnConfigChange: true });
    const { clock, members, servers } = app;
    const setReady = (name, isReady) => members.set(name, { isReady, labels: members.get(name).labels });
    const token = () => app.onHost("secrets").objects.get("shop/token");
    const allowed = new Set(["v1", "1", "by hand"]);
    const unapproved = [];
    const wanted = { image: "v1", mark: "1" };
    const note = () => {
      const held = [app.images(), app.marks(), app.inEach("secrets", "token", (copy) => copy && "token")];
      const inProduction = held.flatMap((each) => each.replaceAll("by hand", "-").split(" ").slice(1));
      unapproved.push(...inProduction.filter((each) => each !== "-" && !allowed.has(each)));
    };
    // Every write is followed by another request, or by the end of a step.
    for (const server of [app.host, ...Object.values(servers)]) server.intercept = note;
    async function approve() {
      await clock.advance(2500);
      if (app.status().phase !== "AwaitingApproval") return;
      for (const each of [wanted.image, wanted.mark, token() ? "token" : "-"]) allowed.add(each);
      app.request("approved", "production");
      approvals++;
    }
    const actions = {
      approve,
      undo: () => app.request("undo", app.status().lastGoodRevision),
      retry: () => app.request("retry"),
      restart: () => app.restart(),
      add: () => token() ?? app.put("secrets", "token", { template: { data: {} } }),
      delete: () => token() && app.onHost("secrets").delete({ namespace: "shop", name: "token" }),
    };

    for (const { waitMs = 0, image, mark, action, member, isReady, byHand } of steps) {
      if (image) {
        Object.assign(wanted, { image, mark });
        app.release(image);
        app.configure(mark);
      } else if (action) await actions[action]();
      else if (isReady !== undefined) setReady(member, isReady);
      else if (byHand && app.copies(member, "deployments").objects.has("shop/web"))
        app.copies(member, "deployments")[byHand]("shop/web", deploymentOf("by hand"));
      await clock.advance(waitMs);
      note();
    }

    for (const name of ["a", "b", "c"]) setReady(name, true);
    wanted.image = "final";
    app.release(wanted.image);
    await clock.advance(60_000);
    await approve();
    expect([await app.after(60_000), app.condition("Ready").status, unapproved]).toEqual([
      "Complete: final final final",
      "True",
      [],
    ]);
    expect([
      app.marks(),
      app.inEach("secrets", "token", (copy) => copy?.kind),
      token()?.metadata.deletionTimestamp,
    ]).toEqual([Array(3).fill(wanted.mark).join(" "), token() ? "Secret Secret Secret" : "- - -", undefined]);
    app.tasks.stop();
  };
  await fc.assert(fc.asyncProperty(fc.array(step, { maxLength: 40, size: "max" }), run), {
    seed: 13,
    numRuns: 60,
  });
  expect(approvals).toBeGreaterThan(60);
});

import { builtInTypes } from "@fedkit/kube-client";
import { describe, expect, it } from "vitest";
import { canary, deploymentOf, memoryApp, production } from "../../../test/memory-app.js";

const gated = {
  stages: [
    { ...canary, soak: "30s" },
    { ...production, approval: true },
  ],
};
const noon = { from: "12:00", to: "13:00", timeZone: "UTC" };
const labels = { "fedkit.io/federate": "true" };

async function appWithSource(rollout = gated, spec = { secretRef: { name: "tls" } }) {
  const app = await memoryApp(rollout, { isEmpty: true });
  const sources = app.host.resource(builtInTypes.secrets);
  const renew = (cert, name = "tls") =>
    sources.put({ metadata: { namespace: "shop", name, labels }, data: { cert: btoa(cert) } });
  function release(image) {
    const template = deploymentOf(image);
    template.spec.template.spec.volumes = [{ name: "tls", secret: { secretName: "cert" } }];
    app.put("deployments", "web", { template });
  }
  renew("1");
  app.create();
  release("v1");
  app.put("secrets", "cert", spec);
  await app.clock.advance(60_000);
  app.takeMemberWrites();
  const certs = async (afterMs = 0) => {
    await app.clock.advance(afterMs);
    return app.inEach("secrets", "cert", (copy) => copy?.data && atob(copy.data.cert));
  };
  const reason = () => app.onHost("secrets").objects.get("shop/cert").status.conditions[0].reason;
  const writes = () => Object.values(app.takeMemberWrites()).flat();
  return { ...app, writes, sources, renew, release, certs, reason };
}

describe("a change to another tool's Secret", () => {
  it("passes the stages with their soak, but without an approval or a revision", async () => {
    const app = await appWithSource();
    app.renew("2");
    expect(await app.certs(10_000)).toBe("2 1 1");
    await app.restart();
    expect(await app.certs(10_000)).toBe("2 1 1");
    expect(await app.certs(20_000)).toBe("2 2 2");
    expect(app.status()).toMatchObject({ phase: "Complete", revision: 1 });
    expect(app.writes()).toHaveLength(3);
  });

  it.each([
    ["awaits an approval", "v2", {}, "AwaitingApproval: v2 v1 v1"],
    [
      "waits for a window",
      "v2",
      { stages: gated.stages.map((stage) => ({ ...stage, windows: [noon] })) },
      "Progressing: v1 v1 v1",
    ],
    ["has failed", "broken", { onFailure: "Pause" }, "Failed: broken v1 v1"],
    ["was rolled back", "broken", {}, "RolledBack: v1 v1 v1"],
  ])("goes on while a release %s, and no undo reverts it", async (_, image, rollout, state) => {
    const app = await appWithSource({ ...gated, ...rollout });
    app.release(image);
    expect(await app.after(60_000)).toBe(state);
    app.renew("2");
    expect(await app.certs(10_000)).toBe("2 1 1");
    expect([await app.certs(40_000), await app.after(0)]).toEqual(["2 2 2", state]);
    app.request("undo", "1");
    expect([await app.certs(60_000), app.images()]).toEqual(["2 2 2", "v1 v1 v1"]);
  });

  it("stops where it makes a workload unhealthy, until that recovers", async () => {
    const app = await appWithSource();
    const setReady = (count) =>
      app
        .copies("a", "deployments")
        .edit("shop/web", { status: { availableReplicas: count, readyReplicas: count } });
    app.renew("bad");
    await app.clock.advance(10_000);
    setReady(0);
    expect(await app.certs(1_500_000)).toBe("bad 1 1");
    app.renew("2");
    expect(await app.certs(60_000)).toBe("2 1 1");
    setReady(1);
    expect(await app.certs(10_000)).toBe("2 2 2");
  });

  it("waits neither for a canary that is away, nor for a long soak, and repairs at once", async () => {
    const app = await appWithSource({ stages: [{ ...canary, soak: "24h" }, production], deadline: "1m" });
    app.renew("2");
    await app.clock.advance(10_000);
    app.copies("b", "secrets").erase("shop/cert");
    expect(await app.certs(5000)).toBe("2 2 1");
    expect(await app.certs(60_000)).toBe("2 2 2");
    app.change("a", { isReady: false });
    app.renew("3");
    expect(await app.certs(10_000)).toBe("2 3 3");
  });

  it("goes on while another of the app's types is disabled", async () => {
    const app = await appWithSource();
    const { federation } = app.context;
    await federation.typeConfigs.delete(federation.systemRef("deployments.apps"));
    app.renew("2");
    expect([await app.certs(10_000), await app.certs(40_000)]).toEqual(["2 1 1", "2 2 2"]);
  });

  it("passes the stages only once its app is resumed", async () => {
    const app = await appWithSource();
    const suspend = (value) => app.edit({ metadata: { annotations: { "fedkit.io/suspended": value } } });
    suspend("true");
    app.renew("2");
    expect(await app.certs(1_300_000)).toBe("1 1 1");
    suspend(null);
    expect(await app.certs(10_000)).toBe("2 1 1");
  });
});

it("leaves the copies alone while the source is missing, even after a restart", async () => {
  const app = await appWithSource();
  app.sources.erase("shop/tls");
  expect([await app.certs(10_000), app.reason()]).toEqual(["1 1 1", "SourceMissing"]);
  await app.restart();
  expect([await app.certs(60_000), app.reason(), app.writes()]).toEqual(["1 1 1", "SourceMissing", []]);
  app.renew("2");
  expect(await app.certs(10_000)).toBe("2 1 1");
});

it("releases a change of source like any other edit, and goes back to the earlier source's present data", async () => {
  const app = await appWithSource();
  app.renew("x", "other");
  app.put("secrets", "cert", { secretRef: { name: "other" } });
  expect([await app.certs(120_000), app.status().phase]).toEqual(["x 1 1", "AwaitingApproval"]);
  app.renew("2");
  expect(await app.certs(60_000)).toBe("x 2 2");
  app.request("undo", "1");
  expect(await app.certs(60_000)).toBe("2 2 2");
});

it("moves inline data to a source with no revision and no write", async () => {
  const template = { data: { cert: btoa("1") } };
  const app = await appWithSource(gated, { template });
  app.onHost("secrets").put({
    ...app.onHost("secrets").objects.get("shop/cert"),
    spec: { placement: { clusterSelector: {} }, secretRef: { name: "tls" } },
  });
  await app.clock.advance(30_000);
  await app.restart();
  expect([await app.after(30_000), app.status().revision]).toEqual(["Complete: v1 v1 v1", 1]);
  expect(app.writes()).toEqual([]);

  app.renew("2");
  expect(await app.certs(60_000)).toBe("2 2 2");
  app.release("broken");
  expect([await app.after(60_000), await app.certs()]).toEqual(["RolledBack: v1 v1 v1", "2 2 2"]);
});

import { builtInTypes } from "@fedkit/kube-client";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { canary, deploymentOf, memoryApp, production } from "../../../test/memory-app.js";
import { errorRate } from "../../../test/memory-metrics.js";
import { Line } from "../endpoints/line.js";

const minute = 60_000;
const chat = [{ endpoint: "chat" }];
const endpointsOf = (...names) => names.map((name) => ({ name, url: `http://127.0.0.1:1/${name}` }));

/** The app "shop", with the endpoints "chat" and "ops". `answer` gives each request's status. */
async function listeningApp(rollout, { isEmpty = false, notify = chat } = {}) {
  const app = await memoryApp(rollout, { isEmpty });
  const { settings } = app.context;
  const accepted = [];
  const listening = Object.assign(app, {
    tried: [],
    answer: () => ({ status: 200 }),
    set: (changes) => settings.set({ ...settings.current, ...changes }),
    /** What was accepted since the last call, once that much time has passed. */
    async heard(durationMs = minute) {
      await app.clock.advance(durationMs);
      return accepted.splice(0);
    },
    phases: async (durationMs) => (await listening.heard(durationMs)).map(({ phase }) => phase).join(" "),
  });
  const spy = vi.spyOn(Line.prototype, "call").mockImplementation(async function (_namespace, { body }) {
    if (!body) return { status: 503, text: "" };
    const notice = { to: this.access.url.split("/").at(-1), ...JSON.parse(body) };
    listening.tried.push(notice);
    const reply = await listening.answer(notice);
    if (reply.status === 200) accepted.push(notice);
    return reply;
  });
  onTestFinished(() => spy.mockRestore());
  listening.set({ endpoints: endpointsOf("chat", "ops") });
  if (!isEmpty) app.edit({ spec: { notify } });
  await app.clock.advance(10_000);
  return listening;
}

describe("a release", () => {
  it("is told from its start to its end, once, and nothing that came before it", async () => {
    const app = await listeningApp({ stages: [canary, { ...production, approval: true }] });
    expect(await app.phases()).toBe("");
    app.release("v2");
    expect(await app.heard()).toMatchObject([
      { phase: "Progressing", app: "shop", namespace: "shop", revision: 2 },
      {
        phase: "AwaitingApproval",
        stage: "production",
        command: "fedkit rollout approve shop -n shop --revision 2 --stage production --keep-tests",
      },
    ]);
    await app.restart();
    expect(await app.phases()).toBe("");
    app.request("approved", "production");
    expect(await app.phases()).toBe("Complete");
    await app.restart();
    app.request("undo", "1");
    expect(await app.phases()).toBe("RolledBack");
    expect(new Set(app.tried.map(({ id }) => id)).size).toBe(4);
  });

  it("is told of a first install, even one that fails and recovers", async () => {
    const app = await listeningApp({}, { isEmpty: true });
    app.create({ notify: chat });
    app.release("broken");
    expect(await app.phases()).toBe("Progressing Failed");
    app.release("v1");
    expect(await app.phases()).toBe("Progressing Complete");
  });

  it("is told as failed and then rolled back, without the member's words, and again after a retry", async () => {
    const app = await listeningApp();
    const conditions = [
      { type: "Progressing", status: "False", reason: "ProgressDeadlineExceeded", message: "hunter2" },
    ];
    app.release("stuck");
    await app.clock.advance(10_000);
    app.copies("a", "deployments").edit("shop/web", { status: { conditions } });
    const heard = await app.heard();
    expect(heard).toMatchObject([
      { phase: "Progressing" },
      { phase: "Failed", cluster: "a", stage: "canary", reason: "CopyFailed" },
      { phase: "RolledBack" },
    ]);
    expect(JSON.stringify(app.status())).toContain("hunter2");
    expect(JSON.stringify(heard)).not.toContain("hunter2");
    app.request("retry");
    expect(await app.phases(15 * minute)).toBe("Progressing Failed RolledBack");
  });

  it("asks for a person when a check has no result, or a stage can't try it", async () => {
    const checks = [{ ...errorRate, prometheus: { endpoint: "ops", query: "1" } }];
    const app = await listeningApp({ stages: [{ ...canary, checks }, production] });
    app.release("v2");
    expect((await app.heard(15 * minute)).at(-1)).toMatchObject({
      phase: "AwaitingApproval",
      reason: "CheckUnknown",
      stage: "canary",
      command: "fedkit rollout check shop -n shop",
    });
    await app.restart();
    expect(await app.phases(15 * minute)).toBe("");
    app.change("a", { labels: {} });
    expect(await app.heard()).toMatchObject([{ reason: "StageUntested", stage: "canary" }]);
  });

  it("is made up for from the record, if the outbox had not been stored", async () => {
    const app = await listeningApp();
    const secrets = app.host.resource(builtInTypes.secrets);
    const [key, before] = [...secrets.objects].find(([name]) => name.endsWith("fedkit-notifications"));
    app.answer = () => ({ status: 500 });
    app.release("broken");
    expect(await app.after(minute)).toBe("RolledBack: v1 v1 v1");
    const restarting = app.restart({ afterMs: 1000 });
    secrets.edit(key, { data: before.data });
    app.release("v2");
    app.answer = () => ({ status: 200 });
    await restarting;
    const heard = await app.heard();
    expect(heard.map(({ phase, revision }) => `${phase} ${revision}`)).toEqual([
      "Progressing 2",
      "Failed 2",
      "RolledBack 2",
      "Progressing 3",
      "Complete 3",
    ]);
    expect(heard[0].id).toBe(app.tried[0].id);
  });
});

describe("an endpoint that fails", () => {
  it("delays neither the rollout nor another endpoint, is named in status, and gets it all in order", async () => {
    const app = await listeningApp({}, { notify: [...chat, { endpoint: "ops" }] });
    app.answer = ({ to }) => ({ status: to === "chat" ? 503 : 200 });
    app.release("v2");
    expect([await app.phases(10 * minute), app.status()]).toMatchObject([
      "Progressing Complete",
      {
        phase: "Complete",
        warnings: ['The endpoint "chat" answered with the status 503, so its notifications wait'],
      },
    ]);
    const tries = app.tried.filter(({ to }) => to === "chat");
    expect([new Set(tries.map(({ id }) => id)).size, tries.length > 5 && tries.length < 25]).toEqual([
      1,
      true,
    ]);
    expect(await app.context.metrics.registry.metrics()).toContain(
      'fedkit_notifications_waiting{endpoint="chat"} 2',
    );
    await app.restart();
    app.answer = () => ({ status: 200 });
    expect(await app.heard()).toMatchObject([
      { to: "chat", id: tries[0].id, time: tries[0].time },
      { to: "chat", phase: "Complete" },
    ]);
    expect(app.status().warnings).toBeUndefined();
  });

  it("is left alone for as long as it asks", async () => {
    const app = await listeningApp();
    app.answer = () => ({ status: 429, retryAfter: "120" });
    app.release("v2");
    await app.clock.advance(minute);
    app.answer = () => ({ status: 200 });
    expect([app.tried.length, await app.phases(2 * minute)]).toEqual([1, "Progressing Complete"]);
  });

  it("gets nothing more once the app no longer names it", async () => {
    const app = await listeningApp();
    app.answer = () => ({ status: 404 });
    app.release("v2");
    await app.clock.advance(minute);
    app.edit({ spec: { notify: null } });
    app.release("v3");
    await app.clock.advance(minute);
    app.answer = () => ({ status: 200 });
    app.edit({ spec: { notify: chat } });
    expect([await app.phases(5 * minute), app.status().warnings]).toEqual(["", undefined]);
  });
});

describe("an endpoint that the app may not use", () => {
  it("is only a warning in notify, and is never called", async () => {
    const app = await listeningApp({}, { notify: [...chat, { endpoint: "nowhere" }] });
    app.set({ endpoints: [{ ...endpointsOf("chat")[0], namespaces: ["other"] }] });
    app.release("v2");
    expect([await app.after(minute), app.tried, app.status().warnings]).toEqual([
      "Complete: v2 v2 v2",
      [],
      [
        'The endpoint "chat" does not list the namespace "shop", so notify can\'t use it',
        'The KubeFedConfig has no endpoint "nowhere", so notify can\'t use it',
      ],
    ]);
    app.set({ endpoints: endpointsOf("chat") });
    expect(await app.phases(2 * minute)).toBe("Progressing Complete");
  });

  it("leaves an app at rest ready if a check names it, and keeps a release from starting", async () => {
    const app = await listeningApp({ stages: [{ ...canary, checks: [errorRate] }, production] });
    const message = expect.stringContaining('no endpoint "metrics", so the check errors of stage canary');
    expect([app.condition("Ready").status, app.status().warnings]).toEqual(["True", [message]]);
    app.release("v2");
    expect([await app.after(minute), app.condition("Stalled")]).toMatchObject([
      "Failed: v1 v1 v1",
      { reason: "EndpointRefused", message },
    ]);
    app.join("d", {});
    expect(await app.after(minute)).toBe("Failed: v1 v1 v1 v1");
    app.set({ endpoints: endpointsOf("chat", "metrics") });
    expect(await app.after(minute)).toBe("Progressing: v2 v1 v1 v1");
  });
});

describe("the fleet", () => {
  it("tells an app and the administrator of each loss of a member, and nobody of an old one", async () => {
    const app = await listeningApp({}, { notify: [] });
    app.change("c", { isReady: false });
    await app.clock.advance(minute);
    app.set({ notify: [{ endpoint: "ops" }] });
    app.edit({ spec: { notify: chat } });
    expect(await app.phases()).toBe("");
    app.change("b", { isReady: false });
    expect(await app.heard()).toMatchObject([
      { to: "ops", phase: "MemberLost", cluster: "b", command: "fedkit status" },
      { to: "chat", phase: "MemberLost", cluster: "b", app: "shop" },
    ]);
    await app.restart();
    app.change("b", { isReady: true });
    expect(await app.phases()).toBe("");
    app.change("b", { isReady: false });
    app.change("b", { isReady: true });
    expect(await app.phases()).toBe("MemberLost MemberLost");
  });

  it("tells of one accident's holds together, and only the administrator of those in no app", async () => {
    const app = await listeningApp({}, { isEmpty: true });
    const placement = { clusterSelector: { matchLabels: { ring: "canary" } } };
    app.set({ notify: [{ endpoint: "ops" }] });
    app.create({ notify: chat });
    app.put("deployments", "web", { template: deploymentOf("v1"), placement });
    app.put("configMaps", "settings", { template: {}, placement });
    app.put("configMaps", "loose", { template: {}, placement }, {});
    await app.heard();
    app.change("a", { labels: {} });
    const summary = async () => (await app.heard()).map(({ to, message }) => `${to}: ${message}`).sort();
    const why = "waits for an approval. The cluster's labels no longer match the placement.";
    const told = [
      `chat: In a, the removal of ConfigMap settings, Deployment web of the app shop/shop ${why}`,
      `ops: In a, the removal of ConfigMap loose in the namespace shop ${why}`,
      `ops: In a, the removal of ConfigMap settings, Deployment web of the app shop/shop ${why}`,
    ];
    expect(await summary()).toEqual(told);
    await app.restart();
    app.change("a", { isReady: false });
    await app.heard();
    app.change("a", { isReady: true });
    expect(await summary()).toEqual([]);
    app.change("a", { labels: { ring: "canary" } });
    await app.heard();
    app.change("a", { labels: {} });
    expect(await summary()).toEqual(told);
  });

  it("tells an app that has just been deleted of the holds that it leaves", async () => {
    const app = await listeningApp();
    app.put("claims", "orders", { template: { spec: {} } });
    await app.heard();
    app.context.federation.apps.erase("shop/shop");
    await app.remove("claims", "orders");
    const heard = await app.heard(2 * minute);
    expect(heard.map(({ phase, cluster, command }) => [phase, command.endsWith(cluster)])).toEqual(
      Array(3).fill(["RemovalHeld", true]),
    );
    await app.restart();
    expect(await app.phases(20 * minute)).toBe("");
  });

  it("stores nothing while nobody listens", async () => {
    const app = await listeningApp({}, { notify: [] });
    app.release("v2");
    app.change("b", { isReady: false });
    await app.clock.advance(minute);
    expect(app.storedSecrets().filter(({ type }) => type.includes("notifications"))).toEqual([]);
  });
});

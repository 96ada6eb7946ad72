// What the commands say of windows, freezes and dependencies. Their rules are tested in apps/controller/src/host/rollouts.
import { approveRollout, overrideRollout } from "@fedkit/federation-client/admin";
import { configName } from "@fedkit/federation-core/api";
import { expect, it } from "vitest";
import { comesToMatch } from "../testbed/observe.js";
import { canary, openApp, production } from "../testbed/release.js";
import { manifest } from "../testbed/samples.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({ agents: ["a"], config: calmHealth });
const { federation } = bed;
await federation.clusters.patch(federation.systemRef("a"), { metadata: { labels: { ring: "canary" } } });

const settings = (mark) => [manifest("ConfigMap", "settings", { data: { mark } })];
const policyOf = (app) => ({ policy: { rules: [], app: { name: "shop", ...app } } });
const zoned = { from: "09:00", to: "16:00", timeZoneLabel: "zone" };

async function installed(stages) {
  const app = await openApp(bed, { stages });
  await (await app.store(settings("1"))).waitUntilReady();
  return app;
}

it.each([
  [{ windows: [{ ...zoned, days: ["Monday"] }] }, '"Monday" is not one of Mon'],
  [{ windows: [{ from: "09:00", to: "16:00", timeZone: "Berlin" }] }, '"Berlin" is not UTC or a zone'],
  [
    { checks: [{ name: "a", min: 2, max: 1, prometheus: { endpoint: "b", query: "up" } }] },
    "min is above max",
  ],
])("refuses a stage with %j, and stores nothing", async (slip, message) => {
  const app = await openApp(bed, { stages: [{ ...production, ...slip }] });
  const applied = await bed.fedkit("apply", ...(await app.input(settings("1"))));
  expect([applied.stderr, await federation.apps.find(app.query)]).toEqual([
    expect.stringContaining(message),
    undefined,
  ]);
});

it("warns of a stage with no cluster, a cluster with no zone and a window that is taken away", async () => {
  const mistyped = { ...canary, clusterSelector: { matchLabels: { ring: "canry" } } };
  const app = await installed([mistyped, { ...production, windows: [zoned] }]);
  const { warnings } = await app.store(settings("2"));
  expect(warnings.join("\n")).toMatch(/Stage canary matches no cluster.*\n.*a has no label zone/);
  await comesToMatch(app.report, { reason: "TimeZoneUnknown" });
  const opened = await app.store(settings("2"), policyOf({ rollout: { stages: [production] } }));
  expect(opened.warnings).toEqual([expect.stringContaining("takes away the windows of stage production")]);
  await app.reaches("Complete", 2);
});

it("holds an app with no stages in a freeze, until an administrator overrides that", async () => {
  const app = await installed([]);
  const freeze = { from: "2020-01-01T00:00:00+01:00", to: "2999-01-01T00:00:00Z", reason: "Sale" };
  const backwards = { spec: { freezes: [{ from: freeze.to, to: freeze.from }] } };
  await expect(federation.configs.patch(federation.systemRef(configName), backwards)).rejects.toThrow(
    "to must be later than from",
  );
  await bed.configureForTest({ freezes: [freeze] });
  expect((await app.store(settings("2"))).warnings).toEqual([
    expect.stringContaining("frozen until 2999-01-01T00:00:00Z (Sale), so the rollout"),
  ]);
  await comesToMatch(app.report, {
    reason: "Frozen",
    stages: [{ state: "AwaitingWindow", opensAt: freeze.to }],
  });
  expect(await overrideRollout(bed.host, { ...app.query, freeze: true })).toMatchObject({
    stage: "(others)",
  });
  await app.reaches("Complete", 2);
});

it("installs an app once its dependency in another namespace is there", async () => {
  const [app, base] = [await openApp(bed), await openApp(bed)];
  const stored = await app.store(settings("1"), policyOf({ dependsOn: [base.query] }));
  await comesToMatch(app.report, { reason: "DependencyMissing" });
  expect((await app.rollout("status")).stdout).toContain(`${base.namespace}/shop, which does not exist`);
  await base.store(settings("1"));
  await stored.waitUntilReady();
});

it("lets the command in an old notification neither approve the next stage nor waive a check", async () => {
  const app = await installed([]);
  await bed.configureForTest({
    endpoints: [{ name: "metrics", secretRef: { name: "missing" }, namespaces: [app.namespace] }],
  });
  const checks = [{ name: "up", http: { endpoint: "metrics" }, interval: "1s" }];
  const stages = [{ ...canary, checks }, production].map((stage) => ({ ...stage, approval: true }));
  await app.store(settings("2"), policyOf({ rollout: { stages, deadline: "5s" } }));
  await app.reaches("AwaitingApproval", 2);
  const approve = () =>
    approveRollout(bed.host, { ...app.query, revision: 2, stage: "canary", keepTests: true });
  await approve();
  await comesToMatch(app.report, { reason: "CheckUnknown" });
  await expect(approve()).rejects.toThrow("Check up is unknown in a");
  await approveRollout(bed.host, { ...app.query, stage: "canary" });
  await comesToMatch(app.report, { reason: "AwaitingApproval", stages: [{ state: "Passed" }, {}] });
  await expect(approve()).rejects.toThrow('stage "canary" needs no approval');
});

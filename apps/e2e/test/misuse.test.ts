// Mistakes that a type checker would catch, as a caller in plain JavaScript makes them.
import { ControllerFetcher, controllerOf } from "@fedkit/controller-fetcher";
import * as fixtures from "@fedkit/crd-fixtures";
import { FederationClient, defaultTypes, waitUntilReachable } from "@fedkit/federation-client";
import * as admin from "@fedkit/federation-client/admin";
import * as plan from "@fedkit/federation-client/plan";
import * as kube from "@fedkit/kube-client";
import { findProgram, reservePort, startFleet } from "@fedkit/local-clusters";
import { explainReplicas, planReplicas } from "@fedkit/replica-planner";
import { planRollout, retryRollout, startRollout, undoRollout } from "@fedkit/rollout-planner";
import { VersionManager, hashesOf, versionOf } from "@fedkit/version-manager";
import * as wait from "@fedkit/wait-utils";
import { expect, it } from "vitest";

// Nothing listens here, so each call must fail before it sends a request.
const host = new kube.KubeClient({ server: `http://127.0.0.1:${await reservePort()}` });
const configMaps = host.resource(kube.builtInTypes.configMaps);
const federation = new FederationClient(host);
const { copies } = federation.resource(defaultTypes.configMaps);
const versions = new VersionManager(host, { targetKind: "Secret", namespaced: true });
const ref = { namespace: "shop", name: "web" };
const rollout = { strategy: { stages: [] }, rollout: startRollout(undefined, 1), clusters: [], nowMs: 0 };
const pending = Promise.resolve({});

it.for([
  ["matches", () => wait.waitFor(() => 1, { timeoutMs: 5 })],
  ["check", () => wait.poll(true)],
  ["options", () => wait.poll(() => false, 5000)],
  ["options.timeoutMs", () => wait.poll(() => false, { timeoutMs: "5s" })],
  ["options.signal", () => wait.poll(() => false, { signal: new AbortController() })],
  ["operation", () => wait.retry(pending)],
  ["options.attempts", () => wait.retry(() => 1, { attempts: NaN })],
  ["durationMs", () => wait.sleep()],
  ["options.periodMs", () => wait.repeat(() => 1, {})],
  ["options", () => wait.tokenBucket(10)],
  ["options", () => new wait.WorkQueue().run(() => 1)],
  ["priority", () => new wait.WorkQueue().add("key", "high")],

  ["cluster", () => new kube.KubeClient()],
  ["cluster", () => new kube.KubeClient(pending)],
  ["cluster.server", () => new kube.KubeClient({ url: "https://example.test" })],
  ["options", () => kube.loadKubeConfig("staging")],
  ["type", () => host.resource("configmaps")],
  ["request", () => host.request("/version")],
  ["ref", () => configMaps.get("web")],
  ["ref", () => configMaps.delete({ metadata: ref })],
  ["object", () => configMaps.create()],
  ["patch", () => configMaps.patch(ref)],
  ["edit", () => configMaps.update(ref, { data: {} })],
  ["options", () => configMaps.list("shop")],
  ["options", () => configMaps.deleteCollection("shop")],
  ["discovery", () => kube.findResource(pending, "cm")],
  ["resource.watch", () => new kube.WatchCache(host)],
  ["options", () => new kube.WatchCache(configMaps).run()],
  ["options.locks", () => kube.runElection({ lead() {} })],
  ["ref", () => kube.leaseLock(host, "my-operator")],
  ["source", () => kube.parseYaml(Buffer.from("a: 1"))],
  ["selector", () => kube.compileSelector("tier=edge")],

  ["options", () => startFleet(["east"])],
  ["options.clusters", () => startFleet({ clusters: "east" })],
  ["condaPackage", () => findProgram("helm")],

  ["kind", () => fixtures.crdNamed()],
  ["crd", () => fixtures.createCrd(host, fixtures.randomCrd)],
  ["name", () => fixtures.instanceOf(fixtures.randomCrd(), "web")],
  ["cluster", () => new ControllerFetcher()],
  ["start.name", () => new ControllerFetcher(host, { signal: AbortSignal.abort() }).topMost({ kind: "Pod" })],
  ["object", () => controllerOf()],
  ["options", () => new VersionManager(host)],
  ["owner.metadata", () => versions.get(ref, {})],
  ["update", () => versions.update({ metadata: ref })],
  ["object", () => hashesOf()],
  ["copy", () => versionOf()],

  ["host", () => new FederationClient(pending)],
  ["type", () => federation.resource("deployments")],
  ["type", () => federation.resource(pending)],
  ["name", () => federation.type(defaultTypes.deployments)],
  ["ref", () => copies.waitUntilPresent("web")],
  ["options.clusters", () => copies.waitUntilGone(ref, { clusters: "east" })],
  ["options.address", () => waitUntilReachable({}, {})],
  ["host", () => admin.install()],
  ["options.dryRun", () => admin.install(host, { dryRun: "false" })],
  ["options.member", () => admin.join(host, { clusterName: "east" })],
  ["options", () => admin.unjoin(host, "east")],
  ["options.manifests", () => admin.apply(host, { manifests: "app.yaml" })],
  ["options.policy", () => admin.plan(host, { manifests: [], policy: "policy.yaml" })],
  ["options", () => admin.deleteApplied(host)],
  ["choice", () => admin.enable(host, "statefulsets")],
  ["options.clusterName", () => admin.drain(host, { name: "east" })],
  ["options.type", () => admin.suspend(host, ref)],
  ["options.name", () => admin.rolloutStatus(host, {})],
  ["options", () => admin.undoRollout(host, "web")],
  ["options", () => admin.status(host, "shop")],
  ["options.namespace", () => admin.removeTeam(host, {})],
  ["removals", () => admin.approveRemovals(host, { removals: [] })],
  ["paths[0]", () => admin.readManifests()],
  ["input.type", () => plan.renderCopy({ object: {}, cluster: "east" })],
  ["clusters[0]", () => plan.selectClusters({}, ["east"])],
  ["manifests", () => plan.federateManifests({ kind: "Secret" })],
  ["healthRules", () => plan.healthOfCopy({ metadata: {} })],
])("%s is named by %s", async ([name, call]) => {
  await expect(async () => call()).rejects.toThrow(`The argument "${name}" `);
});

it.for([
  ["input", () => planReplicas()],
  ["input", () => explainReplicas()],
  ["input", () => planRollout()],
  ["strategy.stages", () => planRollout({ ...rollout, strategy: {} })],
  ["rollout", () => planRollout({ ...rollout, rollout: "v1" })],
  ["clusters", () => planRollout({ ...rollout, clusters: ["east"] })],
  ["nowMs", () => planRollout({ ...rollout, nowMs: undefined })],
  ['"east"', () => planRollout({ ...rollout, clusters: [{ name: "east", health: "healthy" }] })],
  ["revision", () => startRollout("v1")],
  ["revision", () => undoRollout(rollout.rollout)],
  ["previous", () => retryRollout()],
])("%s is named by the planner's %s", ([name, call]) => {
  expect(call).toThrow(`${name} must be`);
});

it("says what was given, but never shows the value", () => {
  expect(() => new kube.KubeClient(pending)).toThrow(
    "must be an object, but it is a promise. Await it first.",
  );
  expect(() => new kube.KubeClient("token")).toThrow(/must be an object, but it is a string\.$/);
});

// No wait passes on old news.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { FederationClient, defaultTypes } from "@fedkit/federation-client";
import {
  apply,
  approveRollout,
  drain,
  enable,
  join as joinMember,
  retryRollout,
  status,
  undoRollout,
  undrain,
  watchRollout,
  watchStatus,
} from "@fedkit/federation-client/admin";
import { leaderLocks } from "@fedkit/federation-client/internal";
import { KubeClient, annotationLock, builtInTypes, formatYaml, loadKubeConfig } from "@fedkit/kube-client";
import { sleep } from "@fedkit/wait-utils";
import { describe, expect, it, onTestFinished } from "vitest";
import { Run } from "../testbed/binary.js";
import { accountToken, hostKubeconfigWith } from "../testbed/logins.js";
import { countWrites, eventually, settled } from "../testbed/observe.js";
import { endJob } from "../testbed/oracle.js";
import { patiently } from "../testbed/patience.js";
import { badImage, canary, openApp, password, web } from "../testbed/release.js";
import { job, manifest, on, workload } from "../testbed/samples.js";
import { Subject, Testbed, calmHealth } from "../testbed/testbed.js";

const leaderElect = { leaseDuration: "8s", renewDeadline: "7s", retryPeriod: "1s" };
const bed = await Testbed.federated({
  members: ["a"],
  outsiders: ["old", "new"],
  config: { ...calmHealth, leaderElect },
  controllers: "garbagecollector serviceaccount deployment replicaset job ttl-after-finished".split(" "),
});
const { host, federation, clients } = bed;
const { configMaps, jobs, roleBindings } = builtInTypes;
await Promise.all(["a", "old", "new"].map((name) => bed.fleet.cluster(name).addNode()));
await federation.clusters.patch(federation.systemRef("a"), { metadata: { labels: { ring: "canary" } } });

const settings = (color) => manifest("ConfigMap", "settings", { data: { color } });
const briefly = { timeoutMs: 1500 };

/** The first report that would end a wait. */
async function verdictOf(reports) {
  for await (const report of reports) if (report.ready || report.failed) return report;
}

/** Someone who may only read one namespace. */
async function viewerOf(namespace) {
  const account = { namespace, name: "viewer" };
  const token = await accountToken(host, account);
  await host.resource(roleBindings).create({
    metadata: account,
    roleRef: { kind: "ClusterRole", name: "fedkit-view" },
    subjects: [{ kind: "ServiceAccount", ...account }],
  });
  const path = await bed.file("kubeconfig", await hostKubeconfigWith(bed, token));
  return new KubeClient(await loadKubeConfig({ path }));
}

describe("a controller that is away", async () => {
  const app = await openApp(bed, {});
  const { namespace } = app;
  const ref = { namespace, name: "settings" };
  await (await app.store([settings("red")])).waitUntilReady();
  const viewer = await viewerOf(namespace);
  const waitAs = (client, limits) =>
    new FederationClient(client).resource(defaultTypes.configMaps).waitUntilReady(ref, limits);
  const copies = clients.a.resource(configMaps);

  it.for(["SIGKILL", "SIGSTOP", "SIGTERM"])(
    "after %s lets no wait pass until the copy is back",
    async (how) => {
      const { child, ended } = bed.controller;
      child.kill(how);
      if (how !== "SIGSTOP") await ended;
      await copies.delete(ref);
      const lasting = [host, viewer].map((client) => waitAs(client, patiently).then(() => copies.find(ref)));
      const unchanged = await app.store([settings("red")]);
      const cause = /has not confirmed that it runs|No fedkit controller is leading/;
      await Promise.all([
        expect(unchanged.waitUntilReady(briefly)).rejects.toThrow(cause),
        expect(waitAs(viewer, briefly)).rejects.toThrow(cause),
        expect(federation.waitForCluster("a", briefly)).rejects.toThrow(cause),
        expect(app.report()).resolves.toMatchObject({ ready: false, message: expect.stringMatching(cause) }),
        expect(status(host)).resolves.toMatchObject({ ready: false, clusters: [{ unknown: true }] }),
      ]);

      if (how === "SIGSTOP") child.kill("SIGCONT");
      else {
        bed.controller = undefined;
        await bed.startController();
      }
      expect(await Promise.all(lasting)).toMatchObject([
        { data: { color: "red" } },
        { data: { color: "red" } },
      ]);
    },
  );

  it("fails the commands and a drain, whatever the client's clock says", async () => {
    const scheduled = { namespace, name: "idle" };
    const idle = await bed.create(defaultTypes.deployments, scheduled, { template: workload("idle") });
    const spec = { targetKind: "FederatedDeployment", totalReplicas: 1 };
    await federation.preferences.create({ metadata: scheduled, spec });
    await eventually(async () => (await idle.copy("a"))?.spec.replicas).toBe(1);
    await drain(host, { clusterName: "a" });
    onTestFinished(() => undrain(host, { clusterName: "a" }));

    const preload = pathToFileURL(join(import.meta.dirname, "../testbed/shifted-date.js"));
    const run = async (offsetMs, ...args) => {
      const FEDKIT_DATE_FILE = await bed.file("offset", String(offsetMs));
      const env = { ...bed.env, FEDKIT_DATE_FILE, NODE_OPTIONS: `--import=${preload}` };
      return new Run([...args, "-n", namespace], { env }).ended;
    };
    expect(await run(7_200_000, "status", "configmaps", "--wait")).toMatchObject({ code: 0, stderr: "" });

    await bed.controller.stop("SIGKILL");
    bed.controller = undefined;
    onTestFinished(() => bed.startController());
    await expect(drain(host, { clusterName: "a", ...briefly })).rejects.toThrow(/controller/);
    await eventually(() => status(viewer, { namespace, type: "configmaps" })).toMatchObject({
      objects: [{ ready: false, reason: "NoController" }],
    });
    const ends = await Promise.all([
      run(-7_200_000, "status", "--wait", "--timeout=3s"),
      run(-7_200_000, "rollout", "status", "shop", "--watch", "--timeout=3s"),
    ]);
    const failure = { code: 255, stdout: expect.stringContaining("No fedkit controller is leading") };
    expect(ends).toMatchObject([failure, failure]);
  });
});

it("takes a renewal of KubeFed's lock for a heartbeat only if KubeFed made it", async () => {
  await bed.stopController();
  onTestFinished(() => bed.startController());
  const [shared, lease] = leaderLocks(federation);
  async function hold(lock, holderIdentity) {
    const state = await lock.read();
    await state.replace({ ...state.record, holderIdentity, renewTime: new Date().toISOString() });
  }
  async function waitWhileRenewing(lock, holder, timeoutMs) {
    const outcome = federation.waitForCluster("a", { timeoutMs }).then(
      () => "passed",
      ({ message }) => message,
    );
    for (;;) {
      await hold(lock, holder);
      const result = await Promise.race([outcome, sleep(200)]);
      if (result) return result;
    }
  }
  await hold(lease, "");
  // A replica that can't write the Lease goes on renewing the other lock, and never leads.
  expect(await waitWhileRenewing(shared, "fedkit", 3000)).toContain("No fedkit controller is leading");
  const unmarked = annotationLock(host, federation.systemRef("kubefed-controller-manager"));
  expect(await waitWhileRenewing(unmarked, "kubefed", 30_000)).toBe("passed");
  await hold(shared, "");
});

it("is answered at once, and costs a fleet at rest no more than the renewals", async () => {
  await bed.configureForTest({
    leaderElect: { leaseDuration: "60s", renewDeadline: "50s", retryPeriod: "30s" },
  });
  const subject = await bed.create(
    defaultTypes.configMaps,
    { namespace: await bed.namespace(), name: "x" },
    {},
  );
  // These deadlines are shorter than the time between two renewals.
  for (let count = 0; count < 3; count++)
    await subject.resource.waitUntilReady(subject.ref, { timeoutMs: 10_000 });
  await verdictOf(watchStatus(host));
  const renewal = async () =>
    (await host.resource(builtInTypes.leases).get(federation.systemRef("kubefed-controller-manager"))).spec;
  await settled(renewal, 2500, { timeoutMs: 20_000 });
  await bed.configure({ leaderElect });
  await subject.propagated();
});

it.for(["disabled", "deleted"])("finds nothing ready of a type that is %s", async (how) => {
  const namespace = await bed.namespace();
  const viewer = await viewerOf(namespace);
  const subject = await bed.create(
    defaultTypes.serviceAccounts,
    { namespace, name: "robot" },
    { template: {} },
  );
  await subject.resource.waitUntilReady(subject.ref);
  const config = federation.systemRef("serviceaccounts");
  if (how === "deleted") await federation.typeConfigs.delete(config);
  else await federation.typeConfigs.patch(config, { spec: { propagation: "Disabled" } });

  const cause = { kind: "FederatedServiceAccount", ready: false, reason: "TypeNotRunning" };
  const unready = async (client) =>
    (await status(client, { namespace })).objects.filter(({ ready }) => !ready);
  expect(await unready(host)).toMatchObject([cause]);
  expect(await unready(viewer)).toMatchObject([cause]);
  await expect(subject.resource.waitUntilReady(subject.ref, briefly)).rejects.toThrow("Nothing propagates");
  await subject.patch({ spec: { template: { automountServiceAccountToken: false } } });
  expect(await unready(host)).toMatchObject([cause]);

  await enable(host, { name: "serviceaccounts" });
  expect(await verdictOf(watchStatus(host, { namespace }))).toMatchObject({ ready: true });
});

describe.concurrent("a release that is replaced", () => {
  const gated = { stages: [{ ...canary, approval: true }] };
  async function awaitingApproval() {
    const app = await openApp(bed, gated);
    await (await app.store([settings("red")])).waitUntilReady();
    const applied = await app.store([settings("green")]);
    await app.reaches("AwaitingApproval", 2);
    return { app, applied };
  }

  it("fails the wait for plain objects, unless the same is applied again", async () => {
    const namespace = await bed.namespace();
    const store = (image) => apply(host, { namespace, manifests: [web(image), password("x")] });
    const path = await bed.file("app.yaml", [web(badImage), password("x")].map(formatYaml).join("---\n"));
    const first = new Run(["apply", "-f", path, "-n", namespace, "--wait"], { env: bed.env });
    await first.printed(/FederatedDeployment \S+ .*(Pull|pull)/);
    const good = await store("web:2");
    expect(await first.ended).toMatchObject({
      code: 255,
      stderr: expect.stringMatching(/web .*was replaced/),
    });
    await store("web:2");
    await good.waitUntilReady();
  });

  it("fails an app's apply and its watch", async () => {
    const { app, applied } = await awaitingApproval();
    const reports = watchRollout(host, app.query);
    await reports.next();
    await app.store([settings("green"), password("added")]);
    await expect(applied.waitUntilReady()).rejects.toThrow("was replaced");
    expect(await verdictOf(reports)).toMatchObject({ failed: true, reason: "Replaced", revision: 2 });
  });

  it("goes by an approval, an undo or a retry that was made a moment before", async () => {
    const { app, applied } = await awaitingApproval();
    const verdict = () => verdictOf(watchStatus(host, { namespace: app.namespace }));
    const colors = async () => (await app.copies(configMaps, "settings")).map(({ data }) => data.color);
    await approveRollout(host, app.query);
    expect([(await verdict()).ready, await colors()]).toEqual([true, ["green"]]);

    await undoRollout(host, app.query);
    expect((await verdict()).failed).toBe(true);
    await expect(applied.waitUntilReady()).rejects.toThrow('replaced by "fedkit rollout undo"');

    await retryRollout(host, app.query);
    const retried = verdict();
    await app.reaches("AwaitingApproval", 2);
    await approveRollout(host, app.query);
    expect([(await retried).ready, await colors()]).toEqual([true, ["green"]]);
  });
});

it("runs finished Jobs again in a member that is rebuilt at the same address, and in no other", async () => {
  let behind = "old";
  const sockets = new Set();
  const relay = createServer((socket) => {
    const { hostname, port } = new URL(bed.fleet.cluster(behind).server);
    const upstream = connect(Number(port), hostname);
    for (const each of [socket, upstream]) sockets.add(each.on("error", () => {}));
    socket.pipe(upstream).pipe(socket);
  });
  const cut = () => sockets.forEach((socket) => socket.destroy());
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const options = { clusterName: "m", hostClusterName: "host" };
  const joinIt = () => {
    const server = `https://127.0.0.1:${relay.address().port}`;
    return joinMember(host, {
      ...options,
      member: { server, credentials: bed.fleet.cluster(behind).credentials },
    });
  };
  onTestFinished(() => {
    relay.close();
    cut();
  });
  await joinIt();

  const namespace = await bed.namespace(on("m"));
  const selfDeleting = (name, annotations) =>
    manifest(
      "Job",
      name,
      { metadata: { annotations }, spec: { ...job().spec, ttlSecondsAfterFinished: 0 } },
      "batch/v1",
    );
  await apply(host, { namespace, manifests: [selfDeleting("plain")] });
  const hook = selfDeleting("hook", { "helm.sh/hook": "pre-install" });
  await apply(host, { namespace, manifests: [hook], policy: { app: { name: "shop" }, rules: [] } });
  const names = ["plain", "hook"];
  const ready = (limits) =>
    Promise.all(
      names.map((name) => federation.resource(defaultTypes.jobs).waitUntilReady({ namespace, name }, limits)),
    );
  const finish = async () => {
    await Promise.all(names.map((name) => endJob(bed, behind, { namespace, name })));
    await eventually(() => clients[behind].resource(jobs).list({ namespace })).toEqual([]);
    await ready();
  };
  await finish();

  // An earlier release recorded no namespace.
  await bed.stopController();
  const plain = new Subject(bed, defaultTypes.jobs, { namespace, name: "plain" });
  const runs = (await plain.get()).metadata.annotations["fedkit.io/runs"];
  const earlier = runs.replace(/"namespaceUid":"[^"]+",/, "");
  expect(earlier).not.toBe(runs);
  await plain.patch({ metadata: { annotations: { "fedkit.io/runs": earlier } } });
  const creations = () =>
    countWrites(clients.old, ({ verb, resource }) => resource === "jobs" && verb !== "DELETE");
  const memberId = async () => (await federation.cluster("m")).metadata.annotations["fedkit.io/member-id"];
  const [before, id] = [await creations(), await memberId()];
  await bed.startController();
  await joinIt();
  await ready();
  expect([await creations(), await memberId()]).toEqual([before, id]);

  behind = "new";
  cut();
  await joinIt();
  expect(await memberId()).not.toBe(id);
  await expect(ready(briefly)).rejects.toThrow("Timed out");
  await finish();
});

import { crdNamed, createCrd, typeOf } from "@fedkit/crd-fixtures";
import { StalledError, defaultTypes, federatedTypeFor } from "@fedkit/federation-client";
import { status } from "@fedkit/federation-client/admin";
import { federatedNameOf } from "@fedkit/federation-core/render";
import { builtInTypes, parseYaml } from "@fedkit/kube-client";
import { defaultControllers } from "@fedkit/local-clusters";
import { describe, expect, it, onTestFinished } from "vitest";
import { Run } from "../testbed/binary.js";
import { countRequests } from "../testbed/counting.js";
import { helmFor } from "../testbed/helm.js";
import { conditionOf, countWrites, eventually, settled } from "../testbed/observe.js";
import { everywhere, job, on, podTemplate, workload } from "../testbed/samples.js";
import { holdStarts, schedule } from "../testbed/scheduled.js";
import { Subject, Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({
  agents: ["b"],
  config: { ...calmHealth, controllerDuration: { unavailableDelay: "1s", availableDelay: "1s" } },
  controllers: [...defaultControllers, "job"],
});
const nodes = { a: await bed.fleet.cluster("a").addNode(), b: await bed.fleet.cluster("b").addNode() };
const namespace = await bed.namespace();
const { deployments } = defaultTypes;
const readyOf = async (subject) => conditionOf(await subject.get(), "Ready");
const becomesReady = (subject) => subject.resource.waitUntilReady(subject.ref);

async function create(type, name, spec) {
  const subject = await bed.create(type, { namespace, name }, spec);
  onTestFinished(() => subject.delete().then(subject.gone));
  return subject;
}

describe("Ready", () => {
  it("is false after an image change until every member's pods are ready on it, and kubectl agrees", async () => {
    const subject = await create(deployments, "web", { template: workload("web", { replicas: 2 }) });
    const wait = (timeout) =>
      bed.kubectl("wait", "--for=condition=Ready", "fdeploy/web", "-n", namespace, `--timeout=${timeout}`);
    await wait("40s");
    expect(await bed.kubectl("get", "fdeploy", "-n", namespace)).toMatch(
      /READY +CLUSTERS +REPLICAS .*\nweb +True +2\/2 +4\/4 /,
    );

    holdStarts(nodes.b);
    await subject.patch({ spec: { template: workload("web", { replicas: 2, image: "app:2" }) } });
    await expect(wait("2s")).rejects.toThrow("timed out");
    await eventually(() => readyOf(subject)).toMatchObject({
      status: "False",
      message: "b: 1 of 2 replicas are updated",
    });
    nodes.b.allowStarts(Infinity);
    await wait("40s");
    expect((await subject.copy("b")).status).toMatchObject({
      replicas: 2,
      updatedReplicas: 2,
      readyReplicas: 2,
    });
  });

  it("holds Helm 4's --wait, from before the first reconcile", async () => {
    const helm = await helmFor(bed);
    const object = {
      apiVersion: "types.kubefed.io/v1beta1",
      kind: "FederatedDeployment",
      metadata: { name: "chart" },
      spec: { placement: everywhere, template: workload("chart", { replicas: 1 }) },
    };
    const chart = await bed.folder({
      "Chart.yaml": "{ apiVersion: v2, name: app, version: 1.0.0 }",
      "templates/app.yaml": JSON.stringify(object),
    });
    const release = (timeout) =>
      helm("upgrade", "--install", "app", chart, "-n", namespace, "--wait", `--timeout=${timeout}`);
    const subject = new Subject(bed, deployments, { namespace, name: "chart" });

    await bed.stopController();
    await expect(release("1s")).rejects.toThrow(/not ready/);
    expect(await bed.fedkit("status", "deploy", "chart", "-n", namespace)).toMatchObject({
      stderr: expect.stringContaining("No fedkit controller is leading"),
    });
    holdStarts(nodes.a);
    await bed.startController();
    await eventually(() => readyOf(subject)).toMatchObject({ message: "a: 0 of 1 replicas are ready" });
    await expect(release("2s")).rejects.toThrow("a: 0 of 1 replicas are ready");
    nodes.a.allowStarts(Infinity);
    await release("40s");
    await helm("uninstall", "app", "-n", namespace, "--wait");
  });

  it("says why when no cluster is selected, or replicas have no place", async () => {
    const nowhere = await create(defaultTypes.configMaps, "nowhere", { template: {}, placement: on() });
    await eventually(() => readyOf(nowhere)).toMatchObject({ status: "False", reason: "NoClusters" });
    const subject = await schedule(bed, namespace, {
      totalReplicas: 3,
      clusters: { "*": { weight: 1, maxReplicas: 1 } },
    });
    await eventually(() => readyOf(subject)).toMatchObject({
      status: "False",
      message: expect.stringContaining("1 of 3 replicas have no place"),
    });
    await subject.prefer({ totalReplicas: 2 });
    await becomesReady(subject);
  });

  it("is not written for each pod of a busy rollout", async () => {
    const statusWrites = () =>
      countWrites(
        bed.host,
        ({ resource, subresource }) => resource === "federateddeployments" && subresource === "status",
      );
    holdStarts(nodes.a);
    const subject = await create(deployments, "busy", {
      template: workload("busy", { replicas: 40 }),
      placement: on("a"),
    });
    await subject.propagated();
    const [before, startedAt] = [await statusWrites(), performance.now()];
    for (let ready = 1; ready <= 40; ready++) {
      nodes.a.allowStarts(1);
      await eventually(async () => (await subject.copy("a")).status.readyReplicas).toBe(ready);
    }
    await becomesReady(subject);
    expect((await statusWrites()) - before).toBeLessThanOrEqual(2 + (performance.now() - startedAt) / 3000);
  });
});

const pods = (cluster) => bed.clients[cluster].resource(builtInTypes.pods);
const healthIn = async (subject, cluster) =>
  (await subject.get()).status.health?.find(({ name }) => name === cluster);
const manifestFile = (...objects) =>
  bed.file("app.json", objects.map((each) => JSON.stringify(each)).join("\n"));
const deployment = (name, template) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name },
  ...template,
});

/** As a kubelet would, on a node whose starts are held. */
async function setPodStatus(cluster, app, status) {
  const list = () =>
    pods(cluster).list({ namespace, labelSelector: `app=${app}`, fieldSelector: "spec.nodeName!=" });
  await eventually(list).toHaveLength(1);
  const [{ metadata }] = await list();
  await pods(cluster).patch(metadata, { status }, { subresource: "status" });
}
const container = (state, more = {}) => ({
  containerStatuses: [
    { name: "app", image: "app:1", imageID: "", ready: false, restartCount: 0, state, ...more },
  ],
});

describe("a failure", () => {
  it("of a Job ends every kind of wait, with its cause", async () => {
    holdStarts(nodes.a);
    const template = {
      spec: { backoffLimit: 0, template: { ...podTemplate("job"), ...job().spec.template } },
    };
    const object = {
      apiVersion: "types.kubefed.io/v1beta1",
      kind: "FederatedJob",
      metadata: { name: "migrate" },
      spec: { placement: on("a"), template },
    };
    const chart = await bed.folder({
      "Chart.yaml": "{ apiVersion: v2, name: jobs, version: 1.0.0 }",
      "templates/job.yaml": JSON.stringify(object),
    });
    const helm = await helmFor(bed);
    const installed = helm("install", "jobs", chart, "-n", namespace, "--wait", "--timeout=5m").catch(String);
    onTestFinished(() => helm("uninstall", "jobs", "-n", namespace, "--wait"));
    await setPodStatus("a", "job", { phase: "Failed", ...container({ terminated: { exitCode: 3 } }) });

    expect(await installed).toMatch(/Failed.*backoff limit/);
    const subject = new Subject(bed, defaultTypes.jobs, { namespace, name: "migrate" });
    await expect(becomesReady(subject)).rejects.toThrow(StalledError);
    await eventually(() => healthIn(subject, "a")).toMatchObject({
      reason: "BackoffLimitExceeded",
      message: expect.stringContaining("container app exited with code 3"),
    });
    for (const args of [["job", "migrate", "-n", namespace], ["--cluster=a"]]) {
      expect(await bed.fedkit("status", ...args, "--wait")).toMatchObject({
        code: 255,
        stderr: expect.stringMatching(/^fedkit: FederatedJob \S+migrate has failed .*backoff limit.*\n$/),
      });
    }
    await bed.succeed("status", "--cluster=b", "--wait");
  });

  it("to meet a deadline ends apply's wait, but not the wait for the cure", async () => {
    const apply = async (nodeSelector, progressDeadlineSeconds) => {
      const { spec } = workload("late", { replicas: 1 });
      spec.template.spec.nodeSelector = nodeSelector;
      const file = await manifestFile(
        deployment("late", { spec: { ...spec, progressDeadlineSeconds, strategy: { type: "Recreate" } } }),
      );
      return new Run(["apply", "-f", file, "-n", namespace, "--wait"], { env: bed.env });
    };
    const subject = new Subject(bed, deployments, { namespace, name: "late" });
    onTestFinished(() => subject.delete().then(subject.gone));
    expect(await (await apply({ disk: "none" }, 1)).ended).toMatchObject({
      code: 255,
      stderr: expect.stringMatching(/late has failed .*ProgressDeadlineExceeded/),
    });
    await eventually(() => healthIn(subject, "a")).toMatchObject({
      failed: true,
      message: expect.stringMatching(/pod late-\S+: Unschedulable: 0\/1 nodes/),
    });

    // The member reports this generation with the old condition, since no pod is replaced.
    const patient = await apply({ disk: "none" }, 600);
    onTestFinished(() => patient.stop());
    await patient.printed(/late: a: 0 of 1 replicas are ready.*timed out.*Unschedulable/);
    expect(await (await apply(undefined, 600)).ended).toMatchObject({ code: 0 });
    expect(await patient.ended).toMatchObject({ code: 255, stderr: expect.stringContaining("replaced") });
    expect(conditionOf(await subject.get(), "Stalled")).toBeUndefined();
  });
});

describe("a pod's own reason", () => {
  const podLists = () =>
    countRequests(bed.clients.a, ({ verb, resource }) => verb === "LIST" && resource === "pods");

  it("is followed as it changes, without a write for each retry or restart, and costs nothing once it is ready", async () => {
    holdStarts(nodes.a);
    const subject = await create(deployments, "sick", {
      template: workload("sick", { replicas: 1 }),
      placement: on("a"),
    });
    const becomes = async (status, message) => {
      await setPodStatus("a", "sick", status);
      await eventually(() => readyOf(subject)).toMatchObject({ message: expect.stringMatching(message) });
    };
    await becomes(container({ waiting: { reason: "ErrImagePull" } }), /ImagePullBackOff.*image app:1/);
    const crashed = (restartCount) =>
      container(
        { waiting: { reason: "CrashLoopBackOff", message: `back-off ${restartCount}0s` } },
        { restartCount, lastState: { terminated: { exitCode: 137, reason: "OOMKilled" } } },
      );
    await becomes(crashed(2), /CrashLoopBackOff.*137 \(OOMKilled\)/);
    expect(await bed.succeed("status", "deploy", "sick", "-n", namespace)).toContain("OOMKilled");

    const version = async () => (await subject.get()).metadata.resourceVersion;
    const before = await version();
    await setPodStatus("a", "sick", crashed(3));
    await bed.startController();
    const looks = await podLists();
    await eventually(podLists).toBeGreaterThan(looks + 1);
    expect(await version()).toBe(before);

    nodes.a.allowStarts(Infinity);
    await becomesReady(subject);
    await settled(podLists, 5000);
  });

  it("is a quota for a StatefulSet, which only an event tells, and OnDelete then leaves an edit ready", async () => {
    await bed.succeed("enable", "statefulsets.apps");
    const quotas = bed.clients.a.resource({
      group: "",
      version: "v1",
      kind: "ResourceQuota",
      plural: "resourcequotas",
      namespaced: true,
    });
    const ref = { namespace, name: "none" };
    await quotas.create({ metadata: ref, spec: { hard: { pods: "0" } } });
    await quotas.patch(
      ref,
      { status: { hard: { pods: "0" }, used: { pods: "0" } } },
      { subresource: "status" },
    );
    const template = (image) => ({
      spec: { ...workload("db", { replicas: 1, image }).spec, updateStrategy: { type: "OnDelete" } },
    });
    const type = await bed.federation.type("statefulsets.apps");
    const subject = await create(type, "db", { template: template("db:1"), placement: on("a") });
    await eventually(() => healthIn(subject, "a")).toMatchObject({
      reason: "FailedCreate",
      message:
        "0 of 1 replicas are ready; FailedCreate: exceeded quota: none, requested: pods=1, limited: pods=0",
    });
    await quotas.delete(ref);
    await becomesReady(subject);
    await subject.patch({ spec: { template: template("db:2") } });
    await becomesReady(subject);
  });
});

describe("fedkit status", () => {
  it("shows a set as objects by cluster, wherever they are, and one cluster's share of it", async () => {
    const other = await bed.namespace();
    const configMap = (metadata) => ({ apiVersion: "v1", kind: "ConfigMap", metadata });
    const role = {
      apiVersion: "rbac.authorization.k8s.io/v1",
      kind: "ClusterRole",
      metadata: { name: "viewer" },
    };
    const file = await manifestFile(
      deployment("front", workload("front", { replicas: 1 })),
      configMap({ namespace: other, name: "far" }),
      role,
    );
    holdStarts(nodes.b);
    await bed.succeed("apply", "-f", file, "-n", namespace, "--name=shop");
    await bed.succeed(
      "apply",
      "-f",
      await manifestFile(configMap({ name: "namesake" })),
      "-n",
      other,
      "--name=shop",
    );
    const front = new Subject(bed, deployments, { namespace, name: "front" });
    onTestFinished(() => front.delete().then(front.gone));

    const args = ["status", "--name=shop", "-n", namespace];
    await bed.succeed(...args, "--cluster=a", "--wait");
    const watching = new Run([...args, "--watch", "--wait"], { env: bed.env });
    onTestFinished(() => watching.stop());
    await watching.printed(
      /KIND +NAME +READY +a +b\n(.*\n)*FederatedDeployment +\S+front +no +Ready 1\/1 +NotReady 0\/1\n/,
    );
    expect(await bed.succeed("status", "--cluster=b")).toMatch(
      /front +NotReady +0\/1 .* 0 of 1 replicas are ready/,
    );
    nodes.b.allowStarts(Infinity);
    expect(await watching.ended).toMatchObject({ code: 0, stderr: "" });

    const report = await status(bed.host, { set: "shop", namespace });
    expect(report.objects.map(({ name }) => name).sort()).toEqual(["far", "front", "viewer"]);
    expect(JSON.parse(await bed.succeed(...args, "-o", "json"))).toEqual(report);
    expect(await bed.fedkit("status", "--name=shop", "--wait")).toMatchObject({
      code: 255,
      stderr: expect.stringContaining(`--name shop -n ${namespace}`),
    });
  });

  it("finds an object by its copies' name or its own, and shows the former", async () => {
    const [name, federatedName] = ["shop:reader", federatedNameOf("shop:reader")];
    const subject = await bed.create(
      defaultTypes.clusterRoles,
      { name: federatedName },
      { template: { metadata: { name } }, placement: on() },
    );
    onTestFinished(() => subject.delete().then(subject.gone));
    for (const given of [name, federatedName]) {
      const { objects } = JSON.parse(await bed.succeed("status", "clusterrole", given, "-o", "json"));
      expect(objects).toMatchObject([{ name, federatedName }]);
    }
  });

  it("shows the condition that a type config names, in the member's words but without its control characters", async () => {
    const crd = crdNamed("Database");
    await Promise.all(Object.values(bed.clients).map((client) => createCrd(client, crd)));
    await bed.succeed("enable", "databases");
    await bed.federation.typeConfigs.patch(bed.federation.systemRef(crd.metadata.name), {
      spec: { health: { conditionType: "Synced" } },
    });
    const subject = await create(federatedTypeFor(typeOf(crd)), "db", { template: {}, placement: on("a") });
    await eventually(() => readyOf(subject)).toMatchObject({ message: "a: It has no Synced condition yet" });
    const message = "disk \u001b[31mfull\u009b\r\nforged line";
    await subject.editCopy("a", { status: { conditions: [{ type: "Synced", status: "False", message }] } });
    await eventually(async () => (await subject.get()).status.health[0].message).toBe(message);

    const show = (...args) => bed.succeed("status", "database", "db", "-n", namespace, ...args);
    expect(await show()).toMatch(
      /\na +yes +Named in the placement +no +disk \?\[31mfull\? forged line\nb +no +Not named in the placement/,
    );
    expect(JSON.parse(await show("-o", "json"))).toEqual(parseYaml(await show("-o", "yaml"))[0]);
    for (const output of [await show("-o", "json"), await bed.succeed("status")])
      expect(output).not.toMatch(/(?!\n)\p{Cc}/u);
  });

  it("waits, times out, and watches", async () => {
    holdStarts(nodes.b);
    const subject = await create(deployments, "slow", { template: workload("slow", { replicas: 1 }) });
    await subject.propagated();
    const args = ["status", "fdeploy/slow", "-n", namespace, "--wait"];
    expect((await bed.fedkit(...args, "--timeout=1ms")).stderr).toMatch(
      "The host gave no status within 0.001 s",
    );
    // On a busy machine, a second too can end before the first answer.
    await eventually(() => bed.fedkit(...args, "--timeout=1s")).toMatchObject({
      code: 255,
      stdout: expect.stringContaining("is not ready"),
    });
    const watching = new Run([...args, "--watch"], { env: bed.env });
    await watching.printed(/\nb +yes .* no +0\/1 /);
    nodes.b.allowStarts(Infinity);
    expect(await watching.ended).toMatchObject({ code: 0, stdout: expect.stringContaining("slow is ready") });
  });

  it.for([
    [["deploy", "missing"], /no FederatedDeployment "missing" in namespace "default"/],
    [["pods"], /not enabled/],
    [["--cluster=c", "--wait"], /No cluster "c" is joined. Choose one of: a, b/],
    [["--name=nothing", "--wait"], /The set "nothing" of namespace "default" has no objects/],
    [["--name="], /The set name "" is not valid/],
    [["-o", "wide"], /json, yaml/],
  ])("refuses %j", async ([args, message]) => {
    expect(await bed.fedkit("status", ...args)).toMatchObject({
      code: 255,
      stderr: expect.stringMatching(message),
    });
  });

  it("names a failed member, which stops counting where its replicas have moved", async () => {
    const pinned = await create(defaultTypes.configMaps, "pinned", { template: {} });
    const scheduled = await schedule(bed, namespace, { totalReplicas: 2 });
    await Promise.all([pinned, scheduled].map(becomesReady));
    await bed.stopMember("b");
    await scheduled.splits({ a: 2, b: 0 });
    await becomesReady(scheduled);

    const shown = await bed.succeed("status");
    expect(shown).toMatch(
      /^CLUSTER +READY +VERSION +CREDENTIAL EXPIRES +WHY\na +yes +v1\.\d+.*\nb +no +v1\.\d+.*its agent can't reach the API server/,
    );
    expect(shown).toMatch(/FederatedConfigMap +\S+\/pinned +no +1\/2 +b: /);
    expect(shown).not.toContain(scheduled.ref.name);
    expect(await bed.succeed("status", "--cluster=b")).toMatch(
      /^Cluster b is not ready: .*its agent can't reach the API server[^]*\/pinned +ClusterNotReady /,
    );
    expect(await status(bed.host, { cluster: "b" })).toMatchObject({ ready: false });
    expect(await bed.succeed("status", "-n", "default")).toContain("0 of 0");
    expect(await bed.succeed("status", "deploy", "-A")).toMatch(/ yes +1\/1 +2\/2/);
  });
});

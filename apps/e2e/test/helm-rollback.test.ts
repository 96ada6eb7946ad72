// One chart goes to the members as an app and, with Helm itself, to a cluster outside the fleet.
import { delimiter, dirname } from "node:path";
import { defaultControllers, findProgram } from "@fedkit/local-clusters";
import { builtInTypes, customResourceDefinitions, formatYaml } from "@fedkit/kube-client";
import { repeat } from "@fedkit/wait-utils";
import { afterAll, expect, it } from "vitest";
import { Run } from "../testbed/binary.js";
import { chartFolder, helmFor } from "../testbed/helm.js";
import { eventually } from "../testbed/observe.js";
import { heldBy } from "../testbed/oracle.js";
import { badImage, canary, openApp, production } from "../testbed/release.js";
import { manifest, workload } from "../testbed/samples.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({
  config: calmHealth,
  outsiders: ["oracle"],
  controllers: [...defaultControllers, "job", "pvc-protection"],
});
const clusters = [...bed.members, "oracle"];
await Promise.all(clusters.map((name) => bed.fleet.cluster(name).addNode()));
await bed.federation.clusters.patch(bed.federation.systemRef("a"), {
  metadata: { labels: { ring: "canary" } },
});
const rollout = { stages: [canary, production], deadline: "20s" };
const app = await openApp(bed, rollout);
const { namespace } = app;
const helm = await helmFor(bed, "3.19.0");
const onOracle = (...args) => helm(...args, "-n", namespace, "--kube-context=oracle");

const rbac = "rbac.authorization.k8s.io/v1";
/** It has a label, since a Job with none is given its pods' labels, which a copy then lacks. */
const hook = (events, policy = "before-hook-creation,hook-succeeded") => ({
  labels: { app: "shop" },
  annotations: { "helm.sh/hook": events, "helm.sh/hook-delete-policy": policy },
});
const podOf = (name, image = "succeeds") => ({ restartPolicy: "Never", containers: [{ name, image }] });
const hookJob = (name, metadata, image?) =>
  manifest(
    "Job",
    name,
    { metadata, spec: { backoffLimit: 0, template: { spec: podOf(name, image) } } },
    "batch/v1",
  );
const service = (name, ...ports) =>
  manifest("Service", name, { spec: { ports: ports.map((port) => ({ name: `p${port}`, port })) } });
const claim = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };

/** Each version changes a Secret and renames a ConfigMap. The first has a cache, and the others a budget. */
function chartAt(version, { image = `web:${version}`, migration = "succeeds" } = {}) {
  const envFrom = [{ secretRef: { name: "db" } }, { configMapRef: { name: `settings-${version}` } }];
  const budget = { maxUnavailable: 1, selector: { matchLabels: { app: "web" } } };
  return chartFolder(bed, [
    manifest("Deployment", "web", workload("web", { replicas: 1, image, envFrom }), "apps/v1"),
    manifest("Secret", "db", { data: { password: btoa(`p${version}`), [`only-${version}`]: "" } }),
    manifest("ConfigMap", `settings-${version}`, { data: { version: `${version}` } }),
    service("web", 80, 8000 + version),
    manifest("Role", "migrate", { metadata: hook("pre-install,pre-upgrade") }, rbac),
    hookJob("migrate", hook("pre-install,pre-upgrade"), migration),
    hookJob("seed", hook("post-install", "before-hook-creation")),
    hookJob("schema", hook("post-install,pre-upgrade")),
    manifest("Pod", "smoke", {
      metadata: { ...hook("post-upgrade"), labels: { "job-name": "smoke" } },
      spec: podOf("smoke"),
    }),
    manifest("Secret", "key", {
      metadata: hook("pre-install", "before-hook-creation"),
      data: { key: btoa(`k${version}`) },
    }),
    manifest("Role", "reader", { metadata: hook("pre-install") }, rbac),
    manifest("Role", "reader", {}, rbac),
    manifest("ServiceAccount", "hooks", {
      metadata: {
        ...hook("pre-install,pre-upgrade", "before-hook-creation"),
        labels: { run: "r{{ .Release.Revision }}" },
      },
    }),
    hookJob("drain", hook("pre-rollback,pre-delete")),
    hookJob("restore", hook("post-rollback")),
    hookJob("tidy", hook("post-delete", "before-hook-creation")),
    ...(version === 1
      ? [
          manifest("Deployment", "cache", workload("cache", { replicas: 1 }), "apps/v1"),
          service("cache", 6379),
        ]
      : [manifest("PodDisruptionBudget", "web", { spec: budget }, "policy/v1")]),
    ...(version === 3 ? [manifest("PersistentVolumeClaim", "uploads", { spec: claim })] : []),
  ]);
}

const failing = new Set<string>();
/** By cluster, the hooks that have run since the last comparison. Those in brackets did not find the Deployment. */
const ran = Object.fromEntries(clusters.map((name) => [name, Array<string>()]));
async function endJobsIn(cluster) {
  const pods = bed.clients[cluster].resource(builtInTypes.pods);
  const running = { namespace, labelSelector: "job-name", fieldSelector: "status.phase=Running" };
  for (const { metadata, spec } of await pods.list(running)) {
    const name = metadata.labels["job-name"];
    const web = await bed.clients[cluster]
      .resource(builtInTypes.deployments)
      .find({ namespace, name: "web" });
    ran[cluster].push(web ? name : `(${name})`);
    const phase =
      spec.containers[0].image === "fails" || failing.has(`${cluster}/${name}`) ? "Failed" : "Succeeded";
    await pods.patch(metadata, { status: { phase } }, { subresource: "status" });
  }
}
const stop = new AbortController();
const ending = repeat(() => Promise.all(clusters.map(endJobsIn)), { periodMs: 250, signal: stop.signal });
afterAll(() => (stop.abort(), ending));

const ownMarks = /^(meta\.helm\.sh\/|app\.kubernetes\.io\/managed-by$|deployment\.kubernetes\.io\/revision$)/;
const withoutOwnMarks = (marks = {}) => Object.entries(marks).filter(([key]) => !ownMarks.test(key));

async function objectsIn(cluster) {
  const kinds = "deployments,jobs,services,configmaps,secrets,roles,poddisruptionbudgets";
  const objects = await heldBy(bed, cluster, kinds, "-n", namespace, "-l", "owner!=helm");
  return objects.map(({ metadata: { labels, annotations, ...metadata }, ...object }) => ({
    ...object,
    metadata: { ...metadata, labels: withoutOwnMarks(labels), annotations: withoutOwnMarks(annotations) },
  }));
}

/** Resolves with the names of the objects, which every member has as Helm's cluster does. */
async function compared(members = bed.members) {
  const expected = await objectsIn("oracle");
  for (const member of members) await eventually(() => objectsIn(member)).toEqual(expected);
  return expected.map(({ kind, metadata }) => `${kind}/${metadata.name}`).join(" ");
}
const takeRuns = () => clusters.map((name) => ran[name].splice(0).join());

/** Resolves with whether it succeeded for fedkit and for Helm. */
async function release(chart, helmTimeout = "60s") {
  const policy = { app: { name: "shop", rollout } };
  const input = ["-f", await bed.file("app.yaml", await helm("template", "shop", chart)), "-n", namespace];
  const set = ["--name=shop", "--prune", "--policy", await bed.file("fedkit.yaml", formatYaml(policy))];
  const upgrade = ["upgrade", "--install", "shop", chart, "--create-namespace", "--wait"];
  return Promise.all([
    bed.fedkit("apply", ...input, ...set, "--yes", "--wait").then(({ code }) => code === 0),
    onOracle(...upgrade, `--timeout=${helmTimeout}`).then(Boolean, () => false),
  ]);
}

const first =
  "Deployment/cache Deployment/web Job/seed Service/cache Service/web ConfigMap/settings-1 Secret/db Secret/key Role/reader";
const second =
  "Deployment/web Job/seed Service/web ConfigMap/settings-2 Secret/db Secret/key Role/reader PodDisruptionBudget/web";

it("an install, an upgrade and an undo leave the members as Helm leaves one cluster", async () => {
  expect(await release(await chartAt(1))).toEqual([true, true]);
  expect([await compared(), takeRuns()]).toEqual([first, clusters.map(() => "(migrate),schema,seed")]);

  expect(await release(await chartAt(2))).toEqual([true, true]);
  await bed.clients.b.resource(builtInTypes.secrets).delete({ namespace, name: "key" });
  expect([await compared(), takeRuns()]).toEqual([second, clusters.map(() => "migrate,schema,smoke")]);

  await Promise.all([app.rollout("undo"), onOracle("rollback", "shop")]);
  await app.reaches("RolledBack", 2);
  expect([await compared(), takeRuns()]).toEqual([first, clusters.map(() => "drain,restore")]);
});

it("so does the rollback of a failed upgrade, apart from a claim that stays and is named", async () => {
  expect(await release(await chartAt(3, { image: badImage }), "10s")).toEqual([false, false]);
  await onOracle("rollback", "shop");
  await app.reaches("RolledBack", 3);
  expect([await compared(), takeRuns()]).toEqual([
    first,
    ["migrate,schema,drain,restore", "", "migrate,schema,drain,restore"],
  ]);

  const claims = await app.copies(builtInTypes.persistentVolumeClaims, "uploads");
  expect(claims.map(Boolean)).toEqual([true, false]);
  const { stdout, stderr } = await app.rollout("status");
  expect(stdout + stderr).toContain(`PersistentVolumeClaim ${namespace}/uploads stays as it is in a`);
});

it("a hook that fails leaves its Job behind, as with Helm", async () => {
  expect(await release(await chartAt(1, { migration: "fails" }))).toEqual([false, false]);
  await onOracle("rollback", "shop");
  await app.reaches("RolledBack", 4);
  expect(await compared(["a"])).toBe(first.replace("Job/seed", "Job/migrate Job/seed"));
});

it("a failed pre-delete hook stops a deletion, which otherwise ends as Helm's uninstall does", async () => {
  expect(await release(await chartAt(2))).toEqual([true, true]);
  const remove = () => bed.fedkit("delete", "--name=shop", "-n", namespace, "--yes");
  failing.add("b/drain");
  const { code, stderr } = await remove();
  expect([code, stderr]).toEqual([255, expect.stringMatching(/failed in b: Job \S+\/drain.*--no-hooks/)]);
  await eventually(app.report).toMatchObject({ ready: true });
  expect(await app.images()).toEqual(["web:2", "web:2"]);

  failing.clear();
  takeRuns();
  expect((await Promise.all([remove(), onOracle("uninstall", "shop")]))[0]).toMatchObject({ code: 0 });
  expect([await compared(), takeRuns()]).toEqual([
    "Job/seed Job/tidy Secret/key",
    clusters.map(() => "drain,(tidy)"),
  ]);
});

it("an install takes the place of the hooks that were left, and --no-hooks deletes without any", async () => {
  expect(await release(await chartAt(1))).toEqual([true, true]);
  expect([await compared(), takeRuns()]).toEqual([
    first.replace("Job/seed", "Job/seed Job/tidy"),
    clusters.map(() => "(migrate),schema,seed"),
  ]);
  await bed.succeed("delete", "--name=shop", "-n", namespace, "--yes", "--no-hooks");
  expect([await app.images(), takeRuns()]).toEqual([
    [undefined, undefined],
    ["", "", ""],
  ]);
});

it("a release that Helm has installed gets its upgrade hooks, and nothing else is written again", async () => {
  const chart = await chartAt(1);
  await Promise.all(
    bed.members.map((member) => helm("install", "shop", chart, "-n", namespace, `--kube-context=${member}`)),
  );
  const workloads = async () =>
    (await app.copies(builtInTypes.deployments, "web")).map(({ metadata, spec }) => [metadata.uid, spec]);
  const before = await workloads();
  takeRuns();
  const folder = dirname(await findProgram("helm", "kubernetes-helm=3.19.0"));
  const env = { ...bed.env, PATH: folder + delimiter + String(process.env.PATH) };
  const { code, stderr } = await new Run(
    ["apply", "--chart", chart, "--name=shop", "-n", namespace, "--wait"],
    { env },
  ).ended;
  expect(code, stderr).toBe(0);
  const upgraded = "migrate,schema,smoke";
  expect([await workloads(), takeRuns()]).toEqual([before, [upgraded, upgraded, ""]]);
});

it("a create-only CRD is made where it is missing, and is otherwise left alone", async () => {
  const name = "gadgets.example.com";
  const schema = { openAPIV3Schema: { type: "object" } };
  const crd = (shortName, annotations = {}) => ({
    ...manifest("CustomResourceDefinition", name, { metadata: { annotations } }, "apiextensions.k8s.io/v1"),
    spec: {
      group: "example.com",
      scope: "Namespaced",
      names: { kind: "Gadget", plural: "gadgets", shortNames: [shortName] },
      versions: [{ name: "v1", served: true, storage: true, schema }],
    },
  });
  const input = async (shortName) => [
    "-f",
    await bed.file("crd.yaml", formatYaml(crd(shortName, { "fedkit.io/create-only": "true" }))),
  ];
  const [host, a, b] = [bed.host, bed.clients.a, bed.clients.b].map((each) =>
    each.resource(customResourceDefinitions),
  );
  const held = () =>
    Promise.all([host, a, b].map(async (each) => (await each.get({ name })).spec.names.shortNames[0]));
  const own = await a.create(crd("own"));
  await bed.succeed("apply", ...(await input("one")), "--wait");
  const { stdout } = await bed.fedkit("plan", ...(await input("two")));
  expect(stdout).toMatch(/Cluster a: no change\s+Cluster b: no change/);
  await bed.succeed("apply", ...(await input("two")), "--wait");
  await bed.succeed("delete", ...(await input("two")));
  expect(await held()).toEqual(["one", "own", "one"]);
  expect((await a.get({ name })).metadata).toMatchObject({ uid: own.metadata.uid, generation: 1 });
});

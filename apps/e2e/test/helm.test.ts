import { join } from "node:path";
import { defaultTypes } from "@fedkit/federation-client";
import { builtInTypes } from "@fedkit/kube-client";
import { describe, expect, it } from "vitest";
import { chartFolder, helmWithPostRenderer } from "../testbed/helm.js";
import { eventually, settled } from "../testbed/observe.js";
import { job, manifest, workload } from "../testbed/samples.js";
import { Subject, Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({ agents: ["b"], config: calmHealth });
await Promise.all(bed.members.map((name) => bed.fleet.cluster(name).addNode()));
const { configMaps, deployments, jobs, secrets, services } = defaultTypes;

/** Helm of that version, and a function that installs or upgrades a chart through fedkit. */
async function helmWithFedkit(version, chart, namespace, policy) {
  const { helm, renderer: flagsFor } = await helmWithPostRenderer(bed, version);
  const renderer = flagsFor(`--policy=${await bed.file("fedkit.yaml", policy)}`);
  const release = (...args) =>
    helm("upgrade", "--install", "app", chart, "-n", namespace, ...renderer, "--wait", ...args);
  return { helm, release };
}

const chartOf = (...templates) => chartFolder(bed, templates);
const generatedPassword = `{{- $old := lookup "v1" "Secret" .Release.Namespace "db" }}
apiVersion: v1
kind: Secret
metadata: { name: db, labels: { app: db } }
data:
  password: {{ dig "data" "password" (randAlphaNum 16 | b64enc) $old }}
  note: {{ .Values.note | default "first" | b64enc }}`;

it.for(["3.19.0", "4.2.0"])(
  "Helm %s installs, upgrades, rolls back and uninstalls an unmodified chart",
  async (version) => {
    const namespace = await bed.namespace();
    const chart = join(await bed.folder(), "app");
    const policy = "rules: [{ match: { kind: Deployment }, replicas: { rebalance: true } }]";
    const { helm, release } = await helmWithFedkit(version, chart, namespace, policy);
    await helm("create", chart);
    const app = new Subject(bed, deployments, { namespace, name: "app" });
    const running = () =>
      Promise.all(
        bed.members.map(async (name) => {
          const copy = await app.copy(name);
          return `${copy?.status.readyReplicas} of ${copy?.spec.template.spec.containers[0].image}`;
        }),
      );

    await release("--set", "replicaCount=2");
    await eventually(running).toEqual(["1 of nginx:1.16.0", "1 of nginx:1.16.0"]);
    expect(await bed.host.resource(builtInTypes.deployments).list({ namespace })).toEqual([]);
    await release("--set", "replicaCount=4,image.tag=2");
    await eventually(running).toEqual(["2 of nginx:2", "2 of nginx:2"]);
    await helm("rollback", "app", "-n", namespace);
    await eventually(running).toEqual(["1 of nginx:1.16.0", "1 of nginx:1.16.0"]);
    expect(await helm("get", "hooks", "app", "-n", namespace)).toMatch(/^kind: Pod$/m);

    await helm("uninstall", "app", "-n", namespace);
    for (const type of [deployments, services])
      await new Subject(bed, type, app.ref).goneFrom(...bed.members);
  },
);

it.for(["3.19.0", "4.2.0"])(
  "Helm %s keeps a looked-up password, and a Namespace that is marked so",
  async (version) => {
    const [namespace, data] = [await bed.namespace(), bed.uniqueName()];
    const marks = { annotations: { "helm.sh/resource-policy": "keep" } };
    const chart = await chartOf(generatedPassword, manifest("Namespace", data, { metadata: marks }));
    const { helm, release } = await helmWithFedkit(version, chart, namespace, "rules: []");
    const secret = new Subject(bed, secrets, { namespace, name: "db" });

    await release();
    const { password } = (await secret.matching("b")).b.data;
    await release("--set=note=second");
    expect((await secret.matching("b")).b.data).toEqual({ password, note: btoa("second") });

    await helm("uninstall", "app", "-n", namespace);
    await secret.goneFrom(...bed.members);
    expect(await bed.host.resource(secrets.target).find(secret.ref)).toBeUndefined();
    for (const client of [bed.host, bed.clients.a])
      expect((await client.resource(builtInTypes.namespaces).get({ name: data })).status.phase).toBe(
        "Active",
      );
  },
);

it.for(["3.19.0", "4.2.0"])(
  "Helm %s gets its types from --prepare, and status tells of a hook that Helm 3 keeps on the host",
  async (version) => {
    const namespace = bed.uniqueName();
    const chart = await chartOf(
      manifest("Role", "app:reader", {}, "rbac.authorization.k8s.io/v1"),
      manifest("Secret", "setup", { metadata: { annotations: { "helm.sh/hook": "pre-install" } } }),
    );
    const { helm, release } = await helmWithFedkit(version, chart, namespace, "rules: []");
    const rendered = await bed.file("chart.yaml", await helm("template", "app", chart));
    await bed.succeed("apply", "-f", rendered, "-n", namespace, "--prepare");
    await release();
    await bed.succeed("status", "role", "app:reader", "-n", namespace, "--wait");
    const { stdout, stderr } = await bed.fedkit("status", "-n", namespace);
    expect((stdout + stderr).match(/hook.*/g)).toEqual(
      version.startsWith("3") ? [expect.stringMatching(/(?=.*Secret setup).*the host, not/)] : null,
    );
  },
);

it("Helm 4 starts hooks in the members at their events, and takes them away with the release", async () => {
  const namespace = await bed.namespace();
  const hook = (metadata, event) => {
    const annotations = { "helm.sh/hook": event, "helm.sh/hook-delete-policy": "hook-succeeded" };
    return { apiVersion: "batch/v1", kind: "Job", metadata: { ...metadata, annotations }, ...job() };
  };
  const chart = await chartOf(
    hook({ generateName: "setup-" }, "pre-install"),
    hook({ name: "migrate" }, "pre-upgrade"),
    hook({ name: "wipe" }, "pre-delete"),
    manifest("ConfigMap", "app"),
  );
  const { helm, release } = await helmWithFedkit("4.2.0", chart, namespace, "rules: []");
  const jobsIn = async (client) =>
    Object.fromEntries(
      (await client.resource(jobs.target).list({ namespace })).map(({ metadata }) => [
        metadata.name,
        metadata.uid,
      ]),
    );
  // As docs/helm.md says, Helm's default waiter can take a hook for deleted while it still has its finalizer.
  const awaitingDeletions = "--wait=legacy";
  const started = () => jobsIn(bed.clients.a);

  await release(awaitingDeletions);
  await eventually(started).toEqual({ "setup-hook": expect.any(String) });
  expect(await bed.succeed("status", "-n", namespace)).toMatch(/wipe does not run at pre-delete/);
  await release(awaitingDeletions);
  await eventually(started).toHaveProperty("migrate");
  const first = await started();
  await release(awaitingDeletions);
  await eventually(started).toEqual({ ...first, migrate: expect.not.stringMatching(first.migrate) });
  await eventually(started).toHaveProperty("migrate");
  expect(await jobsIn(bed.host)).toEqual({});

  await helm("uninstall", "app", "-n", namespace, awaitingDeletions);
  await eventually(started).toEqual({});
});

describe("server-side apply", async () => {
  const namespace = await bed.namespace();
  const applied = { "fedkit.io/update-strategy": "ServerSideApply" };
  const asController = (subject, patch) =>
    subject.bed.clients.a
      .resource(subject.type.target)
      .patch(subject.ref, patch, { fieldManager: "injector" });

  it("starts with no rollout, keeps a member's pause, and drops a withdrawn field", async () => {
    const template = workload("web", { replicas: 1, args: ["--old"] });
    const file = await bed.file(
      "web.json",
      JSON.stringify({
        apiVersion: "apps/v1",
        kind: "Deployment",
        metadata: { namespace, name: "web" },
        ...template,
      }),
    );
    await bed.kubectl("--context=a", "create", "-f", file);
    const subject = await bed.create(deployments, { namespace, name: "web" }, { template });
    await subject.resource.waitUntilReady(subject.ref);
    const before = await subject.copy("a");

    await subject.patch({ metadata: { annotations: applied } });
    await eventually(async () => (await subject.copy("a")).metadata.managedFields).toContainEqual(
      expect.objectContaining({ manager: "fedkit", operation: "Apply" }),
    );
    await settled(() => bed.memberWrites(deployments), 1000);
    expect(await subject.copy("a")).toMatchObject({
      metadata: { generation: before.metadata.generation },
      spec: before.spec,
    });

    await asController(subject, { spec: { paused: true } });
    await subject.patch({ spec: { template: workload("web", { replicas: 1 }) } });
    await subject.propagated();
    const { a, b } = await subject.matching("a", "b");
    expect([a, b].map(({ spec }) => [spec.paused, spec.template.spec.containers[0].args])).toEqual([
      [true, undefined],
      [undefined, undefined],
    ]);
  });

  it("for a whole type keeps an injected CA bundle, repairs our fields, and then rests", async () => {
    await bed.federation.typeConfigs.patch(bed.federation.systemRef("configmaps"), {
      spec: { updateStrategy: "ServerSideApply" },
    });
    await bed.controller.printed(/("type":"configmaps","msg":"type started"[^]*){2}/);
    const subject = await bed.create(
      configMaps,
      { namespace, name: "trust" },
      { template: { data: { ours: "1", old: "1" } } },
    );
    await subject.propagated();
    await asController(subject, {
      metadata: { labels: { injected: "yes" } },
      data: { "ca.crt": "PEM", ours: "edited" },
    });
    await eventually(async () => (await subject.copy("a")).data).toEqual({
      ours: "1",
      old: "1",
      "ca.crt": "PEM",
    });
    await subject.patch({ spec: { template: { data: { old: null } } } });
    await eventually(async () => (await subject.copy("a")).data).toEqual({ ours: "1", "ca.crt": "PEM" });

    await subject.propagated();
    const writes = await settled(() => bed.memberWrites(configMaps, deployments), 1500);
    await bed.startController();
    expect(await settled(() => bed.memberWrites(configMaps, deployments))).toBe(writes);
  });

  it.for([
    [jobs, job()],
    [services, { spec: { type: "NodePort", ports: [{ port: 80 }] } }],
  ])("leaves what a member allocated, case %#", async ([type, template]) => {
    const subject = await bed.create(type, { namespace, name: "switched" }, { template });
    await subject.propagated();
    const { spec } = await subject.copy("a");
    await subject.patch({
      metadata: { annotations: applied },
      spec: { template: { metadata: { labels: { edited: "yes" } } } },
    });
    await subject.propagated();
    expect((await subject.copy("a")).spec).toEqual(spec);
  });
});

// Last, since the host stays a member.
it("Helm 4 and fedkit share a Secret on a host that is also a member", async () => {
  await bed.succeed("join", "host");
  await bed.federation.waitForCluster("host");
  const namespace = await bed.namespace();
  const { helm, release } = await helmWithFedkit(
    "4.2.0",
    await chartOf(generatedPassword),
    namespace,
    "rules: []",
  );
  const secret = new Subject(bed, secrets, { namespace, name: "db" });

  await release();
  const { password } = (await secret.copy("a")).data;
  for (const note of ["second", "third"]) {
    await release(`--set=note=${note}`);
    await eventually(() => secret.copy("host")).toMatchObject({
      metadata: { labels: { app: "db" } },
      data: { password, note: btoa(note) },
    });
  }
  await helm("uninstall", "app", "-n", namespace);
  await secret.goneFrom("host", ...bed.members);
});

// A tired operator's slips, with default settings.
import { spawnSync } from "node:child_process";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { crdNamed, createCrd } from "@fedkit/crd-fixtures";
import { defaultTypes } from "@fedkit/federation-client";
import { apply, enable, rolloutStatus, setTeam } from "@fedkit/federation-client/admin";
import { KubeClient, builtInTypes, formatYaml, loadKubeConfig } from "@fedkit/kube-client";
import { defaultControllers } from "@fedkit/local-clusters";
import { describe, expect, it, onTestFinished } from "vitest";
import { Run, binary } from "../testbed/binary.js";
import { chartFolder, helmWithPostRenderer } from "../testbed/helm.js";
import { accountToken, hostKubeconfigWith } from "../testbed/logins.js";
import { comesToMatch, conditionOf, eventually } from "../testbed/observe.js";
import { manifest, on, workload } from "../testbed/samples.js";
import { claimSpec, heldIn, reports, untouched } from "../testbed/shop.js";
import { Subject, Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({
  controllers: [...defaultControllers, "pvc-protection"],
  config: { ...calmHealth, controllerDuration: { availableDelay: "1s" } },
});
const { configMaps, deployments, namespaces, secrets, services } = defaultTypes;
const both = ["a", "b"];
const web = (image = "web:1") => manifest("Deployment", "web", workload("web", { image }), "apps/v1");
const login = manifest("Secret", "login", { stringData: { password: "hunter2" } });
const subjectIn = (namespace) => (type, name) => new Subject(bed, type, { namespace, name });
const enabled = async (name) => (await enable(bed.host, { name }), bed.federation.type(name));

async function flagsFor(namespace, objects, policy?) {
  const folder = await bed.folder({
    "app.yaml": objects.map(formatYaml).join("---\n"),
    "fedkit.yaml": formatYaml(policy ?? {}),
  });
  return [
    "-f",
    join(folder, "app.yaml"),
    "-n",
    namespace,
    ...(policy ? ["--policy", join(folder, "fedkit.yaml")] : []),
  ];
}

const crd = crdNamed("Database");
await Promise.all(Object.values(bed.clients).map((client) => createCrd(client, crd)));
const [databases, claims] = [await enabled(crd.metadata.name), await enabled("persistentvolumeclaims")];
const database = manifest("Database", "db", { spec: {} }, `${crd.spec.group}/${crd.spec.versions[0].name}`);

/** As its operator would. */
async function giveClaim(db, cluster) {
  const { apiVersion, kind, metadata } = await db.copy(cluster);
  const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid }];
  await bed.clients[cluster]
    .resource(claims.target)
    .create({ metadata: { namespace: metadata.namespace, name: "data", ownerReferences }, spec: claimSpec });
}

describe("apply stops", () => {
  const region = (cluster, more = {}) => ({ rules: [{ placement: on(cluster), ...more }] });
  const stops = async (flags, message) =>
    expect(await bed.fedkit("apply", ...flags)).toMatchObject({
      code: 255,
      stdout: "",
      stderr: expect.stringMatching(message),
    });

  it("before it takes the app out of a cluster", async () => {
    const namespace = await bed.namespace();
    const subject = subjectIn(namespace)(deployments, "web");
    await bed.succeed(
      "apply",
      ...(await flagsFor(namespace, [web(), login], region("a"))),
      "--name=shop",
      "--wait",
    );
    const elsewhere = await flagsFor(namespace, [web(), login], region("b"));
    await stops(elsewhere, /takes the app out of a[^]*--yes/);
    const renamed = manifest("ConfigMap", "us-settings");
    await stops(
      [...(await flagsFor(namespace, [renamed], region("b"))), "--name=shop", "--prune"],
      /out of a/,
    );
    await expect(
      apply(bed.host, { namespace, manifests: [web(), login], policy: region("b") }),
    ).rejects.toThrow("out of a");
    expect(await subject.copy("a")).toBeDefined();
    expect(await bed.succeed("apply", ...elsewhere, "--yes", "--wait")).toMatch(
      /New copies go to b: .*Secret test-\d+\/login/,
    );
    await subject.goneFrom("a");
  });

  it("before it moves every scheduled replica out of a cluster", async () => {
    const namespace = await bed.namespace();
    const only = (cluster) => ({ rules: [{ replicas: { totalReplicas: 2, clusters: { [cluster]: {} } } }] });
    await bed.succeed("apply", ...(await flagsFor(namespace, [web()], only("a"))));
    await eventually(
      async () => (await subjectIn(namespace)(deployments, "web").copy("a"))?.spec.replicas,
    ).toBe(2);
    await stops(await flagsFor(namespace, [web()], only("b")), /takes the app out of a/);
  });

  it("if the policy is forgotten, even for an object that is new to its set", async () => {
    const namespace = await bed.namespace();
    await bed.succeed("apply", ...(await flagsFor(namespace, [login], region("a"))), "--name=shop", "--wait");
    await stops(await flagsFor(namespace, [login]), /there is none[^]*--yes/);
    await stops(
      [...(await flagsFor(namespace, [{ ...login, metadata: { name: "other" } }])), "--name=shop"],
      /there is none/,
    );
    expect(await subjectIn(namespace)(secrets, "login").copy("b")).toBeUndefined();
  });
});

describe("an app", () => {
  const app = { app: { name: "shop" } };
  const reaches = (namespace, phase, revision) =>
    comesToMatch(() => rolloutStatus(bed.host, { namespace, name: "shop" }), { phase, revision });

  it("that is undone keeps a custom object that owns a claim, until that is approved", async () => {
    const namespace = await bed.namespace();
    const db = subjectIn(namespace)(databases, "db");
    await bed.succeed("apply", ...(await flagsFor(namespace, [web()], app)), "--wait");
    const second = await flagsFor(namespace, [web(), database], app);
    await bed.succeed("apply", ...second, "--wait");
    await giveClaim(db, "a");
    await bed.succeed("rollout", "undo", "shop", "-n", namespace);
    await Promise.all([
      db.goneFrom("b"),
      reports(db, "RemovalHeld", "a"),
      reaches(namespace, "RolledBack", 2),
    ]);
    await bed.succeed("apply", ...second, "--yes");
    expect(await bed.succeed("removals", "-n", namespace)).toMatch(
      /RolledBack[^]*Database .*\n.*with it PersistentVolumeClaim\/data/,
    );
    await bed.succeed("removals", "approve", "-n", namespace, "--yes");
    await db.goneFrom("a");
  });

  it("that is drained away leaves its Namespace if something else is in it, and drain says so", async () => {
    const namespace = bed.uniqueName();
    const policy = {
      app: { name: "shop", placement: { groups: [{ name: "any", clusterSelector: {}, count: 1 }] } },
    };
    await bed.succeed(
      "apply",
      ...(await flagsFor(namespace, [manifest("Namespace", namespace), web()], policy)),
      "--wait",
    );
    const home = subjectIn(namespace)(namespaces, namespace);
    const cluster = (await home.copy("a")) ? "a" : "b";
    onTestFinished(() => bed.succeed("undrain", cluster));
    await bed.clients[cluster].resource(secrets.target).create({ metadata: { namespace, name: "by-hand" } });
    for (const more of [["--dry-run"], []])
      expect(await bed.succeed("drain", cluster, ...more)).toMatch(
        new RegExp(`until you approve[^]*Namespace ${namespace}.*\\n[^]*with it Secret/by-hand`),
      );
    await reports(home, "RemovalHeld", cluster);
    expect(await heldIn(bed, namespace)).toEqual([`AppMoved ${cluster} Namespace/${namespace}`]);
  });

  it("that is suspended keeps its copies, whichever tool deletes it", async () => {
    const namespace = await bed.namespace();
    const flags = await flagsFor(namespace, [web(), login], app);
    await bed.succeed("apply", ...flags, "--wait");
    const subjects = [subjectIn(namespace)(deployments, "web"), subjectIn(namespace)(secrets, "login")];
    await bed.succeed("suspend", "app", "shop", "-n", namespace);
    for (const subject of subjects) await reports(subject, "Suspended", ...both);
    const isIntact = await untouched(subjects, both);
    expect(await bed.fedkit("delete", ...flags, "--yes")).toMatchObject({
      code: 255,
      stderr: expect.stringContaining("is suspended"),
    });

    await bed.stopController();
    await bed.federation.apps.delete({ namespace, name: "shop" });
    for (const subject of subjects) await subject.delete();
    await bed.startController();
    await Promise.all(subjects.map((subject) => subject.gone()));
    await isIntact();
    expect((await heldIn(bed, namespace)).map((each) => each.split(" ")[0])).toEqual(
      Array(4).fill("AppSuspended"),
    );
  });
});

describe("Helm", async () => {
  const { helm, renderer } = await helmWithPostRenderer(bed, "3.19.0");
  const chartOf = (...templates) => chartFolder(bed, templates);
  const release = (chart, namespace, ...args) =>
    helm("upgrade", "--install", "app", chart, "-n", namespace, ...args);

  it("without the post-renderer takes nothing from the members, and a rollback puts all right", async () => {
    const namespace = await bed.namespace();
    const chart = await chartOf(login, manifest("Service", "web", { spec: { ports: [{ port: 80 }] } }));
    const subjects = [subjectIn(namespace)(secrets, "login"), subjectIn(namespace)(services, "web")];
    await release(chart, namespace, ...renderer());
    for (const subject of subjects) await subject.propagated();
    const isIntact = await untouched(subjects, both);

    await release(chart, namespace);
    await Promise.all(subjects.map((subject) => subject.gone()));
    expect((await heldIn(bed, namespace)).map((each) => each.split(" ")[0])).toEqual(
      Array(4).fill("PostRendererLeftOut"),
    );
    await helm("rollback", "app", "-n", namespace);
    for (const subject of subjects) await subject.propagated();
    await eventually(() => bed.federation.removalHolds.list({ namespace })).toEqual([]);
    await isIntact();

    await helm("uninstall", "app", "-n", namespace, "--wait");
    await Promise.all(subjects.map((subject) => subject.goneFrom(...both)));
  });

  it.for(["3.19.0", "4.2.0"])(
    "%s without the policy sends the Secret to no further cluster, even after a rollback",
    async (version) => {
      const { helm, renderer } = await helmWithPostRenderer(bed, version);
      const namespace = await bed.namespace();
      const [chart, subject] = [await chartOf(login), subjectIn(namespace)(secrets, "login")];
      const upgrade = (...args) => helm("upgrade", "--install", "app", chart, "-n", namespace, ...args);
      const policy = async (rules) => `--policy=${await bed.file("fedkit.yaml", formatYaml({ rules }))}`;
      async function isStopped() {
        await eventually(async () => conditionOf(await subject.get())?.reason).toBe("PolicyLeftOut");
        expect(await subject.copy("b")).toBeUndefined();
      }
      await bed.federation.clusters.patch(bed.federation.systemRef("a"), {
        metadata: { labels: { region: "eu" } },
      });
      await upgrade(
        ...renderer(await policy([{ placement: { clusterSelector: { matchLabels: { region: "eu" } } } }])),
      );
      await subject.propagated();
      await upgrade(...renderer());
      await isStopped();
      await upgrade();
      await subject.gone();
      await helm("rollback", "app", "-n", namespace);
      await isStopped();
      await upgrade(...renderer(await policy([])));
      await subject.matching(...both);
    },
  );

  it("overwrites no password of a release that the members have, until --adopt", async () => {
    const namespace = await bed.namespace();
    const chart = await chartOf(
      "{ apiVersion: v1, kind: Secret, metadata: { name: db }, stringData: { password: {{ randAlpha 16 | quote }} } }",
    );
    const subject = subjectIn(namespace)(secrets, "db");
    for (const cluster of both) await release(chart, namespace, `--kube-context=${cluster}`);
    const isIntact = await untouched([subject], both);
    await release(chart, namespace, ...renderer());
    await reports(subject, "AlreadyExists", ...both);
    await isIntact();
    await release(chart, namespace, ...renderer("--adopt"));
    await subject.propagated();
  });

  it("finishes an uninstall that leaves a CRD held, and installing again ends the hold", async () => {
    const namespace = await bed.namespace();
    const definition = {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      ...crdNamed("Gizmo"),
    };
    const chart = await chartOf(definition);
    const subject = new Subject(bed, await enabled("customresourcedefinitions"), {
      name: definition.metadata.name,
    });
    await release(chart, namespace, ...renderer());
    await subject.propagated();
    await helm("uninstall", "app", "-n", namespace, "--wait");
    const held = async () => (await heldIn(bed)).filter((each) => each.includes("gizmos"));
    expect(await held()).toHaveLength(2);
    expect(await bed.succeed("status")).toMatch(/holds \d+ removals/);

    await release(chart, namespace, ...renderer());
    expect(await held()).toEqual([]);
    await bed.succeed("removals", "keep", "crd", definition.metadata.name, "--yes");
    await subject.propagated();
    await subject.matching(...both);
  });

  it("keeps a generated password that the host has only in a federated object", async () => {
    const namespace = await bed.namespace();
    const password = `{{ dig "data" "password" (randAlphaNum 16 | b64enc) (lookup "v1" "Secret" .Release.Namespace "db") }}`;
    const chart = await chartOf(
      `{ apiVersion: v1, kind: Secret, metadata: { name: db }, data: { password: "${password}" } }`,
    );
    const spec = { placement: { clusterSelector: {} }, template: { data: { password: btoa("first") } } };
    await release(
      await chartOf(manifest("FederatedSecret", "db", { spec }, "types.kubefed.io/v1beta1")),
      namespace,
    );
    const input = await helm("template", "app", chart, "-n", namespace);
    expect(
      await new Run(["apply", "-f", "-", "-n", namespace, "--prepare"], { env: bed.env, input }).ended,
    ).toMatchObject({ code: 0 });
    await release(chart, namespace, ...renderer());
    expect((await subjectIn(namespace)(secrets, "db").get()).spec.template.data).toEqual(spec.template.data);
  });
});

it("a suspended object is not deleted by fedkit, and apply takes back another tool's deletion", async () => {
  const namespace = await bed.namespace();
  const flags = await flagsFor(namespace, [web(), login]);
  const subject = subjectIn(namespace)(deployments, "web");
  await bed.succeed("apply", ...flags, "--wait");
  await bed.succeed("suspend", "deployment", "web", "-n", namespace);
  expect(await bed.fedkit("delete", ...flags)).toMatchObject({ code: 255, stdout: "" });
  await subject.delete();
  await bed.succeed("apply", ...flags);
  await reports(subject, "Suspended", ...both);
  expect((await subject.get()).metadata.deletionTimestamp).toBeUndefined();
});

it("an object that arrives before its preference keeps its copies", async () => {
  const namespace = await bed.namespace();
  const subject = await bed.create(
    deployments,
    { namespace, name: "web" },
    { template: workload("web", { replicas: 1 }) },
  );
  await subject.matching(...both);
  const uids = () => Promise.all(both.map(async (cluster) => (await subject.copy(cluster)).metadata.uid));
  const before = await uids();
  await subject.place(undefined);
  await reports(subject, "RemovalHeld", ...both);
  await bed.federation.preferences.create({
    metadata: subject.ref,
    spec: { targetKind: "FederatedDeployment", totalReplicas: 2 },
  });
  await eventually(() => heldIn(bed, namespace)).toEqual([]);
  await subject.propagated();
  expect(await uids()).toEqual(before);
});

it("a recreation of a copy that fedkit took over waits for approval", async () => {
  const namespace = await bed.namespace();
  const frozen = (color) => ({ immutable: true, data: { color } });
  await bed.clients.a
    .resource(configMaps.target)
    .create({ metadata: { namespace, name: "web" }, ...frozen("red") });
  const metadata = { namespace, name: "web", annotations: { "fedkit.io/recreate": "true" } };
  const subject = await bed.create(configMaps, metadata, { template: frozen("red") });
  await subject.propagated();
  await subject.patch({ spec: { template: frozen("blue") } });
  await Promise.all([subject.matching("b"), reports(subject, "RemovalHeld", "a")]);
  expect(await heldIn(bed, namespace)).toEqual(["Recreated a ConfigMap/web"]);
  await bed.succeed("removals", "approve", "-n", namespace, "--yes");
  await subject.matching("a");
});

it("federate writes a Secret's values to no file", async () => {
  const flags = await flagsFor("shop", [login]);
  const file = await open(await bed.file("out.yaml", ""), "w");
  onTestFinished(() => file.close());
  const federate = (...more) =>
    spawnSync(process.execPath, [binary, "federate", ...flags, ...more], {
      stdio: ["ignore", file.fd, "pipe"],
    });
  expect([String(federate().stderr), (await file.stat()).size]).toEqual([
    expect.stringContaining("--plain-secrets"),
    0,
  ]);
  expect(federate("--plain-secrets").status).toBe(0);
  expect(await bed.succeed("federate", ...flags)).toContain("hunter2");
});

it("a team lists, approves and keeps the holds of its deleted objects, with fedkit or with kubectl", async () => {
  const namespace = bed.uniqueName();
  await setTeam(bed.host, { namespace, serviceAccount: "deployer", clusterRole: "edit" });
  async function userWith(name, role) {
    const token = await accountToken(bed.host, { namespace, name });
    await bed.host.resource(builtInTypes.roleBindings).create({
      metadata: { namespace, name },
      roleRef: role,
      subjects: [{ kind: "ServiceAccount", namespace, name }],
    });
    const path = await bed.file("kubeconfig", await hostKubeconfigWith(bed, token));
    const client = new KubeClient(await loadKubeConfig({ path }));
    onTestFinished(() => client.close());
    return {
      holds: client.resource(bed.federation.removalHolds.type),
      fedkit: (...args) => bed.fedkit(...args, "-n", namespace, "--kubeconfig", path),
    };
  }
  const rules = [{ apiGroups: ["fedkit.io"], resources: ["*"], verbs: ["*"] }];
  await bed.host.resource(builtInTypes.roles).create({ metadata: { namespace, name: "holds-only" }, rules });
  const team = await userWith("team", { kind: "ClusterRole", name: "fedkit-edit" });
  const outsider = await userWith("outsider", { kind: "Role", name: "holds-only" });
  const [approved, annotated, kept] = await Promise.all(
    ["approved", "annotated", "kept"].map(async (name) => {
      const subject = await bed.create(
        claims,
        { namespace, name },
        { placement: on("a"), template: { spec: claimSpec } },
      );
      await subject.propagated();
      await subject.delete();
      await subject.gone();
      return subject;
    }),
  );

  expect((await team.fedkit("removals")).stdout.match(/PersistentVolumeClaim/g)).toHaveLength(3);
  expect(await team.fedkit("removals", "approve", "pvc", "approved", "--yes")).toMatchObject({ code: 0 });
  expect(await team.fedkit("removals", "keep", "pvc", "kept", "--yes")).toMatchObject({ code: 0 });
  const notice = (await team.holds.list({ namespace })).find(({ spec }) => spec.object.name === "annotated");
  const approval = {
    metadata: { annotations: { "fedkit.io/approved-removals": notice.spec.removals[0].id } },
  };
  if (await bed.hasAdmissionPolicies())
    await eventually(() =>
      outsider.holds.patch(notice.metadata, approval, { dryRun: true }).catch(({ message }) => message),
    ).toMatch(/Only someone who may delete/);
  await team.holds.patch(notice.metadata, approval);

  await Promise.all([approved.goneFrom("a"), annotated.goneFrom("a")]);
  await eventually(() => team.holds.list({ namespace })).toEqual([]);
  await eventually(
    async () => (await kept.copy("a")).metadata.labels?.["kubefed.io/managed"],
  ).toBeUndefined();
});

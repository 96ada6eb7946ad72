// Charts go to the members with fedkit and, with Helm itself, to a cluster outside the fleet.
import { once } from "node:events";
import { createReadStream } from "node:fs";
import { createServer } from "node:http";
import { delimiter, dirname, join } from "node:path";
import { crdNamed, createCrd } from "@fedkit/crd-fixtures";
import { builtInTypes, formatYaml, parseYaml } from "@fedkit/kube-client";
import { findProgram } from "@fedkit/local-clusters";
import { describe, expect, it, onTestFinished } from "vitest";
import { Run } from "../testbed/binary.js";
import { helmFor } from "../testbed/helm.js";
import { accountToken, hostKubeconfigWith } from "../testbed/logins.js";
import { comesToMatch, eventually } from "../testbed/observe.js";
import { heldBy } from "../testbed/oracle.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({ agents: ["b"], config: calmHealth, outsiders: ["oracle"] });
const label = (name, labels) =>
  bed.federation.clusters.patch(bed.federation.systemRef(name), { metadata: { labels } });
await label("a", { region: "eu" });

const chartOf = (templates, files = {}) =>
  bed.folder({
    "Chart.yaml": "{ apiVersion: v2, name: app, version: 1.0.0 }",
    "templates/all.yaml": templates.join("\n---\n"),
    ...files,
  });
const configMap = (name, ...lines) =>
  [`apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:`, ...lines].join("\n  ");
const greeting = configMap("greeting", 'text: {{ .Values.text | default "none" | quote }}');
const keptPassword = `apiVersion: v1
kind: Secret
metadata:
  name: db
data:
  password: {{ dig "data" "password" (randAlphaNum 16 | b64enc) (lookup "v1" "Secret" .Release.Namespace "db") }}`;
const web = (...variables) => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 0
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      containers:
        - { name: web, image: web, env: [${variables.map((name) => `{ name: ${name}, value: "1" }`).join()}] }`;
const valuesFile = (values) => bed.file("values.yaml", formatYaml(values));

/** The release "shop" in a new namespace, with that version of Helm on PATH. */
async function openRelease(version = "4.2.0", { namespace = bed.uniqueName(), ...login } = {}) {
  const folder = dirname(await findProgram("helm", `kubernetes-helm=${version}`));
  const env = {
    ...bed.env,
    ...login,
    HELM_CACHE_HOME: await bed.folder(),
    PATH: folder + delimiter + String(process.env.PATH),
  };
  const run = (verb, ...args) => new Run([verb, ...args, "--name=shop", "-n", namespace], { env }).ended;
  const program = await helmFor(bed, version);
  const helm = (cluster, ...args) => program(...args, "-n", namespace, `--kube-context=${cluster}`);
  const find = (cluster, type, name) => bed.clients[cluster].resource(type).find({ namespace, name });
  return {
    namespace,
    env,
    run,
    helm,
    find,
    async apply(...args) {
      const { code, stdout, stderr } = await run("apply", ...args, "--yes", "--wait");
      expect(code, stderr).toBe(0);
      return stdout + stderr;
    },
    upgrade: (cluster, ...args) =>
      helm(cluster, "upgrade", "--install", "shop", ...args, "--create-namespace"),
    held: (cluster, kinds) =>
      heldBy(bed, cluster, kinds, "-n", namespace, "-l", "app.kubernetes.io/managed-by=Helm"),
    data: (name, type = builtInTypes.configMaps) =>
      Promise.all(bed.members.map(async (member) => (await find(member, type, name))?.data)),
    status: async () => (await bed.federation.apps.get({ namespace, name: "shop" })).status,
  };
}

describe.each([
  ["3.19.0", "Gadget"],
  ["4.2.0", "Gizmo"],
])("with Helm %s", (version, kind) => {
  it("a chart sees in each member what it would see in an install and an upgrade by Helm", async () => {
    const release = await openRelease(version);
    const crd = crdNamed(kind);
    const extra = crdNamed(`${kind}Extra`);
    await Promise.all(["a", "oracle"].map((name) => createCrd(bed.clients[name], extra)));
    // Helm 4 does not wait for what it installs from `crds/`, so it would see that only by chance. The members lack it.
    await createCrd(bed.clients.oracle, crd);
    const has = ({ spec }) =>
      `.Capabilities.APIVersions.Has "${spec.group}/${spec.versions[0].name}/${spec.names.kind}"`;
    const facts = configMap(
      "facts",
      'release: "{{ .Release.IsInstall }} {{ .Release.IsUpgrade }} {{ $.Release.Revision }}"',
      'version: "{{ .Capabilities.KubeVersion }} {{ .Capabilities.KubeVersion.Minor }}"',
      'apis: "{{ .Capabilities.APIVersions.Has "policy/v1beta1" }} {{ .Capabilities.APIVersions.Has "apps/v1/Scale" }}"',
      `own: "{{ ${has(crd)} }}"`,
      `extra: "{{ ${has(extra)} }}"`,
      'home: "{{ (lookup "v1" "Namespace" "" "default").metadata.name }}"',
    );
    const test = configMap("test").replace("metadata:", "metadata:\n  annotations: { helm.sh/hook: test }");
    const files = {
      "crds/crd.yaml": formatYaml({
        apiVersion: "apiextensions.k8s.io/v1",
        kind: "CustomResourceDefinition",
        ...crd,
      }),
    };

    for (const templates of [
      [facts, test, greeting, web("KEPT", "DROPPED")],
      [facts, web("KEPT")],
    ]) {
      const chart = await chartOf(templates, files);
      await Promise.all([release.apply("--chart", chart), release.upgrade("oracle", chart)]);
      const held = (cluster) => release.held(cluster, "configmaps,deployments");
      await eventually(() => held("a")).toEqual(await held("oracle"));
    }
    expect(await release.data("facts")).toMatchObject([
      { release: "false true 2", own: "true", extra: "true" },
      { release: "false true 2", own: "true", extra: "false" },
    ]);
    expect(await release.data("test")).toEqual([undefined, undefined]);
  });

  it("takes over Helm's releases with their own values and passwords, and restarts nothing", async () => {
    const release = await openRelease(version);
    const chart = await chartOf([keptPassword, greeting, web("KEPT", "DROPPED")]);
    await Promise.all(bed.members.map((member) => release.upgrade(member, chart, `--set=text=${member}`)));
    const state = async () => ({
      secrets: await release.data("db", builtInTypes.secrets),
      texts: await release.data("greeting"),
      web: await Promise.all(
        bed.members.map(async (member) => (await release.find(member, builtInTypes.deployments, "web")).spec),
      ),
    });
    const before = await state();

    await release.apply("--chart", chart);
    expect(await state()).toEqual(before);
    expect((await release.find("a", builtInTypes.secrets, "db")).metadata.labels).toHaveProperty([
      "kubefed.io/managed",
    ]);

    await release.apply("--chart", await chartOf([keptPassword, greeting, web("KEPT")]));
    const { web: after, ...rest } = await state();
    expect(rest).toEqual({ secrets: before.secrets, texts: [{ text: "a" }, { text: "b" }] });
    expect(after[0].template.spec.containers[0].env).toEqual([{ name: "KEPT", value: "1" }]);

    const planned = await release.run("plan", "--chart", chart, "--values", await valuesFile({ other: 1 }));
    expect(planned.stdout + planned.stderr).toMatch(/Helm had in a, b, so these go back .*: text\./);

    // Helm's record stays, and counts for nothing once the objects have gone.
    expect((await release.run("delete", "--chart", chart, "--yes", "--wait")).code).toBe(0);
    await eventually(() => release.held("a", "configmaps,secrets,deployments")).toEqual([]);
    await release.apply("--chart", chart);
    expect(await release.data("greeting")).toEqual([{ text: "none" }, { text: "none" }]);
  });

  it("a takeover that also upgrades needs --adopt, and drops what Helm would", async () => {
    const release = await openRelease(version);
    const old = await chartOf([greeting, web("KEPT", "DROPPED")]);
    await Promise.all(["a", "oracle"].map((cluster) => release.upgrade(cluster, old)));
    const chart = await chartOf([web("KEPT")]);
    const { stdout, stderr } = await release.run("plan", "--chart", chart);
    expect(stdout + stderr).toContain("--adopt");

    const output = await release.apply("--chart", chart, "--adopt");
    expect(output).toContain(
      "Helm's release in a has objects that the chart no longer renders: ConfigMap greeting",
    );
    await release.upgrade("oracle", chart);
    expect(await release.held("a", "deployments")).toEqual(await release.held("oracle", "deployments"));
  });
});

it("each member generates its own password once, even where the app could only fail over to", async () => {
  const release = await openRelease();
  const placed = async (count) => {
    const groups = [{ name: "any", count, clusterSelector: {}, prefer: [{ matchLabels: { region: "eu" } }] }];
    const policy = formatYaml({ app: { name: "shop", placement: { groups } } });
    return ["--chart", await chartOf([keptPassword]), "--policy", await bed.file("fedkit.yaml", policy)];
  };
  const input = await placed(1);
  await release.apply(...input);
  const [first, none] = await release.data("db", builtInTypes.secrets);
  expect(none).toBeUndefined();
  expect((await release.run("plan", ...input)).code).toBe(0);

  await release.apply(...(await placed(2)));
  await eventually(() => release.data("db", builtInTypes.secrets)).toEqual([first, expect.anything()]);
  expect((await release.data("db", builtInTypes.secrets))[1]).not.toEqual(first);
});

it("a team applies a chart that reads nothing about a member, and no other", async () => {
  const namespace = await bed.namespace();
  const token = await accountToken(bed.host, { namespace, name: "team" });
  await bed.host.resource(builtInTypes.roleBindings).create({
    metadata: { namespace, name: "team" },
    roleRef: { apiGroup: builtInTypes.roles.group, kind: "ClusterRole", name: "fedkit-edit" },
    subjects: [{ kind: "ServiceAccount", namespace, name: "team" }],
  });
  const KUBECONFIG = await bed.file("kubeconfig", await hostKubeconfigWith(bed, token));
  const release = await openRelease("4.2.0", { namespace, KUBECONFIG });
  const ifAsked = configMap("version", "a: {{ if .Values.asks }}{{ .Capabilities.KubeVersion }}{{ end }}x");
  const input = ["--chart", await chartOf([greeting, ifAsked])];
  const values = ["--values", await valuesFile({ text: "${fedkit.cluster.name}" })];
  await release.apply(...input, ...values);
  expect(await release.data("greeting")).toEqual([{ text: "a" }, { text: "b" }]);
  expect((await release.run("plan", ...input, ...values)).stdout).toContain("Host: no change");

  expect((await release.run("apply", ...input)).stderr).toContain("Give the values again");
  const { stderr } = await release.run("apply", ...input, "--values", await valuesFile({ asks: true }));
  expect(stderr).toMatch(/reads \.Capabilities.*ask an administrator/);
});

it("two releases can have the same CRDs in their crds/ folders", async () => {
  const crd = {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    ...crdNamed("Share"),
  };
  const chart = await chartOf([greeting], { "crds/share.yaml": formatYaml(crd) });
  for (const release of [await openRelease(), await openRelease()]) {
    await release.apply("--chart", chart);
    expect(await release.data("greeting")).toEqual([{ text: "none" }, { text: "none" }]);
    expect((await release.run("plan", "--chart", chart)).code).toBe(0);
  }
});

it("a forgotten --name makes no second release", async () => {
  const { namespace, apply, env } = await openRelease();
  const inputs = [{ clusterSelector: {}, chart: await chartOf([configMap("{{ .Release.Name }}-settings")]) }];
  const unnamed = (verb, policy) => new Run([verb, "--policy", policy, "-n", namespace], { env }).ended;
  const plain = await bed.file("fedkit.yaml", formatYaml({ inputs }));
  await apply("--policy", plain);
  expect((await unnamed("apply", plain)).stderr).toMatch(/already has shop.* --name/);

  const withApp = await bed.file("fedkit.yaml", formatYaml({ inputs, app: { name: "web" } }));
  await apply("--policy", withApp);
  expect(await unnamed("plan", withApp)).toMatchObject({ code: 0 });
});

it("values stay when none are given, and go back with an undo", async () => {
  const release = await openRelease();
  const chart = await chartOf([greeting]);
  for (const text of ["first", "second"])
    await release.apply("--chart", chart, "--values", await valuesFile({ text }));
  await bed.succeed("rollout", "undo", "shop", "-n", release.namespace);
  await comesToMatch(release.status, { phase: "RolledBack" });

  await release.apply("--chart", await chartOf([greeting, configMap("added")]));
  expect(await release.data("greeting")).toEqual([{ text: "first" }, { text: "first" }]);
  await release.run("delete", "--chart", chart, "--yes", "--wait");
  expect(await bed.host.resource(builtInTypes.secrets).list({ namespace: release.namespace })).toEqual([]);
});

it("the controller fills in a variable only if the chart passes it through", async () => {
  const release = await openRelease();
  const values = await valuesFile({ text: "${fedkit.cluster.labels.region} $${fedkit.cluster.name}" });
  const encoded = await chartOf([greeting, configMap("encoded", "text: {{ .Values.text | b64enc }}")]);
  const { stdout, stderr } = await release.run("apply", "--chart", encoded, "--values", values);
  expect(stdout + stderr).toMatch(/not rendered for b: The cluster has no label "region"/);
  await eventually(() => release.data("greeting")).toEqual([
    { text: "eu ${fedkit.cluster.name}" },
    undefined,
  ]);
  await eventually(() => release.data("encoded")).toEqual([
    { text: btoa("eu ${fedkit.cluster.name}") },
    undefined,
  ]);

  await release.run("apply", "--chart", await chartOf([greeting]), "--values", values, "--yes");
  await label("b", { region: "us" });
  await eventually(async () => (await release.data("greeting"))[1]).toEqual({
    text: "us ${fedkit.cluster.name}",
  });
  await label("b", { region: null });
});

it("a member that can't be asked gets no other's rendering", async () => {
  const release = await openRelease();
  const bringBack = await bed.stopMember("b");
  const chart = await chartOf([keptPassword]);
  const { code, stdout, stderr } = await release.run("apply", "--chart", chart);
  expect([code, stdout + stderr]).toEqual([0, expect.stringContaining("is not rendered for b")]);
  await bringBack();
  await eventually(() => release.data("db", builtInTypes.secrets)).toEqual([expect.anything(), undefined]);
  await release.apply("--chart", chart);
  expect((await release.data("db", builtInTypes.secrets)).map(Boolean)).toEqual([true, true]);
});

it("a chart that branches on a variable's value is rendered for each member", async () => {
  const release = await openRelease();
  const chart = await chartOf([configMap("tax", `rate: {{ eq .Values.text "ap" | ternary "low" "high" }}`)]);
  const values = await valuesFile({ text: "${fedkit.cluster.labels.region}" });
  const { code, stderr } = await release.run("federate", "--chart", chart, "--values", values);
  expect([code, stderr]).toEqual([255, expect.stringContaining("needs a rendering of its own")]);
});

describe("without a cluster", () => {
  const federate = async (templates, values = "") => {
    const file = await bed.file("values.yaml", values);
    return (await openRelease()).run("federate", "--chart", await chartOf(templates), "--values", file);
  };

  it.each([
    ["lookup", keptPassword],
    ["chance", configMap("key", "key: {{ randAlpha 20 }}")],
    ["the time", configMap("day", 'day: {{ now | date "2006-01-02" | quote }}')],
  ])("a chart that depends on %s is refused", async (cause, template) => {
    const { code, stdout, stderr } = await federate([template]);
    expect({ code, stdout }).toEqual({ code: 255, stdout: "" });
    expect(stderr).toMatch(new RegExp(`${cause}.*Run "fedkit apply"`));
  });

  it("values are read as users save them, and chance that they replace does not count", async () => {
    const template = configMap(
      "key",
      "key: {{ .Values.a.key | default (randAlpha 20) }}-{{ .Values.a.other }}",
    );
    const { stdout } = await federate([template], "\uFEFFa:\r\n  key: one\r\n---\r\na:\r\n  other: two\r\n");
    expect(parseYaml(stdout)).toContainEqual(
      expect.objectContaining({
        spec: expect.objectContaining({ template: expect.objectContaining({ data: { key: "one-two" } }) }),
      }),
    );
  });

  it.each([
    [Buffer.from("\uFEFFa: 1", "utf16le"), /values\.yaml is not UTF-8/],
    ["- a", /values\.yaml must hold a map/],
    ["a: ENC[AES256_GCM,data:x]\nsops: { mac: x }", /values\.yaml is encrypted with SOPS/],
    ["a: ${fedkit.cluster.nmae}", /values\.yaml is wrong: \$\{fedkit\.cluster\.nmae\} is not a variable/],
    ["a: hunter22", /templates\/all\.yaml.*\[redacted\] is weak/],
  ])("bad values get a clear error: %#", async (values, message) => {
    const { code, stderr } = await federate(['{{ fail (printf "%s is weak" .Values.a) }}'], values);
    expect([code, stderr]).toEqual([255, expect.stringMatching(message)]);
  });

  it("a chart can be an archive or a URL", async () => {
    const release = await openRelease();
    const folder = await bed.folder();
    await release.helm("oracle", "package", await chartOf([greeting]), `--destination=${folder}`);
    const archive = join(folder, "app-1.0.0.tgz");
    const server = createServer((_, response) => createReadStream(archive).pipe(response));
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    for (const chart of [archive, `http://127.0.0.1:${server.address().port}/app-1.0.0.tgz`])
      expect(await release.run("federate", "--chart", chart)).toMatchObject({
        stdout: expect.stringContaining("text: none"),
      });
  });

  it("a missing Helm is named", async () => {
    const args = ["federate", "--chart", await chartOf([greeting]), "--name=shop"];
    const { stderr } = await new Run(args, { env: { PATH: await bed.folder() } }).ended;
    expect(stderr).toContain("There is no helm on PATH. Install Helm 3 or 4.");
  });
});

// Member a lives on short-lived tokens throughout, while b is joined and imported in every other way.
import { access, chmod, readFile } from "node:fs/promises";
import { join } from "node:path";
import { crdNamed, createCrd } from "@fedkit/crd-fixtures";
import { defaultTypes } from "@fedkit/federation-client";
import {
  importClusters,
  join as joinMember,
  rollback,
  status,
  unjoin,
} from "@fedkit/federation-client/admin";
import { versionLabel } from "@fedkit/federation-core/api";
import { builtInTypes, customResourceDefinitions, formatYaml, loadKubeConfig } from "@fedkit/kube-client";
import { afterEach, describe, expect, it } from "vitest";
import { accountToken, answerTo, certificateFor, newIssuer } from "../testbed/logins.js";
import { eventually, stays } from "../testbed/observe.js";
import { metric } from "../testbed/shop.js";
import { Subject, Testbed } from "../testbed/testbed.js";

const issuer = await newIssuer();
const bed = await Testbed.federated({
  config: { clusterHealthCheck: { period: "500ms", timeout: "10s", failureThreshold: 2 } },
  ...issuer.fleetOptions,
  // As managed clusters do.
  apiServerFlags: { ...issuer.fleetOptions.apiServerFlags, "service-account-max-token-expiration": "24h" },
});
const { federation, host, clients } = bed;
const { secrets, configMaps, clusterRoles, clusterRoleBindings, roles, serviceAccounts } = builtInTypes;
const [a, b] = bed.members.map((name) => bed.fleet.cluster(name));
const system = federation.systemNamespace;
const base64 = (text) => Buffer.from(text).toString("base64");
const clusterOf = (name) => federation.clusters.find(federation.systemRef(name));

async function secretOf(name) {
  const { data } = await host
    .resource(secrets)
    .get(federation.systemRef((await clusterOf(name)).spec.secretRef.name));
  return Object.fromEntries(
    Object.entries(data).map(([key, value]) => [key, Buffer.from(value, "base64").toString()]),
  );
}

const pluginToken = await accountToken(clients.b, { namespace: "default", name: "plugin" });
const pluginUser = "system:serviceaccount:default:plugin";
const folder = await bed.folder({
  login: `#!/bin/sh
echo "$* $REGION $KUBERNETES_EXEC_INFO" > "$0.call"
echo "debug: ${pluginToken}" >&2
echo '{"status":{"token":"${pluginToken}"}}'`,
});
await chmod(join(folder, "login"), 0o755);
const lastCall = () => readFile(join(folder, "login.call"), "utf8");
const execConfig = {
  apiVersion: "client.authentication.k8s.io/v1",
  command: join(folder, "login"),
  args: ["token"],
  provideClusterInfo: true,
};
const providerFlag = `--clusterprofile-provider-file=${await bed.file(
  "providers.json",
  JSON.stringify({ providers: [{ name: "cloud", execConfig, profileSourcedCLIArgsPolicy: "Append" }] }),
)}`;
await bed.startController(providerFlag);

const namespace = await bed.namespace();
const probe = await bed.create(defaultTypes.configMaps, { namespace, name: "probe" }, { template: {} });
async function reaches(name) {
  const mark = bed.uniqueName();
  await probe.patch({ spec: { template: { data: { mark } } } });
  await eventually(async () => (await clients[name].resource(configMaps).find(probe.ref))?.data).toEqual({
    mark,
  });
}

afterEach(async () => {
  const shown = [
    bed.controller?.stdout,
    bed.controller?.stderr,
    await status(host),
    await host.resource(builtInTypes.events).list(),
  ];
  const clusters = await federation.clusters.list();
  expect(JSON.stringify([shown, clusters])).not.toMatch(
    new RegExp(`eyJ[\\w-]+\\.eyJ|PRIVATE KEY|${b.token}`),
  );
});

let firstToken;

describe("short-lived tokens", () => {
  const storeToken = (token) =>
    host.resource(secrets).patch(federation.systemRef("a-credentials"), { stringData: { token } });

  it("come with a word on outages, where the member grants less than a week", async () => {
    const advice = /A token lasts 24 hours, so an outage .* may last 18 hours.*--credential-provider/;
    expect((await bed.fedkit("join", "a")).stderr).toMatch(advice);
    expect(await secretOf("a")).toHaveProperty("tokenTTL", "2592000s");
    expect(await bed.succeed("status")).toMatch(RegExp(`Clusters a, b: ${advice.source}`));
    expect(await bed.succeed("status", "--cluster=a")).toMatch(advice);
  });

  it("take the place of a permanent one, with the right to renew them under a narrow role", async () => {
    await bed.succeed("join", "a", "--token-ttl=0");
    const { token: permanent } = await secretOf("a");
    await clients.a.resource(clusterRoles).create({
      metadata: { name: "narrow" },
      rules: [
        { apiGroups: ["*"], resources: ["namespaces", "configmaps"], verbs: ["*"] },
        { apiGroups: ["*"], resources: ["*"], verbs: ["get", "list", "watch"] },
      ],
    });
    await bed.succeed("join", "a", "--token-ttl=10m", "--cluster-role=narrow");

    const { token, tokenTTL } = await secretOf("a");
    expect(tokenTTL).toBe("600s");
    firstToken = issuer.aged(token, 600);
    expect(await answerTo(a, firstToken)).toBe(200);
    await storeToken(firstToken);
    await eventually(() => answerTo(a, permanent)).toBe(401);
  });

  it("are renewed, and status and a metric show the expiry", async () => {
    await bed.controller.printed(/token renewed/);
    const { exp } = JSON.parse(Buffer.from((await secretOf("a")).token.split(".")[1], "base64url"));
    expect(exp * 1000).toBeGreaterThan(Date.now() + 8 * 60_000);
    const expiresAt = new Date(exp * 1000).toISOString().replace(".000", "");
    await eventually(async () => (await clusterOf("a")).status.credential).toEqual({
      kind: "RenewedToken",
      expiresAt,
      lifeSeconds: 600,
    });
    expect(await metric(bed, 'fedkit_credential_expiry_timestamp_seconds{cluster="a"')).toBe(exp);
    expect(await bed.succeed("status")).toMatch(new RegExp(`CREDENTIAL EXPIRES\\n.* ${expiresAt}\\n`));
  });

  it("stay short-lived when join is repeated", async () => {
    await bed.join("a");
    expect(await secretOf("a")).toHaveProperty("tokenTTL", "600s");
    const kinds = (await clients.a.resource(secrets).list({ namespace: system })).map(({ type }) => type);
    expect(kinds).toEqual(["fedkit.io/token-binding"]);
  });

  it("are reported while they can't be renewed, and renewed once the right is back", async () => {
    const resourceAttributes = {
      verb: "create",
      resource: "serviceaccounts",
      subresource: "token",
      namespace: system,
      name: "a-host",
    };
    const review = {
      method: "POST",
      path: "/apis/authorization.k8s.io/v1/subjectaccessreviews",
      body: { spec: { user: `system:serviceaccount:${system}:a-host`, resourceAttributes } },
    };
    const role = { namespace: system, name: "fedkit-token-renewal:a-host" };
    const { rules } = await clients.a.resource(roles).get(role);
    await clients.a.resource(roles).patch(role, { rules: [] });
    await eventually(async () => (await clients.a.request(review)).status.allowed).toBe(false);
    const due = issuer.aged((await secretOf("a")).token, 200);
    await storeToken(due);

    const warnings = async () => (await status(host)).warnings.join("\n");
    const failing = () => metric(bed, 'fedkit_token_renewal_failing{cluster="a"');
    await eventually(warnings).toMatch(/Cluster a's token can't be renewed: .*forbidden/);
    expect(await failing()).toBe(1);
    await clients.a.resource(roles).patch(role, { rules });
    await eventually(warnings).not.toContain("can't be renewed");
    expect((await secretOf("a")).token).not.toBe(due);
    expect(await failing()).toBe(0);
  });
});

describe("join", () => {
  const files = async ({ cert, key }) => [
    `--client-certificate=${await bed.file("crt", cert)}`,
    `--client-key=${await bed.file("key", key)}`,
  ];
  const bound = async () =>
    (
      await clients.b.resource(clusterRoleBindings).get({ name: "kubefed-controller-manager:b-host" })
    ).subjects.map(({ name }) => name);

  it("gives no rights to a certificate that the member refuses", async () => {
    const before = await secretOf("b");
    const stranger = await certificateFor("stranger");
    expect(await bed.fedkit("join", "b", ...(await files(stranger)))).toMatchObject({
      code: 255,
      stderr: expect.stringContaining("Check that the member trusts their issuer"),
    });
    expect([await secretOf("b"), await bound()]).toEqual([before, ["b-host"]]);
  });

  it("switches to a client certificate", async () => {
    const { token } = await secretOf("b");
    await bed.succeed("join", "b", ...(await files(await issuer.certificateFor("fleet"))));
    await bed.join("b");
    expect([Object.keys(await secretOf("b")), await bound()]).toEqual([
      ["tls.crt", "tls.key"],
      ["b-host", "fleet"],
    ]);
    await eventually(() => answerTo(b, token)).toBe(401);
    await reaches("b");
    expect((await clusterOf("b")).status.credential).toEqual({
      kind: "Certificate",
      expiresAt: expect.any(String),
    });
  });

  it("is not ready with a certificate that the member does not take", async () => {
    const ref = federation.systemRef("b-credentials");
    const { data } = await host.resource(secrets).get(ref);
    const { cert, key } = await certificateFor("fleet");
    await host.resource(secrets).patch(ref, { stringData: { "tls.crt": cert, "tls.key": key } });
    await federation.waitForCluster("b", { ready: false });
    await host.resource(secrets).patch(ref, { data });
    await federation.waitForCluster("b");
  });

  it("switches to a plugin, which plan can use too", async () => {
    const flags = [
      "--credential-provider=cloud",
      "--provider-arg=--cluster=b",
      `--provider-user=${pluginUser}`,
    ];
    await bed.succeed("join", "b", ...flags, providerFlag);
    expect(await bound()).toEqual(["b-host", pluginUser]);
    await reaches("b");
    expect(await lastCall()).toMatch(
      new RegExp(`^token --cluster=b .*"server":"${b.server}".*"interactive":false`),
    );
    await eventually(async () => (await clusterOf("b")).status.credential).toEqual({
      kind: "Plugin",
      provider: "cloud",
    });

    const input = [
      "-n",
      namespace,
      "-f",
      await bed.file("map.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: new}}"),
    ];
    expect((await bed.fedkit("plan", ...input, providerFlag)).stdout).toContain(
      "Cluster b:\n  create ConfigMap",
    );
    expect((await bed.fedkit("plan", ...input)).stdout).toMatch(
      /Cluster b is unknown .*No credential provider is named "cloud"/,
    );
  });

  it("shows what it would create and adopt, and labels the member's version", async () => {
    await unjoin(host, { clusterName: "b", member: clients.b, hostClusterName: "host" });
    const version = /^v\d+\.\d+/.exec((await clusterOf("a")).status.kubernetesVersion)[0];
    expect((await clusterOf("a")).metadata.labels).toEqual({ [versionLabel]: version });
    const placement = { clusterSelector: { matchLabels: { [versionLabel]: version, tier: "gold" } } };
    for (const name of ["fresh", "theirs"])
      await bed.create(
        defaultTypes.configMaps,
        { namespace, name },
        { placement, template: { data: { from: "host" } } },
      );
    await clients.b
      .resource(configMaps)
      .create({ metadata: { namespace, name: "theirs" }, data: { from: "member" } });

    expect(await bed.succeed("join", "b", "--label=tier=gold", "--token-ttl=1h", "--dry-run")).toMatch(
      /kubefedcluster.core.kubefed.io\/b created[^]*Cluster b:[^]*create ConfigMap \S+fresh\n {2}adopt ConfigMap \S+theirs[^]*- +from: member/,
    );
    expect(await clusterOf("b")).toBeUndefined();
    expect(await clients.b.resource(serviceAccounts).list({ namespace: system })).toEqual([]);
  });
});

describe("an import", () => {
  const labels = { fleet: "yes", tier: "gold" };
  const selector = { matchLabels: { fleet: "yes" } };
  const ref = { namespace: "default", name: "b" };
  const entry = { server: b.server, "certificate-authority-data": base64(b.certificateAuthority) };
  const fresh = () => clients.b.resource(configMaps).find({ namespace, name: "fresh" });
  const problemOf = async () => (await clusterOf("b")).metadata.annotations["fedkit.io/source-problem"];

  async function typeFor(kind, plural, group, version) {
    const { spec } = crdNamed(kind);
    const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
    await createCrd(host, {
      metadata: { name: `${plural}.${group}` },
      spec: {
        ...spec,
        group,
        names: { kind, plural },
        versions: [{ name: version, served: true, storage: true, schema }],
      },
    });
    return host.resource({ group, version, kind, plural, namespaced: true });
  }

  async function importFrom(kind) {
    await bed.configure({ clusterSources: [{ kind, namespace: "default", selector }] });
    await eventually(async () => (await clusterOf("b"))?.metadata.annotations["fedkit.io/source"]).toBe(
      `${kind} default/b`,
    );
    await reaches("b");
    await eventually(fresh).toBeDefined();
  }

  async function forget() {
    await bed.configure({ clusterSources: null });
    await eventually(problemOf).toBe("It is gone, or no longer selected");
    await unjoin(host, { clusterName: "b", hostClusterName: "host" });
  }

  const grant = (name) =>
    clients.b.resource(clusterRoleBindings).create({
      metadata: { generateName: "import-" },
      roleRef: { apiGroup: clusterRoles.group, kind: "ClusterRole", name: "cluster-admin" },
      subjects: [{ kind: "User", name }],
    });

  const argoSecret = (name, server, config) => ({
    metadata: {
      namespace: "default",
      name,
      labels: { ...labels, "argocd.argoproj.io/secret-type": "cluster" },
    },
    stringData: { name, server, config: JSON.stringify(config) },
  });

  it("follows a ClusterProfile, and its labels", async () => {
    await grant(pluginUser);
    const profiles = await typeFor("ClusterProfile", "clusterprofiles", "multicluster.x-k8s.io", "v1alpha1");
    const extensions = [
      { name: "client.authentication.k8s.io/exec", extension: { clusterName: "b" } },
      { name: "clusterprofiles.multicluster.x-k8s.io/exec/additional-args", extension: ["--from=profile"] },
      {
        name: "clusterprofiles.multicluster.x-k8s.io/exec/additional-envs",
        extension: { REGION: "ignored" },
      },
    ];
    const accessProviders = [
      { name: "other", cluster: {} },
      { name: "cloud", cluster: { ...entry, extensions } },
    ];
    await profiles.create({ metadata: { ...ref, labels }, status: { accessProviders } });
    await profiles.create({ metadata: { ...ref, name: "unselected" }, status: { accessProviders } });
    await importFrom("ClusterProfile");
    expect(await lastCall()).toMatch(/^token --from=profile {2}\{.*"config":\{"clusterName":"b"\}/);

    await federation.clusters.patch(federation.systemRef("b"), { metadata: { labels: { own: "kept" } } });
    await profiles.patch(ref, { metadata: { labels: { tier: null, region: "eu" } } });
    await eventually(async () => (await clusterOf("b")).metadata.labels).toEqual({
      fleet: "yes",
      region: "eu",
      own: "kept",
      [versionLabel]: expect.any(String),
    });
    const unselected = new Subject(bed, defaultTypes.configMaps, { namespace, name: "fresh" });
    await unselected.approveRemoval("b", "ClusterRelabelled");
    await eventually(fresh).toBeUndefined();
    await forget();
  });

  it("follows a Cluster API cluster at either version, and deletes no copy when it goes", async () => {
    const older = await typeFor("Cluster", "clusters", "cluster.x-k8s.io", "v1beta1");
    await older.create({ metadata: { ...ref, labels } });
    await bed.configure({ clusterSources: [{ kind: "ClusterAPI", namespace: "default", selector }] });
    await eventually(() => bed.events("default")).toContainEqual(
      expect.objectContaining({ reason: "ClusterImportFailed", message: "There is no Secret b-kubeconfig" }),
    );
    const kubeconfigWith = ({ cert, key }) => ({
      value: formatYaml({
        clusters: [{ name: "b", cluster: entry }],
        users: [
          {
            name: "b-admin",
            user: { "client-certificate-data": base64(cert), "client-key-data": base64(key) },
          },
        ],
        contexts: [{ name: "b-admin@b", context: { cluster: "b", user: "b-admin" } }],
        "current-context": "b-admin@b",
      }),
    });
    const [first, second] = await Promise.all([1, 2].map(() => issuer.certificateFor("b-admin")));
    const metadata = { ...ref, name: "b-kubeconfig" };
    await grant("b-admin");
    await host
      .resource(secrets)
      .create({ metadata, type: "cluster.x-k8s.io/secret", stringData: kubeconfigWith(first) });
    await importFrom("ClusterAPI");

    const crds = host.resource(customResourceDefinitions);
    const crd = { name: "clusters.cluster.x-k8s.io" };
    const [v1beta1] = (await crds.get(crd)).spec.versions;
    const versions = [
      { ...v1beta1, served: false },
      { ...v1beta1, name: "v1beta2", storage: false },
    ];
    await crds.patch(crd, { spec: { versions } });
    const clusters = host.resource({ ...older.type, version: "v1beta2" });
    await eventually(() => clusters.find(ref)).toBeDefined();
    await host.resource(secrets).patch(metadata, { stringData: kubeconfigWith(second) });
    await eventually(() => secretOf("b")).toEqual({ "tls.crt": second.cert, "tls.key": second.key });

    const { uid } = (await fresh()).metadata;
    await host.resource(secrets).patch(metadata, { stringData: { value: `{ ${second.key}` } });
    await clusters.patch(ref, { metadata: { labels: { tier: null } } });
    await eventually(problemOf).toMatch(/^The Secret b-kubeconfig has no kubeconfig/);
    await clusters.delete(ref);
    await eventually(async () => (await status(host)).warnings).toContain(
      "Cluster b no longer follows ClusterAPI default/b: It is gone, or no longer selected.",
    );
    await reaches("b");
    await stays(async () => (await fresh()).metadata.uid, uid, 1000);
    await forget();
  });

  it("follows an Argo CD cluster and its rotated token, and never runs its command", async () => {
    const tlsClientConfig = { caData: entry["certificate-authority-data"] };
    const bearerToken = await accountToken(clients.b, { namespace: "default", name: "argocd" });
    await grant("system:serviceaccount:default:argocd");
    await host.resource(secrets).create(argoSecret("b", `${b.server}/`, { bearerToken, tlsClientConfig }));
    await importFrom("ArgoCD");
    expect((await clusterOf("b")).metadata.labels).not.toHaveProperty(["argocd.argoproj.io/secret-type"]);

    await host
      .resource(secrets)
      .patch(ref, argoSecret("b", b.server, { bearerToken: b.token, tlsClientConfig }));
    await clients.b.resource(serviceAccounts).delete({ namespace: "default", name: "argocd" });
    await eventually(() => secretOf("b")).toEqual({ token: b.token });

    const trap = join(folder, "ran");
    const execProviderConfig = { command: "/bin/sh", args: ["-c", `touch ${trap}`] };
    await host
      .resource(secrets)
      .patch(ref, argoSecret("b", b.server, { execProviderConfig, tlsClientConfig }));
    await eventually(problemOf).toMatch(/^No credential provider is named "sh"/);
    await reaches("b");
    await expect(access(trap)).rejects.toThrow("ENOENT");
  });

  it("adds no member twice, even at another address", async () => {
    const tlsClientConfig = { insecure: true };
    for (const [name, { server, token }] of [
      ["a-again", a],
      ["b-again", b],
    ])
      await host
        .resource(secrets)
        .create(
          argoSecret(name, server.replace("127.0.0.1", "localhost"), { bearerToken: token, tlsClientConfig }),
        );
    const { problems, changes } = await importClusters(host, { dryRun: true });
    expect(changes).toEqual([]);
    expect(problems.map(({ message }) => message)).toEqual([
      expect.stringMatching(/^A host has joined it with the service account \S+a-host/),
      expect.stringContaining("No credential provider"),
      'That cluster is already joined as "b"',
    ]);
  });

  it("is not turned into a permanent token by a plain join", async () => {
    const member = await loadKubeConfig({ path: bed.fleet.kubeconfigPath, context: "b" });
    await expect(joinMember(host, { clusterName: "b", member, hostClusterName: "host" })).rejects.toThrow(
      "imported from ArgoCD default/b",
    );
  });
});

it("has kept its member past the expiry of the first token", async () => {
  // A server allows a minute for clocks that differ.
  await eventually(() => answerTo(a, firstToken)).toBe(401);
  await reaches("a");
  expect((await clusterOf("a")).status.conditions).toMatchObject([{ type: "Ready", status: "True" }]);
});

it("revokes short-lived tokens with --rotate-token, and tells what KubeFed would lack", async () => {
  const { token } = await secretOf("a");
  await bed.succeed("join", "a", "--rotate-token");
  await bed.stopController();
  expect((await rollback(host)).differences.map(({ effect }) => effect)).toEqual(
    expect.arrayContaining([
      "KubeFed would not renew its token",
      "KubeFed would no longer follow its source",
    ]),
  );
  await eventually(() => answerTo(a, token)).toBe(401);
  expect(await answerTo(a, (await secretOf("a")).token)).toBe(200);
});

it("goes back to a permanent token with --token-ttl 0, and leaves nothing behind at unjoin", async () => {
  const { token } = await secretOf("a");
  await bed.succeed("join", "a", "--token-ttl=0");
  const permanent = await secretOf("a");
  expect(Object.keys(permanent)).toEqual(["token"]);
  await eventually(() => answerTo(a, token)).toBe(401);
  expect(await answerTo(a, permanent.token)).toBe(200);

  await unjoin(host, { clusterName: "a", member: clients.a, hostClusterName: "host" });
  expect(await clients.a.resource(builtInTypes.namespaces).find({ name: system })).toBeUndefined();
});

it("takes a member over from its source when join names a credential", async () => {
  await bed.succeed("join", "b", "--token-ttl=1h");
  expect((await clusterOf("b")).metadata.annotations).not.toHaveProperty(["fedkit.io/source"]);
  expect(await secretOf("b")).toHaveProperty("tokenTTL", "3600s");
});

it("imports another host's member under a mark, and by the name that its object asks for", async () => {
  await unjoin(host, { clusterName: "b", hostClusterName: "host" });
  const metadata = { labels: { second: "yes" }, annotations: { "fedkit.io/cluster-name": "chosen" } };
  await host.resource(secrets).patch({ namespace: "default", name: "b-again" }, { metadata });
  const source = { kind: "ArgoCD", namespace: "default", selector: { matchLabels: metadata.labels } };
  const problemsWith = async (each) =>
    (await importClusters(host, { settings: { scope: "Cluster", clusterSources: [each] } })).problems;

  expect(await problemsWith(source)).toMatchObject([
    { message: expect.stringMatching(/^A host has joined/) },
  ]);
  expect(await problemsWith({ ...source, host: "second" })).toEqual([]);
  expect((await clusterOf("chosen")).metadata.annotations).toMatchObject({ "fedkit.io/host": "second" });
});

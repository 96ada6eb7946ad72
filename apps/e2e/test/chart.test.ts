import { dirname, join } from "node:path";
import { FederationClient, defaultTypes, kubefedTypes } from "@fedkit/federation-client";
import { dnsEndpoints, versionLabel } from "@fedkit/federation-core/api";
import { builtInTypes, parseYaml } from "@fedkit/kube-client";
import { describe, expect, it } from "vitest";
import { ControllerRun, binary } from "../testbed/binary.js";
import { helmFor } from "../testbed/helm.js";
import { hostKubeconfigWith } from "../testbed/logins.js";
import { eventually } from "../testbed/observe.js";
import { on, override } from "../testbed/samples.js";
import { schedule } from "../testbed/scheduled.js";
import { reports } from "../testbed/shop.js";
import { Testbed, quickHealth } from "../testbed/testbed.js";

const bed = await Testbed.bare(["a"], { outsiders: ["b"] });
const helm = await helmFor(bed);
await bed.addDnsEndpointCrd();
const chart = join(dirname(dirname(binary)), "chart");

const execConfig = { apiVersion: "client.authentication.k8s.io/v1", command: "/plugins/login" };
const withPlugins = {
  credentialProviders: [{ name: "cloud", execConfig }],
  plugins: {
    initContainers: [{ name: "plugins", image: "login:1", command: ["cp", "/login", "/plugins/"] }],
  },
};

async function runAsPod(namespace) {
  const { spec } = (await bed.host.resource(builtInTypes.deployments).get({ namespace, name: "fedkit" })).spec
    .template;
  const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${spec.serviceAccountName}/token`;
  const { status } = await bed.host.request({ method: "POST", path, body: { spec: {} } });
  const [{ args, volumeMounts, livenessProbe, readinessProbe }] = spec.containers;
  const { name, configMap } = spec.volumes.find((volume) => volume.configMap);
  const { mountPath } = volumeMounts.find((mount) => mount.name === name);
  const { data } = await bed.host.resource(builtInTypes.configMaps).get({ namespace, name: configMap.name });
  const folder = await bed.folder({ ...data, kubeconfig: await hostKubeconfigWith(bed, status.token) });
  bed.controller = new ControllerRun(
    args.slice(1).map((arg) => arg.replace(mountPath, folder)),
    { env: { KUBECONFIG: join(folder, "kubeconfig") } },
  );
  for (const { httpGet } of [livenessProbe, readinessProbe])
    await eventually(async () => (await bed.controller.get(httpGet.path)).status).toBe(200);
}

async function may(namespace, resourceAttributes) {
  const body = { spec: { user: `system:serviceaccount:${namespace}:fedkit`, resourceAttributes } };
  return (
    await bed.host.request({
      method: "POST",
      path: "/apis/authorization.k8s.io/v1/subjectaccessreviews",
      body,
    })
  ).status.allowed;
}

describe.each([
  { scope: "Namespaced", system: "team" },
  { scope: "Cluster", system: "kube-federation-system" },
])("in $scope scope", ({ scope, system }) => {
  const install = (...args) => helm("install", "fedkit", chart, "-n", system, ...args);
  const isCluster = scope === "Cluster";
  const sources = `sources-${system}`;
  const clusterSources = [{ kind: "ArgoCD", namespace: sources, selector: {} }];

  it("is refused where its rights would not fit the control plane", async () => {
    bed.federation = new FederationClient(bed.host, { members: bed.clients, systemNamespace: system });
    await bed.succeed("install", "--kubefed-namespace", system, "--scope", scope);
    await bed.configure(quickHealth);
    await bed.succeed("join", "a", "--kubefed-namespace", system);
    await expect(install("--set", `scope=${isCluster ? "Namespaced" : "Cluster"}`)).rejects.toThrow(
      `--set scope=${scope}`,
    );
    await expect(install("--set", `scope=${scope},federatedGroups={a.example.com}`)).rejects.toThrow(
      "Add it to federatedGroups",
    );
  });

  it("has its pods admitted at the restricted level", async () => {
    const labels = { "pod-security.kubernetes.io/enforce": "restricted" };
    await bed.host.resource(builtInTypes.namespaces).patch({ name: system }, { metadata: { labels } });
    await bed.host.resource(builtInTypes.namespaces).create({ metadata: { name: sources } });
    await bed.configure({ clusterSources });
    await expect(install("--set", `scope=${scope}`)).rejects.toThrow("Add that to clusterSources");
    await install(
      "--values",
      await bed.file("values.json", JSON.stringify({ scope, clusterSources, ...withPlugins })),
    );
    await eventually(() => bed.host.resource(builtInTypes.pods).list({ namespace: system })).toHaveLength(2);
  });

  it("gives the controller every right that it uses", async () => {
    await runAsPod(system);
    await bed.federation.waitForCluster("a");
    const namespace = isCluster ? await bed.namespace() : system;
    const statusType = {
      ...kubefedTypes.serviceStatuses,
      pluralName: "federatedservicestatuses",
      scope: "Namespaced",
    };
    await bed.federation.typeConfigs.patch(bed.federation.systemRef("services"), {
      spec: { statusCollection: "Enabled", statusType },
    });

    const service = await bed.create(
      defaultTypes.services,
      { namespace, name: "web" },
      { template: { spec: { type: "LoadBalancer", ports: [{ port: 80 }] } } },
    );
    await service.propagated();
    await eventually(() => bed.host.resource(kubefedTypes.serviceStatuses).find(service.ref)).toMatchObject({
      clusterStatus: [{ clusterName: "a" }],
    });
    await service.editStatus("a", { loadBalancer: { ingress: [{ ip: "192.0.2.1" }] } });
    await service.patch({ metadata: { annotations: { "fedkit.io/dns": "web.example.com" } } });
    await eventually(() => bed.host.resource(dnsEndpoints).list({ namespace })).toHaveLength(1);
    await service.patch({ spec: { overrides: [override("a", { path: "/no/such", value: 1 })] } });
    await eventually(() => bed.events(namespace)).toContainEqual(
      expect.objectContaining({ reason: "ApplyOverridesFailed" }),
    );
    await service.place(on());
    await reports(service, "RemovalHeld", "a");
    await bed.succeed("removals", "approve", "--all", "--yes", "--kubefed-namespace", system);
    await service.goneFrom("a");
    await service.delete();
    await service.gone();

    const taken = { namespace, name: "taken" };
    await bed.clients.a.resource(builtInTypes.secrets).create({ metadata: taken });
    const secret = await bed.create(defaultTypes.secrets, taken, { template: {} });
    await secret.propagated();
    await secret.delete();
    await secret.gone();
    await bed.succeed("removals", "approve", "--all", "--yes", "--kubefed-namespace", system);
    await secret.goneFrom("a");
    await eventually(() => bed.federation.removalHolds.list()).toEqual([]);

    const scheduled = await schedule(bed, namespace, { totalReplicas: 2 });
    await eventually(() => scheduled.copy("a")).toMatchObject({ spec: { replicas: 2 } });
    await eventually(scheduled.status).toMatchObject({ unplacedReplicas: 0 });
    const ref = { namespace, name: "shop" };
    await bed.federation.apps.create({ metadata: ref, spec: {} });
    const member = await bed.create(
      defaultTypes.configMaps,
      { ...ref, labels: { "fedkit.io/app": "shop" } },
      { template: {} },
    );
    await eventually(() => bed.federation.apps.get(ref)).toMatchObject({ status: { phase: "Complete" } });
    await bed.federation.apps.delete(ref);
    await member.delete();
    const revisions = { namespace: system, labelSelector: "fedkit.io/rollout-of" };
    await eventually(() => bed.host.resource(builtInTypes.secrets).list(revisions)).toEqual([]);
    if (isCluster) {
      await (
        await bed.create(defaultTypes.clusterRoles, { name: "reader" }, { template: { rules: [] } })
      ).propagated();
    }
    expect(bed.controller.stdout).not.toMatch(/forbidden/i);
  });

  it("lets it import a cluster, and follow its labels", async () => {
    const { federation } = bed;
    const { server, token } = bed.fleet.cluster("b");
    const secrets = bed.host.resource(builtInTypes.secrets);
    const ref = { namespace: sources, name: "imported" };
    const config = JSON.stringify({ bearerToken: token, tlsClientConfig: { insecure: true } });
    const labels = { "argocd.argoproj.io/secret-type": "cluster" };
    await secrets.create({ metadata: { ...ref, labels }, stringData: { server, config } });
    const stored = () => federation.clusters.find(federation.systemRef(ref.name));
    await eventually(stored).toBeDefined();
    await secrets.patch(ref, { metadata: { labels: { tier: "gold" } } });
    await eventually(async () => Object.keys((await stored()).metadata.labels ?? {})).toEqual([
      versionLabel,
      "tier",
    ]);
    await secrets.delete(ref);
    await eventually(async () => (await stored()).metadata.annotations).toHaveProperty([
      "fedkit.io/source-problem",
    ]);
    await federation.clusters.delete(federation.systemRef(ref.name));
    expect(bed.controller.stdout).not.toMatch(/forbidden/i);
  });

  it("lets it move a proxy's password to a Secret", async () => {
    const { clusters } = bed.federation;
    const metadata = bed.federation.systemRef("proxied");
    const { server } = bed.fleet.cluster("b");
    // Without a credential, the controller connects to nothing.
    const proxyURL = server.replace("//", "//me:hunter2@");
    await clusters.create({ metadata, spec: { apiEndpoint: server, secretRef: { name: "none" }, proxyURL } });
    await eventually(async () => (await clusters.get(metadata)).spec.proxyURL).not.toContain("hunter2");
    await clusters.delete(metadata);
    await bed.host.resource(builtInTypes.secrets).delete({ ...metadata, name: "proxied-proxy-login" });
  });

  it("and no more", async () => {
    const federated = { group: "types.kubefed.io", resource: "federatedconfigmaps" };
    expect(await may(system, { ...federated, verb: "list", namespace: "default" })).toBe(isCluster);
    expect(await may(system, { resource: "secrets", verb: "get", namespace: "default" })).toBe(isCluster);
    for (const attributes of [
      { ...federated, verb: "create", namespace: system },
      { ...federated, verb: "delete", namespace: system },
      ...["list", "watch", "create", "update", "delete"].map((verb) => ({
        resource: "secrets",
        verb,
        namespace: "default",
      })),
      { resource: "secrets", verb: "list", namespace: system },
      { resource: "secrets", verb: "update", namespace: sources },
      { resource: "configmaps", verb: "update", namespace: system, name: "other" },
      { group: "core.kubefed.io", resource: "kubefedclusters", verb: "delete", namespace: system },
    ]) {
      expect(await may(system, attributes), JSON.stringify(attributes)).toBe(false);
    }
  });

  it("deletes no user data when it is uninstalled", async () => {
    const { federation } = bed;
    const kept = await bed.create(
      defaultTypes.configMaps,
      { namespace: isCluster ? await bed.namespace() : system, name: "kept" },
      { template: {} },
    );
    await kept.propagated();
    const stored = async () => {
      const resources = [federation.configs, federation.typeConfigs, federation.clusters, kept.resource];
      const objects = [
        ...(await Promise.all(resources.map((resource) => resource.list()))).flat(),
        await kept.copy("a"),
      ];
      return objects.map(({ metadata }) => [metadata.uid, metadata.deletionTimestamp]);
    };
    const before = await stored();
    await bed.stopController();
    await helm("uninstall", "fedkit", "-n", system);
    expect(await bed.host.resource(builtInTypes.deployments).list({ namespace: system })).toEqual([]);
    expect(await stored()).toEqual(before);
  });
});

it("has one Deployment, a disruption budget and a schema, under Helm 3 too", async () => {
  const helm3 = await helmFor(bed, "3.19.0");
  const render = (...args) => helm3("template", "fedkit", chart, "--kube-version=1.29.4", ...args);
  const objects = parseYaml(await render("--set", "env.NODE_OPTIONS=a: b,nodeSelector.disk=ssd"));
  expect(objects.filter(({ kind }) => /Deployment|Budget/.test(kind))).toMatchObject([
    { kind: "PodDisruptionBudget" },
    {
      spec: {
        template: {
          spec: {
            nodeSelector: { disk: "ssd" },
            containers: [{ env: [{ name: "NODE_OPTIONS", value: "a: b" }] }],
          },
        },
      },
    },
  ]);
  await expect(render("--set", "replicas=3")).rejects.toThrow(/replicas/);
  await expect(render("--set", "scope=cluster")).rejects.toThrow(/scope/);
});

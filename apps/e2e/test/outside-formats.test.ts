// What other projects' newer releases, and stricter clusters, ask of fedkit.
import { dirname, join } from "node:path";
import { createCrd } from "@fedkit/crd-fixtures";
import { defaultTypes, kubefedTypes } from "@fedkit/federation-client";
import { importClusters, install } from "@fedkit/federation-client/admin";
import { dnsEndpoints } from "@fedkit/federation-core/api";
import { builtInTypes, customResourceDefinitions, formatYaml, parseYaml } from "@fedkit/kube-client";
import { describe, expect, it } from "vitest";
import { ControllerRun, binary } from "../testbed/binary.js";
import { helmFor } from "../testbed/helm.js";
import { hostKubeconfigWith } from "../testbed/logins.js";
import { eventually } from "../testbed/observe.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

// No garbage collector runs, so a record outlives its owner, as it does for a while on any cluster.
const bed = await Testbed.bare(["a"], {
  controllers: [],
  apiServerFlags: { "enable-admission-plugins": "OwnerReferencesPermissionEnforcement" },
});
const system = bed.federation.systemNamespace;
await install(bed.host);
await bed.configure(calmHealth);
await bed.join("a");
await bed.addDnsEndpointCrd();

const chart = join(dirname(dirname(binary)), "chart");
await (
  await helmFor(bed)
)("install", "fedkit", chart, "-n", system);
const path = `/api/v1/namespaces/${system}/serviceaccounts/fedkit/token`;
const { token } = (await bed.host.request({ method: "POST", path, body: { spec: {} } })).status;
const KUBECONFIG = await bed.file("kubeconfig", await hostKubeconfigWith(bed, token));
bed.controller = new ControllerRun([], { env: { KUBECONFIG } });
await bed.federation.waitForCluster("a");
const namespace = await bed.namespace();

const open = { type: "object", "x-kubernetes-preserve-unknown-fields": true };
const versionOf = (name, schema = open) => ({ name, served: true, schema: { openAPIV3Schema: schema } });

/** The first version is the stored one. */
async function serve(client, { group, kind, plural, namespaced }, ...versions) {
  await createCrd(client, {
    metadata: {
      name: `${plural}.${group}`,
      annotations: { "api-approved.kubernetes.io": "unapproved, for tests" },
    },
    spec: {
      group,
      scope: namespaced ? "Namespaced" : "Cluster",
      names: { kind, plural },
      versions: versions.map((version, index) => ({ ...version, storage: index === 0 })),
    },
  });
}

describe("with the chart's rights, under OwnerReferencesPermissionEnforcement", () => {
  const [clusterRecords, records] = ["ClusterPropagatedVersion", "PropagatedVersion"].map((kind) => ({
    group: "core.kubefed.io",
    version: "v1alpha1",
    kind,
    plural: `${kind.toLowerCase()}s`,
    namespaced: !kind.startsWith("Cluster"),
  }));
  const ownersOf = (type, ref) => async () =>
    (await bed.host.resource(type).find(ref))?.metadata.ownerReferences?.map(({ uid }) => uid);

  /** Creates the object twice, and expects the dependents to pass from the first to the second. */
  async function passesOn(type, metadata, template, dependents, prepare) {
    for (const round of [1, 2]) {
      const subject = await bed.create(type, metadata, { template });
      await subject.matching("a");
      await prepare?.(subject);
      const { uid } = (await subject.get()).metadata;
      for (const [dependent, name] of dependents)
        await eventually(ownersOf(dependent, { namespace: metadata.namespace, name })).toEqual([uid]);
      if (round === 2) break;
      await subject.patch({ metadata: { annotations: { "kubefed.io/orphan": "true" } } });
      await subject.delete();
      await subject.gone();
      await bed.clients.a.resource(type.target).delete(subject.ref);
    }
    expect(bed.controller.stdout).not.toMatch(/forbidden/i);
  }

  it("gives a cluster-scoped object that is made again the record of the old one", () =>
    passesOn(defaultTypes.clusterRoles, { name: "reader" }, { rules: [] }, [
      [clusterRecords, "clusterrole-reader"],
    ]));

  it("gives a Service that is made again the record, status and DNSEndpoint of the old one", async () => {
    const statusType = {
      ...kubefedTypes.serviceStatuses,
      pluralName: "federatedservicestatuses",
      scope: "Namespaced",
    };
    await bed.federation.typeConfigs.patch(bed.federation.systemRef("services"), {
      spec: { statusCollection: "Enabled", statusType },
    });
    await passesOn(
      defaultTypes.services,
      { namespace, name: "web", annotations: { "fedkit.io/dns": "web.example.com" } },
      { spec: { type: "LoadBalancer", ports: [{ port: 80 }] } },
      [
        [records, "service-web"],
        [kubefedTypes.serviceStatuses, "web"],
        [dnsEndpoints, "service-web"],
      ],
      (service) => service.editStatus("a", { loadBalancer: { ingress: [{ ip: "192.0.2.1" }] } }),
    );
  });

  it("keeps owners that block deletion, on the host and in a copy", async () => {
    const ownersIn = async (client) => {
      const { apiVersion, kind, metadata } = await client
        .resource(builtInTypes.namespaces)
        .get({ name: namespace });
      return [{ apiVersion, kind, name: metadata.name, uid: metadata.uid, blockOwnerDeletion: true }];
    };
    const [onHost, inMember] = await Promise.all([bed.host, bed.clients.a].map(ownersIn));
    const subject = await bed.create(
      defaultTypes.configMaps,
      { namespace, name: "owned", ownerReferences: onHost },
      { template: { metadata: { ownerReferences: inMember } } },
    );
    await subject.propagated();
    expect((await subject.get()).metadata.ownerReferences).toEqual(onHost);
    expect((await subject.copy("a")).metadata.ownerReferences).toEqual(inMember);
    await subject.delete();
    await subject.gone();
    expect(bed.controller.stdout).not.toMatch(/forbidden/i);
  });
});

it("gives a DNSEndpoint the annotations that external-dns filters by", async () => {
  const service = await bed.create(
    defaultTypes.services,
    { namespace, name: "db", annotations: { "fedkit.io/dns": "db.example.com", zone: "public" } },
    { template: { spec: { type: "LoadBalancer", ports: [{ port: 80 }] } } },
  );
  await service.matching("a");
  await service.editStatus("a", { loadBalancer: { ingress: [{ ip: "192.0.2.2" }] } });
  const metadata = async () =>
    (await bed.host.resource(dnsEndpoints).find({ namespace, name: "service-db" }))?.metadata;
  await eventually(metadata).toMatchObject({ annotations: { zone: "public" } });
  await service.patch({ metadata: { annotations: { zone: null } } });
  await eventually(metadata).not.toHaveProperty("annotations");
});

// A CRD stands in for each built-in kind that these servers are too old to have. Discovery shows a CRD only in
// a group that the server itself lacks, so all are in the group that 1.37 added.
describe("a kind of a newer Kubernetes", () => {
  const typeOf = (version, kind, namespaced = true) => ({
    group: "lifecycle.k8s.io",
    version,
    kind,
    plural: `${kind.toLowerCase()}s`,
    namespaced,
  });
  const fileOf = ({ group, version, kind }, metadata) =>
    bed.file("in.yaml", formatYaml({ apiVersion: `${group}/${version}`, kind, metadata, spec: { size: 1 } }));
  const apply = async (type) =>
    bed.succeed("apply", "-n", namespace, "-f", await fileOf(type, { name: "x" }), "--wait");
  const copyOf = (type) =>
    bed.clients.a.resource(type).find({ name: "x", namespace: type.namespaced ? namespace : undefined });
  const enabledVersion = async ({ plural, group }) =>
    (await bed.federation.typeConfigs.find(bed.federation.systemRef(`${plural}.${group}`)))?.spec.targetType
      .version;

  it("is applied although only the members serve it, and refused until they do", async () => {
    const type = typeOf("v1alpha1", "EvictionRequest");
    const refused = await bed.fedkit("apply", "-n", namespace, "-f", await fileOf(type, { name: "x" }));
    expect(refused.stdout + refused.stderr).toContain(
      "does not serve EvictionRequest in lifecycle.k8s.io/v1alpha1",
    );
    expect(await enabledVersion(type)).toBeUndefined();

    await serve(bed.clients.a, type, versionOf(type.version));
    await apply(type);
    expect(await copyOf(type)).toMatchObject({ spec: { size: 1 } });
  });

  it("is enabled at the manifest's version, and moves on when the host has dropped that", async () => {
    const older = typeOf("v2beta1", "Gizmo", false);
    const newer = { ...older, version: "v2" };
    await serve(bed.host, older, versionOf("v2"), versionOf("v2beta1"));
    await serve(bed.clients.a, older, versionOf("v2beta1"));
    await apply(older);
    expect(await enabledVersion(older)).toBe("v2beta1");

    const versions = [
      { ...versionOf("v2"), storage: true },
      { ...versionOf("v2beta1"), storage: false, served: false },
    ];
    for (const client of [bed.host, bed.clients.a])
      await client
        .resource(customResourceDefinitions)
        .patch({ name: "gizmos.lifecycle.k8s.io" }, { spec: { versions } });
    await eventually(() => bed.kubectl("api-versions")).not.toContain("lifecycle.k8s.io/v2beta1");
    await apply(newer);
    expect(await enabledVersion(newer)).toBe("v2");
  });

  it("reaches the members through federate --complete, although fedkit has never heard of it", async () => {
    const type = typeOf("v3", "Doodad");
    await serve(bed.clients.a, type, versionOf(type.version));
    const input = await fileOf(type, { namespace, name: "x" });
    const objects = parseYaml(await bed.succeed("federate", "--complete", "-f", input));
    const [crd, config, federated] = [
      "CustomResourceDefinition",
      "FederatedTypeConfig",
      "FederatedDoodad",
    ].map((kind) => objects.find((object) => object.kind === kind));
    await createCrd(bed.host, crd);
    await bed.federation.typeConfigs.create(config);
    await bed.kubectl("create", "-f", await bed.file("out.yaml", formatYaml(federated)));
    await eventually(() => copyOf(type)).toMatchObject({ spec: { size: 1 } });
  });
});

it("reads a ClusterProfile at whichever version the host serves", async () => {
  const type = {
    group: "multicluster.x-k8s.io",
    version: "v1alpha1",
    kind: "ClusterProfile",
    plural: "clusterprofiles",
    namespaced: true,
  };
  const offers = { type: "array", items: open };
  const withStatus = (properties) => ({
    type: "object",
    properties: { status: { type: "object", properties } },
  });
  const versions = [
    versionOf("v1alpha1", withStatus({ accessProviders: offers, credentialProviders: offers })),
    ...["v1alpha2", "v1beta1"].map((name) => versionOf(name, withStatus({ accessProviders: offers }))),
  ];
  await serve(bed.host, type, ...versions);
  for (const [name, field] of Object.entries({ current: "accessProviders", old: "credentialProviders" }))
    await bed.host.resource(type).create({ metadata: { namespace, name }, status: { [field]: [{ name }] } });

  // With no provider file, each problem names the provider that was read.
  const settings = {
    scope: "Cluster",
    clusterSources: [{ kind: "ClusterProfile", namespace, selector: {} }],
  };
  const providersRead = async () =>
    (await importClusters(bed.host, { settings })).problems.flatMap(
      ({ message }) => /named "(\w+)"/.exec(message)?.[1] ?? [],
    );
  expect((await providersRead()).sort()).toEqual(["current", "old"]);
  for (const only of ["v1alpha2", "v1beta1"]) {
    const served = versions.map((each, index) => ({
      ...each,
      storage: index === 0,
      served: each.name === only,
    }));
    await bed.host
      .resource(customResourceDefinitions)
      .patch({ name: `${type.plural}.${type.group}` }, { spec: { versions: served } });
    await eventually(() => bed.host.request({ path: `/apis/${type.group}` })).toMatchObject({
      versions: [{ version: only }],
    });
    await eventually(providersRead).toEqual(["current"]);
  }
});

// A host as KubeFed v0.10 leaves it, and the rules that it needs to start again.
import { coreCrds, defaultFederatedCrds, defaultTypes } from "@fedkit/federation-client";
import { defaultSystemNamespace, parseDuration, typeConfigFor } from "@fedkit/federation-core/api";
import { builtInTypes, customResourceDefinitions, waitUntilServed } from "@fedkit/kube-client";
import { hashesOf, propagatedVersions, versionOf } from "@fedkit/version-manager";
import { expect } from "vitest";

function withoutAdditions(schema) {
  const {
    properties,
    items,
    enum: choices,
    default: fallback,
    minimum,
    maxLength,
    pattern,
    ...rest
  } = schema;
  delete rest["x-kubernetes-validations"];
  const theirs = Object.entries(properties ?? {})
    .filter(([, field]) => !field.description?.endsWith("(fedkit only)"))
    .map(([name, field]) => [name, withoutAdditions(field)]);
  return {
    ...rest,
    ...(properties && { properties: Object.fromEntries(theirs) }),
    ...(items && { items: withoutAdditions(items) }),
  };
}

/** One of our CRDs without our fields, rules, columns and subresources. */
export function asStock(crd) {
  const { schema, subresources, additionalPrinterColumns, ...version } = crd.spec.versions[0];
  const stock = {
    ...version,
    subresources,
    schema: { openAPIV3Schema: withoutAdditions(schema.openAPIV3Schema) },
  };
  if (crd.spec.names.kind === "KubeFedCluster") stock.additionalPrinterColumns = additionalPrinterColumns;
  if (crd.spec.names.kind === "ReplicaSchedulingPreference") {
    delete stock.subresources;
    stock.schema.openAPIV3Schema.properties.status = { type: "object" };
  }
  return { ...crd, spec: { ...crd.spec, versions: [stock] } };
}

export const storedConfig = {
  scope: "Cluster",
  controllerDuration: { availableDelay: "20s", unavailableDelay: "1m0s", cacheSyncTimeout: "5m0s" },
  leaderElect: { leaseDuration: "15s", renewDeadline: "10s", retryPeriod: "5s", resourceLock: "configmaps" },
  featureGates: [
    { name: "PushReconciler", configuration: "Enabled" },
    { name: "RawResourceStatusCollection", configuration: "Disabled" },
    { name: "SchedulerPreferences", configuration: "Enabled" },
  ],
  clusterHealthCheck: { period: "1s", timeout: "5s", failureThreshold: 3, successThreshold: 1 },
  syncController: { maxConcurrentReconciles: 1, adoptResources: "Enabled" },
  statusController: { maxConcurrentReconciles: 1 },
};

/** Stock CRDs, and a Helm release named kubefed that owns the config and the default types. */
export async function installKubeFed(bed, helm, moreCrds = []) {
  await Promise.all(
    [...[...coreCrds(), ...defaultFederatedCrds()].map(asStock), ...moreCrds].map(async (crd) => {
      await bed.host.resource(customResourceDefinitions).create(crd);
      await waitUntilServed(bed.host, crd.metadata.name);
    }),
  );
  const objects = [
    {
      apiVersion: "core.kubefed.io/v1beta1",
      kind: "KubeFedConfig",
      metadata: { name: "kubefed" },
      spec: storedConfig,
    },
    { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "kubefed-controller" } },
    ...Object.values(defaultTypes).map(typeConfigFor),
  ];
  const chart = await bed.folder({
    "Chart.yaml": "{ apiVersion: v2, name: kubefed, version: 0.10.0 }",
    "templates/all.yaml": objects.map((object) => `---\n${JSON.stringify(object, null, 1)}\n`).join(""),
  });
  await helm("install", "kubefed", chart, "-n", defaultSystemNamespace, "--create-namespace");
}

/** A fail-closed webhook whose Service does not exist. Resolves with the function that removes it. */
export async function addDeadWebhook(bed, name, apiGroup, resources, type = builtInTypes.validatingWebhooks) {
  const webhook = {
    name: `${resources[0]}.${apiGroup}`,
    admissionReviewVersions: ["v1"],
    sideEffects: "None",
    failurePolicy: "Fail",
    clientConfig: { service: { namespace: defaultSystemNamespace, name: "kubefed-admission-webhook" } },
    namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": defaultSystemNamespace } },
    rules: [{ apiGroups: [apiGroup], apiVersions: ["*"], operations: ["CREATE", "UPDATE"], resources }],
  };
  await bed.host.resource(type).create({ metadata: { name }, webhooks: [webhook] });
  return () => bed.host.resource(type).delete({ name });
}

/** Stores a federated object, its copies and its version record, in the form of an entry of vectors/takeover.json. */
export async function restore(bed, { federated, copies, version }, moreTypes = []) {
  const { target, federated: kind } = [...Object.values(defaultTypes), ...moreTypes].find(
    (type) => type.federated.kind === federated.kind,
  );
  const objects = bed.host.resource(kind);
  const { namespace, name } = federated.metadata;
  const stored = await objects.create({
    ...federated,
    metadata: { finalizers: ["kubefed.io/sync-controller"], ...federated.metadata },
  });
  const status = federated.status ?? {
    observedGeneration: 1,
    conditions: [{ type: "Propagation", status: "True" }],
    clusters: Object.keys(copies).map((cluster) => ({ name: cluster })),
  };
  await objects.replace({ ...stored, status }, { subresource: "status" });

  const clusterVersions = [];
  for (const [clusterName, copy] of Object.entries(copies)) {
    const resource = bed.clients[clusterName].resource(target);
    let created = await resource.create(copy);
    const { managedFields } = copy.metadata;
    if (managedFields) created = await resource.patch(created.metadata, { metadata: { managedFields } });
    const { renderVersion } =
      version?.status.clusterVersions?.find((each) => each.clusterName === clusterName) ?? {};
    clusterVersions.push({ clusterName, version: versionOf(created), renderVersion });
  }
  const records = bed.host.resource(propagatedVersions);
  const owner = { apiVersion: stored.apiVersion, kind: stored.kind, name, uid: stored.metadata.uid };
  const record = await records.create({
    metadata: { namespace, name: `${target.kind.toLowerCase()}-${name}`, ownerReferences: [owner] },
  });
  const hashes = version?.status ?? hashesOf(stored);
  await records.replace({ ...record, status: { ...hashes, clusterVersions } }, { subresource: "status" });
}

/** What KubeFed's webhook and its controller's start demand of a KubeFedConfig. */
export function expectKubeFedToAccept({ spec }) {
  const { controllerDuration: delays, leaderElect: lease, clusterHealthCheck: health } = spec;
  const durations = [
    delays.availableDelay,
    delays.unavailableDelay,
    delays.cacheSyncTimeout,
    health.period,
    health.timeout,
  ];
  const [leaseMs, renewMs, retryMs] = [lease.leaseDuration, lease.renewDeadline, lease.retryPeriod].map(
    parseDuration,
  );
  const counts = [
    health.failureThreshold,
    health.successThreshold,
    spec.syncController.maxConcurrentReconciles,
    spec.statusController.maxConcurrentReconciles,
  ];
  for (const positive of [...durations.map(parseDuration), ...counts, retryMs])
    expect(positive).toBeGreaterThan(0);
  expect(leaseMs).toBeGreaterThan(renewMs);
  expect(renewMs).toBeGreaterThan(1.2 * retryMs);
  expect(spec.scope).toMatch(/^(Cluster|Namespaced)$/);
  expect(lease.resourceLock).toMatch(/^(configmaps|endpoints)$/);
  expect(spec.syncController.adoptResources).toMatch(/^(Enabled|Disabled)$/);
  expect(spec.featureGates).toEqual(
    storedConfig.featureGates.map(({ name }) => ({
      name,
      configuration: expect.stringMatching(/^(En|Dis)abled$/),
    })),
  );
}

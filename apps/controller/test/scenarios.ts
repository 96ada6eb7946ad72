// Generates fleets and what happens to them. A fleet is a flat record, so a change is just some of its fields.
import { defaultSystemNamespace } from "@fedkit/federation-core/api";
import fc from "fast-check";
import { deploymentOf, production } from "./memory-app.js";
import { everywhere, on } from "./memory-fleet.js";

const having = (matchLabels) => ({ clusterSelector: { matchLabels } });
const [inEurope, inAmerica] = [having({ region: "eu" }), having({ region: "us" })];

const oneOf = fc.constantFrom;
const mostly = (usual, ...others) => fc.oneof({ arbitrary: oneOf(usual), weight: 2 }, oneOf(...others));
const suspension = fc.integer({ min: 1, max: 16 }).map((draw) => draw === 8);
const somewhere = [inEurope, inAmerica, on("a"), on("a", "b"), on("b", "c", "d"), on()];

export const clusterNames = ["a", "b", "c", "d"];
const clusterFields = {
  labels: oneOf({ region: "eu" }, { region: "us" }, { region: "eu", ring: "canary" }),
  isSuspended: suspension,
};

/** By name. Each kind has one `field` that an edit of the template or an override sets. */
const objects = {
  settings: { kind: "ConfigMap", field: "/data/mark", templateOf: (mark) => ({ data: { mark } }) },
  web: { kind: "Deployment", field: "/spec/template/spec/containers/0/image", templateOf: deploymentOf },
  data: {
    kind: "PersistentVolumeClaim",
    field: "/spec/resources/requests/storage",
    templateOf: (storage) => ({ spec: { resources: { requests: { storage } } } }),
  },
};
const objectFields = {
  exists: mostly(true, false),
  version: oneOf("1", "2", "3"),
  placement: fc.oneof(oneOf(everywhere), oneOf(...somewhere)),
  overriddenIn: mostly(null, "a", "b"),
  isInApp: mostly(true, false),
  isOrphaning: fc.boolean(),
  isSuspended: suspension,
};

const prefixed = (owners, fields) =>
  Object.fromEntries(
    owners.flatMap((owner) => Object.entries(fields).map(([field, values]) => [`${owner}.${field}`, values])),
  );

/** All that the input of an apply says. */
const fields = {
  ...prefixed(clusterNames, clusterFields),
  ...prefixed(Object.keys(objects), objectFields),
  "namespace.placement": mostly(everywhere, inEurope, on("a", "b"), on("b", "c")),
  "namespace.isSuspended": suspension,
  "app.exists": mostly(true, false),
  "app.group": fc.oneof(oneOf(null), oneOf({ count: 1 }, { count: 2 }, inEurope, { ...inAmerica, count: 1 })),
  "app.isSuspended": suspension,
  "preference.exists": fc.boolean(),
  "preference.total": fc.integer({ min: 1, max: 12 }),
  "preference.weights": oneOf({ "*": 1 }, { a: 3, "*": 1 }, { a: 1, b: 2 }),
  "preference.rebalance": fc.boolean(),
  "autoscaler.exists": mostly(false, true),
  "autoscaler.bounds": oneOf([2, 8], [4, 8], [3, 12]),
};

const teams = fc
  .record(
    { placement: oneOf(inEurope, on("a", "b"), on("b", "c", "d")), serviceAccount: oneOf("deployer") },
    { requiredKeys: ["placement"] },
  )
  .map((team) => ({ ...team, ...(team.serviceAccount && { clusterRole: "admin" }) }));

/** One field gets a new value. Those that move copies do so most often. */
const change = fc.oneof(
  ...Object.entries(fields).map(([field, values]) => ({
    weight: /^(app|preference|namespace|autoscaler)\.|placement|exists/.test(field) ? 3 : 1,
    arbitrary: fc.record({ [field]: /isSuspended|exists/.test(field) ? fc.boolean() : values }),
  })),
);
const edits = fc
  .array(change, { minLength: 1, maxLength: 3 })
  .map((changes) => Object.assign({}, ...changes));

/** An accident goes past `apply`, so nobody approves the removals that it causes. */
const events = fc.oneof(
  { weight: 3, arbitrary: fc.record({ edit: edits, isPartial: fc.boolean() }) },
  fc.record({ relabel: oneOf("a", "b"), labels: clusterFields.labels }),
  fc.record({ team: teams }),
);

export const scenarios = fc.record({
  clusters: fc.integer({ min: 2, max: 4 }).map((count) => clusterNames.slice(0, count)),
  team: fc.option(teams, { freq: 2 }),
  fleet: fc.record(fields),
  history: fc.array(events, { maxLength: 6, size: "max" }),
  edit: edits,
});

/** What examples start from: every object in every cluster, with no app and no preference. */
export const plainFleet = {
  ...prefixed(clusterNames, { labels: { region: "eu" } }),
  ...prefixed(Object.keys(objects), { exists: true, version: "1", placement: everywhere, isInApp: true }),
  "namespace.placement": everywhere,
  "preference.total": 6,
  "preference.weights": { "*": 1 },
  "autoscaler.bounds": [2, 8],
};

/** The edit that ends every suspension. */
export const resumeAll = Object.fromEntries(
  Object.keys(fields).flatMap((field) => (field.endsWith(".isSuspended") ? [[field, false]] : [])),
);

/** The fields of one owner, without its prefix. */
const partOf = (fleet, owner) =>
  Object.fromEntries(
    Object.entries(fleet).flatMap(([field, value]) =>
      field.startsWith(`${owner}.`) ? [[field.slice(owner.length + 1), value]] : [],
    ),
  );

function manifest(apiVersion, kind, name, { isSuspended, isOrphaning, labels, namespace = "shop" }, spec) {
  const annotations = {
    ...(isSuspended && { "fedkit.io/suspended": "true" }),
    ...(isOrphaning && { "kubefed.io/orphan": "true" }),
  };
  return { apiVersion, kind, metadata: { namespace, name, labels, annotations }, spec };
}

const federated = (kind, ...rest) => manifest("types.kubefed.io/v1beta1", `Federated${kind}`, ...rest);

function clusterManifest(fleet, name) {
  const cluster = { ...partOf(fleet, name), namespace: defaultSystemNamespace };
  return manifest("core.kubefed.io/v1beta1", "KubeFedCluster", name, cluster);
}

/** An apply leaves the stored labels alone unless it gives some, so there is one even outside the app. */
const labelsFor = (fleet, isInApp) => ({
  shop: "true",
  ...(isInApp && fleet["app.exists"] && { "fedkit.io/app": "shop" }),
});

function objectManifest(fleet, name) {
  const { kind, field, templateOf } = objects[name];
  const { exists, version, placement, overriddenIn: clusterName, isInApp, ...marks } = partOf(fleet, name);
  const overrides = clusterName ? [{ clusterName, clusterOverrides: [{ path: field, value: "9" }] }] : [];
  const spec = { template: templateOf(version), placement, overrides };
  return exists && federated(kind, name, { ...marks, labels: labelsFor(fleet, isInApp) }, spec);
}

function appManifest({ exists, group, isSuspended }) {
  const spec = {
    rollout: { stages: [{ name: "america", ...inAmerica }, production] },
    ...(group && { placement: { groups: [{ name: "main", ...group }] } }),
  };
  return exists && manifest("fedkit.io/v1alpha1", "FleetApp", "shop", { isSuspended }, spec);
}

function preferenceManifest({ exists, total, weights, rebalance }) {
  const clusters = Object.fromEntries(Object.entries(weights).map(([name, weight]) => [name, { weight }]));
  const spec = { targetKind: "FederatedDeployment", totalReplicas: total, clusters, rebalance };
  return exists && manifest("scheduling.kubefed.io/v1alpha1", "ReplicaSchedulingPreference", "web", {}, spec);
}

function autoscalerManifest(fleet) {
  const { exists, bounds } = partOf(fleet, "autoscaler");
  const [minReplicas, maxReplicas] = bounds;
  const scaleTargetRef = { apiVersion: "apps/v1", kind: "Deployment", name: "web" };
  const spec = { template: { spec: { scaleTargetRef, minReplicas, maxReplicas } }, placement: everywhere };
  const labels = labelsFor(fleet, fleet["web.isInApp"]);
  return exists && federated("HorizontalPodAutoscaler", "scaler", { labels }, spec);
}

export function manifestsOf(fleet, clusters) {
  const namespace = partOf(fleet, "namespace");
  return [
    ...clusters.map((name) => clusterManifest(fleet, name)),
    federated("Namespace", "shop", namespace, { placement: namespace.placement }),
    appManifest(partOf(fleet, "app")),
    preferenceManifest(partOf(fleet, "preference")),
    autoscalerManifest(fleet),
    ...Object.keys(objects).map((name) => objectManifest(fleet, name)),
  ].filter(Boolean);
}

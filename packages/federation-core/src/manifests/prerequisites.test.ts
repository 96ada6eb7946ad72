import { keyOf, parseYaml, valueAt, type KubeObject } from "@fedkit/kube-client";
import { expect, it } from "vitest";
import type { Policy } from "../api/resources/policy.js";
import { federateManifests } from "./manifests.js";
import { withPrerequisites } from "./prerequisites.js";

const object = (apiVersion: string, kind: string, metadata = "name: x", body = "") =>
  parseYaml(`{apiVersion: ${apiVersion}, kind: ${kind}, metadata: {${metadata}}, ${body}}`)[0] as KubeObject;
const crd = (kind: string, versions = ["v1"]) =>
  object(
    "apiextensions.k8s.io/v1",
    "CustomResourceDefinition",
    `name: ${kind.toLowerCase()}s.example.com`,
    `spec: {group: example.com, scope: Cluster, names: {kind: ${kind}, plural: ${kind.toLowerCase()}s},
      versions: ${JSON.stringify(versions.map((name) => ({ name, served: name !== "v9" })))}}`,
  );

function complete(
  manifests: KubeObject[],
  options: { policy?: Policy; namespace?: string; systemNamespace?: string } = {},
) {
  return withPrerequisites(federateManifests(manifests, options).objects, { manifests, ...options });
}
const named = (objects: KubeObject[]) =>
  objects.map(({ kind, metadata: { name = "", namespace } }) => `${kind} ${keyOf({ namespace, name })}`);

it("puts what is needed first, and each object in its namespace", () => {
  const manifests = [
    object("rbac.authorization.k8s.io/v1", "Role"),
    object("rbac.authorization.k8s.io/v1", "Role", "name: z"),
    object("rbac.authorization.k8s.io/v1", "ClusterRole", "name: x, namespace: stray"),
  ];
  const objects = complete(manifests, { namespace: "shop", systemNamespace: "fed" });
  expect(named(objects)).toEqual([
    "Namespace shop",
    "CustomResourceDefinition federatedroles.types.kubefed.io",
    "FederatedTypeConfig fed/roles.rbac.authorization.k8s.io",
    "FederatedNamespace shop/shop",
    "FederatedRole shop/x",
    "FederatedRole shop/z",
    "FederatedClusterRole x",
  ]);
  expect(objects[3]?.spec).toEqual({ placement: { clusterSelector: { matchLabels: {} } } });
  expect(objects[3]?.metadata.annotations).toEqual({ "fedkit.io/update-strategy": "ServerSideApply" });
});

it.for([undefined, { rules: [] }])("gives a described namespace one home, with policy %j", (policy) => {
  const manifests = [
    object("v1", "Secret", "name: x, namespace: shop"),
    object("v1", "Namespace", "name: shop"),
  ];
  expect(named(complete(manifests, { policy }))).toEqual([
    "Namespace shop",
    "FederatedNamespace shop/shop",
    "FederatedSecret shop/x",
  ]);
});

it.for(["default", "kube-system", "kube-public", "kube-federation-system"])(
  "gives %s no Namespace",
  (name) => {
    const objects = complete([object("v1", "Namespace", `name: ${name}`)], { policy: { rules: [] } });
    expect(named(objects)).toEqual([`FederatedNamespace ${name}/${name}`]);
  },
);

it("serves hand-written objects too, and repeats no type config", () => {
  const manifests = [
    object("types.kubefed.io/v1beta1", "FederatedStatefulSet", "name: x", "spec: {template: {}}"),
    object("scheduling.kubefed.io/v1alpha1", "ReplicaSchedulingPreference"),
    object("core.kubefed.io/v1beta1", "FederatedTypeConfig", "name: statefulsets.apps"),
  ];
  expect(named(complete(manifests))).toEqual([
    "CustomResourceDefinition federatedstatefulsets.types.kubefed.io",
    "FederatedTypeConfig kube-federation-system/statefulsets.apps",
    "FederatedNamespace default/default",
    "FederatedStatefulSet default/x",
    "ReplicaSchedulingPreference default/x",
  ]);
});

it.for([
  [["v1", "v2beta1", "v9"], "v1"],
  [["v2", "v10"], "v10"],
  [["edge", "v2alpha1", "v1beta1", "v1beta2"], "v1beta2"],
] as const)("targets the version of %j that a server prefers", ([versions, preferred]) => {
  const objects = complete([crd("Widget", [...versions]), object(`example.com/${versions[0]}`, "Widget")]);
  const config = objects.find(
    ({ kind, metadata }) => kind === "FederatedTypeConfig" && metadata.name === "widgets.example.com",
  );
  expect(valueAt(config, "spec", "targetType")).toMatchObject({ version: preferred, scope: "Cluster" });
});

it("reports every type that it can't provide, once", () => {
  const manifests = [
    object("apps/v1", "Deploymnet"),
    object("apps/v1", "Deploymnet", "name: z"),
    object("authentication.k8s.io/v1", "TokenReview"),
    crd("Service"),
    object("example.com/v1", "Service"),
    object("v1", "Secret"),
  ];
  expect(() => complete(manifests, { namespace: "Shop" })).toThrow(
    expect.objectContaining({
      problems: [
        /kind Deploymnet in apps\/v1 can't be known/,
        /TokenReview can't be federated/,
        /services and services.example.com can't both/,
        /Namespace "Shop" must/,
      ].map((pattern) => expect.stringMatching(pattern)),
    }),
  );
});

it("takes a custom kind without its CRD for one that the platform provides", () => {
  const route = object("networking.istio.io/v1", "VirtualService");
  const objects = complete([route], { namespace: "shop", policy: { rules: [], app: { name: "shop" } } });
  expect(named(objects).sort()).toEqual([
    "FederatedNamespace shop/shop",
    "FederatedVirtualService shop/x",
    "FleetApp shop/shop",
    "Namespace shop",
  ]);
  expect(() => complete([object("serving.knative.dev/v1", "Service")])).toThrow(
    /has the name of another type/,
  );
});

const targetsIn = (objects: KubeObject[]) =>
  objects.flatMap((each) => valueAt(each, "spec", "targetType") ?? []);

it.for([
  ["admissionregistration.k8s.io", "MutatingAdmissionPolicy", ["v1"], "v1"],
  ["admissionregistration.k8s.io", "MutatingAdmissionPolicy", ["v1beta1"], "v1beta1"],
  ["admissionregistration.k8s.io", "MutatingAdmissionPolicy", ["v1alpha1", "v1"], "v1"],
  ["resource.k8s.io", "DeviceClass", ["v1beta1"], "v1beta1"],
  ["networking.k8s.io", "ServiceCIDR", ["v1beta1", "v1"], "v1"],
  ["storage.k8s.io", "StorageClass", ["v2"], "v2"],
  ["autoscaling", "HorizontalPodAutoscaler", ["v1"], "v2"],
  ["autoscaling", "HorizontalPodAutoscaler", ["v3"], "v3"],
  ["batch", "CronJob", ["v1beta1"], "v1"],
] as const)("enables %s %s, written in %j, at %s", ([group, kind, written, version]) => {
  const manifests = written.map((each) => object(`${group}/${each}`, kind, `name: ${each}`));
  expect(targetsIn(complete(manifests))).toMatchObject([{ group, kind, version }]);
});

it.for([
  ["scheduling.k8s.io/v1beta1", "Workload", "name: x", "workloads", "Namespaced", 0],
  ["scheduling.k8s.io/v1", "PodGroup", "name: x", "podgroups", "Namespaced", 0],
  ["lifecycle.k8s.io/v1alpha1", "EvictionRequest", "name: x", "evictionrequests", "Namespaced", 0],
  [
    "resource.k8s.io/v1alpha3",
    "ResourcePoolStatusRequest",
    "name: x, namespace: a",
    "resourcepoolstatusrequests",
    "Cluster",
    0,
  ],
  ["apps/v1", "SleepPolicy", "name: x, namespace: a", "sleeppolicies", "Namespaced", 1],
  ["node.k8s.io/v1alpha1", "PowerClass", "name: x", "powerclasses", "Cluster", 1],
] as const)("provides the newer kind %s %s", ([apiVersion, kind, metadata, pluralName, scope, assumed]) => {
  const manifests = [object(apiVersion, kind, metadata)];
  const warnings: string[] = [];
  const onWarning = (text: string) => warnings.push(text);
  const objects = withPrerequisites(federateManifests(manifests).objects, { manifests, onWarning });
  const [group, version] = apiVersion.split("/");
  expect(targetsIn(objects)).toEqual([{ group, version, kind, pluralName, scope }]);
  expect(warnings).toHaveLength(assumed);
});

it("takes an unknown kind's plural and scope from a type config in the input", () => {
  const spec =
    "spec: {targetType: {group: apps, version: v1, kind: Chassis, pluralName: chassis, scope: Namespaced}}";
  const config = object("core.kubefed.io/v1beta1", "FederatedTypeConfig", "name: chassis.apps", spec);
  expect(named(complete([object("apps/v1", "Chassis"), config]))).toEqual([
    "CustomResourceDefinition federatedchassis.types.kubefed.io",
    "FederatedTypeConfig kube-federation-system/chassis.apps",
    "FederatedNamespace default/default",
    "FederatedChassis default/x",
  ]);
});

it("does not take a platform's kind for the newer built-in one of its name", () => {
  const manifests = [
    object("kueue.x-k8s.io/v1beta1", "Workload"),
    object("types.kubefed.io/v1beta1", "FederatedPodGroup", "name: x", "spec: {template: {}}"),
  ];
  expect(targetsIn(complete(manifests))).toEqual([]);
});

import { describe, expect, it } from "vitest";
import { defaultTypes } from "../api/resources/federated-type.js";
import { renderCopy } from "../render/render.js";
import { renderHashes } from "../render/render-inputs.js";
import { federateManifests } from "./manifests.js";

const map = {
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: "web.conf", labels: { tier: "front" } },
  data: { a: "0" },
  list: [],
};
const deployment = {
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web", namespace: "shop" },
  spec: { replicas: 6 },
};
const convert = (rules, ...manifests) => federateManifests(manifests, { policy: { rules } }).objects;
const only = (name) => ({ clusters: [{ name }] });
const eu = { matchLabels: { region: "eu" } };
const set = (value, path = "/data/a", op?) => [{ op, path, value }];

it.for([
  [{ kind: "configmap" }, true],
  [{ kind: ["Secret", "ConfigMap"], name: "web*" }, true],
  [{ labels: { tier: "front" } }, true],
  [{ name: "web" }, false],
  [{ name: "web-conf" }, false],
  [{ name: "w.b.conf" }, false],
  [{ kind: "ConfigMap", labels: { tier: "back" } }, false],
])("the match %j is %s", ([match, matches]) => {
  const [{ spec }] = convert(
    [{ placement: only("a") }, { match, optional: true, placement: only("b") }],
    map,
  );
  expect(spec.placement).toEqual(only(matches ? "b" : "a"));
});

it("applies overrides by label in order, then those by name", () => {
  const [object] = convert(
    [
      {
        overrides: [
          { clusterName: "paris", clusterOverrides: set("first") },
          { clusterSelector: {}, clusterOverrides: set("all") },
        ],
      },
      {
        overrides: [
          { clusterSelector: eu, clusterOverrides: set("eu") },
          { clusterName: "paris", clusterOverrides: set("paris") },
        ],
      },
    ],
    map,
  );
  const valueIn = (cluster, region) =>
    renderCopy({ type: defaultTypes.configMaps, object, cluster, clusterLabels: { region } }).data.a;
  expect([valueIn("ohio", "us"), valueIn("rome", "eu"), valueIn("paris", "eu")]).toEqual([
    "all",
    "eu",
    "paris",
  ]);

  const digest = (region) =>
    renderHashes({ type: defaultTypes.configMaps, object }, [{ name: "a", labels: { region } }])
      .inputsVersion;
  expect(digest("us")).toBe(digest("ap"));
  expect(digest("us")).not.toBe(digest("eu"));
});

it("keeps both of two appends for one cluster", () => {
  const append = (value) => ({
    overrides: [{ clusterName: "a", clusterOverrides: set(value, "/list/-", "add") }],
  });
  const [object] = convert([append(1), append(2)], map);
  expect(renderCopy({ type: defaultTypes.configMaps, object, cluster: "a" }).list).toEqual([1, 2]);
});

it("turns replicas into a preference, and leaves the scheduler's fields out", () => {
  const overrides = [{ clusterName: "a", clusterOverrides: set(true, "/spec/paused") }];
  const [object, preference] = convert(
    [
      {
        placement: { clusterSelector: eu },
        overrides,
        replicas: { clusters: { a: { weight: 2 }, "*": {} } },
      },
    ],
    deployment,
  );
  expect(object.spec).toEqual({
    placement: { clusterSelector: eu },
    overrideRules: overrides,
    template: { spec: { replicas: 0 } },
  });
  expect(preference).toMatchObject({
    metadata: deployment.metadata,
    spec: {
      totalReplicas: 6,
      intersectWithClusterSelector: true,
      clusters: { a: { weight: 2 }, "*": { weight: 1 } },
    },
  });
});

it.for([
  [[{}, { match: { name: "wbe" } }], deployment, /Rule 2 matches no object/],
  [[{ replicas: {} }], map, /no spec\.replicas/],
  [[{ replicas: {}, placement: only("a") }], deployment, /names clusters/],
  [[{ placement: { clusterSelector: { matchLabels: { "a b": "c" } } } }], map, /Rule 1: Label selector/],
  [
    [{ overrides: [{ clusterName: "a", clusterOverrides: set(1, "/spce/replicas") }] }],
    deployment,
    /Rule 1 does not fit Deployment shop\/web/,
  ],
  [[], { ...map, metadata: { name: "system:web" } }, /can't be federated/],
])("refuses %j", ([rules, manifest, message]) => expect(() => convert(rules, manifest)).toThrow(message));

describe("a manifest", () => {
  const annotated = (annotations) => ({
    ...map,
    metadata: { name: "a", annotations, finalizers: ["example.com/x"] },
  });

  it("keeps its API version where there is a choice", () => {
    const versionOf = (apiVersion) =>
      federateManifests([{ ...map, kind: "Widget", apiVersion }]).objects[0].spec.template.apiVersion;
    expect(["apps/v1", "autoscaling/v1", "example.com/v1"].map(versionOf)).toEqual([
      undefined,
      "autoscaling/v1",
      "example.com/v1",
    ]);
  });

  it("gives its federated object the annotations that are meant for the host", () => {
    const marks = { "fedkit.io/dns": "true", "helm.sh/resource-policy": "keep" };
    const [{ metadata, spec }] = federateManifests([annotated(marks)]).objects;
    expect(metadata.annotations).toMatchObject(marks);
    expect(spec.template.metadata.annotations).toEqual({ "helm.sh/resource-policy": "keep" });
  });

  it("is applied on the server unless the policy or the manifest says otherwise", () => {
    const strategyOf = (rules, annotations?) =>
      convert(rules, annotated(annotations))[0].metadata.annotations["fedkit.io/update-strategy"];
    expect([
      strategyOf([]),
      strategyOf([{ updateStrategy: "Replace" }]),
      strategyOf([], { "fedkit.io/update-strategy": "Replace" }),
    ]).toEqual(["ServerSideApply", "Replace", "Replace"]);
  });

  it("has its losses noted on its federated object under Helm", () => {
    const { objects } = federateManifests([annotated()], { forHelm: true });
    expect(objects.at(-1).metadata.annotations["fedkit.io/not-carried"]).toContain("metadata.finalizers");
  });

  it("that a policy skips is not even checked", () => {
    const broken = { ...deployment, spec: { replicas: "4" } };
    const rules = [
      { match: { name: "web" }, placement: only("a") },
      { match: { kind: "Deployment" }, skip: true },
    ];
    expect(convert(rules, broken, map).map(({ kind }) => kind)).toEqual(["FederatedConfigMap"]);
  });

  it("gets retainReplicas only if it has replicas", () => {
    expect(
      convert([{ retainReplicas: true }], deployment, map).map(({ spec }) => spec.retainReplicas),
    ).toEqual([true, undefined]);
  });
});

it("reports every problem of an input", () => {
  const manifests = [
    { ...deployment, spec: { replicas: "4" } },
    { ...map, metadata: { name: "A:b" } },
  ];
  expect(() => convert([{ match: { name: "none" } }], ...manifests)).toThrow(
    expect.objectContaining({
      problems: [/spec\.replicas/, /A:b can't be federated/, /matches no object/].map((text) =>
        expect.stringMatching(text),
      ),
    }),
  );
});

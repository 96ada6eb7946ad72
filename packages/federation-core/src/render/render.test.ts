import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { RenderError } from "../api/failure.js";
import { defaultTypes, federatedTypeFor } from "../api/resources/federated-type.js";
import { planCopy, planRemoval } from "../copies/draft.js";
import { unjudgedRulesOf } from "./overrides.js";
import { redact } from "./redact.js";
import { renderCopy } from "./render.js";
import { renderHashes } from "./render-inputs.js";

const { configMaps, deployments, services, jobs, clusterRoles, serviceAccounts, secrets } = defaultTypes;
const managed = { "kubefed.io/managed": "true" };
const ref = { namespace: "shop", name: "web" };
const inputFor = (type, spec, rest = {}) => ({
  type,
  object: { metadata: ref, spec },
  cluster: "a",
  adoptResources: true,
  ...rest,
});
const render = (...args) => renderCopy(inputFor(...args));
const patched = (...clusterOverrides) => ({ overrides: [{ clusterName: "a", clusterOverrides }] });

it("names, types and labels a copy, and drops what KubeFed drops", () => {
  const metadata = {
    name: "other",
    uid: "1",
    labels: { app: "web" },
    annotations: { a: "1" },
    finalizers: ["f"],
  };
  expect(render(configMaps, { template: { metadata, data: { a: "1" } } })).toEqual({
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { ...ref, labels: { app: "web", ...managed } },
    data: { a: "1" },
  });
});

describe("retention", () => {
  const claims = federatedTypeFor({
    ...configMaps.target,
    kind: "PersistentVolumeClaim",
    plural: "persistentvolumeclaims",
  });
  const generated = {
    selector: { matchLabels: { "controller-uid": "1" } },
    template: { metadata: { labels: { "job-name": "web" } } },
  };

  it.for([
    [
      "a Service's address",
      services,
      { spec: { clusterIP: "10.0.0.9" } },
      { spec: { clusterIP: "10.0.0.1" } },
    ],
    [
      "a node port",
      services,
      { spec: { ports: [{ port: 80 }] } },
      { spec: { ports: [{ port: 80, nodePort: 30001 }] } },
    ],
    ["a Job's generated selector", jobs, {}, { spec: generated }],
    ["a Job's defaulted completions", jobs, { spec: { parallelism: 2 } }, { spec: { completions: 1 } }],
    ["aggregated rules", clusterRoles, { aggregationRule: {} }, { rules: [{ verbs: ["get"] }] }],
    ["a ServiceAccount's secrets", serviceAccounts, { secrets: [] }, { secrets: [{ name: "token" }] }],
    ["a claim's volume", claims, {}, { spec: { volumeName: "pv-1" } }],
    [
      "finalizers and owners",
      configMaps,
      {},
      { metadata: { finalizers: ["f"], ownerReferences: [{ uid: "1" }] } },
    ],
  ])("keeps %s", ([, type, template, held]) => {
    expect(render(type, { template }, { copy: { metadata: {}, ...held } })).toMatchObject(held);
  });

  it("lets a node port that the author wrote win", () => {
    const port = (nodePort) => ({ spec: { ports: [{ port: 80, protocol: "TCP", nodePort }] } });
    expect(
      render(services, { template: port(30002) }, { copy: { metadata: {}, ...port(30001) } }),
    ).toMatchObject(port(30002));
  });

  it("lets an override beat retained replicas", () => {
    const copy = { metadata: {}, spec: { replicas: 7 } };
    expect(render(deployments, { retainReplicas: true }, { copy }).spec.replicas).toBe(7);
    expect(
      render(
        deployments,
        { retainReplicas: true, ...patched({ path: "/spec/replicas", value: 2 }) },
        { copy },
      ).spec.replicas,
    ).toBe(2);
  });
});

describe("annotations", () => {
  const copy = { metadata: { annotations: { theirs: "1" } } };

  it("merges an override of them all with the member's", () => {
    const { metadata } = render(
      configMaps,
      patched({ path: "/metadata/annotations", value: { ours: "1" } }),
      { copy },
    );
    expect(metadata.annotations).toEqual({ theirs: "1", ours: "1", "fedkit.io/owned-annotations": "ours" });
  });

  it("can remove the member's any number of times", () => {
    const spec = patched({ op: "remove", path: "/metadata/annotations/theirs" });
    const once = render(configMaps, spec, { copy });
    expect(once.metadata.annotations).toBeUndefined();
    expect(render(configMaps, spec, { copy: once })).toEqual(once);
  });

  it("change the digest only where the mode matters", () => {
    const digest = (annotations, templateAnnotations) =>
      renderHashes(inputFor(configMaps, { template: { metadata: { annotations } } }, { templateAnnotations }))
        .inputsVersion;
    expect([digest({ a: "1" }, "Drop"), digest({}, "Propagate")]).toEqual([undefined, undefined]);
    expect(digest({ a: "1" }, "Propagate")).toMatch(/^\w{32}$/);
  });
});

it("never aims a copy at another object or type, whatever the overrides", () => {
  const path = fc.constantFrom(
    "",
    "/metadata",
    "metadata/name",
    "/metadata/name",
    "/metadata/namespace",
    "/kind",
    "x/kind",
    "/apiVersion",
    "/metadata/labels",
  );
  const value = fc.oneof(
    fc.jsonValue(),
    fc.constantFrom(
      { name: "x", namespace: "kube-system" },
      { kind: "Secret", metadata: ref },
      "apps/v1",
      "../v1",
    ),
  );
  const patch = fc.record({ op: fc.constantFrom("add", "remove", "replace"), path, value });
  const property = fc.property(fc.array(patch, { maxLength: 3 }), (patches) => {
    const step = planCopy(inputFor(configMaps, patched(...patches)));
    if (step.action === "wait") expect(step.status).toBe("ApplyOverridesFailed");
    else
      expect(step.desired).toMatchObject({
        kind: "ConfigMap",
        apiVersion: expect.stringMatching(/^[a-z0-9-]+$/),
        metadata: { ...ref, labels: managed },
      });
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

it("refuses a template that is no object", () => {
  expect(() => render(configMaps, { template: { metadata: "x" } })).toThrow(RenderError);
});

describe("the decision", () => {
  const spec = { template: { spec: { replicas: 1 } } };
  const held = (metadata = {}) => ({
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { ...ref, uid: "1", generation: 4, labels: managed, ...metadata },
    spec: { replicas: 1, paused: false },
  });
  const recorded = { version: "gen:4", uid: "1" };

  it.for([
    ["no copy", {}, "create"],
    ["the recorded version", { copy: held(), recorded }, "keep"],
    ["KubeFed's record, which has no UID", { copy: held(), recorded: { version: "gen:4" } }, "keep"],
    ["no record", { copy: held() }, "update"],
    ["a later generation", { copy: held({ generation: 5 }), recorded }, "update"],
    ["a re-created copy at the same generation", { copy: held({ uid: "2" }), recorded }, "update"],
    ["a label added by hand", { copy: held({ labels: { ...managed, x: "1" } }), recorded }, "update"],
    ["someone else's object", { copy: held({ labels: {} }) }, "update"],
    ["the same, with adoption off", { copy: held({ labels: {} }), adoptResources: false }, "wait"],
    ["a terminating copy", { copy: held({ deletionTimestamp: "now" }) }, "wait"],
  ])("given %s", ([, rest, action]) => {
    expect(planCopy(inputFor(deployments, spec, rest)).action).toBe(action);
  });

  it("makes no write to add a key of our own to KubeFed's copy", () => {
    const withAnnotation = { ...spec, ...patched({ path: "/metadata/annotations", value: { a: "1" } }) };
    expect(
      planCopy(inputFor(deployments, withAnnotation, { copy: held({ annotations: { a: "1" } }), recorded }))
        .action,
    ).toBe("keep");
  });

  it.for([
    [{ copy: held() }, "delete"],
    [{ copy: held(), orphan: true }, "unlabel"],
    [{ copy: held(), isHostNamespace: true }, "unlabel"],
    [{ copy: held({ labels: {} }) }, "none"],
    [{ copy: held({ deletionTimestamp: "now" }) }, "wait"],
  ])("on removal, case %#", ([{ orphan, ...observed }, action]) => {
    expect(planRemoval({ orphan }, observed).action).toBe(action);
  });
});

it("takes a Secret's values out of a member's message", () => {
  const secret = { data: { a: btoa("hunter2") }, stringData: { b: "swordfish" } };
  expect(redact(`bad hunter2 ${btoa("hunter2")} ${btoa("swordfish")}`, secrets.target, secret)).toBe(
    "bad [redacted] [redacted] [redacted]",
  );
});

it("tells which rules it could not judge without the cluster's labels", () => {
  const clusterOverrides = [{ path: "/data/size", value: "small" }];
  const edge = { matchLabels: { tier: "edge" } };
  const overrideRules = [
    { clusterSelector: {}, clusterOverrides: [] },
    { clusterSelector: edge, clusterOverrides },
    { clusterName: "b", clusterSelector: edge, clusterOverrides },
  ];
  const spec = { template: { data: { size: "large" } }, overrideRules };
  const blind = render(configMaps, spec);
  expect(unjudgedRulesOf(blind)).toEqual([1]);
  expect(JSON.stringify(blind)).toBe(JSON.stringify(render(configMaps, spec, { clusterLabels: {} })));

  const judged = render(configMaps, spec, { clusterLabels: edge.matchLabels });
  expect([judged.data.size, unjudgedRulesOf(judged)]).toEqual(["small", []]);
});

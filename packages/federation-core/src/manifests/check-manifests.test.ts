import { builtInTypes, parseYaml, type KubeObject } from "@fedkit/kube-client";
import { describe, expect, it } from "vitest";
import { builtInTypeOf } from "./built-in-kinds.js";
import { checkManifests } from "./check-manifests.js";

const object = (apiVersion: string, kind: string, body = "") =>
  parseYaml(`{apiVersion: ${apiVersion}, kind: ${kind}, metadata: {name: x}, ${body}}`)[0] as KubeObject;
const deployment = (spec: string) => object("apps/v1", "Deployment", `spec: ${spec}`);
const pod = (container: string) => object("v1", "Pod", `spec: {containers: [${container}]}`);
const nothing = { problems: [], warnings: [] };

describe("built-in kinds", () => {
  it.for([
    [object("v1", "Configmap"), "Configmap x has its kind in the wrong case. Write ConfigMap."],
    [object("apps/v1", "deployment"), "Write Deployment."],
    [object("v1", "Deployment"), "Deployment x has apiVersion v1, which has no such kind. Write apps/v1."],
    [object("app/v1", "Statefulset"), "Write apps/v1, and kind StatefulSet."],
    [object("extensions/v1beta1", "Ingress"), "Write networking.k8s.io/v1."],
    [
      deployment('{replicas: "4"}'),
      "In Deployment x, spec.replicas must be a whole number, but is text. Remove its quotes.",
    ],
    [deployment("{replicas: 1.5}"), "but is a fraction."],
    [deployment("{replicas: 99999999999}"), "but is a number beyond 32 bits."],
    [deployment('{paused: "true"}'), "must be true or false, but is text. Remove its quotes."],
    [deployment("[]"), "spec must be a map, but is a list."],
    [
      deployment("{selector: {matchLabels: {a.b/c: no}}}"),
      'matchLabels["a.b/c"] must be text, but is a boolean.',
    ],
    [
      pod("{env: [{name: A, value: 1}]}"),
      "spec.containers[0].env[0].value must be text, but is a number. Put",
    ],
    [pod("{args: run}"), "args must be a list, but is text."],
    [pod("{resources: {limits: {cpu: true}}}"), "limits.cpu must be a quantity"],
    [pod("{livenessProbe: {tcpSocket: {port: 0.5}}}"), "port must be a whole number or text"],
  ] as const)("has problem %#", ([manifest, message]) => {
    expect(checkManifests([manifest])).toEqual({
      problems: [expect.stringContaining(message)],
      warnings: [],
    });
  });

  it.for([
    [
      deployment("{replica: 1}"),
      /^In Deployment x, spec.replica is not a field that Kubernetes [\d.]+ knows/,
    ],
    [deployment("{constructor: 1}"), /spec.constructor is not a field/],
    [object("v1", "Secret", "stringdata: {}"), /Did you mean stringData\?$/],
    [
      object("batch/v1beta1", "CronJob", "spec: 1"),
      /batch\/v1beta1, which .* does not serve. It serves v1.$/,
    ],
    [object("apps/v1", "Deploymnet"), /lacks in apps\/v1/],
  ] as const)("has warning %#", ([manifest, message]) => {
    expect(checkManifests([manifest])).toEqual({ problems: [], warnings: [expect.stringMatching(message)] });
  });

  it.for([
    deployment("{replicas: null, template: {metadata: {creationTimestamp: null}}}"),
    deployment("{strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}}"),
    pod("{resources: {limits: {cpu: 0.5, memory: 1Gi, pods: 9223372036854775807}}}"),
    object("batch/v1", "Job", "spec: {activeDeadlineSeconds: 9223372036854775807}, status: {odd: 1}"),
    object("apps/v1", "ControllerRevision", "data: {any: [thing]}"),
    object("admissionregistration.k8s.io/v1", "MutatingAdmissionPolicy", "spec: {}"),
    object("scheduling.k8s.io/v1beta1", "Workload", "spec: {}"),
    object("events.k8s.io/v1", "Event", "note: hello"),
    object("serving.example.com/v1", "Service", "spec: {ports: 1}"),
    object("types.kubefed.io/v1beta1", "FederatedDeployment", "spec: {template: {}}"),
  ])("accepts manifest %#", (manifest) => {
    expect(checkManifests([manifest])).toEqual(nothing);
  });

  it("reports every object, and quotes no value", () => {
    const secret = object("v1", "Secret", "stringData: {pin: 73914}, immutable: hunter2, extra: hunter2");
    const findings = checkManifests([secret, deployment("1")]);
    expect([findings.problems.length, findings.warnings.length]).toEqual([3, 1]);
    expect(JSON.stringify(findings)).not.toMatch(/73914|hunter2/);
  });

  it("counts what is past twenty problems in one object", () => {
    const { problems } = checkManifests([pod(`{args: [${"1,".repeat(50)}]}`)]);
    expect(problems.slice(20)).toEqual(["Pod x has 30 more values of the wrong type."]);
  });

  it("agrees with the types that fedkit itself uses", () => {
    for (const type of Object.values(builtInTypes)) {
      const apiVersion = [type.group, type.version].filter(Boolean).join("/");
      expect(builtInTypeOf(apiVersion, type.kind)).toEqual(type);
    }
    expect(builtInTypeOf("v1", "Deployment")).toBeUndefined();
  });
});

describe("custom kinds", () => {
  const crd = object(
    "apiextensions.k8s.io/v1",
    "CustomResourceDefinition",
    `spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [
      {name: v0, served: false},
      {name: v1, served: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {
        size: {type: integer},
        port: {x-kubernetes-int-or-string: true},
        tags: {type: object, additionalProperties: {type: string}},
        free: {x-kubernetes-preserve-unknown-fields: true},
        rows: {type: array, x-kubernetes-preserve-unknown-fields: true, items: {type: object}},
        open: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {count: {type: number}}},
        inner: {type: object, x-kubernetes-embedded-resource: true, properties: {data: {type: string}}}}}}}}}]}`,
  );
  const widget = (spec: string) => object("example.com/v1", "Widget", `spec: ${spec}`);

  it("accepts what the CRD allows, wherever in the input that is", () => {
    const spec = `{size: 9223372036854775807, port: http, tags: {a: b}, free: [1], rows: [{a: 1}], open: {a: 1},
      inner: {apiVersion: v1, kind: Pod, metadata: {name: p}}}`;
    expect(checkManifests([widget(spec), crd])).toEqual(nothing);
  });

  it.for([
    [widget('{size: "1"}'), "spec.size must be a whole number"],
    [widget("{tags: {a: 1}}"), "spec.tags.a must be text"],
    [widget("{open: {count: many}}"), "spec.open.count must be a number"],
    [widget("{inner: {metadata: {name: 1}}}"), "spec.inner.metadata.name must be text"],
    [object("example.com/v1", "WIDGET"), "Write Widget."],
    [object("v1", "Widget"), "Write example.com/v1."],
    [object("example.com/v0", "Widget"), "which its CRD does not serve. It serves v1."],
  ] as const)("has problem %#", ([manifest, message]) => {
    expect(checkManifests([crd, manifest]).problems).toEqual([expect.stringContaining(message)]);
  });

  it("warns of a field that the server would prune", () => {
    expect(checkManifests([crd, widget("{Size: 1}")]).warnings).toEqual([
      "In Widget x, spec.Size is not a field that its CRD knows. Did you mean size?",
    ]);
  });

  it("blames a malformed CRD, and not its objects", () => {
    const broken = { ...crd, spec: { ...(crd.spec as object), versions: "v1" } };
    expect(checkManifests([broken, widget("1")]).problems).toEqual([
      "In CustomResourceDefinition x, spec.versions must be a list, but is text.",
    ]);
  });
});

import { describe, expect, it } from "vitest";
import { federateObject } from "./federate.js";

const written = (apiVersion, kind, body, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name: "x", ...metadata },
  ...body,
});
const stored = (apiVersion, kind, body, metadata = {}) =>
  written(apiVersion, kind, body, { uid: "1", ...metadata });
const templateOf = (source) => federateObject(source).object.spec.template;

it("keeps labels, annotations and unknown fields, and opts in to the annotations", () => {
  const metadata = {
    namespace: "shop",
    labels: { app: "x", "kubefed.io/managed": "true" },
    annotations: {
      note: "hi",
      "kubectl.kubernetes.io/last-applied-configuration": "{}",
      "deployment.kubernetes.io/revision": "3",
    },
  };
  expect(federateObject(stored("apps/v1", "Deployment", { novel: 2n ** 62n, status: {} }, metadata))).toEqual(
    {
      object: {
        apiVersion: "types.kubefed.io/v1beta1",
        kind: "FederatedDeployment",
        metadata: {
          name: "x",
          namespace: "shop",
          annotations: { "fedkit.io/template-annotations": "Propagate" },
        },
        spec: {
          placement: { clusterSelector: { matchLabels: {} } },
          template: { metadata: { labels: { app: "x" }, annotations: { note: "hi" } }, novel: 2n ** 62n },
        },
      },
      warnings: [],
    },
  );
});

it("puts a Namespace inside itself", () => {
  const { object } = federateObject(stored("v1", "Namespace", { spec: { finalizers: ["kubernetes"] } }));
  expect([object.metadata, object.spec.template]).toEqual([{ name: "x", namespace: "x" }, { spec: {} }]);
});

describe("what a cluster allocates", () => {
  const service = {
    spec: { clusterIP: "10.0.0.1", healthCheckNodePort: 30001, ports: [{ port: 80, nodePort: 30000 }] },
  };
  const job = (extra) => ({
    spec: {
      ...extra,
      selector: { matchLabels: {} },
      template: { metadata: { labels: { app: "x", "batch.kubernetes.io/controller-uid": "1" } } },
    },
  });

  it.for([
    ["v1", "Service", service, { spec: { ports: [{ port: 80 }] } }],
    ["v1", "Service", { spec: { clusterIP: "None" } }, { spec: { clusterIP: "None" } }],
    ["v1", "ServiceAccount", { secrets: [{ name: "token" }] }, {}],
    ["v1", "PersistentVolumeClaim", { spec: { volumeName: "pv-1" } }, { spec: {} }],
    ["batch/v1", "Job", job(), { spec: { template: { metadata: { labels: { app: "x" } } } } }],
    ["batch/v1", "Job", job({ manualSelector: true }), job({ manualSelector: true })],
    ["serving.example.com/v1", "Service", service, service],
  ])("is left out of a stored %s %s", ([apiVersion, kind, body, template]) => {
    expect(templateOf(stored(apiVersion, kind, body))).toEqual(template);
  });

  it("is kept or named where an author wrote it", () => {
    const { object, warnings } = federateObject(
      written("v1", "Service", service, { finalizers: ["example.com/x"] }),
    );
    expect(object.spec.template).toEqual({ spec: { ...service.spec, clusterIP: undefined } });
    expect(warnings).toEqual([expect.stringContaining("loses metadata.finalizers, spec.clusterIP,")]);
  });
});

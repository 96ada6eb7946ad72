import { describe, expect, it } from "vitest";
import { federatedTypeFor } from "../api/resources/federated-type.js";
import { jobRunOf, planCopy } from "../copies/draft.js";
import { builtInTypeOf } from "../manifests/built-in-kinds.js";
import { federateObject } from "../manifests/federate.js";
import { renderCopy } from "./render.js";

const typeOf = (kind, group) => federatedTypeFor(builtInTypeOf(group ? `${group}/v1` : "v1", kind));
const applied = { "fedkit.io/update-strategy": "ServerSideApply" };

function inputFor(type, template, held, annotations = {}) {
  const ref = { namespace: "shop", name: "x" };
  const metadata = { ...ref, uid: "1", labels: { "kubefed.io/managed": "true" }, ...held?.metadata };
  const object = { metadata: { ...ref, annotations }, spec: { template } };
  return { type, object, cluster: "a", adoptResources: true, copy: held && { ...held, metadata } };
}
const render = (...args) => renderCopy(inputFor(...args));
const writtenBy = (manager, fieldsV1) => ({ managedFields: [{ manager, operation: "Update", fieldsV1 }] });

describe("a replace keeps", () => {
  const webhook = (clientConfig) => ({ webhooks: [{ name: "check", clientConfig }] });
  const conversion = (webhook) => ({ spec: { conversion: { strategy: "Webhook", webhook } } });
  const token = { type: "kubernetes.io/service-account-token" };
  const mount = { name: "kube-api-access-abcde" };
  const admission = "admissionregistration.k8s.io";

  it.for([
    ["ValidatingWebhookConfiguration", admission, webhook({}), webhook({ caBundle: "Q0E=" })],
    ["MutatingWebhookConfiguration", admission, webhook({ caBundle: "Cg==" }), webhook({ caBundle: "Q0E=" })],
    ["APIService", "apiregistration.k8s.io", { spec: {} }, { spec: { caBundle: "Q0E=" } }],
    [
      "CustomResourceDefinition",
      "apiextensions.k8s.io",
      conversion({}),
      conversion({ clientConfig: { caBundle: "Q0E=" } }),
    ],
    ["Secret", "", {}, { data: { key: "eA==" } }],
    ["Secret", "", { data: { "tls.crt": "" } }, { data: { "tls.crt": "eA==" } }],
    [
      "Secret",
      "",
      { ...token, data: { extra: "eA==" } },
      { ...token, data: { extra: "eA==", token: "eA==" } },
    ],
    ["ConfigMap", "", {}, { data: { "ca.crt": "PEM" } }],
    ["Deployment", "apps", { spec: {} }, { spec: { replicas: 3 } }],
    ["Ingress", "networking.k8s.io", { spec: {} }, { spec: { ingressClassName: "default" } }],
    ["ServiceAccount", "", {}, { imagePullSecrets: [{ name: "theirs" }] }],
    ["Service", "", { spec: { type: "LoadBalancer" } }, { spec: { loadBalancerClass: "lb" } }],
    ["Service", "", { spec: {} }, { spec: { clusterIP: "None" } }],
    ["PersistentVolume", "", { spec: {} }, { spec: { claimRef: { name: "disk", uid: "2" } } }],
    [
      "Namespace",
      "",
      undefined,
      { metadata: { labels: { "pod-security.kubernetes.io/enforce": "baseline" } } },
    ],
    [
      "Pod",
      "",
      { spec: { containers: [{ name: "app" }] } },
      { spec: { nodeName: "n", volumes: [mount], containers: [{ name: "app", volumeMounts: [mount] }] } },
    ],
  ])("what a member has filled in a %s, case %#", ([kind, group, template, held]) => {
    expect(render(typeOf(kind, group), template, held)).toMatchObject(held);
  });

  it("nothing that we wrote and the author has taken out", () => {
    const label = { "f:metadata": { "f:labels": { "f:kubefed.io/managed": {} } } };
    const held = (manager) => ({
      metadata: writtenBy(manager, {
        "f:spec": { "f:ingressClassName": {} },
        ...(manager === "fedkit" && label),
      }),
      spec: { ingressClassName: "old" },
    });
    const classAfter = (manager) =>
      render(typeOf("Ingress", "networking.k8s.io"), { spec: {} }, held(manager)).spec;
    expect(["fedkit-replace", "fedkit", "defaulter"].map(classAfter)).toEqual([
      {},
      {},
      { ingressClassName: "old" },
    ]);
  });

  it("no key that was added by hand to data that the author wrote", () => {
    expect(render(typeOf("ConfigMap"), { data: { a: "1" } }, { data: { a: "1", b: "2" } }).data).toEqual({
      a: "1",
    });
  });
});

it.for([{}, applied])("pull secrets are shared with the member, under %j", (annotations) => {
  const named = (...names) => ({ imagePullSecrets: names.map((name) => ({ name })) });
  const type = typeOf("ServiceAccount");
  const first = render(type, named("old", "kept"), undefined, annotations);
  const second = render(
    type,
    named("kept", "new"),
    { ...first, ...named("old", "kept", "theirs") },
    annotations,
  );
  expect(second).toMatchObject(named("kept", "new", "theirs"));
  expect(render(type, {}, second, annotations)).toMatchObject(named("theirs"));
});

describe("an apply", () => {
  it("sends stringData as data", () => {
    const secret = render(
      typeOf("Secret"),
      { data: { a: "eA==" }, stringData: { b: "é" } },
      undefined,
      applied,
    );
    expect([secret.data, secret.stringData]).toEqual([{ a: "eA==", b: "w6k=" }, undefined]);
  });

  it("leaves out an empty value that the member has filled in, and sends one that the author has emptied", () => {
    const held = (manager) => ({
      metadata: writtenBy(manager, { "f:data": { "f:a": {} } }),
      data: { a: "eA==" },
    });
    const sent = (manager) => render(typeOf("Secret"), { data: { a: "" } }, held(manager), applied).data;
    expect([sent("issuer"), sent("fedkit-replace")]).toEqual([{}, { a: "" }]);
  });
});

describe("a copy is made again", () => {
  const finished = { status: { conditions: [{ type: "Complete", status: "True" }] } };
  const recreate = { ...applied, "fedkit.io/recreate": "true" };

  it.for([
    ["Job", "batch", finished, applied, true],
    ["Job", "batch", {}, applied, false],
    ["Job", "batch", finished, {}, false],
    ["Job", "batch", finished, { ...applied, "fedkit.io/recreate": "false" }, false],
    ["Deployment", "apps", {}, recreate, true],
    ["Deployment", "apps", { metadata: { labels: {} } }, recreate, false],
    ["PersistentVolumeClaim", "", {}, recreate, false],
  ])(
    "only where that loses nothing or was asked for: %s, case %#",
    ([kind, group, held, annotations, expected]) => {
      const step = planCopy(inputFor(typeOf(kind, group), { spec: { changed: true } }, held, annotations));
      expect([step.action, "replacement" in step]).toEqual(["update", expected]);
    },
  );

  it("or refused, when a Service stops being headless", () => {
    const step = (annotations) =>
      planCopy(inputFor(typeOf("Service"), { spec: {} }, { spec: { clusterIP: "None" } }, annotations));
    expect([step(applied), step(recreate)]).toMatchObject([
      { status: "UpdateFailed" },
      { action: "recreate" },
    ]);
  });

  it("after its TTL only if its spec has changed", () => {
    const type = typeOf("Job", "batch");
    const template = { spec: { ttlSecondsAfterFinished: 0 } };
    const input = inputFor(type, template, { ...template, ...finished });
    const run = jobRunOf(input, input.copy);
    const actionFor = (edit) => planCopy({ ...inputFor(type, { ...template, ...edit }), run }).action;
    expect([{}, { metadata: { labels: { a: "b" } } }, { spec: { parallelism: 2 } }].map(actionFor)).toEqual([
      "finished",
      "finished",
      "create",
    ]);
  });
});

it("leaves out of a stored object what its own cluster put there", () => {
  const templateOf = (kind, annotations, body) =>
    federateObject({ apiVersion: "v1", kind, metadata: { name: "x", uid: "1", annotations }, ...body }).object
      .spec.template;
  const bound = {
    "volume.kubernetes.io/selected-node": "n",
    "volume.kubernetes.io/storage-provisioner": "csi",
    "volume.beta.kubernetes.io/storage-provisioner": "csi",
    "pv.kubernetes.io/bind-completed": "yes",
  };
  expect(templateOf("PersistentVolumeClaim", bound, {})).toEqual({});
  const type = "kubernetes.io/service-account-token";
  expect(
    templateOf("Secret", { "kubernetes.io/service-account.uid": "2" }, { type, data: { token: "eA==" } }),
  ).toEqual({ type });
});

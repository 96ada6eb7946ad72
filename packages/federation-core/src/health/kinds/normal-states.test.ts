import { describe, expect, it } from "vitest";
import { healthOfCopy, witnessesFor } from "../rules.js";

const targetOf = (name) => ({ plural: name.split(".")[0], group: name.split(".").slice(1).join(".") });
const copy = (spec, status, metadata = {}) => ({
  metadata: { generation: 2, creationTimestamp: "1970-01-01T00:00:00Z", ...metadata },
  spec,
  status,
});
const seen = (status) => ({ observedGeneration: 2, ...status });
const having = (type, status, reason) => ({ conditions: [{ type, status, reason }] });
const old = seen({ replicas: 3, availableReplicas: 3, currentRevision: "1", updateRevision: "2" });
const onDelete = { replicas: 3, updateStrategy: { type: "OnDelete" } };
const hpa = "horizontalpodautoscalers.autoscaling";

it.for(
  Object.entries({
    "a Deployment of no replicas": ["deployments.apps", { replicas: 0 }, seen()],
    "a Deployment that is paused in an update": [
      "deployments.apps",
      { replicas: 3, paused: true },
      { ...old, ...having("Progressing", "Unknown", "DeploymentPaused") },
    ],
    "a Deployment that was made paused": [
      "deployments.apps",
      { paused: true },
      seen(having("Available", "False")),
    ],
    "a ReplicaSet of no replicas": ["replicasets.apps", { replicas: 0 }, seen()],
    "a ReplicationController of no replicas": ["replicationcontrollers", { replicas: 0 }, seen()],
    "a StatefulSet of no replicas": ["statefulsets.apps", { replicas: 0 }, seen({ updateRevision: "2" })],
    "an OnDelete StatefulSet with old pods": ["statefulsets.apps", onDelete, old],
    "a StatefulSet whose partition holds back every pod": [
      "statefulsets.apps",
      { replicas: 3, updateStrategy: { rollingUpdate: { partition: 5 } } },
      old,
    ],
    "an OnDelete DaemonSet with old pods": [
      "daemonsets.apps",
      onDelete,
      seen({ desiredNumberScheduled: 2, currentNumberScheduled: 2, numberAvailable: 2 }),
    ],
    "a DaemonSet with no nodes": ["daemonsets.apps", {}, seen({ desiredNumberScheduled: 0 })],
    "a suspended Job": ["jobs.batch", { suspend: true }, having("Suspended", "True")],
    "a suspended CronJob": ["cronjobs.batch", { suspend: true }, {}],
    "a CronJob that has never run": ["cronjobs.batch", {}, undefined],
    "a Pod behind a scheduling gate": ["pods", {}, having("PodScheduled", "False", "SchedulingGated")],
    "an autoscaler whose target is at zero": [hpa, {}, having("ScalingActive", "False", "ScalingDisabled")],
    "an autoscaler with no metrics yet": [
      hpa,
      {},
      having("ScalingActive", "False", "FailedGetResourceMetric"),
    ],
    "an autoscaler at its maximum": [hpa, {}, having("ScalingLimited", "True", "TooManyReplicas")],
    "a budget that allows no disruption": [
      "poddisruptionbudgets.policy",
      {},
      seen(having("DisruptionAllowed", "False", "InsufficientPods")),
    ],
    "a quota that is used up": ["resourcequotas", {}, { hard: { pods: "1" }, used: { pods: "1" } }],
    "an available volume": ["persistentvolumes", {}, { phase: "Available" }],
    "a released volume": ["persistentvolumes", {}, { phase: "Released" }],
    "a claim that grows at its pod's next start": [
      "persistentvolumeclaims",
      {},
      { phase: "Bound", ...having("FileSystemResizePending", "True") },
    ],
    "a claim on a device that no pod uses": ["resourceclaims.resource.k8s.io", {}, {}],
    "a signing request that awaits approval": ["certificatesigningrequests.certificates.k8s.io", {}, {}],
    "a flow schema": ["flowschemas.flowcontrol.apiserver.k8s.io", {}, having("Dangling", "False", "Found")],
    "a headless Service": ["services", { clusterIP: "None" }, { loadBalancer: {} }],
    "an ExternalName Service": ["services", { type: "ExternalName" }, { loadBalancer: {} }],
  }),
)("%s is healthy at once", ([, [name, spec, status]]) => {
  expect(healthOfCopy(copy(spec, status), { target: targetOf(name) }, Infinity, 0).problem).toBeUndefined();
});

it.for([
  ["deployments.apps", { replicas: 3, paused: true }, { ...old, availableReplicas: 1 }, undefined],
  ["daemonsets.apps", onDelete, seen({ desiredNumberScheduled: 2, numberAvailable: 1 }), undefined],
  ["persistentvolumes", {}, { phase: "Failed" }, true],
  ["persistentvolumeclaims", {}, { phase: "Lost" }, true],
])("a fault in %s is not taken for rest", ([name, spec, status, failed]) => {
  const health = healthOfCopy(copy(spec, status), { target: targetOf(name) });
  expect([health.problem, health.failed]).toEqual([expect.any(String), failed]);
});

/** Judges a copy in a member that has these objects, by plural. "forbidden" stands for a type that can't be listed. */
function problemAmong(objects, name, given, nowMs = 30_000) {
  const target = targetOf(name);
  const shown = witnessesFor(target).flatMap(({ type = target, factsIn, ifForbidden }) =>
    objects[type.plural] === "forbidden" ? ifForbidden : (objects[type.plural] ?? []).map(factsIn),
  );
  const facts = Object.assign({}, ...shown);
  return healthOfCopy(given, { target }, Infinity, nowMs, { factOf: (fact) => facts[fact] }).problem;
}

describe("a pending claim", () => {
  const storageclasses = [
    { metadata: { name: "late" }, volumeBindingMode: "WaitForFirstConsumer" },
    { metadata: { name: "prompt" }, volumeBindingMode: "Immediate" },
  ];
  const problemOf = (storageClassName, annotations, member = { storageclasses }) =>
    problemAmong(
      member,
      "persistentvolumeclaims",
      copy({ storageClassName }, { phase: "Pending" }, { annotations }),
    );

  it("is healthy while it waits for its first consumer", () => {
    expect(problemOf("late")).toBeUndefined();
    expect(problemOf("late", {}, { storageclasses: "forbidden" })).toBeUndefined();
  });

  it("is not healthy once a pod wants it, or if its class binds at once or is missing", () => {
    const wanted = problemOf("late", { "volume.kubernetes.io/selected-node": "n1" });
    expect([wanted, problemOf("prompt"), problemOf("typo"), problemOf("")]).toEqual(
      Array(4).fill("It is Pending"),
    );
  });
});

describe.for([
  ["services", "services", { type: "LoadBalancer" }],
  ["ingresses.networking.k8s.io", "ingresses", { ingressClassName: "edge" }],
])("without an address, one of the %s", ([name, plural, spec]) => {
  const served = (spec) => copy(spec, { loadBalancer: { ingress: [{ ip: "192.0.2.1" }] } });
  const waits = "It has no address yet";

  it("is healthy after a grace where nobody gives one", () => {
    expect(problemAmong({}, name, copy(spec, {}), 29_999)).toBe(waits);
    expect(problemAmong({}, name, copy(spec, {}))).toBeUndefined();
  });

  it("waits if a controller has taken it, or serves its class", () => {
    expect(problemAmong({}, name, copy(spec, {}, { finalizers: ["example.com/balancer"] }))).toBe(waits);
    expect(problemAmong({ [plural]: [served(spec)] }, name, copy(spec, {}))).toBe(waits);
  });

  it("does not wait for the controller of another class", () => {
    const member = {
      [plural]: [served({ loadBalancerClass: "other" })],
      ingressclasses: [{ metadata: { name: "edge" } }],
    };
    expect(problemAmong(member, name, copy(spec, {}))).toBeUndefined();
    if (plural === "ingresses")
      expect(problemAmong(member, name, copy({ ingressClassName: "typo" }, {}))).toBe(waits);
  });
});

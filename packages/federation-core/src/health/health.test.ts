import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { defaultTypes } from "../api/resources/federated-type.js";
import { addressesOf } from "./addresses.js";
import { failureAtEdit, isStillInherited } from "./inherited-failure.js";
import { healthOfMember, isMereProgress, withReadiness } from "./readiness.js";
import { healthOfCopy } from "./rules.js";

const targetOf = (name) => ({ plural: name.split(".")[0], group: name.split(".").slice(1).join(".") });
const copy = (spec, status) => ({ metadata: { generation: 2 }, spec, status });
const seen = (status) => ({ observedGeneration: 2, ...status });
const having = (type, status, more = {}) => ({ conditions: [{ type, status, ...more }] });
const three = { replicas: 3 };
const running = seen({ replicas: 3, updatedReplicas: 3, availableReplicas: 3 });
const addressed = (...ingress) => ({ loadBalancer: { ingress } });

describe.for(
  Object.entries({
    "deployments.apps": [
      [three, running, undefined],
      [{ replicas: 0 }, seen(), undefined],
      [{ replicas: 0 }, {}, /not acted/],
      [three, { ...running, observedGeneration: 1 }, /not acted/],
      [three, { ...running, updatedReplicas: 1 }, /1 of 3 replicas are updated/],
      [three, { ...running, replicas: 4 }, /1 old/],
      [
        three,
        {
          ...running,
          availableReplicas: 2,
          ...having("ReplicaFailure", "True", { message: "exceeded quota" }),
        },
        /2 of 3 .* ready: exceeded quota/,
      ],
    ],
    "replicasets.apps": [
      [three, seen({ availableReplicas: 3 }), undefined],
      [{}, seen(), /0 of 1/],
    ],
    "statefulsets.apps": [
      [three, running, undefined],
      [three, { ...running, updatedReplicas: 2 }, /2 of 3 replicas are updated/],
      [
        { ...three, updateStrategy: { rollingUpdate: { partition: 1 } } },
        { ...running, updatedReplicas: 2 },
        undefined,
      ],
      [three, seen({ replicas: 1, updatedReplicas: 1, availableReplicas: 1 }), /1 of 3 replicas are ready/],
    ],
    "daemonsets.apps": [
      [{}, seen({ desiredNumberScheduled: 2, updatedNumberScheduled: 2, numberAvailable: 2 }), undefined],
      [{}, seen({ desiredNumberScheduled: 2, updatedNumberScheduled: 1, numberAvailable: 2 }), /updated/],
      [{}, { desiredNumberScheduled: 0 }, /not acted/],
    ],
    "jobs.batch": [
      [{}, having("Complete", "True"), undefined],
      [{}, { active: 1 }, /not completed/],
      [{}, having("Failed", "True", { reason: "BackoffLimitExceeded" }), /BackoffLimitExceeded/],
    ],
    persistentvolumeclaims: [
      [{}, { phase: "Bound" }, undefined],
      [{}, { phase: "Pending" }, /Pending/],
    ],
    namespaces: [
      [{}, { phase: "Active" }, undefined],
      [{}, { phase: "Terminating" }, /Terminating/],
    ],
    services: [
      [{ type: "ClusterIP" }, {}, undefined],
      [{ type: "LoadBalancer" }, addressed({}), /no address/],
      [{ type: "LoadBalancer" }, addressed({ hostname: "lb.example.com" }), undefined],
    ],
    "ingresses.networking.k8s.io": [
      [{}, {}, /no address/],
      [{}, addressed({ ip: "10.0.0.1" }), undefined],
    ],
    "services.example.com": [
      [{ type: "LoadBalancer" }, undefined, undefined],
      [{}, having("Ready", "True"), undefined],
      [{}, having("Ready", "True", { observedGeneration: 1 }), /not acted/],
      [{}, having("Ready", "Unknown"), /Ready is Unknown/],
      [{}, having("Ready", "False", { message: "no quorum" }), /no quorum/],
      [{}, { conditions: "odd", observedGeneration: "odd" }, undefined],
    ],
  }),
)("%s", ([name, cases]) => {
  it.for(cases)("with the spec %j and the status %j", ([spec, status, problem]) => {
    expect(healthOfCopy(copy(spec, status), { target: targetOf(name) }).problem).toEqual(
      problem && expect.stringMatching(problem),
    );
  });
});

const waiting = (reason) => ({ containerStatuses: [{ name: "app", state: { waiting: { reason } } }] });
const unschedulable = { phase: "Pending", ...having("PodScheduled", "False", { reason: "Unschedulable" }) };
const timedOut = having("Progressing", "False", { reason: "ProgressDeadlineExceeded" });
const onDelete = { ...three, updateStrategy: { type: "OnDelete" } };
const daemons = seen({ desiredNumberScheduled: 2, currentNumberScheduled: 2, numberAvailable: 2 });
const crds = "customresourcedefinitions.apiextensions.k8s.io";
const stateOf = ({ problem, failed }) => (failed ? "Failed" : problem ? "InProgress" : "Current");

describe("beside kstatus", () => {
  const check = ([state, name, spec, status]) =>
    expect(stateOf(healthOfCopy(copy(spec, status), { target: targetOf(name) }))).toBe(state);

  it.for([
    ["Failed", "widgets.example.com", {}, having("Stalled", "True")],
    ["Current", "widgets.example.com", {}, having("Stalled", "False")],
    ["InProgress", "widgets.example.com", {}, having("Reconciling", "True")],
    ["InProgress", "widgets.example.com", {}, { observedGeneration: -1 }],
    ["InProgress", "widgets.example.com", {}, { observedGeneration: 3 }],
    ["InProgress", "widgets.example.com", {}, { observedGeneration: 1, ...having("Stalled", "True") }],
    ["Failed", "deployments.apps", three, { ...running, ...having("Stalled", "True") }],
    ["Failed", "deployments.apps", three, { ...running, availableReplicas: 2, ...timedOut }],
    ["InProgress", "deployments.apps", three, { observedGeneration: 1, ...timedOut }],
    ["InProgress", "deployments.apps", { replicas: 2 }, running],
    ["InProgress", "deployments.apps", three, { ...running, ...having("Available", "False") }],
    [
      "InProgress",
      "deployments.apps",
      three,
      { ...running, ...having("Progressing", "True", { reason: "ReplicaSetUpdated" }) },
    ],
    [
      "Current",
      "deployments.apps",
      three,
      { ...running, ...having("Progressing", "True", { reason: "NewReplicaSetAvailable" }) },
    ],
    ["Current", "replicasets.apps", three, { ...running, fullyLabeledReplicas: 3 }],
    ["InProgress", "replicasets.apps", three, { ...running, fullyLabeledReplicas: 2 }],
    ["InProgress", "replicasets.apps", { replicas: 2 }, { ...running, fullyLabeledReplicas: 3 }],
    [
      "InProgress",
      "replicasets.apps",
      three,
      { ...running, fullyLabeledReplicas: 3, ...having("ReplicaFailure", "True") },
    ],
    [
      "Current",
      "statefulsets.apps",
      onDelete,
      { ...running, updatedReplicas: 0, currentRevision: "1", updateRevision: "2" },
    ],
    ["InProgress", "statefulsets.apps", three, { ...running, currentRevision: "1", updateRevision: "2" }],
    ["InProgress", "statefulsets.apps", { replicas: 2 }, running],
    ["Current", "daemonsets.apps", onDelete, { ...daemons, updatedNumberScheduled: 2 }],
    ["Failed", "jobs.batch", {}, having("Failed", "True")],
    ["Current", "poddisruptionbudgets.policy", {}, seen(having("DisruptionAllowed", "False"))],
    ["InProgress", "poddisruptionbudgets.policy", {}, { observedGeneration: 1 }],
    ["Current", "cronjobs.batch", {}, {}],
    ["Current", crds, {}, having("Established", "True")],
    ["InProgress", crds, {}, {}],
    ["InProgress", crds, {}, having("Established", "False", { reason: "Installing" })],
    ["Failed", crds, {}, having("Established", "False", { reason: "NotAccepted" })],
    ["Failed", crds, {}, having("NamesAccepted", "False", { reason: "KindConflict" })],
    ["InProgress", "pods", {}, {}],
    ["InProgress", "pods", {}, { phase: "Pending", ...waiting("ImagePullBackOff") }],
    ["InProgress", "pods", {}, { phase: "Running" }],
    ["Current", "pods", {}, { phase: "Running", ...having("Ready", "True") }],
    ["Current", "pods", {}, { phase: "Succeeded", ...having("Ready", "False") }],
    ["Failed", "pods", {}, { phase: "Running", ...waiting("CrashLoopBackOff") }],
    ["Failed", "pods", {}, unschedulable],
  ])("agrees on %s for %s with the spec %j and the status %j", check);

  it.for([
    ["InProgress", "jobs.batch", {}, { startTime: "2026-01-01T00:00:00Z", active: 1 }],
    ["Current", "daemonsets.apps", onDelete, daemons],
    ["Failed", "jobs.batch", {}, having("FailureTarget", "True")],
    ["Failed", "pods", {}, { phase: "Failed" }],
    ["InProgress", "statefulsets.apps", onDelete, { ...running, availableReplicas: 2 }],
    ["InProgress", "apiservices.apiregistration.k8s.io", {}, having("Available", "False")],
    ["InProgress", "widgets.example.com", {}, having("Stalled", "True", { observedGeneration: 1 })],
  ])("says %s where kstatus does not, for %s with the spec %j and the status %j", check);

  it("gives a new Pod 15 seconds to be scheduled", () => {
    const pod = { metadata: { creationTimestamp: "1970-01-01T00:00:10Z" }, status: unschedulable };
    const at = (nowMs) => stateOf(healthOfCopy(pod, { target: targetOf("pods") }, Infinity, nowMs));
    expect([at(24_999), at(25_000)]).toEqual(["InProgress", "Failed"]);
  });
});

describe("Stalled", () => {
  const late = copy(three, { ...running, availableReplicas: 1, ...timedOut });
  const stalledIn = (...args) => statusOf(...args).conditions.find(({ type }) => type === "Stalled");

  it("names each member that has failed, and no other", () => {
    expect(stalledIn({ a: short, b: late })).toMatchObject({
      status: "True",
      message: "b: 1 of 3 replicas are ready: ProgressDeadlineExceeded",
    });
    expect(stalledIn({ a: short })).toBeUndefined();
  });

  it.for([[split({ a: 3, b: 1 })], [split({ a: 3, b: 0 })], ["pending"]])(
    "spares a member whose missing replicas may run elsewhere, case %#",
    ([split]) => expect(stalledIn({ a: healthy, b: late }, { split })).toBeUndefined(),
  );

  it("ignores the failure of a copy that is not current", () => {
    const input = { object: { metadata: {}, spec: {} }, rules: defaultTypes.deployments };
    expect(healthOfMember({ name: "a", status: "UpdateFailed" }, late, input).failed).toBeUndefined();
  });

  it("judges a Job by its conditions alone", () => {
    const job = (type) => ({ metadata: {}, status: having(type, "True", { message: "Failed twice" }) });
    const type = defaultTypes.jobs;
    expect(stalledIn({ a: job("Failed") }, { type }).message).toBe("a: Failed twice");
    expect(statusOf({ a: job("Complete") }, { type }).conditions).toMatchObject([{ status: "True" }]);
  });

  it("does not count a passed deadline from before an edit, until it has passed again", () => {
    const rules = defaultTypes.deployments;
    const inherited = failureAtEdit(late, rules, 0);
    const again = copy(three, having("Progressing", "False", { ...timedOut.conditions[0], message: "new" }));
    expect(isStillInherited(inherited, late, rules, 599_999)).toBe(true);
    expect(isStillInherited(inherited, late, rules, 600_000)).toBe(false);
    expect(isStillInherited(inherited, again, rules, 1)).toBe(false);
    expect(failureAtEdit(short, rules, 0)).toBeUndefined();
  });

  it("doubts a Stalled condition after an edit only if nothing says which generation it is about", () => {
    const doubts = (status) =>
      failureAtEdit(copy({}, status), { target: targetOf("widgets.example.com") }, 0);
    expect(doubts(having("Stalled", "True"))).toMatchObject({ untilMs: 60_000 });
    expect(doubts(seen(having("Stalled", "True")))).toBeUndefined();
  });
});

it("requires the condition that a type config names, in place of the table's rule", () => {
  const rules = { target: defaultTypes.deployments.target, conditionType: "Available" };
  expect(healthOfCopy(copy(three, running), rules).problem).toMatch("no Available condition");
  expect(healthOfCopy(copy(three, having("Available", "True")), rules).problem).toBeUndefined();
});

function statusOf(
  copies,
  { type = defaultTypes.deployments, split, overrides, selected = Object.keys(copies) } = {},
) {
  const input = {
    object: { metadata: {}, spec: { overrides } },
    intent: { goal: "propagate", selected },
    rules: type,
    split,
  };
  const clusters = Object.entries(copies).map(([name, held]) => ({
    name,
    status: held ? undefined : "ClusterNotReady",
  }));
  const health = clusters.map((entry) => healthOfMember(entry, copies[entry.name], input));
  return withReadiness({ clusters }, health, { ...input, nowMs: 0 });
}
const split = (targets, more = {}) => ({
  clusters: Object.entries(targets).map(([name, target]) => ({ name, target })),
  failures: [],
  warnings: [],
  ...more,
});
const [healthy, short] = [copy(three, running), copy(three, { ...running, availableReplicas: 1 })];

it.for([
  [{ a: healthy, b: healthy }, {}, undefined, "2/2"],
  [{ a: healthy, b: short }, {}, "Unhealthy", "1/2"],
  [{ a: healthy, b: undefined }, {}, "NotPropagated", "1/2"],
  [{}, {}, "NoClusters", "0/0"],
  [{ a: healthy, b: undefined }, { split: split({ a: 3, b: 0 }) }, undefined, "1/1"],
  [
    { a: healthy, b: undefined },
    { overrides: [{ clusterName: "b", clusterOverrides: [{ path: "/spec/replicas", value: 0 }] }] },
    undefined,
    "1/1",
  ],
  [{ a: undefined }, { split: split({ a: 0 }) }, "NotPropagated", "0/1"],
  [{ a: healthy, b: short }, { split: split({ a: 3, b: 1 }) }, undefined, "2/2"],
  [
    { a: healthy },
    { split: split({ a: 3 }, { failures: [{ reason: "UnplacedReplicas" }] }) },
    "UnplacedReplicas",
    "1/1",
  ],
  [
    { a: healthy },
    { split: split({ a: 3 }, { warnings: [{ reason: "ExcludedByNamespace" }] }) },
    "ExcludedByNamespace",
    "1/1",
  ],
  [{ a: healthy }, { split: "pending" }, "Scheduling", "1/1"],
])("Ready, case %#", ([copies, options, reason, clusters]) => {
  const { conditions, summary } = statusOf(copies, options);
  expect([conditions[0].status, conditions[0].reason, summary.clusters]).toEqual([
    reason ? "False" : "True",
    reason,
    clusters,
  ]);
});

it("lets a change of counts wait, but not a change of readiness", () => {
  const [one, two, all] = [1, 2, 3].map((availableReplicas) =>
    statusOf({ a: copy(three, { ...running, availableReplicas }) }),
  );
  expect([isMereProgress(one, two), isMereProgress(two, all)]).toEqual([true, false]);
});

describe("addresses", () => {
  const union = (copies) => statusOf(copies, { type: defaultTypes.ingresses }).loadBalancer;

  it("come by cluster, IP and host name, once each", () => {
    const loadBalancer = union({
      b: copy({}, addressed({ ip: "10.0.0.1" }, { ip: "10.0.0.9", ipMode: "VIP" })),
      a: copy(
        {},
        addressed({ ip: "10.0.0.9", ipMode: "VIP" }, { ip: "10.0.0.5", hostname: "x.example.com" }),
      ),
      c: undefined,
    });
    expect(loadBalancer.ingress[1]).toEqual({ ip: "10.0.0.9", ipMode: "VIP" });
    expect(addressesOf({ status: { loadBalancer } })).toEqual([
      "10.0.0.5",
      "x.example.com",
      "10.0.0.9",
      "10.0.0.1",
    ]);
  });

  it("don't depend on the order in which they are seen", () => {
    const entry = fc.record({
      ip: fc.constantFrom("", "10.0.0.1", "10.0.0.2"),
      hostname: fc.constantFrom("", "x", "y"),
    });
    const property = fc.property(fc.array(entry), fc.array(entry), (a, b) => {
      expect(union({ a: copy({}, addressed(...a)), b: copy({}, addressed(...b)) })).toEqual(
        union({ b: copy({}, addressed(...b.toReversed())), a: copy({}, addressed(...a.toReversed())) }),
      );
    });
    fc.assert(property, { seed: 1 });
  });
});

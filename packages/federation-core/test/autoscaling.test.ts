import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { withAnnotations } from "../src/api/annotations.js";
import { defaultTypes, federatedTypeFor } from "../src/api/resources/federated-type.js";
import { builtInTypeOf } from "../src/manifests/built-in-kinds.js";
import { renderCopy } from "../src/render/render.js";
import { countPods, overQuotaSince } from "../src/scheduling/measure.js";
import { ModelFleet } from "./model-fleet.js";
import { desiredStateOf } from "./one-object.js";

const sum = (counts) => counts.reduce((total, count) => total + count, 0);
const weights = { a: { weight: 2 }, b: { weight: 1 }, c: { weight: 1 } };

function autoscaled(min = 4, max = 40, clusters = weights, mode = "KubeFed") {
  const fleet = new ModelFleet(["a", "b", "c"], { totalReplicas: 1, clusters }, mode);
  fleet.autoscale(min, max);
  fleet.settle();
  return fleet;
}
const readyIn = (fleet) => Object.values(fleet.members).map(({ ready }) => ready);

describe.each(["KubeFed", "Proportional"])("in %s mode, an autoscaler's bounds", (mode) => {
  it("are divided by the weights, and load alone writes nothing", () => {
    const fleet = autoscaled(4, 40, weights, mode);
    const { writes, autoscaler } = fleet;
    expect([fleet.bounds, fleet.split, fleet.problems]).toEqual([
      { a: [2, 20], b: [1, 10], c: [1, 10] },
      { a: 2, b: 1, c: 1 },
      [],
    ]);
    fleet.set("b", { load: 50 });
    fleet.settle();
    expect([readyIn(fleet), fleet.writes]).toEqual([[2, 10, 1], writes]);
    expect(fleet.autoscaler).toBe(autoscaler);
  });

  it("move late on a failure, and come back", () => {
    const fleet = autoscaled(4, 40, weights, mode);
    const before = fleet.bounds;
    fleet.set("a", { up: false });
    fleet.wait(59);
    expect(fleet.bounds).toEqual(before);
    fleet.wait(1);
    expect(fleet.bounds).toEqual({ a: [2, 20], b: [2, 20], c: [2, 20] });
    expect([fleet.settle(), fleet.bounds]).toEqual([
      { a: 0, b: 2, c: 2 },
      { b: [2, 20], c: [2, 20] },
    ]);
    fleet.set("a", { up: true });
    fleet.wait(20);
    expect(fleet.bounds).toEqual({ a: [2, 20], b: [2, 10], c: [2, 10] });
    fleet.settle();
    expect(fleet.bounds).toEqual(before);
  });
});

describe("an autoscaled workload", () => {
  it("runs at least one replica in each cluster that has a part of the maximum", () => {
    expect(autoscaled(1, 8).bounds).toEqual({ a: [1, 4], b: [1, 2], c: [1, 2] });
    expect(autoscaled(1, 1).split).toEqual({ a: 1, b: 0, c: 0 });
  });

  it("leaves a drained cluster only once the others run all that it ran, and they keep that for a while", () => {
    const fleet = autoscaled();
    for (const [name, load] of Object.entries({ a: 12, b: 6, c: 6 })) fleet.set(name, { load });
    fleet.settle();
    fleet.set("a", { drained: true });
    fleet.start("b");
    expect([fleet.bounds, readyIn(fleet)]).toEqual([{ a: [2, 20], b: [12, 20], c: [12, 20] }, [12, 12, 6]]);
    fleet.settle();
    fleet.wait(299);
    expect([fleet.bounds, readyIn(fleet)]).toEqual([{ b: [12, 20], c: [12, 20] }, [0, 12, 12]]);
    fleet.wait(1);
    expect(fleet.bounds).toEqual({ b: [2, 20], c: [2, 20] });
  });

  it("does not lower the maximum of a cluster that can't be read before the others are ready", () => {
    const fleet = autoscaled();
    fleet.set("a", { drained: true });
    fleet.settle();
    fleet.members.b.isUnread = true;
    fleet.set("a", { drained: false });
    expect([fleet.bounds.b[1], fleet.bounds.c[1]]).toEqual([20, 10]);
  });

  it("gives the others the part of the maximum that a full cluster can't run", () => {
    const fleet = autoscaled();
    fleet.set("a", { room: 4, load: 30 });
    fleet.settle();
    expect([fleet.bounds, fleet.problems]).toEqual([{ a: [2, 20], b: [1, 18], c: [1, 18] }, []]);
  });

  it("keeps the bounds of a suspended cluster", () => {
    const fleet = autoscaled();
    fleet.set("a", { suspended: true });
    fleet.autoscale(8, 60);
    expect(fleet.bounds).toEqual({ a: [2, 20], b: [3, 20], c: [3, 20] });
  });

  it("is not scaled down by the loss of its autoscaler, until its preference changes", () => {
    const fleet = autoscaled();
    fleet.set("a", { load: 15 });
    fleet.settle();
    fleet.autoscaler = undefined;
    expect([fleet.settle(), fleet.problems]).toEqual([
      { a: 15, b: 1, c: 1 },
      expect.arrayContaining(["AutoscalerMissing"]),
    ]);
    expect(fleet.object.metadata.annotations).not.toHaveProperty(["fedkit.io/autoscaled"]);
    expect(sum(Object.values(fleet.edit({ totalReplicas: 4 })))).toBe(4);
  });

  it("warns of a cluster that its autoscaler is not placed in", () => {
    const fleet = autoscaled();
    fleet.autoscaler.spec.placement = { clusters: [{ name: "a" }, { name: "b" }] };
    fleet.schedule();
    expect(fleet.last.warnings).toEqual([
      { reason: "AutoscalerNotPlaced", message: expect.stringContaining("leaves out c,") },
    ]);
  });

  it("loses no ready replica to a drain or a return, and comes to rest within its bounds", () => {
    const name = fc.constantFrom("a", "b", "c");
    const step = fc.oneof(
      fc.tuple(fc.constant("set"), name, fc.record({ drained: fc.boolean() })),
      fc.tuple(fc.constant("start"), name, fc.integer({ min: 1, max: 9 })),
    );
    const loads = fc.array(fc.nat(15), { minLength: 3, maxLength: 3 });
    const property = fc.property(loads, fc.array(step, { maxLength: 20, size: "max" }), (drawn, steps) => {
      const fleet = autoscaled();
      for (const [index, load] of drawn.entries()) fleet.set("abc"[index], { load });
      fleet.settle();
      const served = sum(readyIn(fleet));
      for (const [action, ...args] of steps) {
        fleet[action](...args);
        expect(sum(readyIn(fleet))).toBeGreaterThanOrEqual(served);
      }
      for (let round = 0; round < 3; round++) {
        fleet.settle();
        fleet.wait(300);
      }
      const { writes, bounds } = fleet;
      expect(sum(Object.values(bounds).map(([, max]) => max))).toBe(40);
      expect(Object.values(bounds).filter(([min, max]) => min < 1 || min > max)).toEqual([]);
      expect([fleet.settle(), fleet.writes]).toEqual([fleet.split, writes]);
    });
    fc.assert(property, { seed: 14, numRuns: 200 });
  });
});

describe("a minimum of 0", () => {
  it("stays 0, and each cluster starts with one replica", () => {
    const fleet = autoscaled(0, 8);
    expect([fleet.bounds, fleet.split, readyIn(fleet), fleet.problems]).toEqual([
      { a: [0, 4], b: [0, 2], c: [0, 2] },
      { a: 1, b: 1, c: 1 },
      [0, 0, 0],
      [],
    ]);
  });

  it("lets a failover end while the workload sleeps", () => {
    const fleet = autoscaled(0, 8);
    fleet.set("a", { up: false });
    fleet.wait(60);
    expect([fleet.split.a, fleet.bounds]).toEqual([0, { b: [0, 4], c: [0, 4] }]);
  });

  it("is raised while running replicas move", () => {
    const fleet = autoscaled(0, 8);
    fleet.set("a", { load: 4 });
    fleet.settle();
    fleet.set("a", { drained: true });
    expect([fleet.settle(), fleet.bounds]).toEqual([
      { a: 0, b: 2, c: 2 },
      { b: [2, 4], c: [2, 4] },
    ]);
    fleet.wait(300);
    expect(fleet.bounds).toEqual({ b: [0, 4], c: [0, 4] });
  });

  it.for([
    { min: 0, manager: "kube-controller-manager", gets: 0 },
    { min: 0, manager: "fedkit-replace", gets: 1 },
    { min: 1, manager: "kube-controller-manager", gets: 1 },
  ])("or $min gives $gets to a copy that $manager has set to 0", ({ min, manager, gets }) => {
    const { metadata, spec } = autoscaled(min, 8).object;
    const object = { metadata: { ...metadata, name: "web" }, spec: { ...spec, template: { spec: {} } } };
    const managedFields = [{ manager, operation: "Update", fieldsV1: { "f:spec": { "f:replicas": {} } } }];
    const copy = { metadata: { managedFields }, spec: { replicas: 0 } };
    expect(renderCopy({ type: defaultTypes.deployments, object, cluster: "a", copy }).spec.replicas).toBe(
      gets,
    );
  });
});

describe("copies", () => {
  const type = federatedTypeFor(builtInTypeOf("autoscaling/v2", "HorizontalPodAutoscaler"));
  function boundsOf(object, more = {}) {
    const { copies, intent } = desiredStateOf({
      type,
      object,
      holders: [],
      clusters: ["a", "b", "c", "d"].map((name) => ({ name, object: { metadata: {} } })),
      namespace: { metadata: {}, spec: { placement: { clusterSelector: {} } } },
      settings: { scope: "Cluster", propagation: true, scheduler: { enabled: true } },
      systemNamespace: "system",
      ...more,
    });
    const specs = [...copies.values()].map(({ rendering }) => renderCopy(rendering.input).spec);
    return intent.problem?.reason ?? specs.map((spec) => `${spec.minReplicas}-${spec.maxReplicas}`).join(" ");
  }
  const edited = ({ metadata, spec }, fields) => ({
    metadata,
    spec: { ...spec, template: { spec: { ...spec.template.spec, ...fields } } },
  });

  it("of the autoscaler get their own bounds, whatever an override says", () => {
    const { autoscaler } = autoscaled();
    autoscaler.spec.overrides = [
      { clusterName: "b", clusterOverrides: [{ path: "/spec/maxReplicas", value: 99 }] },
    ];
    expect(boundsOf(autoscaler)).toBe("2-20 1-10 1-10 1-1");
    expect(
      boundsOf(withAnnotations(autoscaler, { bounds: undefined }), {
        preference: { metadata: {}, spec: { targetKind: "FederatedDeployment" } },
      }),
    ).toBe("Scheduling");
  });

  it("of an earlier revision keep their bounds when the scheduler divides later ones", () => {
    const fleet = autoscaled(7, 43);
    const before = boundsOf(fleet.autoscaler);
    fleet.autoscale(3, 5);
    expect(boundsOf(edited(fleet.autoscaler, { minReplicas: 7, maxReplicas: 43 }))).toBe(before);
  });

  it("of an autoscaler that now scales something else are not divided", () => {
    const scaleTargetRef = { kind: "Deployment", name: "other" };
    expect(boundsOf(edited(autoscaled().autoscaler, { scaleTargetRef }))).toBe("4-40 4-40 4-40 4-40");
  });

  it.for([
    { asked: 2, has: undefined, gets: 2 },
    { asked: 2, has: 9, gets: 9 },
    { asked: 2, has: 0, gets: 2 },
    { asked: 0, has: 9, gets: 0 },
  ])("of the workload, asked for $asked and having $has, get $gets replicas", ({ asked, has, gets }) => {
    const metadata = {
      namespace: "shop",
      name: "web",
      annotations: { "fedkit.io/autoscaled": "/spec/replicas" },
    };
    const overrides = [{ clusterName: "a", clusterOverrides: [{ path: "/spec/replicas", value: asked }] }];
    const object = { metadata, spec: { template: { spec: { replicas: 0 } }, overrides } };
    const copy = has === undefined ? undefined : { metadata: {}, spec: { replicas: has } };
    expect(renderCopy({ type: defaultTypes.deployments, object, cluster: "a", copy }).spec.replicas).toBe(
      gets,
    );
  });
});

describe("pods", () => {
  const at = (seconds) => new Date(seconds * 1000).toISOString();
  const pod = (madeAt, condition = { type: "Ready", status: "True" }) => ({
    metadata: { creationTimestamp: at(madeAt) },
    status: { conditions: [condition] },
  });
  const counting = { nowMs: 100_000, unschedulablePeriodMs: 60_000 };
  const message = 'pods "web-1" is forbidden: exceeded quota: small';

  it("that are gated count as stuck after the period", () => {
    const gated = {
      type: "PodScheduled",
      status: "False",
      reason: "SchedulingGated",
      lastTransitionTime: null,
    };
    expect(countPods([pod(0), pod(10, gated), pod(90, gated)], counting)).toEqual({
      ready: 1,
      fitting: 1,
      stuck: 1,
    });
  });

  it("that a quota refuses count as stuck after the period", () => {
    const stuckSince = (sinceMs) =>
      countPods([pod(0)], { ...counting, overQuota: { sinceMs, replicas: 4 } }).stuck;
    expect([stuckSince(10_000), stuckSince(90_000)]).toEqual([3, 0]);
  });

  it("are over quota by a condition or a fresh event, and by no other refusal", () => {
    const failing = (text) => ({
      status: {
        conditions: [{ type: "ReplicaFailure", status: "True", message: text, lastTransitionTime: at(5) }],
      },
    });
    const event = (last) => ({ message, firstTimestamp: at(1), lastTimestamp: at(last) });
    expect([
      overQuotaSince(failing(message), [], []),
      overQuotaSince(failing("violates PodSecurity"), [], []),
      overQuotaSince({}, [pod(20)], [event(30)]),
      overQuotaSince({}, [pod(20)], [event(10)]),
    ]).toEqual([5000, undefined, 20_000, undefined]);
  });
});

import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { withAnnotations } from "../src/api/annotations.js";
import { defaultTypes, federatedTypeFor } from "../src/api/resources/federated-type.js";
import { readSettings } from "../src/api/resources/settings.js";
import { builtInTypeOf } from "../src/manifests/built-in-kinds.js";
import { renderCopy } from "../src/render/render.js";
import { planDesiredState } from "../src/view/desired-state.js";
import { viewOf } from "../src/view/listed-view.js";
import { running } from "./model-fleet.js";

const type = federatedTypeFor(builtInTypeOf("policy/v1", "PodDisruptionBudget"));
const everywhere = { clusterSelector: {} };
const selector = { matchLabels: { app: "web" } };
const sum = (counts) => counts.reduce((total, count) => total + count, 0);

/** A fleet that runs these shares. */
function fleetOf(...shares) {
  const names = shares.map((_, index) => "abcde"[index]);
  const clusters = Object.fromEntries(names.map((name, index) => [name, { weight: shares[index] }]));
  return running(names, {
    targetKind: "FederatedDeployment",
    totalReplicas: sum(shares),
    rebalance: true,
    clusters,
  });
}

function workloadOf({ object }, name = "web", app = "web") {
  const template = { spec: { template: { metadata: { labels: { app } } } } };
  const metadata = { ...object.metadata, namespace: "shop", name };
  return { type: defaultTypes.deployments, object: { metadata, spec: { ...object.spec, template } } };
}

function stateOf(fleet, fields, { workloads = [workloadOf(fleet)], overrides, view: more } = {}) {
  const spec = { placement: everywhere, overrides, template: { spec: { selector, ...fields } } };
  const view = viewOf({
    settings: readSettings({ spec: { scope: "Cluster", scheduler: { mode: fleet.mode } } }).settings,
    clusters: Object.keys(fleet.members).map((name) => ({ metadata: { name } })),
    namespaces: [{ metadata: { namespace: "shop", name: "shop" }, spec: { placement: everywhere } }],
    preferences: [fleet.preference],
    objects: [{ type, object: { metadata: { namespace: "shop", name: "budget" }, spec } }, ...workloads],
  });
  return planDesiredState({ ...view, ...more }, { type, key: "shop/budget" });
}

function partsOf(...input) {
  const specs = [...stateOf(...input).copies.values()].map(
    ({ rendering }) => renderCopy(rendering.input).spec,
  );
  return specs.map(({ minAvailable, maxUnavailable }) => minAvailable ?? maxUnavailable);
}

it.for([
  [[3, 3], { minAvailable: 4 }, [2, 2]],
  [[4, 2], { minAvailable: 3 }, [2, 1]],
  [[8, 2], { minAvailable: 8 }, [7, 1]],
  [[3, 3, 0], { minAvailable: 6 }, [3, 3, 0]],
  [[3, 3], { minAvailable: 0 }, [0, 0]],
  [[3, 3], { minAvailable: "50%" }, ["50%", "50%"]],
  [[3, 3], { minAvailable: "100%" }, ["100%", "100%"]],
  [[4, 4], { minAvailable: "75%" }, ["75%", "75%"]],
  [[2, 6], { minAvailable: "75%" }, [1, 5]],
  [[4, 2], { minAvailable: "60%" }, [3, 1]],
  [[4, 2], { maxUnavailable: 3 }, [2, 1]],
  [[3, 3], { maxUnavailable: 2 }, [1, 1]],
  [[8, 4], { maxUnavailable: 3 }, [2, 1]],
  [[3, 3, 0], { maxUnavailable: 1 }, [1, 1, 0]],
  [[3, 3], { maxUnavailable: 0 }, [0, 0]],
  [[3, 3], { maxUnavailable: "50%" }, ["50%", "50%"]],
  [[3, 3], { minAvailable: -1 }, [-1, -1]],
  [[3, 3], { minAvailable: 4, selector: { matchLabels: { app: "other" } } }, [4, 4]],
  [[3, 3], { minAvailable: 4, selector: undefined }, [4, 4]],
  [[3, 3], { minAvailable: 4, selector: {} }, [2, 2]],
])("replicas of %j divide the budget %j as %j", ([shares, fields, parts]) =>
  expect(partsOf(fleetOf(...shares), fields)).toEqual(parts),
);

it("keeps the whole minimum, and lets as many clusters evict a pod as that allows", () => {
  const shares = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1, maxLength: 5 });
  const property = fc.property(shares, fc.nat(45), (counts, drawn) => {
    const minAvailable = drawn % (sum(counts) + 1);
    const parts = partsOf(fleetOf(...counts), { minAvailable });
    const evicting = parts.filter((part, index) => part < counts[index]);
    expect([sum(parts), evicting.length]).toEqual([
      minAvailable,
      Math.min(counts.length, sum(counts) - minAvailable),
    ]);
  });
  fc.assert(property, { seed: 27, numRuns: 150 });
});

describe("a budget", () => {
  it("warns of a cluster that can't evict", () => {
    const reasonsFor = (minAvailable) =>
      stateOf(fleetOf(3, 3), { minAvailable }).intent.warnings.map(({ reason }) => reason);
    expect([4, 5, 6].map(reasonsFor)).toEqual([[], ["EvictionsBlocked"], []]);
  });

  it("follows a failover", () => {
    const fleet = fleetOf(3, 3);
    fleet.set("a", { up: false });
    fleet.wait(60);
    fleet.settle();
    expect(partsOf(fleet, { minAvailable: 4 })).toEqual([0, 4]);
  });

  it("guards a drained cluster's pods until they have been replaced", () => {
    const fleet = fleetOf(3, 3);
    fleet.set("a", { drained: true });
    expect([partsOf(fleet, { minAvailable: 4 }), partsOf(fleet, { maxUnavailable: 2 })]).toEqual([
      [2, 4],
      [1, 2],
    ]);
  });

  it("counts only what fits in a full cluster", () => {
    const fleet = fleetOf(4, 4);
    fleet.set("a", { room: 2 });
    fleet.settle();
    expect(partsOf(fleet, { minAvailable: 4 })).toEqual([1, 3]);
  });

  it("follows the bounds of an autoscaler", () => {
    const fleet = fleetOf(2, 1);
    fleet.autoscale(6, 30);
    fleet.settle();
    expect([4, 9, "75%"].map((minAvailable) => partsOf(fleet, { minAvailable }))).toEqual([
      [3, 1],
      [6, 3],
      ["75%", "75%"],
    ]);
  });

  it("follows what the autoscalers run, if their bounds are not enough", () => {
    const fleet = fleetOf(1, 1);
    fleet.autoscale(2, 20);
    const { type, object } = workloadOf(fleet);
    const running = (counts) => ({
      view: {
        workloads: () => [
          {
            type,
            object,
            key: "shop/web",
            paths: { replicasPath: "/spec/replicas", selectorPath: "" },
            replicasIn: (name) => counts[name],
          },
        ],
      },
    });
    const loads = [{ a: 6, b: 2 }, { a: 3, b: 1 }, { a: 7 }];
    expect(loads.map((counts) => partsOf(fleet, { minAvailable: 4 }, running(counts)))).toEqual([
      [3, 1],
      [3, 1],
      [4, 0],
    ]);
    expect(stateOf(fleet, { minAvailable: 4 }, running({ a: 1, b: "pending" })).intent.problem.reason).toBe(
      "Pending",
    );
  });

  it("adds up all the workloads that it covers", () => {
    const [fleet, other] = [fleetOf(3, 3), fleetOf(6, 0)];
    const workloads = [workloadOf(fleet), workloadOf(other, "canary"), workloadOf(fleetOf(0, 9), "db", "db")];
    expect(partsOf(fleet, { minAvailable: 8 }, { workloads })).toEqual([6, 2]);
  });

  it("stays whole for a workload that is not divided, and where an override sets it", () => {
    const fleet = fleetOf(3, 3);
    const workloads = [workloadOf({ object: { metadata: {}, spec: { placement: everywhere } } })];
    const overrides = [{ clusterName: "b", clusterOverrides: [{ path: "/spec/minAvailable", value: 1 }] }];
    expect([{ workloads }, { overrides }].map((more) => partsOf(fleet, { minAvailable: 4 }, more))).toEqual([
      [4, 4],
      [2, 1],
    ]);
  });

  it("is not written until the workloads are known", () => {
    expect(
      stateOf(fleetOf(3, 3), { minAvailable: 4 }, { view: { preference: () => "pending" } }).intent.problem
        .reason,
    ).toBe("Pending");
  });
});

describe("a split that an earlier controller left", () => {
  function inherited(fleet) {
    const { revised, toZero, ...split } = JSON.parse(fleet.object.metadata.annotations["fedkit.io/split"]);
    fleet.object = withAnnotations(fleet.object, { split });
    const { writes } = fleet;
    fleet.schedule();
    expect(fleet.writes).toBe(writes);
    return fleet;
  }

  it("keeps a budget that works, until it changes", () => {
    const fleet = inherited(fleetOf(3, 3));
    const budgets = [{ minAvailable: 2 }, { maxUnavailable: 2 }, { minAvailable: 4 }];
    expect(budgets.map((fields) => partsOf(fleet, fields))).toEqual([
      [2, 2],
      [2, 2],
      [2, 2],
    ]);
    fleet.edit({ totalReplicas: 8 });
    expect(budgets.map((fields) => partsOf(fleet, fields))).toEqual([
      [1, 1],
      [1, 1],
      [2, 2],
    ]);
  });

  it("keeps a minimum of 1, until it changes", () => {
    const fleet = fleetOf(1, 1);
    fleet.autoscale(0, 8);
    expect(inherited(fleet).bounds).toEqual({ a: [1, 4], b: [1, 4] });
    fleet.autoscale(0, 10);
    expect(fleet.bounds).toEqual({ a: [0, 5], b: [0, 5] });
  });
});

import { describe, expect, it } from "vitest";
import { countPods, podSelectorOf } from "../src/scheduling/measure.js";
import { ModelFleet, running } from "./model-fleet.js";

const replicasPatch = (value, op?) => ({ path: "/spec/replicas", value, ...(op && { op }) });
const override = (clusterName, ...clusterOverrides) => ({ clusterName, clusterOverrides });
const named = (...names) => ({ clusters: names.map((name) => ({ name })) });

describe.each(["KubeFed", "Proportional"])("in %s mode", (mode) => {
  it("leaves a spec that is right exactly as KubeFed stored it", () => {
    const fleet = new ModelFleet(["a", "b"], { totalReplicas: 6 }, mode);
    const overrides = [
      override("b", replicasPatch(5, "add")),
      override("gone"),
      override("a", replicasPatch(1)),
    ];
    const spec = { placement: named("b", "a"), overrides };
    fleet.object.spec = structuredClone(spec);
    Object.assign(fleet.members.a, { replicas: 1, ready: 1 });
    Object.assign(fleet.members.b, { replicas: 5, ready: 5 });
    fleet.schedule();
    expect(fleet.object.spec).toEqual(spec);
  });

  it("keeps other patches, and drops only the entries that it empties", () => {
    const fleet = new ModelFleet(["a"], { totalReplicas: 2 }, mode);
    const image = { path: "/image", value: "x" };
    fleet.object.spec.overrides = [
      override("x", replicasPatch(1)),
      override("y", replicasPatch(1), image),
      override("a", image),
    ];
    fleet.schedule();
    expect(fleet.object.spec.overrides).toEqual([
      override("y", image),
      override("a", image, replicasPatch(2)),
    ]);
  });

  it("moves no replica when a pod restarts", () => {
    const fleet = running(["a"], { totalReplicas: 4 }, mode);
    fleet.join("b");
    expect(fleet.settle()).toEqual({ a: 4, b: 0 });
    expect(fleet.set("a", { ready: 2 })).toEqual({ a: 4, b: 0 });
  });

  it.for([
    [false, { a: 1, b: 5 }],
    [true, { a: 3, b: 5 }],
  ])("with rebalance %s, moves what doesn't fit and then holds still", ([rebalance, split]) => {
    const fleet = running(["a", "b"], { totalReplicas: 6, rebalance }, mode);
    expect(fleet.set("a", { room: 1, ready: 1 })).toEqual(split);
    const { writes } = fleet;
    expect([fleet.wait(599), fleet.settle(), fleet.writes]).toEqual([split, split, writes]);
  });

  it.for([false, true])(
    "with rebalance %s, holds still when all are full, and uses room that appears",
    (rebalance) => {
      const fleet = new ModelFleet(["a", "b"], { totalReplicas: 6, rebalance }, mode);
      fleet.members.a.room = 1;
      fleet.members.b.room = 3;
      fleet.settle();
      const { writes } = fleet;
      fleet.settle();
      expect([fleet.writes, fleet.last.unplaced, fleet.problems]).toEqual([writes, 2, ["UnplacedReplicas"]]);
      fleet.set("a", { room: 10 });
      expect(fleet.settle()).toEqual({ a: 3, b: 3 });
    },
  );

  it.for([
    [{ totalReplicas: -1 }, "InvalidPreference"],
    [{ totalReplicas: 2 ** 31 }, "InvalidPreference"],
    [{ totalReplicas: 99999999999 }, "InvalidPreference"],
    [{ totalReplicas: 2n ** 62n }, "InvalidPreference"],
    [{ clusters: { a: { weight: -1 } } }, "InvalidPreference"],
    [{ clusters: { a: { minReplicas: -1 } } }, "InvalidPreference"],
    [{ clusters: { a: { maxReplicas: -(2n ** 62n) } } }, "InvalidPreference"],
    [{ intersectWithClusterSelector: true }, "NoCandidates"],
  ])("keeps the last split given %o", ([spec, reason]) => {
    const fleet = running(["a", "b"], { totalReplicas: 4 }, mode);
    expect([fleet.edit(spec), fleet.problems]).toEqual([{ a: 2, b: 2 }, [reason]]);
  });

  it.for([
    ["weight", 2n ** 53n + 1n],
    ["minReplicas", 99999999999],
    ["maxReplicas", 2n ** 63n - 1n],
  ])("fails a %s of %s, and still divides the replicas", ([field, value]) => {
    const clusters = { "*": { weight: 1, [field]: value } };
    const fleet = new ModelFleet(["a"], { totalReplicas: 4, clusters }, mode);
    expect(fleet.settle()).toEqual({ a: 4 });
    expect(fleet.last.failures).toEqual([
      { reason: "InvalidPreference", message: expect.stringContaining(`*.${field} is ${value}, and`) },
    ]);
  });

  it.for([
    [{ clusters: { "*": {} } }, {}, "UnplacedReplicas"],
    [{ clusters: { "*": { weight: 2 ** 52 }, z: {} } }, {}, "UnknownCluster"],
    [{}, { retainReplicas: true }, "RetainReplicasOverridden"],
    [{}, { overrides: [override("a"), override("a")] }, "InvalidOverrides"],
  ])("reports problem %#", ([spec, objectSpec, reason]) => {
    const fleet = new ModelFleet(["a", "b"], { totalReplicas: 4, ...spec }, mode);
    fleet.object.spec = objectSpec;
    fleet.schedule();
    expect(fleet.problems).toEqual([reason]);
  });
});

describe("a fix that would move healthy replicas is a warning in KubeFed mode", () => {
  const inBothModes = (spec, prepare = (fleet) => fleet) =>
    ["KubeFed", "Proportional"].map((mode) => {
      const fleet = new ModelFleet(["a", "b", "c"], spec, mode);
      prepare(fleet);
      fleet.settle();
      return fleet;
    });

  it("limiting candidates by the namespace", () => {
    const [old, better] = inBothModes(
      { totalReplicas: 6 },
      ({ namespace }) => (namespace.spec.placement = named("a")),
    );
    expect([old.split, old.problems]).toEqual([{ a: 2, b: 2, c: 2 }, ["ExcludedByNamespace"]]);
    expect([better.split, better.problems]).toEqual([{ a: 6 }, []]);
  });

  it("intersecting with a namespace's list", () => {
    const [old, better] = inBothModes({ totalReplicas: 6, intersectWithClusterSelector: true }, (fleet) => {
      fleet.namespace.spec.placement = named("a");
      fleet.object.spec.placement = { clusterSelector: {} };
    });
    expect([old.split, old.problems]).toEqual([{}, ["NoCandidates", "NamespacePlacementIgnored"]]);
    expect(better.split).toEqual({ a: 6 });
  });

  it("resetting a remove op", () => {
    const [old, better] = inBothModes({ totalReplicas: 3 }, ({ object }) => {
      object.spec.overrides = [override("a", { path: "/spec/replicas", op: "remove" })];
    });
    expect([old.object.spec.overrides[0], old.problems]).toEqual([
      override("a", replicasPatch(1, "remove")),
      ["RemoveOverride"],
    ]);
    expect([better.object.spec.overrides[0], better.problems]).toEqual([override("a", replicasPatch(1)), []]);
  });

  it("letting a maximum beat a minimum", () => {
    const [old, better] = inBothModes({
      totalReplicas: 5,
      clusters: { a: { weight: 1, minReplicas: 5, maxReplicas: 2 } },
    });
    expect([old.split.a, old.problems]).toEqual([5, ["MinimumAboveMaximum"]]);
    expect([better.split.a, better.problems]).toEqual([2, ["UnplacedReplicas", "MinimumAboveMaximum"]]);
  });

  it("rounding fairly", () => {
    const [old, better] = inBothModes({ totalReplicas: 4 });
    expect([Object.values(old.split).sort(), old.problems]).toEqual([[0, 2, 2], ["StarvedByRounding"]]);
    expect([Object.values(better.split).sort(), better.problems]).toEqual([[1, 1, 2], []]);
  });
});

it("counts only live pods, and as ready only those that say so", () => {
  const pod = (phase, type, status, { since = 0, ...metadata } = {}) => ({
    metadata,
    status: {
      phase,
      conditions: [{ type, status, reason: "Unschedulable", lastTransitionTime: new Date(since).toJSON() }],
    },
  });
  const pods = [
    pod("Running", "Ready", "True"),
    pod("Running", "Ready", "False"),
    pod("Running", "Ready", "True", { deletionTimestamp: "now" }),
    pod("Failed", "Ready", "False"),
    pod("Pending", "PodScheduled", "False"),
    pod("Pending", "PodScheduled", "False", { since: 1 }),
  ];
  expect(countPods(pods, { nowMs: 60_001, unschedulablePeriodMs: 60_000 })).toEqual({
    ready: 1,
    fitting: 2,
    stuck: 1,
  });
});

it.for([
  [{ matchExpressions: [{ key: "app", operator: "Exists" }] }, "app"],
  [{ app: "web" }, "app in (web)"],
  ["app=web", "app=web"],
])("reads the selector %j", ([selector, text]) => {
  expect(podSelectorOf({ status: { selector } }, { selectorPath: "/status/selector" })).toBe(text);
});

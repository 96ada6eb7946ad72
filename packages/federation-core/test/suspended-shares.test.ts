import { describe, expect, it } from "vitest";
import { running } from "./model-fleet.js";

const suspended = { "fedkit.io/suspended": "true" };

describe.each(["KubeFed", "Proportional"])("in %s mode", (mode) => {
  const three = () => running(["a", "b", "c"], { totalReplicas: 9, rebalance: true }, mode);

  it("a suspended cluster keeps its share, and the others divide the rest", () => {
    const fleet = three();
    fleet.set("a", { suspended: true });
    expect([fleet.edit({ totalReplicas: 15 }), fleet.edit({ totalReplicas: 2 })]).toEqual([
      { a: 3, b: 6, c: 6 },
      { a: 3, b: 0, c: 0 },
    ]);
    fleet.edit({ totalReplicas: 15 });
    fleet.set("a", { suspended: false });
    expect(fleet.settle()).toEqual({ a: 5, b: 5, c: 5 });
  });

  it("no failure, drain or move of the namespace takes that share away", () => {
    const fleet = three();
    fleet.set("a", { suspended: true, up: false, drained: true });
    fleet.namespace.spec.placement = { clusters: [{ name: "b" }, { name: "c" }] };
    fleet.wait(600);
    expect(fleet.settle()).toEqual({ a: 3, b: 3, c: 3 });
    expect(fleet.last.clusters[0]).toMatchObject({ name: "a", reason: "Suspended" });
  });

  it("a suspended cluster takes no replicas of one that fails, and a new one takes none at all", () => {
    const fleet = three();
    fleet.join("d");
    for (const name of ["d", "a"]) fleet.set(name, { suspended: true });
    fleet.set("b", { up: false });
    fleet.wait(60);
    expect(fleet.settle()).toEqual({ a: 3, b: 0, c: 6 });
  });

  it.each([
    [undefined, "NoCandidates"],
    [{ env: "prdo" }, "Suspended"],
  ])(
    "the last split stays if a typo leaves no cluster to divide among, with a labelled %j",
    (labels, reason) => {
      const fleet = three();
      fleet.set("a", { suspended: true, labels });
      fleet.object.spec.placement.clusterSelector = { matchLabels: { env: "prdo" } };
      expect(fleet.edit({ intersectWithClusterSelector: true })).toEqual({ a: 3, b: 3, c: 3 });
      expect(fleet.problems[0]).toBe(reason);
    },
  );

  it("a suspended share survives the spec being applied again", () => {
    const fleet = three();
    fleet.set("a", { suspended: true });
    fleet.object.spec = { placement: { clusters: [] } };
    expect(fleet.settle()).toEqual({ a: 3, b: 3, c: 3 });
  });

  it.each(["object", "namespace"])("a suspended %s keeps its whole split", (scope) => {
    const fleet = three();
    const { writes } = fleet;
    fleet[scope].metadata.annotations = { ...fleet[scope].metadata.annotations, ...suspended };
    fleet.edit({ totalReplicas: 30 });
    expect([fleet.writes, fleet.problems]).toEqual([writes, ["Suspended"]]);
    expect(fleet.last.clusters.map(({ replicas }) => replicas)).toEqual([3, 3, 3]);
  });
});

import { describe, expect, it } from "vitest";
import { ModelFleet, running } from "./model-fleet.js";

const inRegion = (region, fields = {}) => ({ clusterSelector: { matchLabels: { region } }, ...fields });

describe.each(["KubeFed", "Proportional"])("in %s mode", (mode) => {
  function fleetOf(members, spec) {
    const fleet = new ModelFleet(Object.keys(members), { totalReplicas: 12, ...spec }, mode);
    for (const [name, fields] of Object.entries(members)) Object.assign(fleet.members[name], fields);
    fleet.settle();
    return fleet;
  }
  const [eu, us] = [{ labels: { region: "eu" } }, { labels: { region: "us" } }];

  describe("weights by label", () => {
    const clustersByLabel = [inRegion("eu", { weight: 2 }), inRegion("us")];

    it("give a new cluster its share with no edit", () => {
      const fleet = fleetOf({ a: eu, b: us }, { clustersByLabel, rebalance: true });
      expect(fleet.split).toEqual({ a: 8, b: 4 });
      fleet.join("c");
      expect(fleet.settle()).toEqual({ a: 8, b: 4, c: 0 });
      expect(fleet.set("c", us)).toEqual({ a: 8, b: 4, c: 3 });
      expect([fleet.settle(), fleet.problems]).toEqual([{ a: 6, b: 3, c: 3 }, []]);
    });

    it("come after a name and before *, and the first that matches counts", () => {
      const spec = {
        clusters: { a: { weight: 1, maxReplicas: 1 }, "*": { minReplicas: 2 } },
        clustersByLabel: [inRegion("eu"), inRegion("eu", { maxReplicas: 0 })],
      };
      expect(fleetOf({ a: eu, b: eu, c: us }, spec).split).toEqual({ a: 1, b: 9, c: 2 });
    });

    it("empty a cluster that loses its label only as the replacements get ready", () => {
      const fleet = fleetOf({ a: eu, b: us }, { clustersByLabel });
      expect(fleet.set("a", { labels: {} })).toEqual({ a: 8, b: 12 });
      expect(fleet.start("b", 3)).toEqual({ a: 5, b: 12 });
      expect(fleet.settle()).toEqual({ a: 0, b: 12 });
    });

    it("cost no replica when a selector is mistyped", () => {
      const fleet = fleetOf({ a: eu, b: eu }, { clustersByLabel: [inRegion("eu")] });
      fleet.edit({ clustersByLabel: [inRegion("ue")] });
      expect([fleet.settle(), fleet.problems]).toEqual([
        { a: 6, b: 6 },
        ["NowhereToGo", "UnmatchedSelector"],
      ]);
    });

    it.for([
      [inRegion("eu", { weight: -1 }), "spec.clustersByLabel[0].weight is -1"],
      [
        { clusterSelector: { matchExpressions: [{ key: "a", operator: "Is" }] } },
        "spec.clustersByLabel[0]: ",
      ],
    ])("keep the last split for %j", ([entry, words]) => {
      const fleet = fleetOf({ a: eu, b: us }, {});
      expect(fleet.edit({ clustersByLabel: [entry] })).toEqual({ a: 6, b: 6 });
      expect(fleet.last.failures).toEqual([
        { reason: "InvalidPreference", message: expect.stringContaining(words) },
      ]);
    });
  });

  describe("weights by room", () => {
    it.for([false, true])("with rebalance %s, place by room and don't follow it", (rebalance) => {
      const fleet = fleetOf({ a: { freeCpu: 300 }, b: { freeCpu: 100 } }, { weighBy: "Room", rebalance });
      const { split, writes } = fleet;
      expect(split).toEqual({ a: 9, b: 3 });
      fleet.set("a", { freeCpu: 1 });
      expect([fleet.settle(), fleet.writes]).toEqual([split, writes]);
    });

    it("send growth to where the room is now", () => {
      const fleet = fleetOf({ a: { freeCpu: 300 }, b: { freeCpu: 100 } }, { weighBy: "Room" });
      fleet.set("a", { freeCpu: 0 });
      expect(fleet.edit({ totalReplicas: 20 })).toEqual({ a: 9, b: 11 });
    });

    it("take an unknown room for average, until it is reported", () => {
      const fleet = fleetOf({ a: { freeCpu: 300 }, b: {} }, { weighBy: "Room", rebalance: true });
      expect([fleet.split, fleet.problems]).toEqual([{ a: 6, b: 6 }, ["RoomUnknown"]]);
      fleet.set("b", { freeCpu: 99 });
      expect([fleet.settle(), fleet.problems]).toEqual([{ a: 9, b: 3 }, []]);
    });
  });

  describe("a full cluster", () => {
    it("is offered its share again, and gets it as its pods become ready", () => {
      const fleet = fleetOf({ a: { room: 2 }, b: {} }, {});
      expect([fleet.split, fleet.last.recheckAtMs]).toEqual([{ a: 2, b: 10 }, fleet.nowMs + 600_000]);
      expect(fleet.wait(599)).toEqual({ a: 2, b: 10 });
      expect(fleet.wait(1)).toEqual({ a: 6, b: 10 });
      const { writes } = fleet;
      expect([fleet.wait(3600), fleet.settle(), fleet.writes]).toEqual([
        fleet.split,
        { a: 6, b: 10 },
        writes,
      ]);
      fleet.set("a", { room: 4 });
      expect(fleet.settle()).toEqual({ a: 6, b: 8 });
      fleet.set("a", { room: Infinity });
      expect([fleet.settle(), fleet.last.recheckAtMs]).toEqual([{ a: 6, b: 6 }, undefined]);
    });

    it("is still known to be full after scaling, but not after another edit", () => {
      const fleet = fleetOf({ a: { room: 2 }, b: {} }, {});
      expect(fleet.edit({ totalReplicas: 20 })).toEqual({ a: 2, b: 18 });
      fleet.settle();
      expect(fleet.edit({ totalReplicas: 40, clusters: { "*": { weight: 1 } } }).a).toBeGreaterThan(2);
    });
  });

  describe("scaling", () => {
    const pair = () => running(["a", "b"], { totalReplicas: 12, rebalance: true }, mode);

    it("leaves a failing cluster its share, and takes no more than its part from the healthy one", () => {
      const fleet = pair();
      fleet.set("a", { up: false });
      expect(fleet.edit({ totalReplicas: 16 })).toEqual({ a: 6, b: 10 });
      expect(fleet.edit({ totalReplicas: 4 })).toEqual({ a: 2, b: 2 });
    });

    it("does not hurry a failover, or the way back", () => {
      const fleet = pair();
      fleet.set("a", { up: false });
      fleet.wait(60);
      expect(fleet.edit({ totalReplicas: 14 })).toEqual({ a: 6, b: 14 });
      fleet.settle();
      fleet.set("a", { up: true });
      expect(fleet.wait(20)).toEqual({ a: 7, b: 14 });
      expect(fleet.edit({ totalReplicas: 12 })).toEqual({ a: 6, b: 12 });
    });
  });

  describe("an app's choice", () => {
    const chosen = (states) => new Map(Object.entries(states));

    it("gives a replacement its share, and lowers the others as that gets ready", () => {
      const fleet = new ModelFleet(["a", "b", "c"], { totalReplicas: 12 }, mode);
      fleet.chosen = chosen({ a: "Chosen", b: "Chosen" });
      expect(fleet.settle()).toEqual({ a: 6, b: 6 });
      fleet.chosen = chosen({ a: "Leaving", b: "Chosen", c: "Arriving" });
      expect(fleet.schedule()).toEqual({ a: 6, b: 6, c: 6 });
      expect(fleet.settle()).toEqual({ a: 0, b: 6, c: 6 });
      fleet.chosen = "unknown";
      expect([fleet.settle(), fleet.problems]).toEqual([{ a: 0, b: 6, c: 6 }, ["AwaitingPlacement"]]);
    });
  });
});

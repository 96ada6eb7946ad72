import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { running } from "./model-fleet.js";

const sum = (counts) => counts.reduce((total, count) => total + count, 0);

describe.each(["KubeFed", "Proportional"])("in %s mode", (mode) => {
  const pair = (spec = {}) => running(["a", "b"], { totalReplicas: 6, rebalance: true, ...spec }, mode);

  it.for([false, true])(
    "with rebalance %s, a failed member's share moves late, and step by step",
    (rebalance) => {
      const fleet = pair({ rebalance });
      fleet.set("a", { up: false });
      expect(fleet.last.recheckAtMs).toBe(fleet.nowMs + 60_000);
      expect([fleet.wait(59), fleet.wait(1), fleet.start("b", 1), fleet.start("b")]).toEqual([
        { a: 3, b: 3 },
        { a: 3, b: 6 },
        { a: 2, b: 6 },
        { a: 0, b: 6 },
      ]);
    },
  );

  it("a member that returns gets replicas after unbroken health, and the others wait for them", () => {
    const fleet = pair();
    fleet.set("a", { up: false });
    fleet.wait(60);
    fleet.settle();
    const { writes } = fleet;
    for (const up of [true, false, true]) {
      fleet.set("a", { up });
      fleet.wait(19);
    }
    expect(fleet.writes).toBe(writes);
    expect([fleet.wait(1), fleet.start("a", 2), fleet.start("a")]).toEqual([
      { a: 3, b: 6 },
      { a: 3, b: 4 },
      { a: 3, b: 3 },
    ]);
  });

  it("a user's change applies at once, and gives a failing member no more", () => {
    const fleet = pair();
    expect(fleet.edit({ clusters: { a: { weight: 2 }, b: { weight: 1 } } })).toEqual({ a: 4, b: 2 });
    fleet.set("a", { up: false });
    expect([fleet.edit({ totalReplicas: 9 }), fleet.edit({ totalReplicas: 3 })]).toEqual([
      { a: 4, b: 5 },
      { a: 2, b: 1 },
    ]);
  });

  it("the only eligible member keeps its replicas when it fails", () => {
    const fleet = pair({ clusters: { a: { weight: 1 } } });
    fleet.set("a", { up: false });
    expect([fleet.wait(600), fleet.problems]).toEqual([{ a: 6, b: 0 }, ["NowhereToGo"]]);
  });

  it("a drain beats the minimum, and a change of the total doesn't hurry it", () => {
    const fleet = pair({ clusters: { "*": { weight: 1, minReplicas: 2 } } });
    expect([fleet.set("a", { drained: true }), fleet.edit({ totalReplicas: 7 }), fleet.settle()]).toEqual([
      { a: 3, b: 6 },
      { a: 3, b: 7 },
      { a: 0, b: 7 },
    ]);
  });

  it("a drain leaves what fits nowhere else", () => {
    const fleet = pair({ rebalance: false });
    fleet.set("b", { room: 4 });
    fleet.set("a", { drained: true });
    expect([fleet.settle(), fleet.problems]).toEqual([{ a: 2, b: 6 }, ["NowhereToGo"]]);
  });

  describe("the brake", () => {
    function failing(names, secondsApart = 10) {
      const fleet = running(["a", "b", "c", "d", "e"], { totalReplicas: 10 }, mode);
      for (const name of names) {
        fleet.set(name, { up: false });
        fleet.wait(secondsApart);
      }
      fleet.wait(600);
      return fleet;
    }
    const even = { a: 2, b: 2, c: 2, d: 2, e: 2 };

    it("holds until half or fewer are down, whenever those failed", () => {
      const fleet = failing("abc");
      expect([fleet.settle(), fleet.problems]).toEqual([even, ["FailoverBraked"]]);
      fleet.set("d", { up: false });
      fleet.set("a", { up: true });
      expect([fleet.wait(600), fleet.last.braked]).toEqual([even, true]);
      fleet.set("b", { up: true });
      fleet.wait(20);
      expect(fleet.settle()).toMatchObject({ c: 0, d: 0 });
    });

    it("yields to a drain", () => {
      const fleet = failing("abc");
      fleet.set("a", { drained: true });
      expect(fleet.settle()).toEqual({ a: 0, b: 0, c: 0, d: 5, e: 5 });
    });

    it("ignores a minority, and can be turned off", () => {
      expect(failing("ab").settle()).toMatchObject({ a: 0, b: 0 });
      expect(Object.assign(failing("abc"), { failoverBrake: false }).settle()).toMatchObject({ d: 5, e: 5 });
    });

    it("ignores failures that are far apart", () => {
      expect(failing("abc", 61).settle()).toEqual({ a: 0, b: 0, c: 0, d: 5, e: 5 });
    });

    it("moves nothing when all return one by one", () => {
      const fleet = failing("abcde");
      for (const name of "abcde")
        expect([fleet.set(name, { up: true }), fleet.wait(3)]).toEqual([even, even]);
    });
  });

  const name = fc.constantFrom("a", "b", "c");
  const step = fc.oneof(
    fc.tuple(fc.constant("set"), name, fc.record({ up: fc.boolean() })),
    fc.tuple(fc.constant("set"), name, fc.record({ drained: fc.boolean() })),
    fc.tuple(fc.constant("start"), name, fc.nat(4)),
    fc.tuple(fc.constant("wait"), fc.constantFrom(5, 25, 70)),
  );
  const preference = fc.record({ weight: fc.integer({ min: 1, max: 4 }), minReplicas: fc.nat(2) });
  const spec = fc.record({
    totalReplicas: fc.nat(20),
    rebalance: fc.boolean(),
    clusters: fc.record({ a: preference, "*": preference }),
  });
  const always = (...args) => fc.assert(fc.property(...args), { seed: 3, numRuns: 250 });

  it("no outage or drain drops a cluster, or a ready replica that is still needed", () => {
    always(spec, fc.array(step, { maxLength: 30, size: "max" }), (drawn, steps) => {
      const fleet = running(["a", "b", "c"], drawn, mode);
      const members = Object.values(fleet.members);
      for (const [action, ...args] of steps) {
        const before = members.map(({ up, ready }) => (up ? ready : 0));
        const split = fleet[action](...args);
        const serving = members.map(({ up, ready }, index) => (up ? [before[index], ready] : [0, 0]));
        const [was, is] = [0, 1].map((side) => sum(serving.map((pair) => pair[side])));
        expect(is).toBeGreaterThanOrEqual(Math.min(was, drawn.totalReplicas));
        expect(Object.keys(split)).toEqual(["a", "b", "c"]);
        expect(sum(Object.values(split))).toBeGreaterThanOrEqual(drawn.totalReplicas);
      }
      for (const name of "abc") fleet.set(name, { up: true, drained: false });
      fleet.wait(20);
      expect(sum(Object.values(fleet.settle()))).toBe(drawn.totalReplicas);
    });
  });

  it("whatever fits where, the split comes to rest with as many running as can", () => {
    always(spec, fc.tuple(fc.nat(9), fc.nat(9), fc.nat(9)), fc.array(step), (drawn, rooms, steps) => {
      const fleet = running(["a", "b", "c"], drawn, mode);
      [..."abc"].forEach((name, index) => fleet.set(name, { room: rooms[index] }));
      for (const [action, ...args] of steps) fleet[action](...args);
      fleet.wait(70);
      fleet.settle();
      const { writes } = fleet;
      fleet.settle();
      expect(fleet.writes).toBe(writes);

      for (const name of "abc") fleet.set(name, { up: true, drained: false });
      fleet.wait(20);
      fleet.settle();
      const ready = sum(Object.values(fleet.members).map((member) => member.ready));
      expect(ready).toBe(Math.min(drawn.totalReplicas, sum(rooms)));
    });
  });
});

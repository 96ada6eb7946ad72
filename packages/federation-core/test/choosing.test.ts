import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { placementRules } from "../src/apps/progress/strategy.js";
import { explainChoice } from "../src/apps/choosing/explain-choice.js";
import { planChoice } from "../src/apps/choosing/plan-choice.js";

const minute = 60_000;
const is = (labels) => ({ matchLabels: labels });
const eu = (fields = {}) => ({ name: "eu", clusterSelector: is({ region: "eu" }), count: 2, ...fields });
const us = (fields = {}) => ({ name: "us", clusterSelector: is({ region: "us" }), count: 1, ...fields });

/** One app on clusters that exist only as flags. A cluster that is new to it has no health until a test gives it one. */
class ModelApp {
  nowMs = 1000 * minute;
  key = "shop/web";
  clusters = {};

  constructor(labelsByName, groups, replaceAfter = "5m") {
    for (const [name, { room = 0, ...labels }] of Object.entries(labelsByName))
      this.clusters[name] = { labels, room, state: "Unknown", isInReach: true };
    this.placement = { groups, replaceAfter: replaceAfter ?? undefined };
  }

  get input() {
    const clusters = Object.entries(this.clusters).map(([name, { downSinceMs, ...cluster }]) => ({
      name,
      ...cluster,
      state: downSinceMs === undefined && this.has(name) ? cluster.state : "Unknown",
      health:
        downSinceMs === undefined
          ? { state: "available", sinceMs: 0 }
          : { state: "failed", sinceMs: downSinceMs },
    }));
    const rules = placementRules({ spec: { placement: this.placement } }, this.placement.groups);
    const { key, rebalance, nowMs, choice: stored, sickSinceMs } = this;
    return { key, rebalance, nowMs, stored, sickSinceMs, rules, clusters, brakeWindowMs: minute };
  }

  has(name) {
    return this.choice?.clusters.some((entry) => entry.name === name) ?? this.clusters[name].holdsCopies;
  }

  /** Each of its clusters, marked + if it is arriving, - if leaving and ! if stranded. */
  look() {
    const { choice, ...timing } = planChoice(this.input);
    Object.assign(this, timing, { choice: JSON.parse(JSON.stringify(choice)) });
    for (const [name, cluster] of Object.entries(this.clusters))
      if (!this.has(name)) cluster.state = "Unknown";
    const marks = { Chosen: "", Arriving: "+", Leaving: "-", Stranded: "!" };
    return this.choice.clusters.map(({ name, state }) => marks[state] + name).join(" ");
  }

  set(name, fields) {
    Object.assign(this.clusters[name], fields);
    return this.look();
  }

  fail = (name) => this.set(name, { downSinceMs: this.nowMs });
  heal = (name) => this.set(name, { downSinceMs: undefined, state: "Healthy" });

  wait(minutes) {
    this.nowMs += minutes * minute;
    return this.look();
  }

  edit(groups) {
    this.placement.groups = groups;
    return this.look();
  }

  /** Lets the app turn healthy wherever it goes. */
  settle() {
    for (let round = 0; round < 3; round++) {
      this.look();
      for (const { name } of this.choice.clusters)
        if (this.clusters[name].state === "Unknown") this.clusters[name].state = "Healthy";
    }
    return this.look();
  }

  get report() {
    return explainChoice(this.choice, this.input);
  }

  get reasons() {
    return Object.fromEntries(this.report.status.clusters.map(({ name, why }) => [name, why]));
  }
}

/** It is in a and b, and c and d are spare. */
function running(groups = [eu()], replaceAfter?) {
  const rooms = { a: 4, b: 3, c: 2, d: 1 };
  const clusters = Object.entries(rooms).map(([name, room]) => [name, { region: "eu", room }]);
  const app = new ModelApp(Object.fromEntries(clusters), groups, replaceAfter);
  app.settle();
  return app;
}

describe("a first choice", () => {
  const fleet = {
    berlin: { region: "eu", zone: "de", site: "own", room: 1 },
    munich: { region: "eu", zone: "de", room: 9 },
    paris: { region: "eu", zone: "fr", room: 2 },
    rome: { region: "eu", zone: "it", room: 1 },
    ohio: { region: "us", room: 9 },
    texas: { region: "us", site: "own" },
    tokyo: { region: "ap" },
  };
  const prefer = [is({ site: "own" })];

  it("spreads, then prefers, then goes by room, and says why", () => {
    const app = new ModelApp(fleet, [eu({ spreadBy: "zone", prefer }), us({ prefer })]);
    expect([app.look(), app.report.problem.reason]).toEqual(["+berlin +paris +texas", "Moving"]);
    expect([app.settle(), app.report.problem]).toEqual(["berlin paris texas", undefined]);
    expect(app.reasons).toEqual({
      berlin: "It is preferred for site in (own)",
      paris: "It had the most room",
      texas: "It is preferred for site in (own)",
      munich: "Group eu has enough clusters without it",
      rome: "Group eu has enough clusters without it",
      ohio: "Group us has enough clusters without it",
    });
  });

  it("spreads apps over equal clusters", () => {
    const choices = Array.from({ length: 90 }, (_, index) =>
      Object.assign(new ModelApp({ a: {}, b: {}, c: {} }, [{ name: "any", count: 1 }]), {
        key: `shop/${index}`,
      }).settle(),
    );
    for (const name of "abc") expect(choices.filter((choice) => choice === name).length).toBeGreaterThan(18);
  });

  it("does not let a wide group take the only cluster of a narrow one", () => {
    const app = new ModelApp({ a: { region: "eu" }, b: { region: "us", room: 9 } }, [
      { name: "any", count: 1 },
      us(),
    ]);
    expect([app.settle(), app.report.problem]).toEqual(["a b", undefined]);
  });

  it("says cluster by cluster why a group is short, and fills it when it can", () => {
    const app = new ModelApp(fleet, [eu({ count: 3, spreadBy: "zone" })]);
    Object.assign(app.clusters.paris, { isDrained: true });
    Object.assign(app.clusters.rome, { isInReach: false });
    expect([app.settle(), app.report.problem.message, app.report.warnings, app.reasons.tokyo]).toEqual([
      "berlin munich",
      "Group eu has 2 of its 3 clusters. paris: It is drained; rome: The placement of the app's objects or of their namespace leaves it out",
      ["Group eu is not spread by zone, since berlin, munich don't all differ in it"],
      "Its labels match none of the app's groups",
    ]);
    expect(app.set("paris", { isDrained: false })).toBe("berlin munich +paris");
  });

  it("keeps the clusters that have copies, as after the loss of the record", () => {
    const app = new ModelApp(fleet, [eu({ prefer })]);
    for (const name of ["paris", "rome"]) app.clusters[name].holdsCopies = true;
    expect(app.look()).toBe("paris rome");
  });
});

describe("a cluster is replaced", () => {
  it("once it has been down for replaceAfter, and goes when the new one is healthy", () => {
    const app = running();
    app.fail("a");
    expect([app.recheckAtMs - app.nowMs, app.wait(4), app.wait(1), app.heal("c")]).toEqual([
      5 * minute,
      "a b",
      "-a b +c",
      "b c",
    ]);
    expect(app.heal("a")).toBe("b c");
  });

  it("not if it is back before the new one is healthy", () => {
    const app = running();
    app.fail("a");
    app.wait(5);
    expect(app.heal("a")).toBe("a b");
  });

  it("without replaceAfter only when it is drained", () => {
    const app = running([eu()], null);
    app.fail("a");
    expect([app.wait(600), app.set("a", { isDrained: true })]).toEqual(["a b", "-a b +c"]);
  });

  it("not while its scheduled replicas have yet to move", () => {
    const app = running();
    app.set("a", { isDrained: true, hasScheduledReplicas: true });
    expect([app.heal("c"), app.set("a", { hasScheduledReplicas: false })]).toEqual(["-a b c", "b c"]);
  });

  it("when the app is sick in it alone, and is then avoided for an hour", () => {
    const app = running();
    app.set("a", { state: "Unhealthy" });
    expect([app.wait(4), app.wait(1), app.heal("a"), app.heal("c")]).toEqual([
      "a b",
      "-a b +c",
      "-a b +c",
      "b c",
    ]);
    expect(app.set("b", { isDrained: true })).toBe("-b c +d");
  });

  it("by another again if the new one never turns healthy", () => {
    const app = running();
    app.set("a", { isDrained: true });
    app.look();
    expect([app.wait(9), app.wait(1), app.heal("d")]).toEqual(["-a b +c", "-a b +d", "b d"]);
  });

  it.for([
    ["everywhere", { a: { state: "Unhealthy" }, b: { state: "Unhealthy" } }],
    ["wherever it runs replicas", { a: { state: "Unhealthy" }, b: { state: "Idle" } }],
    ["because of a rollout", { a: { state: "Unhealthy", isRollingOut: true } }],
    ["while it is suspended", { a: { state: "Unhealthy", isSuspended: true } }],
  ])("not when the app is sick %s", ([, changes]) => {
    const app = running();
    for (const [name, fields] of Object.entries(changes)) app.set(name, fields);
    expect(app.wait(600)).toBe("a b");
  });

  it("not in a group that takes every cluster, which leaves only one that stops matching", () => {
    const app = running([eu({ count: undefined })]);
    app.fail("a");
    app.set("b", { isDrained: true });
    expect([app.wait(600), app.heal("a"), app.set("c", { labels: {} })]).toEqual([
      "a !b c d",
      "a !b c d",
      "a !b d",
    ]);
    expect(app.report.problem).toBeUndefined();
  });

  it("not when most fail together, until one is drained", () => {
    const app = running();
    app.fail("a");
    app.fail("b");
    expect([app.wait(600), app.report.problem.reason]).toEqual(["a b", "FailoverBraked"]);
    expect(app.set("a", { isDrained: true })).toBe("-a -b +c +d");
  });
});

describe("an edit", () => {
  it.for([2, undefined])("that mistypes the selector of a group of %s removes nothing", (count) => {
    const app = running([eu({ count })]);
    const before = app.look();
    const stranded = before.replace(/\w/g, "!$&");
    expect(app.edit([eu({ count, clusterSelector: is({ region: "ue" }) })])).toBe(stranded);
    expect(app.edit([eu({ count, name: "other", clusterSelector: is({ region: "ue" }) })])).toBe(stranded);
    expect(app.edit([eu({ count })])).toBe(before);
  });

  it("that renames a group moves nothing, and one that lowers its count keeps the healthy cluster", () => {
    const app = running();
    app.clusters.d.room = 99;
    expect(app.edit([eu({ name: "europe" })])).toBe("a b");
    app.set("a", { state: "Unhealthy" });
    expect(app.edit([eu({ name: "europe", count: 1 })])).toBe("b");
  });

  it("of the preferences waits for a rebalance, which happens once", () => {
    const app = running();
    app.clusters.d.labels.site = "own";
    expect(app.edit([eu({ prefer: [is({ site: "own" })] })])).toBe("a b");
    app.rebalance = "1";
    expect([app.look(), app.look(), app.heal("d")]).toEqual(["a -b +d", "a -b +d", "a d"]);
    expect(app.set("c", { room: 99 })).toBe("a d");
  });
});

describe("for any fleet and history", () => {
  const names = ["a", "b", "c", "d", "e", "f"];
  const name = fc.constantFrom(...names);
  const labels = fc.record({ region: fc.constantFrom("eu", "us"), zone: fc.constantFrom("1", "2", "3") });
  const fleet = fc.record(Object.fromEntries(names.map((each) => [each, labels])));
  const group = (of) =>
    fc
      .record(
        {
          count: fc.integer({ min: 1, max: 3 }),
          spreadBy: fc.constant("zone"),
          prefer: fc.constant([is({ zone: "1" })]),
        },
        { requiredKeys: ["count"] },
      )
      .map(of);
  const groups = fc.tuple(group(eu), group(us));
  const change = fc.oneof(
    fc.record({ isDrained: fc.boolean() }),
    fc.record({ isInReach: fc.boolean() }),
    fc.record({ state: fc.constantFrom("Healthy", "Healthy", "Unhealthy", "Unknown") }),
    fc.record({ downSinceMs: fc.constantFrom(undefined, 0, 999 * minute) }),
    fc.record({ labels }),
    fc.record({ room: fc.nat(3) }),
  );
  const step = fc.record({
    name,
    change,
    minutes: fc.constantFrom(0, 0, 3, 11),
    rebalances: fc.nat(7).map((drawn) => drawn === 0),
  });

  /** Calls `check` after each step, before the app has looked. */
  function always(check) {
    const property = fc.property(
      fleet,
      groups,
      fc.array(step, { maxLength: 30, size: "max" }),
      (clusters, drawn, steps) => {
        const app = new ModelApp(clusters, drawn);
        app.settle();
        for (const [index, { name, change, minutes, rebalances }] of steps.entries()) {
          Object.assign(app.clusters[name], change);
          app.nowMs += minutes * minute;
          if (rebalances) app.rebalance = String(index);
          check(app);
          app.look();
        }
      },
    );
    fc.assert(property, { seed: 14, numRuns: 100 });
  }

  it("the same input gives the same choice, in whatever order the clusters come", () => {
    always(({ input }) => {
      const { choice } = planChoice(input);
      const reversed = planChoice({ ...input, clusters: input.clusters.toReversed() }).choice;
      expect([reversed.clusters, new Set(reversed.avoided)]).toEqual([
        choice.clusters,
        new Set(choice.avoided),
      ]);
    });
  });

  it("a chosen cluster stays while it is valid", () => {
    always((app) => {
      const { clusters, rebalance, stored } = app.input;
      const valid = stored.clusters.filter((entry) => {
        const { state, labels, isDrained, isInReach } = clusters.find((each) => each.name === entry.name);
        const isWell = state === "Healthy" && labels.region === entry.group && isInReach && !isDrained;
        return entry.state === "Chosen" && isWell && rebalance === stored.rebalanced;
      });
      expect(planChoice(app.input).choice.clusters).toEqual(expect.arrayContaining(valid));
    });
  });

  it("no move leaves it fewer healthy clusters than it had, up to the number that it wants", () => {
    const had = new WeakMap();
    always((app) => {
      const { clusters, stored } = app.input;
      const healthyIn = (choice) =>
        clusters.filter(
          (each) => each.state === "Healthy" && choice.clusters.some((entry) => entry.name === each.name),
        ).length;
      const wanted = app.placement.groups.reduce((sum, { count }) => sum + count, 0);
      const isMoving = stored.clusters.some(({ state }) => state === "Leaving");
      had.set(app, Math.min(healthyIn(stored), isMoving ? had.get(app) : wanted));
      expect(healthyIn(planChoice(app.input).choice)).toBeGreaterThanOrEqual(had.get(app));
    });
  });

  it("it comes to rest, with no group over its count", () => {
    always((app) => {
      app.look();
      app.look();
      expect(app.look()).toBe(app.look());
      for (const { name, count } of app.placement.groups) {
        const members = app.choice.clusters.filter(
          ({ group, state }) => group === name && /Chosen|Arriving/.test(state),
        );
        expect(members.length).toBeLessThanOrEqual(count);
      }
    });
  });
});

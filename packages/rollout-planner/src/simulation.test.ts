import fc from "fast-check";
import { expect, it } from "vitest";
import { lastStageName, planRollout, retryRollout, startRollout, undoRollout } from "./index.js";

const tickMs = 1000;
const names = ["a", "b", "c", "d", "e", "f"];
const stageNames = ["one", "two", "three"];

const cluster = fc.constantFrom(...names);
const stageOrNone = fc.constantFrom(...stageNames, undefined);
const strategies = fc.record({
  stages: fc.tuple(
    ...stageNames.map((name) =>
      fc.record({
        name: fc.constant(name),
        soakMs: fc.constantFrom(0, 2000, 5000),
        maxConcurrency: fc.constantFrom(undefined, 1, 2),
        maxUnreachable: fc.constantFrom(0, 0, 1),
        approval: fc.constantFrom(false, false, true),
      }),
    ),
  ),
  deadlineMs: fc.constantFrom(6000, 20_000),
  onFailure: fc.constantFrom("Rollback", "Pause"),
});
const weighted = (weight, fields) => ({ weight, arbitrary: fc.record(fields) });
const is = fc.constant;
const events = fc.oneof(
  weighted(8, { type: is("wait"), ticks: fc.integer({ min: 1, max: 8 }) }),
  weighted(3, { type: is("edit"), revision: fc.constantFrom(1, 2, 3, 4, "bad", "slow") }),
  weighted(3, { type: is("approve") }),
  weighted(2, { type: is("flap"), cluster, ticks: fc.integer({ min: 0, max: 3 }) }),
  weighted(2, { type: is("outage"), cluster, ticks: fc.integer({ min: 1, max: 15 }) }),
  weighted(2, { type: is("join"), cluster, stage: stageOrNone, isIdle: fc.constantFrom(false, false, true) }),
  weighted(1, { type: is("leave"), cluster }),
  weighted(1, { type: is("restart"), ticks: fc.integer({ min: 0, max: 10 }) }),
  weighted(1, { type: is("pause"), ticks: fc.integer({ min: 1, max: 6 }) }),
  weighted(1, { type: fc.constantFrom("undo", "retry") }),
);
const histories = fc.record({
  strategy: strategies,
  stages: fc.array(stageOrNone, { minLength: 2, maxLength: 5 }),
  events: fc.array(events, { minLength: 10, maxLength: 50, size: "max" }),
});

/** Clusters that follow their pins, and a referee that keeps its own account of what each has been seen to do. */
class World {
  nowMs = 0;
  rollout = startRollout(undefined, 1);
  approved = [];
  clusters = new Map();
  /** The stages that the referee has seen pass in this attempt, each with the soak that it hands on. */
  passed = new Map();
  seen = { admissions: 0, failures: 0 };
  #pausedUntil = 0;

  constructor(strategy) {
    this.strategy = strategy;
    this.stages = [...strategy.stages, { name: lastStageName, soakMs: 0, maxUnreachable: 0 }];
  }

  take({ type, cluster: name, ticks, revision, stage = lastStageName, isIdle }) {
    const cluster = this.clusters.get(name);
    const until = this.nowMs + ticks * tickMs;
    if (type === "edit") this.#begin(startRollout(this.rollout, revision));
    if (type === "undo") this.#begin(undoRollout(this.rollout, this.rollout.lastGood));
    if (type === "retry" && this.rollout.halt) this.#begin(retryRollout(this.rollout));
    if (type === "approve" && this.plan?.wait?.for === "Approval") this.approved.push(this.plan.wait.stage);
    if (type === "flap" && cluster) Object.assign(cluster, { sickUntil: until, hasLapsed: true });
    if (type === "outage" && cluster) cluster.downUntil = until;
    // For a cluster that is there already, this is a change of its labels.
    if (type === "join") this.clusters.set(name, { ...cluster, name, stage, isIdle });
    if (type === "leave" && this.clusters.size > 1) this.clusters.delete(name);
    if (type === "pause") this.#pausedUntil = until;
    if (type === "restart") {
      Object.assign(this, {
        nowMs: until,
        plan: undefined,
        rollout: JSON.parse(JSON.stringify(this.rollout)),
      });
      for (const each of this.clusters.values()) each.watchedHealthySince = undefined;
    }
    for (let tick = 0; tick < (type === "wait" ? ticks : 1); tick++) this.tick();
  }

  #begin(rollout) {
    if (rollout.attempt !== this.rollout.attempt)
      Object.assign(this, { approved: [], passed: new Map(), failed: false });
    this.rollout = rollout;
  }

  #healthOf({ runs, readyAt, sickUntil, downUntil }) {
    if (this.nowMs < downUntil) return "Unreachable";
    if (runs === undefined) return "Pending";
    if (this.nowMs < readyAt || this.nowMs < sickUntil || runs === "slow") return "Unhealthy";
    return runs === "bad" ? "Failed" : "Healthy";
  }

  tick() {
    const nowMs = (this.nowMs += tickMs);
    const isPaused = nowMs < this.#pausedUntil;
    const before = this.rollout;
    const clusters = [...this.clusters.values()];
    for (const each of clusters) {
      const health = this.#healthOf(each);
      each.health = each.isIdle && ["Failed", "Unhealthy"].includes(health) ? "Healthy" : health;
      const isWell = each.health === "Healthy" && !isPaused;
      each.watchedHealthySince = isWell
        ? ((each.hasLapsed ? undefined : each.watchedHealthySince) ?? nowMs)
        : undefined;
      if (each.health === "Healthy") each.isUpdating = false;
    }
    this.plan = planRollout({
      strategy: this.strategy,
      rollout: before,
      clusters: clusters.map(({ name, stage, health, runs, hasLapsed, isIdle }) => ({
        name,
        stage,
        health,
        revision: runs,
        hasLapsed,
        isIdle,
      })),
      approved: this.approved,
      timers: this.plan?.timers,
      isPaused,
      nowMs,
    });
    this.rollout = this.plan.rollout;
    this.#judge(before, clusters);

    for (const { cluster: name, revision } of this.rollout.pins) {
      const each = this.clusters.get(name);
      each.hasLapsed = false;
      if (each.runs !== revision && each.health !== "Unreachable")
        Object.assign(each, { runs: revision, readyAt: nowMs + 2 * tickMs, watchedHealthySince: undefined });
    }
  }

  #judge(before, clusters) {
    const { revision, lastGood } = before;
    const pinOf = ({ pins }, name) => pins.find((pin) => pin.cluster === name)?.revision;
    const moved = clusters.filter(
      ({ name }) => pinOf(this.rollout, name) !== (pinOf(before, name) ?? lastGood),
    );
    const admitted = moved.filter(
      ({ name }) => revision !== lastGood && pinOf(this.rollout, name) === revision,
    );
    this.#notePasses(before, clusters);
    this.seen.admissions += admitted.length;

    for (const each of moved) {
      each.isUpdating = this.rollout.pins.some(
        ({ cluster, cause }) => cluster === each.name && cause === "Stage",
      );
      expect([revision, this.rollout.lastGood]).toContain(pinOf(this.rollout, each.name));
    }
    for (const each of admitted) {
      const index = this.stages.findIndex(({ name }) => name === each.stage);
      const { name, approval, maxConcurrency = Infinity } = this.stages[index];
      const unpassed = this.stages.slice(0, index).filter((stage) => !this.passed.has(stage.name));
      expect(unpassed, `${each.name} is ahead of its stage`).toEqual([]);
      expect(!approval || this.approved.includes(name) || this.passed.has(name), "it lacks an approval").toBe(
        true,
      );
      const updating = clusters.filter(
        (other) =>
          other.stage === name &&
          other.isUpdating &&
          other.health !== "Unreachable" &&
          pinOf(this.rollout, other.name) === revision,
      );
      expect(updating.length, "concurrency is exceeded").toBeLessThanOrEqual(maxConcurrency);
    }

    const isFailing = ({ name, runs, health }) =>
      runs === revision && pinOf(before, name) === revision && health === "Failed";
    const hasFailed =
      revision !== lastGood &&
      !this.failed &&
      (clusters.some(isFailing) || this.rollout.halt?.cluster !== undefined);
    this.seen.failures += Number(hasFailed);
    this.failed ||= hasFailed && this.nowMs >= this.#pausedUntil;
    if (this.failed)
      expect([admitted, this.rollout.lastGood], "a failed revision went on").toEqual([[], lastGood]);
    if (this.rollout.lastGood !== lastGood)
      expect([...this.passed.keys()], "it ended early").toHaveLength(this.stages.length);
  }

  /** Passes the stages, in order, whose clusters have all been watched healthy on the revision for long enough. */
  #notePasses({ revision }, clusters) {
    let owedMs = 0;
    for (const { name, soakMs, maxUnreachable } of this.stages) {
      const all = clusters.filter(({ stage }) => stage === name);
      const reachable = all.filter(({ health }) => health !== "Unreachable");
      const provesNothing = reachable.every(({ isIdle }) => isIdle);
      const dueMs = Math.max(soakMs, owedMs);
      const hasSoaked = ({ runs, watchedHealthySince }) =>
        runs === revision && this.nowMs - watchedHealthySince >= (provesNothing ? 0 : dueMs);
      if (
        !this.passed.has(name) &&
        (all.length - reachable.length > maxUnreachable || !reachable.every(hasSoaked))
      )
        return;
      // The planner may pass a stage later than this, when it has other clusters. What counts is what it found then.
      const pass = this.rollout.passed.find(({ stage }) => stage === name);
      this.passed.set(name, (pass ? pass.provedNothing : provesNothing) ? dueMs : 0);
      owedMs = this.passed.get(name);
    }
  }
}

it("keeps its invariants through thousands of histories, and completes each once all is well", () => {
  const total = { admissions: 0, failures: 0 };
  const run = ({ strategy, stages, events }) => {
    const world = new World(strategy);
    stages.forEach((stage, index) => world.take({ type: "join", cluster: names[index], stage }));
    for (const event of events) world.take(event);

    world.take({ type: "wait", ticks: 16 });
    world.take({ type: "edit", revision: "final" });
    for (let round = 0; round < 200 && world.plan.phase !== "Complete"; round++)
      world.take({ type: "approve" });
    expect(world.plan.phase).toBe("Complete");
    expect(new Set([...world.clusters.values()].map(({ runs }) => runs))).toEqual(new Set(["final"]));
    for (const key of Object.keys(total)) total[key] += world.seen[key];
  };
  fc.assert(fc.property(histories, run), { seed: 13, numRuns: 2000 });
  expect(total.admissions).toBeGreaterThan(10_000);
  expect(total.failures).toBeGreaterThan(700);
});

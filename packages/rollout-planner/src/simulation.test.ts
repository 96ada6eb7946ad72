import fc from "fast-check";
import { expect, it } from "vitest";
import {
  lastStageName,
  nextMeasurementAt,
  planRollout,
  recordMeasurement,
  retryRollout,
  startRollout,
  undoRollout,
} from "./index.js";

const tickMs = 3_600_000;
/** Two days before summer time begins in Berlin. */
const startMs = Date.parse("2027-03-26T00:00Z");
const summerMs = Date.parse("2027-03-28T01:00Z");
const hoursAheadIn = (zone, atMs) => (zone === "Asia.Tokyo" ? 9 : atMs < summerMs ? 1 : 2);
const officeHours = { days: ["Mon", "Thu", "Fri"], from: "09:00", to: "16:00", timeZone: "Europe/Berlin" };
const nights = { from: "22:00", to: "03:00", timeZoneLabel: "zone" };

function isInside(window, { labels }, atMs) {
  const local = new Date(atMs + hoursAheadIn(window === nights && labels.zone, atMs) * tickMs);
  const hour = local.getUTCHours();
  if (window === nights) return hour >= 22 || hour < 3;
  return [1, 4, 5].includes(local.getUTCDay()) && hour >= 9 && hour < 16;
}

const names = ["a", "b", "c", "d", "e", "f"];
const stageNames = ["one", "two", "three"];

const cluster = fc.constantFrom(...names);
const stageOrNone = fc.constantFrom(...stageNames, undefined);
const strategies = fc.record({
  stages: fc.tuple(
    ...stageNames.map((name) =>
      fc.record({
        name: fc.constant(name),
        soakMs: fc.constantFrom(0, 2 * tickMs, 5 * tickMs),
        maxConcurrency: fc.constantFrom(undefined, 1, 2),
        maxUnreachable: fc.constantFrom(0, 0, 1),
        approval: fc.constantFrom(false, false, true),
        checks: fc.constantFrom(
          [],
          [],
          [{ name: "errors", max: 0.01 }],
          [{ name: "errors", max: 0.01, intervalMs: 3 * tickMs }],
        ),
        windows: fc.constantFrom([], [], [], [], [nights], [officeHours, nights]),
      }),
    ),
  ),
  deadlineMs: fc.constantFrom(6 * tickMs, 20 * tickMs),
  onFailure: fc.constantFrom("Rollback", "Pause"),
});
const weighted = (weight, fields) => ({ weight, arbitrary: fc.record(fields) });
const is = fc.constant;
const events = fc.oneof(
  weighted(8, { type: is("wait"), ticks: fc.integer({ min: 1, max: 8 }) }),
  weighted(3, { type: is("edit"), revision: fc.constantFrom(1, 2, 3, 4, "bad", "slow", "erring", "erring") }),
  weighted(3, { type: is("approve") }),
  weighted(2, { type: is("flap"), cluster, ticks: fc.integer({ min: 0, max: 3 }) }),
  weighted(2, { type: is("outage"), cluster, ticks: fc.integer({ min: 1, max: 15 }) }),
  weighted(2, { type: is("join"), cluster, stage: stageOrNone, isIdle: fc.constantFrom(false, false, true) }),
  weighted(2, {
    type: is("mismeasure"),
    cluster,
    outcome: fc.constantFrom([], [NaN], [0, NaN], [0.5]),
    ticks: fc.integer({ min: 1, max: 9 }),
  }),
  weighted(1, { type: is("block"), cluster, ticks: fc.integer({ min: 1, max: 12 }) }),
  weighted(1, { type: is("freeze"), ticks: fc.integer({ min: 1, max: 12 }) }),
  weighted(1, { type: is("override"), of: fc.constantFrom("Window", "Freeze") }),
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
  nowMs = startMs;
  freezes = [];
  overrides = [];
  readings = [];
  blockedUntil = {};
  rollout = startRollout(undefined, 1);
  approved = [];
  clusters = new Map();
  /** The stages that the referee has seen pass in this attempt, each with the soak and the checks that it hands on. */
  passed = new Map();
  seen = { admissions: 0, failures: 0, failedChecks: 0, measuredPasses: 0, inWindows: 0 };
  #pausedUntil = 0;

  constructor(strategy) {
    this.strategy = strategy;
    this.stages = [
      ...strategy.stages,
      { name: lastStageName, soakMs: 0, maxUnreachable: 0, checks: [], windows: [] },
    ];
  }

  take({ type, cluster: name, ticks, revision, stage = lastStageName, isIdle, outcome, of }) {
    const cluster = this.clusters.get(name);
    const until = this.nowMs + ticks * tickMs;
    if (type === "edit") this.#begin(startRollout(this.rollout, revision));
    if (type === "undo") this.#begin(undoRollout(this.rollout, this.rollout.lastGood));
    if (type === "retry" && this.rollout.halt) this.#begin(retryRollout(this.rollout));
    if (type === "approve" && this.plan?.wait?.for === "Approval") this.approved.push(this.plan.wait.stage);
    if (type === "flap" && cluster) Object.assign(cluster, { sickUntil: until, hasLapsed: true });
    if (type === "outage" && cluster) cluster.downUntil = until;
    // For a cluster that is there already, this is a change of its labels.
    const labels = { zone: name < "d" ? "Asia.Tokyo" : "Europe.Berlin" };
    if (type === "join") this.clusters.set(name, { measured: {}, ...cluster, name, labels, stage, isIdle });
    if (type === "mismeasure" && cluster) cluster.noise = { outcome, until };
    if (type === "block") this.blockedUntil[name] = until;
    if (type === "freeze") this.freezes.push({ fromMs: this.nowMs, toMs: until });
    if (type === "override" && this.plan?.wait?.stage)
      this.overrides.push({ stage: this.plan.wait.stage, of });
    if (type === "leave" && this.clusters.size > 1) this.clusters.delete(name);
    if (type === "pause") this.#pausedUntil = until;
    if (type === "restart") {
      Object.assign(this, {
        nowMs: until,
        plan: undefined,
        readings: [],
        rollout: JSON.parse(JSON.stringify(this.rollout)),
      });
      for (const each of this.clusters.values()) each.watchedHealthySince = undefined;
    }
    for (let tick = 0; tick < (type === "wait" ? ticks : 1); tick++) this.tick();
  }

  #begin(rollout) {
    if (rollout.attempt !== this.rollout.attempt)
      Object.assign(this, { approved: [], overrides: [], passed: new Map(), failed: false });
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
      each.isBlocked = nowMs < this.blockedUntil[each.name];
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
      clusters: clusters.map(({ name, labels, stage, health, runs, hasLapsed, isIdle, isBlocked }) => ({
        name,
        labels,
        isBlocked,
        stage,
        health,
        revision: runs,
        hasLapsed,
        isIdle,
      })),
      approved: this.approved,
      overrides: this.overrides,
      freezes: this.freezes,
      readings: this.readings,
      timers: this.plan?.timers,
      isPaused,
      nowMs,
    });
    this.rollout = this.plan.rollout;
    this.#judge(before, clusters);
    this.#judgeGates(before);

    for (const { cluster: name, revision } of this.rollout.pins) {
      const each = this.clusters.get(name);
      each.hasLapsed = false;
      if (each.runs !== revision && each.health !== "Unreachable")
        Object.assign(each, { runs: revision, readyAt: nowMs + 2 * tickMs, watchedHealthySince: undefined });
    }
    this.readings = this.plan.probes.flatMap((probe) => this.#measure(probe) ?? []);
  }

  #measure(probe) {
    const { nowMs, rollout } = this;
    const previous = this.readings.find((each) => each.probe === probe.id);
    if (nextMeasurementAt(probe, previous) > nowMs) return previous;
    const { runs, noise, measured } = this.clusters.get(probe.cluster);
    const outcome = nowMs < noise?.until ? noise.outcome : [runs === "erring" ? 0.5 : 0];
    const bad =
      outcome[0] === 0.5 ? 1 + (measured[probe.stage]?.bad ?? 0) : (measured[probe.stage]?.bad ?? 0);
    const isGood = outcome.join() === "0";
    measured[probe.stage] = { runs, attempt: rollout.attempt, atMs: nowMs, isGood, bad: isGood ? 0 : bad };
    return recordMeasurement(probe, previous, { startedAtMs: nowMs, endedAtMs: nowMs, outcome });
  }

  /** Every pin but a first one and a return must find its cluster's gates open. */
  #judgeGates(before) {
    for (const pin of this.rollout.pins) {
      const old = before.pins.find(({ cluster }) => cluster === pin.cluster);
      const cluster = this.clusters.get(pin.cluster);
      if (!old) expect(cluster.isBlocked, "it was installed before its dependencies").toBe(false);
      if (pin.cause !== "Stage" || old?.revision === pin.revision) continue;
      const { name, windows } = this.stages.find((each) => each.name === cluster.stage);
      const isLifted = (what) => this.overrides.some(({ stage, of }) => stage === name && of === what);
      const isOpen = windows.length === 0 || windows.some((window) => isInside(window, cluster, this.nowMs));
      const isFrozen = this.freezes.some(({ toMs }) => this.nowMs < toMs);
      expect({
        isOpen: isOpen || isLifted("Window"),
        isFrozen: isFrozen && !isLifted("Freeze"),
        isBlocked: cluster.isBlocked,
      }).toEqual({ isOpen: true, isFrozen: false, isBlocked: false });
      this.seen.inWindows += Number(windows.length > 0);
    }
    const { halt } = this.rollout;
    if (halt?.action === "Rollback")
      expect(
        this.rollout.pins.filter((pin) => pin.revision !== this.rollout.lastGood && !pin.isBehind),
        "a rollback waits",
      ).toEqual([]);
    if (halt?.reason !== "CheckFailed" || before.halt) return;
    const rows = Object.values(this.clusters.get(halt.cluster).measured).map(({ bad }) => bad);
    expect(Math.max(...rows), "a blip failed it").toBeGreaterThanOrEqual(3);
    this.seen.failedChecks++;
  }

  #judge(before, clusters) {
    const { revision, lastGood } = before;
    const pinOf = ({ pins }, name) => pins.find((pin) => pin.cluster === name)?.revision;
    const moved = clusters.filter(
      ({ name }) => (pinOf(this.rollout, name) ?? lastGood) !== (pinOf(before, name) ?? lastGood),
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

  /** Passes the stages, in order, whose clusters have all been watched healthy on the revision for long enough, and then measured good. */
  #notePasses({ revision, attempt }, clusters) {
    let owed = { soakMs: 0, checksFrom: [] };
    for (const { name, soakMs, maxUnreachable, checks } of this.stages) {
      const all = clusters.filter(({ stage }) => stage === name);
      const reachable = all.filter(({ health }) => health !== "Unreachable");
      const provesNothing = reachable.every(({ isIdle }) => isIdle);
      const dueMs = Math.max(soakMs, owed.soakMs);
      const checksFrom = checks.length > 0 ? [...owed.checksFrom, name] : owed.checksFrom;
      const hasMeasuredGood = ({ isIdle, measured, watchedHealthySince }) =>
        isIdle ||
        checksFrom
          .map((stage) => measured[stage] ?? {})
          .every(
            (last) =>
              last.isGood &&
              last.runs === revision &&
              last.attempt === attempt &&
              last.atMs >= watchedHealthySince + dueMs,
          );
      const hasSoaked = ({ runs, watchedHealthySince }) =>
        runs === revision && this.nowMs - watchedHealthySince >= (provesNothing ? 0 : dueMs);
      if (
        !this.passed.has(name) &&
        (all.length - reachable.length > maxUnreachable ||
          !reachable.every(hasSoaked) ||
          !reachable.every(hasMeasuredGood))
      )
        return;
      // The planner may pass a stage later than this, when it has other clusters. What counts is what it found then.
      const pass = this.rollout.passed.find(({ stage }) => stage === name);
      const handsOn = pass ? pass.provedNothing : provesNothing;
      this.seen.measuredPasses += Number(!this.passed.has(name) && !handsOn && checksFrom.length > 0);
      owed = handsOn ? { soakMs: dueMs, checksFrom } : { soakMs: 0, checksFrom: [] };
      this.passed.set(name, owed);
    }
  }
}

it("keeps its invariants through thousands of histories, and completes each once all is well", () => {
  const total = { admissions: 0, failures: 0, failedChecks: 0, measuredPasses: 0, inWindows: 0 };
  const run = ({ strategy, stages, events }) => {
    const world = new World(strategy);
    stages.forEach((stage, index) => world.take({ type: "join", cluster: names[index], stage }));
    for (const event of events) world.take(event);

    world.take({ type: "wait", ticks: 16 });
    world.take({ type: "edit", revision: "final" });
    for (let round = 0; round < 400 && world.plan.phase !== "Complete"; round++)
      world.take({ type: "approve" });
    expect(world.plan.phase).toBe("Complete");
    expect(new Set([...world.clusters.values()].map(({ runs }) => runs))).toEqual(new Set(["final"]));
    for (const key of Object.keys(total)) total[key] += world.seen[key];
  };
  fc.assert(fc.property(histories, run), { seed: 13, numRuns: 2000 });
  expect(total.admissions).toBeGreaterThan(10_000);
  expect(total.failures).toBeGreaterThan(700);
  expect(total.failedChecks).toBeGreaterThan(300);
  expect(total.measuredPasses).toBeGreaterThan(2000);
  expect(total.inWindows).toBeGreaterThan(2000);
});

import { expect, it } from "vitest";
import {
  RolloutInputError,
  nextMeasurementAt,
  planRollout,
  recordMeasurement,
  resultOf,
  retryRollout,
  startRollout,
  undoRollout,
} from "./index.js";

const stageOf = (name) => (name === "other" ? undefined : name === "canary" ? name : "production");

/** A fleet that has completed "old" and has just been given "new". A cluster is healthy at its pin unless `look` says otherwise. */
function fleet({ canary = {}, production = {}, names = ["canary", "eu", "us"], ...rest } = {}) {
  const strategy = {
    stages: [
      { name: "canary", ...canary },
      { name: "production", ...production },
    ],
    deadlineMs: 600,
    ...rest,
  };
  const state = { rollout: startRollout(undefined, "old"), timers: [], readings: [], names };
  state.pins = () => state.rollout.pins.map(({ revision }) => revision).join(" ");
  state.look = (nowMs, seen = {}, more = {}) => {
    const clusters = state.names.map((name) => ({
      name,
      stage: stageOf(name),
      health: "Healthy",
      revision: state.rollout.pins.find(({ cluster }) => cluster === name)?.revision,
      ...(typeof seen[name] === "string" ? { health: seen[name] } : seen[name]),
    }));
    const plan = planRollout({
      strategy,
      rollout: state.rollout,
      timers: state.timers,
      readings: state.readings,
      clusters,
      nowMs,
      ...more,
    });
    Object.assign(state, { rollout: plan.rollout, timers: plan.timers, probes: plan.probes });
    return plan;
  };
  /** Measures every probe that is due, and looks again. */
  state.measure = (nowMs, outcome, more) => {
    state.readings = state.probes.flatMap((probe) => {
      const last = state.readings.find((each) => each.probe === probe.id);
      if (nextMeasurementAt(probe, last) > nowMs) return last ?? [];
      return recordMeasurement(probe, last, { startedAtMs: nowMs, endedAtMs: nowMs, outcome });
    });
    return state.look(nowMs, {}, more);
  };
  expect([state.look(0).phase, state.pins(), state.look(0).phase]).toEqual([
    "Progressing",
    names.map(() => "old").join(" "),
    "Complete",
  ]);
  state.rollout = startRollout(state.rollout, "new");
  state.look(0);
  return state;
}

it("goes stage by stage, with the clusters of no stage last", () => {
  const { look, pins } = fleet({ names: ["other", "canary", "eu", "us"], production: { maxConcurrency: 1 } });
  const seen = [pins()];
  while (look(1).phase !== "Complete") seen.push(pins());
  expect(seen).toEqual(["old new old old", "old new new old", "old new new new", "new new new new"]);
});

it.each([
  ["a lapse", { canary: "Unhealthy" }, {}],
  ["a lapse between two looks", { canary: { hasLapsed: true } }, {}],
  ["health at the old revision", { canary: { revision: "old" } }, {}],
  ["a restart", {}, { timers: undefined }],
  ["a pause", {}, { isPaused: true }],
])("starts a soak again after %s", (_, seen, more) => {
  const { look, pins } = fleet({ canary: { soakMs: 100 } });
  expect(look(10)).toMatchObject({ wait: { for: "Soak", untilMs: 110 }, recheckAtMs: 110 });
  look(90, seen, more);
  look(90);
  look(189);
  expect(pins()).toBe("new old old");
  look(190);
  expect(pins()).toBe("new new new");
});

it("hands on the soak of a canary that runs nothing, and the approval of a stage that has no cluster", () => {
  const { look } = fleet({ canary: { soakMs: 100 } });
  expect(look(1, { canary: { isIdle: true } }).rollout.passed).toEqual([
    { stage: "canary", provedNothing: true },
  ]);
  expect(look(2).wait).toMatchObject({ for: "Soak", stage: "production", untilMs: 102 });
  const mistyped = fleet({ canary: { approval: true }, names: ["eu"] });
  expect(mistyped.look(1)).toMatchObject({ phase: "AwaitingApproval", wait: { stage: "production" } });
});

it.each([
  ["Rollback", "Failed", 1, "old old old", "RolledBack"],
  ["Rollback", "Unhealthy", 601, "old old old", "RolledBack"],
  ["Pause", "Failed", 1, "new old old", "Failed"],
])("with %s, stops at a canary that is %s", (onFailure, health, atMs, after, phase) => {
  const state = fleet({ onFailure });
  expect(state.look(1, { canary: "Unhealthy" }).recheckAtMs).toBe(601);
  expect(state.look(atMs, { canary: health }).rollout.halt).toMatchObject({
    cluster: "canary",
    stage: "canary",
  });
  state.rollout = startRollout(state.rollout, "new");
  expect([state.look(5000).phase, state.pins()]).toEqual([phase, after]);
  state.rollout = retryRollout(state.rollout);
  expect([1, 2, 3].map(() => state.look(6000).phase).at(-1)).toBe("Complete");
});

it("fails a canary that keeps lapsing, but not one that restarts now and then after its stage", () => {
  const flap = ({ look }) =>
    [0, 1, 2, 3].map((round) => (look(round * 300), look(round * 300 + 50, { canary: "Unhealthy" }))).at(-1);
  expect(flap(fleet({ canary: { soakMs: 100 } })).rollout.halt).toMatchObject({ reason: "DeadlineExceeded" });
  expect(flap(fleet({ production: { approval: true } })).rollout.halt).toBeUndefined();
});

it("holds an approved stage while the canary is unhealthy again", () => {
  const { look, pins } = fleet({ production: { approval: true } });
  expect(look(1).phase).toBe("AwaitingApproval");
  look(2, { canary: "Unhealthy" }, { approved: ["production"] });
  expect(pins()).toBe("new old old");
});

it("gives a joiner the last good revision first", () => {
  const state = fleet();
  state.names = ["canary", "eu", "us", "ap"];
  state.look(1);
  expect(state.pins()).toBe("new new new old");
  expect([state.look(2).phase, state.pins(), state.look(3).phase]).toEqual([
    "Progressing",
    "new new new new",
    "Complete",
  ]);
});

it("skips unreachable clusters within the allowance, and lets them catch up", () => {
  const { look, pins } = fleet({ production: { maxUnreachable: 1 } });
  expect(look(1, { eu: "Unreachable", us: "Unreachable" }).wait).toMatchObject({
    for: "Reachability",
    clusters: ["eu", "us"],
  });
  look(9000, { us: "Unreachable" });
  expect([look(9001, { us: "Unreachable" }).phase, pins()]).toEqual(["Complete", "new new old"]);
  expect([look(9002).phase, pins()]).toEqual(["Complete", "new new new"]);
});

it("returns at once for a reverted edit or an undo, and keeps the pins that are right", () => {
  const state = fleet({ canary: { soakMs: 100 }, production: { approval: true } });
  const [, ...production] = state.rollout.pins;
  for (const rollout of [startRollout(state.rollout, "old"), undoRollout(state.rollout, "old")])
    expect(rollout.pins).toEqual([
      expect.objectContaining({ revision: "old", cause: "Return" }),
      ...production,
    ]);
  state.rollout = undoRollout(state.rollout, "old");
  expect(state.look(1).phase).toBe("RolledBack");
  state.rollout = startRollout(state.rollout, "old");
  expect(state.look(2).phase).toBe("Complete");
});

it.each([
  [{ stages: [{ name: "a" }, { name: "a" }] }, [], 'Two stages have the name "a"'],
  [{ stages: [{ name: "a", maxConcurrency: 0 }] }, [], "stages[0].maxConcurrency must be at least 1"],
  [{ stages: [{ name: "a", soakMs: NaN }] }, [], "stages[0].soakMs"],
  [
    { stages: [{ name: "a", checks: [{ name: "x", min: 2, max: 1 }] }] },
    [],
    "checks[0].max must be at least 2",
  ],
  [{ stages: [] }, [{ name: "eu", stage: "typo" }], 'unknown stage "typo"'],
])("refuses %j", (strategy, clusters, message) => {
  const plan = () => planRollout({ strategy, clusters, rollout: startRollout(undefined, 1), nowMs: 0 });
  expect(plan).toThrow(RolloutInputError);
  expect(plan).toThrow(message);
});

it("waits at a stage that can't try the revision, and goes nowhere while it is held", () => {
  const { look, pins } = fleet();
  expect(look(1, {}, { untested: ["canary"] })).toMatchObject({
    phase: "AwaitingApproval",
    wait: { for: "Test", stage: "canary" },
  });
  look(2, {}, { isHeld: true });
  expect(pins()).toBe("new old old");
  look(3);
  expect(pins()).toBe("new new new");
});

it("skips a stage that the revision does not change, whatever its health, and hands on its soak and approval", () => {
  const { look, pins } = fleet({ canary: { soakMs: 100, approval: true } });
  const seen = { canary: { isUnchanged: true, health: "Failed" } };
  expect(look(1, seen).wait).toMatchObject({ for: "Approval", stage: "production" });
  const approved = { approved: ["production"] };
  look(2, seen, approved);
  expect([pins(), look(10, seen, approved).wait]).toMatchObject([
    "new new new",
    { for: "Soak", untilMs: 110 },
  ]);
});

it("finishes a rollback only once the returned cluster is healthy, and calls it failed after the deadline", () => {
  const { look } = fleet();
  look(1, { canary: "Failed" });
  const phases = [2, 700].map((nowMs) => look(nowMs, { canary: "Unhealthy", eu: "Unhealthy" }).phase);
  expect([...phases, look(701, { eu: "Unhealthy" }).phase]).toEqual(["Progressing", "Failed", "RolledBack"]);
});

const checks = [{ name: "errors", max: 0.01, intervalMs: 10 }];

it.each([
  [[0, 0.01], "Good"],
  [[0, 0.02], "Bad"],
  [[NaN, 0.02], "Bad"],
  [[Infinity], "Bad"],
  [[-Infinity], "Unknown"],
  [[0, NaN], "Unknown"],
  [[], "Unknown"],
])("takes the values %o for %s", (values, result) => {
  expect(resultOf(checks[0], values)).toBe(result);
});

it("needs a good measurement from after the update, and from the end of a soak", () => {
  const plain = fleet({ canary: { checks } });
  expect(plain.look(1)).toMatchObject({
    wait: { for: "Checks" },
    probes: [{ cluster: "canary", firstAtMs: 11 }],
  });
  expect([plain.measure(11, [0]).probes, plain.pins()]).toEqual([[], "new new new"]);

  const { look, measure, pins } = fleet({
    canary: { checks: [{ name: "smoke", intervalMs: 90_000 }], soakMs: 50_000 },
  });
  look(0);
  measure(30_000, true);
  expect([look(50_000).wait.for, pins()]).toEqual(["Checks", "new old old"]);
  measure(50_000, true);
  expect(pins()).toBe("new new new");
});

it("outlasts blips, and fails on three bad measurements with no good one between them", () => {
  const { look, measure, pins } = fleet({ canary: { checks, soakMs: 500 } });
  look(0);
  const halts = [[1], [1], [0], [1], [], [1], [1]].map(
    (outcome, index) => measure(10 + index * 10, outcome).rollout.halt,
  );
  expect([halts.filter(Boolean), halts.at(-1), pins()]).toMatchObject([
    [{}],
    { reason: "CheckFailed", check: "errors" },
    "old old old",
  ]);
});

it.each([
  ["good data comes", [0], {}],
  ["a person waives the check", [], { waived: ["canary"] }],
])("asks for a person when a check stays unknown, and goes on once %s", (_, outcome, more) => {
  const { look, measure, pins } = fleet({ canary: { checks } });
  look(0);
  expect(measure(10, [])).toMatchObject({ phase: "Progressing", recheckAtMs: 610 });
  expect([measure(610, [NaN]), pins()]).toMatchObject([
    { phase: "AwaitingApproval", wait: { for: "Data" } },
    "new old old",
  ]);
  measure(620, outcome, more);
  expect(pins()).toBe("new new new");
});

it("counts no measurement of an earlier attempt, and hands on the checks of a stage that tried nothing", () => {
  const state = fleet({ canary: { checks, soakMs: 20 } });
  state.look(0);
  state.measure(10, [0]);
  state.rollout = retryRollout(state.rollout);
  expect([state.look(100), state.look(200).wait.for][1]).toBe("Checks");
  state.look(201, { canary: { isIdle: true } });
  expect(state.look(202).probes).toMatchObject(["eu", "us"].map((cluster) => ({ cluster, stage: "canary" })));
});

it("starts a stage's next cluster only when the checks of the one before are good", () => {
  const { look, measure, pins } = fleet({ production: { checks, maxConcurrency: 1 } });
  look(0);
  look(0);
  expect([measure(10, [1]).wait.for, pins()]).toEqual(["Checks", "new new old"]);
  measure(20, [0]);
  expect(pins()).toBe("new new new");
});

it("gives a blocked cluster no first pin and no deadline, and then the latest revision", () => {
  const strategy = { stages: [], deadlineMs: 1 };
  const look = (rollout, isBlocked, nowMs, timers) =>
    planRollout({
      strategy,
      rollout,
      timers,
      nowMs,
      clusters: [{ name: "a", health: "Pending", isBlocked }],
    });
  const first = look(startRollout(undefined, 1), true, 0);
  const { rollout, phase, wait } = look(first.rollout, true, 100, first.timers);
  expect([rollout.pins, phase, wait.for]).toEqual([[], "Progressing", "Dependencies"]);
  expect(look(startRollout(rollout, 2), false, 200).rollout.pins).toMatchObject([
    { revision: 2, cause: "Joined" },
  ]);
});

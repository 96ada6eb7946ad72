import { expect, it } from "vitest";
import { RolloutInputError, planRollout, retryRollout, startRollout, undoRollout } from "./index.js";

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
  const state = { rollout: startRollout(undefined, "old"), timers: [], names };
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
      clusters,
      nowMs,
      ...more,
    });
    Object.assign(state, { rollout: plan.rollout, timers: plan.timers });
    return plan;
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

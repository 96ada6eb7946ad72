import assert from "node:assert/strict";
import { planRollout, startRollout } from "@fedkit/rollout-planner";

const clusters = [{ name: "a", health: "Healthy", revision: "v1" }];
const rollout = startRollout(undefined, "v1");
assert.equal(planRollout({ strategy: { stages: [] }, rollout, clusters, nowMs: 0 }).phase, "Complete");

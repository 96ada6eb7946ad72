export type { Health, Observation, Timer } from "./clusters.js";
export { planRollout, type Phase, type RolloutInput, type RolloutPlan, type StagePlan } from "./plan.js";
export {
  retryRollout,
  startRollout,
  undoRollout,
  type Halt,
  type Pin,
  type Revision,
  type Rollout,
} from "./rollout.js";
export type { Wait } from "./stages.js";
export { RolloutInputError } from "./input.js";
export { lastStageName, type Stage, type Strategy } from "./strategy.js";

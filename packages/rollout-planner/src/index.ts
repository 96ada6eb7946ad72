export {
  nextMeasurementAt,
  recordMeasurement,
  resultOf,
  type Check,
  type Measurement,
  type Probe,
  type Reading,
} from "./checks.js";
export type { Health, Observation, Timer } from "./clusters.js";
export type { Gate, Override } from "./gates.js";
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
export { freezeAt, isTimeZone, opensAt, timeZoneOf, weekdays, type Freeze, type Window } from "./windows.js";

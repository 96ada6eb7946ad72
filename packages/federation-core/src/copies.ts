export {
  changesNothing,
  hasSameContent,
  jobRunOf,
  needsManagedFields,
  recreationPolicyFor,
  type DraftWrite,
} from "./copies/draft.js";
export { fightIn, withRepair, type Fight, type Repair } from "./copies/fights.js";
export { isSameGoal, type DesiredCopy, type Goal } from "./copies/goal.js";
export { finishedJob, resultInEvents, resultOfJob, runWithin, type JobResult } from "./copies/job-runs.js";
export { planMerge, type Leftover, type Merge } from "./copies/merging/merge.js";
export { findObstacles, refusedFields } from "./copies/merging/obstacles.js";
export { asTried } from "./copies/trial.js";

export {
  changesNothing,
  hasSameContent,
  jobRunOf,
  needsManagedFields,
  recreationPolicyFor,
  type CopyInput,
  type DraftWrite,
} from "./copies/draft.js";
export { fightIn, withRepair, type Fight, type Repair } from "./copies/fights.js";
export {
  finishedJob,
  isJobType,
  jobRunsOf,
  resultInEvents,
  resultOfJob,
  type JobResult,
  type JobRun,
} from "./copies/job-runs.js";
export { asTried } from "./copies/trial.js";

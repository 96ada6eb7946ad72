export { nextMeasurementAt, type Probe } from "@fedkit/rollout-planner";
export {
  checkOf,
  isDecisive,
  kindOf,
  unknown,
  withFinding,
  type CheckKind,
  type CheckOf,
  type Finding,
} from "./checks/findings.js";
export {
  checkJobFor,
  findingOfJob,
  isCheckJob,
  preventsStart,
  spentJobs,
  stateOfJob,
  wasInterrupted,
  type EndedJob,
  type JobOrder,
} from "./checks/job-runs.js";
export { httpQuestion, prometheusQuestion, type Question } from "./checks/questions.js";
export type { CheckRun } from "./api/gates/check.js";
export { finishedRun, targetsOf, type CheckRequest } from "./checks/check-run.js";

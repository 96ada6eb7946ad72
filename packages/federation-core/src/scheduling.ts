export { assignedTo, withAssignments } from "./scheduling/assignments.js";
export { divisionOf, scaleTargetOf } from "./scheduling/autoscaler.js";
export { restorePeriodMs } from "./scheduling/basis.js";
export { coverageOf, isBudgetType, type Workload } from "./scheduling/budgets/coverage.js";
export { candidatesOf } from "./scheduling/candidates.js";
export {
  countPods,
  mayHideRefusal,
  overQuotaSince,
  podSelectorOf,
  replicaCountOf,
  scaleOf,
  type PodCount,
  type ReplicaCount,
} from "./scheduling/measure.js";
export { schedulingPathsOf } from "./scheduling/paths.js";
export { maximumIn, wishOf } from "./scheduling/preference.js";
export { planPreferenceStatus, refusal, type Scale, type Schedule } from "./scheduling/report.js";
export { RoomTally, isNewRoom } from "./scheduling/room.js";

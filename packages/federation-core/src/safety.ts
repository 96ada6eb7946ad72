export { isDeliberate, wentWithNamespace } from "./safety/causes.js";
export {
  helmReleaseOf,
  isPlainPartOf,
  isRenderedWithoutPolicy,
  policyAnnotations,
  releaseOf,
} from "./safety/helm-slip.js";
export {
  copyRefIn,
  holdIn,
  holdNameOf,
  holdRecordFor,
  isSameCluster,
  noticeRefOf,
  recordedGoal,
  typeIn,
  wishesFor,
} from "./safety/hold-record.js";
export { guardAnnotations, guardFor, holdFor, holdsIn, namesType } from "./safety/holds.js";
export { isContainer, originOf } from "./safety/origin.js";
export { reportedHolds } from "./safety/reported-holds.js";
export { containmentOf, fateKeyOf, type Fate, type Fates, type Surroundings } from "./safety/stakes.js";
export { planStep, stopOf, type CopyFacts, type Step } from "./safety/step.js";
export { describeTakeover, reportedTakeover } from "./safety/takeover.js";
export type { Cleared, Findings, Question } from "./safety/verdict.js";
export { claimsGoingWith, volumeRuleFor } from "./safety/volumes.js";

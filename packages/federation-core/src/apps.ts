export { advanceRollout, type AppSurvey, type SurveyedCluster } from "./apps/advance.js";
export {
  isMereHealthChange,
  planAppStatus,
  type AppFindings,
  type RolloutReport,
} from "./apps/app-status.js";
export type { Choice, PlacementRules, Presence } from "./apps/choosing/choice.js";
export { explainChoice, type ChoiceReport } from "./apps/choosing/explain-choice.js";
export { planChoice } from "./apps/choosing/plan-choice.js";
export type { CopyProgress, SurveyedObject } from "./apps/cluster-progress.js";
export { describeEntry, entryIdOf, entryOf, type Entry } from "./apps/revisions/content.js";
export { checkInput } from "./apps/input.js";
export type { Layer } from "./apps/layers.js";
export { nextRevision } from "./apps/next-revision.js";
export { appPinsOf, missingApp, type AppPins, type AppProblem } from "./apps/pinned-copies.js";
export {
  historyItemOf,
  lostRecord,
  requestedUndo,
  revisionsInUse,
  withLayers,
  withRequestedRetry,
  withReturnTo,
  withRevision,
  writesNothing,
  type HistoryItem,
  type RolloutRecord,
} from "./apps/record.js";
export { digestOf, isSameEntry, type Revision, type Revisions } from "./apps/revisions/revision.js";
export { readStrategy, usableStrategy, type AppStrategy } from "./apps/strategy.js";

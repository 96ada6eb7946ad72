export { advanceRollout, standingOf } from "./apps/advance.js";
export type { AppFindings, RolloutReport } from "./apps/app-findings.js";
export { isMereHealthChange, planAppStatus } from "./apps/app-status.js";
export { choiceFor, termsOf, withChoice, withoutOldChoice } from "./apps/record/choices.js";
export type { Choice, PlacementRules, Presence } from "./apps/choosing/choice.js";
export { explainChoice, type ChoiceReport } from "./apps/choosing/explain-choice.js";
export { planChoice } from "./apps/choosing/plan-choice.js";
export {
  historyItemOf,
  reusableItemFor,
  remainsIn,
  withBaseline,
  withRemains,
  withReturnTo,
  withRevision,
} from "./apps/record/history.js";
export { clustersWithRelease } from "./apps/record/helm-release.js";
export { hookEventsIn, isHook } from "./apps/revisions/order.js";
export { advanceUninstall, uninstallReasons, withoutUninstall } from "./apps/uninstall.js";
export type { Measured } from "./apps/gates/check-status.js";
export { freezeNotice, zoneProblemOf } from "./apps/gates/closures.js";
export type { Neighbours, Standing } from "./apps/gates/dependencies.js";
export { endpointFault, refusedEndpoints } from "./apps/gates/endpoint-use.js";
export {
  holdsOfObject,
  holdsOfRecord,
  withHolds,
  withMembers,
  type Holds,
} from "./apps/notices/fleet-events.js";
export { bodyOf } from "./apps/notices/notice.js";
export {
  deletedAppListensMs,
  emptyOutbox,
  endpointsIn,
  hasListeners,
  overflowOf,
  withRelease,
  withoutApp,
  withoutDeliveries,
  withoutUnwanted,
  type Delivery,
  type Outbox,
} from "./apps/notices/outbox.js";
export {
  needsReview,
  reviewsOf,
  signaturePolicy,
  withApprovals,
  withSettingsApprovals,
  type Reviews,
} from "./apps/audit/approvals.js";
export { withAuthors } from "./apps/audit/authors.js";
export { partChanges, sealsOf } from "./apps/audit/changes.js";
export {
  signatureLifeMs,
  withReceived,
  withStatesNoted,
  withTurnNoted,
  withoutSignatures,
} from "./apps/audit/log.js";
export { linesWith, remarksSchema, signaturesOn } from "./apps/audit/signatures.js";
export { isProtected, settingsSealOf, underTerms, weakeningsOf, withSettings } from "./apps/audit/terms.js";
export type { Signature } from "./apps/record/audit.js";
export { checkInput } from "./apps/input.js";
export { isRestartFrom, type Layer, type Uninstall } from "./apps/record/layers.js";
export { withNewValues, withPresentValues, withClusterValues } from "./apps/record/values.js";
export { migrated, withPlacements } from "./apps/record/migration.js";
export { baselineFor, nextRevision } from "./apps/next-revision.js";
export { isNeverReverted } from "./apps/pinned-copies.js";
export { appPinsOf, missingApp, placementTermsOf, type AppPins, type AppProblem } from "./apps/pins.js";
export {
  changeFinder,
  type AppSurvey,
  type CopyProgress,
  type SurveyedCluster,
  type SurveyedObject,
} from "./apps/progress/survey.js";
export {
  revisionsInUse,
  targetOf,
  withLayers,
  type HistoryItem,
  type RolloutRecord,
} from "./apps/record/record.js";
export { untestedStages } from "./apps/progress/untested.js";
export { requestedUndo, overrideOf, waiverOf, withRequestedRetry } from "./apps/record/requests.js";
export {
  differFromCopies,
  formerAppOf,
  isPrunedOnArrival,
  noFormerApp,
  restartOf,
  type Arrival,
  type RunningCopy,
} from "./apps/revisions/baseline.js";
export { changesBetween, changesOnReturn, type EntryChange } from "./apps/revisions/changes.js";
export { describeEntry, entryIdOf, entryOf, partsOfId, type Entry } from "./apps/revisions/content.js";
export {
  byId,
  digestOf,
  placementDigestOf,
  type Release,
  type Revision,
  type Revisions,
} from "./apps/revisions/revision.js";
export { isRestartable } from "./apps/revisions/config-use.js";
export { withRestartMark } from "./apps/revisions/restart-mark.js";
export { haveSameOrigin, isRestartDue } from "./apps/record/restarts.js";
export { remainsOf, standInFor } from "./apps/revisions/stand-ins.js";
export { placementRules, readStrategy, usableStrategy, type AppStrategy } from "./apps/progress/strategy.js";
export { withGrants } from "./apps/progress/source-grants.js";
export { withSourced, withSources } from "./apps/record/sourced.js";

// The entry `./internal`: what fedkit's own controller needs. Any release may change or remove these.
export { moveProxyPassword } from "./admin/proxy-passwords.js";
export { appKeyOf, appOf } from "./api/app.js";
export { builtInTypeOf } from "./api/built-in-kinds.js";
export { labelsOf, minorVersionOf, readyCondition } from "./api/cluster.js";
export { parseDuration } from "./api/duration.js";
export { isNamespaceType, namespacesTypeName } from "./api/federated-type.js";
export { isStopped } from "./api/federated.js";
export { problemsOf } from "./api/input-problems.js";
export { listedIn, withFinalizer } from "./api/metadata.js";
export { versionLabel } from "./api/names.js";
export { dnsEndpoints, qualifiedName } from "./api/resource-types.js";
export { readSettings } from "./api/settings.js";
export { teamOf } from "./api/team.js";
export { providerFor } from "./client/credential-providers.js";
export { unlessForbidden } from "./client/forbidden.js";
export { FreshReads } from "./client/fresh-reads.js";
export { Inquiry } from "./client/inquiry.js";
export { leaderLocks } from "./client/leadership.js";
export { memberAccess, readMemberCredential, readMemberToken, resourceFor } from "./client/member-access.js";
export { credentialStatusOf, type MemberCredential } from "./client/member-credential.js";
export { withoutProxyPassword } from "./client/proxy-login.js";
export { removeCopy } from "./client/remove-copy.js";
export { RolloutStore, type StoredRecord } from "./client/rollout-store.js";
export { isDroppedField, isInvalid, sendCopy } from "./client/send-copy.js";
export { ensureTeamBinding } from "./client/team-binding.js";
export { ageMsOf, isDue } from "./client/token-life.js";
export { renewMemberToken } from "./client/token-renewal.js";
export { advanceRollout, type Site, type Survey } from "./plan/apps/advance.js";
export {
  isMereHealthChange,
  planAppStatus,
  type AppFindings,
  type RolloutReport,
} from "./plan/apps/app-status.js";
export { describeEntry, entryIdOf, entryOf, type Entry } from "./plan/apps/content.js";
export { checkInput } from "./plan/apps/input.js";
export type { CopyProgress, Subject } from "./plan/apps/observation.js";
export { missingApp, standingOf, type AppProblem, type Standing } from "./plan/apps/pinned-copies.js";
export {
  historyItemOf,
  lostRecord,
  nextRevision,
  requestedUndo,
  revisionsInUse,
  withLayers,
  withRequestedRetry,
  withReturnTo,
  withRevision,
  writesNothing,
  type RolloutRecord,
} from "./plan/apps/record.js";
export { digestOf, type Revision, type Revisions } from "./plan/apps/revision.js";
export { usableStrategy, type AppStrategy } from "./plan/apps/strategy.js";
export type { Choice, PlacementRules, Presence } from "./plan/choosing/choice.js";
export { explainChoice, type ChoiceReport } from "./plan/choosing/explain-choice.js";
export { choiceInputOf, reachOf, stateOf, type Occupant } from "./plan/choosing/inputs.js";
export { planChoice } from "./plan/choosing/plan-choice.js";
export { planClusterStatus, type Probe } from "./plan/cluster-health.js";
export { withCondition } from "./plan/conditions.js";
export { copyNameOf, federatedNameOf, locateCopies } from "./plan/copy-name.js";
export { changesNothing, jobRunOf, needsManagedFields } from "./plan/decide.js";
export { isSameGoal, planDesiredState, type DesiredCopy, type DesiredState } from "./plan/desired-state.js";
export { planDns, wantsDns, type DnsRecord } from "./plan/dns.js";
export { fightIn, withRepair, type Fight, type Repair } from "./plan/fights.js";
export { wentWithNamespace, type Circumstances } from "./plan/guard/causes.js";
export {
  helmReleaseOf,
  isPlainPartOf,
  isRenderedWithoutPolicy,
  policyNotes,
} from "./plan/guard/helm-slip.js";
export {
  copyRefIn,
  holdRecordFor,
  isSameCluster,
  noticeRefOf,
  recordedGoal,
  typeIn,
} from "./plan/guard/hold-record.js";
export type { Hold } from "./plan/guard/hold.js";
export { guardAnnotations, guardFor } from "./plan/guard/holds.js";
export { containmentOf, fateKeyOf, type Fate, type Fates } from "./plan/guard/stakes.js";
export type { Question } from "./plan/guard/verdict.js";
export { hasAddresses } from "./plan/health/addresses.js";
export { failureAtEdit, isStillInherited, type InheritedFailure } from "./plan/health/inherited-failure.js";
export type { PodCause } from "./plan/health/pod-cause.js";
export { schedulingDeadlineOf } from "./plan/health/pod-rule.js";
export {
  isMereProgress,
  healthOfMember,
  withReadiness,
  type ReadinessInput,
  type Split,
} from "./plan/health/readiness.js";
export { isWorkloadType } from "./plan/health/rules.js";
export {
  causeInWorkload,
  needsEvents,
  podOwnerOf,
  recallPodCause,
  withPodCause,
  type PodOwner,
} from "./plan/health/workload-pods.js";
export {
  claimedHolders,
  asJoined,
  holdersJoinedOf,
  hostMarkOf,
  isLeftover,
  type JoinedCluster,
} from "./plan/holders.js";
export { isReservedNamespace, type Intent, type Problem } from "./plan/intent.js";
export {
  finishedJob,
  isJobType,
  jobRunsOf,
  resultInEvents,
  resultOfJob,
  type JobResult,
  type JobRun,
} from "./plan/job-runs.js";
export { listSome } from "./plan/list-some.js";
export { changesUndone, fieldsVersionOf, type UndoneChange } from "./plan/managed-fields.js";
export { ConfigCopy } from "./client/config-copy.js";
export { redact, redactedError, redacting } from "./plan/redact.js";
export { RoomTally, isNewRoom } from "./plan/room.js";
export type { NamespaceAbsence } from "./plan/safe-intent.js";
export { divisionOf, isAutoscalerType, scaleTargetOf } from "./plan/scheduling/autoscaler.js";
export { restorePeriodMs } from "./plan/scheduling/basis.js";
export {
  countPods,
  mayHideRefusal,
  overQuotaSince,
  scaleOf,
  podSelectorOf,
  replicaCountOf,
  type PodCount,
  type ReplicaCount,
} from "./plan/scheduling/measure.js";
export { schedulingPathsOf } from "./plan/scheduling/paths.js";
export { planPreferenceStatus, refusal, type Scale, type Schedule } from "./plan/scheduling/report.js";
export { planSchedule } from "./plan/scheduling/schedule.js";
export { fitStatus } from "./plan/status-size.js";
export { planStatus } from "./plan/status.js";
export { planStep, stopOf, type Observation, type Step } from "./plan/step.js";
export { describeSuspension, suspensionOf } from "./plan/suspension.js";
export { namesForeignApp, userNameOf, writerOf, type Writer } from "./plan/teams.js";

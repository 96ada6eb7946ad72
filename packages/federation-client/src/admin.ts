export { apply, type ApplyOptions, type ApplyResult } from "./admin/apply/apply.js";
export type { Concern } from "./admin/apply/concerns.js";
export { deleteApplied, type DeleteOptions, type DeleteResult } from "./admin/apply/delete.js";
export type { RolloutOptions } from "./admin/apply/edits/proposal.js";
export { plan, type Plan } from "./admin/apply/plan.js";
export {
  RefusalError,
  type DataLoss,
  type Refusal,
  type Review,
  type ReviewOptions,
} from "./admin/apply/review.js";
export type { Takeover } from "./admin/apply/takeovers.js";
export type { Chart } from "./admin/charts/chart.js";
export type { AppQuery } from "./admin/host/apps.js";
export type { AdminOptions, AdminResult, Change } from "./admin/host/changes.js";
export type { Progress, WaitingOptions } from "./admin/host/follow-report.js";
export { renderInput, type Input, type InputOptions } from "./admin/inputs/input.js";
export type { Difference } from "./admin/kubefed/differences.js";
export { rollback, type RollbackResult } from "./admin/kubefed/rollback.js";
export {
  convertFromHost,
  federate,
  type Conversion,
  type FederateOptions,
} from "./admin/manifests/federate.js";
export { readKustomization } from "./admin/manifests/kustomize.js";
export { readManifests, readPolicy, type ManifestOptions } from "./admin/manifests/manifests.js";
export { drain, undrain, type DrainOptions, type DrainResult } from "./admin/members/drain.js";
export {
  importClusters,
  type ImportOptions,
  type ImportProblem,
  type ImportResult,
} from "./admin/members/imports/import-clusters.js";
export { inviteAgent, type InviteOptions, type InviteResult } from "./admin/members/invite-agent.js";
export { join } from "./admin/members/join.js";
export type { JoinOptions, JoinResult } from "./admin/members/join-options.js";
export type { LeftCopy } from "./admin/members/left-copies.js";
export type { Pinned, PlacedApp, Workload } from "./admin/members/occupancy.js";
export { unjoin, type UnjoinOptions, type UnjoinResult } from "./admin/members/unjoin.js";
export type { RolloutPreview } from "./admin/preview/app-forecast.js";
export type { Move } from "./admin/preview/choice-forecast.js";
export type { CopyChange } from "./admin/preview/copy-change.js";
export type { Deletion } from "./admin/preview/losses.js";
export type { ClusterPlan } from "./admin/preview/preview.js";
export type { RemovalRef } from "./admin/preview/removal-ref.js";
export type { AppReport } from "./admin/reports/app-report.js";
export type { ClusterReport, ObjectReport, PlacementReport } from "./admin/reports/object-report.js";
export { tryChecks, type CheckReport, type TryChecksOptions } from "./admin/rollouts/check-run.js";
export { listRollouts, type RolloutList, type RolloutListQuery } from "./admin/rollouts/list.js";
export { overrideRollout, type OverrideOptions } from "./admin/rollouts/override.js";
export { pauseRollout, resumeRollout } from "./admin/rollouts/pause.js";
export { rebalance, type RebalanceResult } from "./admin/rollouts/rebalance.js";
export { approveRollout, type ApproveOptions } from "./admin/rollouts/approve.js";
export type { RequestOptions, RequestResult } from "./admin/rollouts/requests.js";
export { retryRollout, undoRollout } from "./admin/rollouts/undo-retry.js";
export { restartRollout, type RestartResult } from "./admin/rollouts/restart.js";
export { diffRevisions, type RevisionChange } from "./admin/rollouts/revision-diff.js";
export { rolloutStatus, watchRollout } from "./admin/rollouts/rollout-status.js";
export { approveSettings, signRollout, type SignResult } from "./admin/rollouts/signatures.js";
export { heldRemovals, type HeldRemoval, type RemovalQuery } from "./admin/safety/held-removals.js";
export { orphaning, type OrphaningOptions } from "./admin/safety/orphaning.js";
export { approveRemovals, keepCopies } from "./admin/safety/settle-removals.js";
export {
  resume,
  suspend,
  type ResumeOptions,
  type SuspendOptions,
  type SuspendResult,
} from "./admin/safety/suspend.js";
export { disable, type DisableOptions } from "./admin/setup/disable.js";
export { enable, typeManifests, type TypeChoice, type TypeManifests } from "./admin/setup/enable.js";
export { readCredentialProviders } from "./admin/setup/files.js";
export { install, type InstallOptions, type InstallResult } from "./admin/setup/install.js";
export { status, watchStatus, type StatusQuery, type StatusReport } from "./admin/status/status.js";
export { removeTeam, setTeam, type TeamOptions, type TeamReviewOptions } from "./admin/teams/set-team.js";
export type { UnacceptedObject } from "./admin/teams/unaccepted-objects.js";

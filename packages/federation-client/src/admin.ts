export type { RolloutPreview } from "./admin/apply/app-forecast.js";
export { apply, type ApplyOptions, type ApplyResult } from "./admin/apply/apply.js";
export type { Move } from "./admin/apply/choice-forecast.js";
export { needsConfirming, type Concern } from "./admin/apply/concerns.js";
export type { CopyChange } from "./admin/apply/copy-change.js";
export { deleteApplied, type DeleteOptions, type DeleteResult } from "./admin/apply/delete.js";
export type { Deletion } from "./admin/apply/deletions.js";
export type { RolloutOptions } from "./admin/apply/host-edits.js";
export { plan, type Plan } from "./admin/apply/plan.js";
export type { ClusterPlan } from "./admin/apply/preview.js";
export {
  RefusalError,
  describeRefusal,
  type DataLoss,
  type Refusal,
  type Review,
  type ReviewOptions,
} from "./admin/apply/review.js";
export type { Takeover } from "./admin/apply/takeovers.js";
export type { Progress, WaitingOptions } from "./admin/apply/wait.js";
export type { AdminOptions, AdminResult, Change } from "./admin/changes.js";
export type { Difference } from "./admin/differences.js";
export { disable, type DisableOptions } from "./admin/disable.js";
export { drain, undrain, type DrainOptions, type DrainResult } from "./admin/drain.js";
export { enable, typeManifests, type TypeChoice, type TypeManifests } from "./admin/enable.js";
export { convertFromHost, federate, type Conversion, type FederateOptions } from "./admin/federate.js";
export { readConfigFile, readCredentialProviders, readEnableDirective } from "./admin/files.js";
export { heldRemovals, type HeldRemoval, type RemovalQuery } from "./admin/guard/held-removals.js";
export type { RemovalRef } from "./admin/guard/removal-ref.js";
export { approveRemovals, keepCopies } from "./admin/guard/settle-removals.js";
export {
  importClusters,
  type ImportOptions,
  type ImportProblem,
  type ImportResult,
} from "./admin/imports/import-clusters.js";
export { install, type InstallOptions, type InstallResult } from "./admin/install.js";
export { join, type JoinOptions, type JoinResult } from "./admin/join.js";
export { readKustomization } from "./admin/kustomize.js";
export type { LeftCopy } from "./admin/left-copies.js";
export { readManifests, readPolicy, type ManifestOptions } from "./admin/manifests.js";
export type { ClusterReport, ObjectReport, PlacementReport } from "./admin/object-report.js";
export type { Pinned, PlacedApp, Workload } from "./admin/occupancy.js";
export { orphaning, type OrphaningOptions } from "./admin/orphaning.js";
export { rollback, type RollbackResult } from "./admin/rollback.js";
export { rolloutStatus, watchRollout, type AppQuery, type AppReport } from "./admin/rollouts/app-report.js";
export { rebalance, type RebalanceResult } from "./admin/rollouts/rebalance.js";
export {
  approveRollout,
  retryRollout,
  undoRollout,
  type RequestOptions,
  type RequestResult,
} from "./admin/rollouts/requests.js";
export { diffRevisions, type RevisionChange } from "./admin/rollouts/revision-diff.js";
export { status, watchStatus, type StatusQuery, type StatusReport } from "./admin/status.js";
export {
  resume,
  suspend,
  type ResumeOptions,
  type SuspendOptions,
  type SuspendResult,
} from "./admin/suspend.js";
export { removeTeam, setTeam, type TeamOptions, type TeamReviewOptions } from "./admin/teams/set-team.js";
export type { UnacceptedObject } from "./admin/teams/unaccepted-objects.js";
export { unjoin, type UnjoinOptions, type UnjoinResult } from "./admin/unjoin.js";

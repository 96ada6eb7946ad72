export type { AdminOptions, AdminResult, Change } from "./changes.js";
export type { Difference } from "./differences.js";
export { disable, type DisableOptions } from "./disable.js";
export { drain, undrain, type DrainOptions, type DrainResult } from "./drain.js";
export { enable, typeManifests, type TypeChoice, type TypeManifests } from "./enable.js";
export { convertFromHost, federate, type Conversion, type FederateOptions } from "./federate.js";
export { readConfigFile, readCredentialProviders, readEnableDirective } from "./files.js";
export type { RemovalRef } from "./guard/removal-ref.js";
export { heldRemovals, type HeldRemoval, type RemovalQuery } from "./guard/held-removals.js";
export { approveRemovals, keepCopies } from "./guard/settle-removals.js";
export {
  importClusters,
  type ImportOptions,
  type ImportProblem,
  type ImportResult,
} from "./imports/import-clusters.js";
export { install, type InstallOptions, type InstallResult } from "./install.js";
export { join, type JoinOptions, type JoinResult } from "./join.js";
export { readKustomization } from "./kustomize.js";
export { readManifests, readPolicy, type ManifestOptions } from "./manifests.js";
export type { ClusterReport, ObjectReport, PlacementReport } from "./object-report.js";
export type { Pinned, PlacedApp, Workload } from "./occupancy.js";
export { orphaning, type OrphaningOptions } from "./orphaning.js";
export { rollback, type RollbackResult } from "./rollback.js";
export { rolloutStatus, watchRollout, type AppQuery, type AppReport } from "./rollouts/app-report.js";
export {
  approveRollout,
  retryRollout,
  undoRollout,
  type RequestOptions,
  type RequestResult,
} from "./rollouts/requests.js";
export { rebalance, type RebalanceResult } from "./rollouts/rebalance.js";
export { diffRevisions, type RevisionChange } from "./rollouts/revision-diff.js";
export type { RolloutPreview } from "./apply/app-forecast.js";
export { apply, type ApplyOptions, type ApplyResult } from "./apply/apply.js";
export type { Move } from "./apply/choice-forecast.js";
export { needsConfirming, type Concern } from "./apply/concerns.js";
export type { Deletion } from "./apply/deletions.js";
export { deleteApplied, type DeleteOptions, type DeleteResult } from "./apply/delete.js";
export type { RolloutOptions } from "./apply/host-edits.js";
export type { CopyChange } from "./apply/copy-change.js";
export type { Takeover } from "./apply/takeovers.js";
export { plan, type Plan } from "./apply/plan.js";
export type { ClusterPlan } from "./apply/preview.js";
export {
  RefusalError,
  describeRefusal,
  type DataLoss,
  type Refusal,
  type Review,
  type ReviewOptions,
} from "./apply/review.js";
export type { Progress, WaitingOptions } from "./apply/wait.js";
export { status, watchStatus, type StatusQuery, type StatusReport } from "./status.js";
export { resume, suspend, type ResumeOptions, type SuspendOptions, type SuspendResult } from "./suspend.js";
export { removeTeam, setTeam, type TeamOptions, type TeamReviewOptions } from "./teams/set-team.js";
export type { UnacceptedObject } from "./teams/unaccepted-objects.js";
export type { LeftCopy } from "./left-copies.js";
export { unjoin, type UnjoinOptions, type UnjoinResult } from "./unjoin.js";

export { RenderError, type ClusterStatus } from "./api/failure.js";
export { InputProblems } from "./api/input-problems.js";
export { isManaged, isSuspended } from "./api/metadata.js";
export {
  annotations,
  appLabel,
  configName,
  defaultSystemNamespace,
  finalizers,
  managedLabel,
} from "./api/names.js";
export { fleetApps, kubefedTypes, removalHolds } from "./api/resource-types.js";
export type { AppCluster, AppSpec, AppStage, AppStatus, FleetApp } from "./api/resources/app.js";
export type { ChosenClusters, ClusterVerdict, PlacementStatus } from "./api/resources/app-placement.js";
export {
  isClusterReady,
  isDrained,
  type ClusterCondition,
  type ClusterRoom,
  type CredentialStatus,
  type KubeFedCluster,
} from "./api/resources/cluster.js";
export type { ClusterSource } from "./api/resources/cluster-source.js";
export type { KubeFedConfig } from "./api/resources/config.js";
export {
  appCrd,
  coreCrds,
  defaultFederatedCrds,
  federatedCrd,
  removalHoldCrd,
  type TargetTraits,
} from "./api/resources/crds.js";
export type {
  ClusterEntry,
  Condition,
  FederatedObject,
  FederatedStatus,
  LoadBalancerIngress,
  MemberHealth,
  Override,
  OverrideRule,
  Patch,
  Placement,
} from "./api/resources/federated.js";
export {
  defaultTypes,
  federatedTypeFor,
  resolveTypeConfig,
  typeConfigFor,
  type FederatedType,
} from "./api/resources/federated-type.js";
export type { ClusterLabels } from "./api/resources/joined-cluster.js";
export { policyJsonSchema, type Policy, type PolicyRule } from "./api/resources/policy.js";
export type {
  ClusterShare,
  PreferenceSpec,
  PreferenceStatus,
  ReplicaSchedulingPreference,
} from "./api/resources/preference.js";
export type { RemovalHold } from "./api/resources/removal-hold.js";
export type { FederatedServiceStatus } from "./api/resources/service-status.js";
export type { DeletionGuard, Settings } from "./api/resources/settings.js";
export type { Team } from "./api/resources/team.js";
export type { FederatedTypeConfig, SchedulingPaths, TypeRef } from "./api/resources/type-config.js";
export type { Scope, UpdateStrategy } from "./api/schema.js";
export { addressesOf } from "./health/addresses.js";
export type { CopyHealth } from "./health/copy-health.js";
export { healthOfCopy, type HealthRules } from "./health/rules.js";
export { checkManifests, type ManifestFindings } from "./manifests/check-manifests.js";
export { federateObject } from "./manifests/federate.js";
export { federateManifests, type ManifestConversion } from "./manifests/manifests.js";
export { withPrerequisites, type PrerequisiteOptions } from "./manifests/prerequisites.js";
export type { IntentInput } from "./placement/intent.js";
export { selectClusters } from "./placement/placement.js";
export { explainPlacement } from "./placement/placement-reasons.js";
export { unjudgedRulesOf } from "./render/overrides.js";
export { applyOverrides } from "./render/patch.js";
export { renderCopy, type RenderInput } from "./render/render.js";
export type { RenderSource } from "./render/render-inputs.js";

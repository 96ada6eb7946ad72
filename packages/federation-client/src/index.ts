export type { ChosenClusters, ClusterVerdict, PlacementStatus } from "./api/app-placement.js";
export type { AppCluster, AppSpec, AppStage, AppStatus, FleetApp } from "./api/app.js";
export type { ClusterSource } from "./api/cluster-source.js";
export {
  isClusterReady,
  isDrained,
  type ClusterCondition,
  type ClusterRoom,
  type CredentialStatus,
  type KubeFedCluster,
} from "./api/cluster.js";
export type { KubeFedConfig } from "./api/config.js";
export {
  appCrd,
  coreCrds,
  defaultFederatedCrds,
  federatedCrd,
  removalHoldCrd,
  type TargetTraits,
} from "./api/crds.js";
export {
  defaultTypes,
  federatedTypeFor,
  resolveTypeConfig,
  typeConfigFor,
  type FederatedType,
} from "./api/federated-type.js";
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
} from "./api/federated.js";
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
export { policyJsonSchema, type Policy, type PolicyRule } from "./api/policy.js";
export type {
  ClusterShare,
  PreferenceSpec,
  PreferenceStatus,
  ReplicaSchedulingPreference,
} from "./api/preference.js";
export type { RemovalHold } from "./api/removal-hold.js";
export { fleetApps, kubefedTypes, removalHolds } from "./api/resource-types.js";
export type { Scope, UpdateStrategy } from "./api/schema.js";
export type { FederatedServiceStatus } from "./api/service-status.js";
export type { DeletionGuard, Settings } from "./api/settings.js";
export type { Team } from "./api/team.js";
export type { FederatedTypeConfig, SchedulingPaths, TypeRef } from "./api/type-config.js";
export type { Copies, CopyWaitOptions } from "./client/copies.js";
export type { CredentialProvider } from "./client/credential-providers.js";
export {
  isPropagated,
  isReady,
  type FederatedDeleteOptions,
  type FederatedResource,
} from "./client/federated-resource.js";
export { FederationClient, type FederationOptions } from "./client/federation-client.js";
export { routesOf, waitUntilReachable, type ProbeOptions, type Route } from "./client/reachability.js";
export { StalledError } from "./client/stalled.js";
export type { WaitLimits } from "./client/wait-limits.js";
export { addressesOf } from "./plan/health/addresses.js";

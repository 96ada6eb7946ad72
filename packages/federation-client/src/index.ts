export {
  InputProblems,
  annotations,
  appCrd,
  coreCrds,
  defaultFederatedCrds,
  defaultTypes,
  federatedCrd,
  federatedTypeFor,
  fleetApps,
  isClusterReady,
  kubefedTypes,
  managedLabel,
  removalHoldCrd,
  removalHolds,
  type AppSpec,
  type AppStatus,
  type FederatedObject,
  type FederatedServiceStatus,
  type FederatedStatus,
  type FederatedType,
  type FederatedTypeConfig,
  type FleetApp,
  type KubeFedCluster,
  type KubeFedConfig,
  type Override,
  type OverrideRule,
  type Patch,
  type Placement,
  type Policy,
  type PolicyRule,
  type PreferenceSpec,
  type RemovalHold,
  type ReplicaSchedulingPreference,
  type Scope,
  type Settings,
  type Team,
  type UpdateStrategy,
} from "@fedkit/federation-core/api";
export type { Copies, CopyWaitOptions } from "./client/copies.js";
export {
  isPropagated,
  isReady,
  type FederatedDeleteOptions,
  type FederatedResource,
} from "./client/federated-resource.js";
export { FederationClient, type FederationOptions } from "./client/federation-client.js";
export type { CredentialProvider } from "./client/members/credential-providers.js";
export { waitUntilReachable, type ProbeOptions, type Route } from "./client/reachability.js";
export type { WaitLimits } from "./client/requests/wait-limits.js";
export { StalledError } from "./client/stalled.js";

export {
  annotationOf,
  annotationPatch,
  formatAnnotations,
  hasAnnotation,
  haveSameAnnotation,
  withAnnotations,
  withRawAnnotations,
  type AnnotationValues,
} from "./api/annotations.js";
export { groupFor } from "./api/resources/cluster-groups.js";
export { parseDuration } from "./api/duration.js";
export { catching, explaining, hasCode, orError, unlessError } from "./api/expected-errors.js";
export { RenderError, type ClusterStatus } from "./api/failure.js";
export { asCount, itemsAt, setField, valueAtPointer } from "./api/fields.js";
export { describeCause, type Hold, type RemovalCause } from "./api/hold.js";
export { InputProblems, collecting, problemsOf } from "./api/input-problems.js";
export { byName, firstOfEach, groupBy, listSome, pickKeys, uniqueBy } from "./api/lists.js";
export { entryIn, memoize } from "./api/memoize.js";
export {
  controllerOf,
  describeObject,
  hookEventsOf,
  isHostCopy,
  isKept,
  isManaged,
  isSuspended,
  withFinalizer,
} from "./api/metadata.js";
export {
  annotations,
  appLabel,
  checkLabel,
  configName,
  defaultSystemNamespace,
  finalizers,
  managedLabel,
  resourcePolicy,
  federateLabel,
  setLabel,
  valuesPrefix,
  valuesType,
  versionLabel,
} from "./api/names.js";
export { longestMessage, type Problem } from "./api/problem.js";
export {
  dnsEndpoints,
  fleetApps,
  isCustomType,
  kubefedTypes,
  qualifiedName,
  removalHolds,
  typeAt,
  typesIn,
} from "./api/resource-types.js";
export {
  appKeyOf,
  appOf,
  type AppCluster,
  type AppSpec,
  type AppStage,
  type AppStatus,
  type FleetApp,
} from "./api/resources/app.js";
export type { AppAction } from "./api/gates/audit.js";
export type { AppCheck, CheckStatus } from "./api/gates/check.js";
export { endpointRefusal, leavesEndpoint, type Endpoint } from "./api/gates/endpoint.js";
export {
  chosenIn,
  matchesNoGroup,
  type ChosenClusters,
  type PlacementStatus,
} from "./api/resources/app-placement.js";
export {
  clusterSchema,
  isClusterReady,
  awaitsAgent,
  hasAgent,
  isDrained,
  labelsOf,
  minorVersionOf,
  readyCondition,
  type ClusterRoom,
  type CredentialStatus,
  type KubeFedCluster,
} from "./api/resources/cluster.js";
export type { ClusterSource } from "./api/resources/cluster-source.js";
export { withCondition } from "./api/resources/conditions.js";
export { configSchema, type KubeFedConfig } from "./api/resources/config.js";
export {
  appCrd,
  coreCrds,
  defaultFederatedCrds,
  federatedCrd,
  removalHoldCrd,
  type TargetTraits,
} from "./api/resources/crds.js";
export {
  federatedSchema,
  isStopped,
  selectsEveryCluster,
  type ClusterEntry,
  type ClusterGroup,
  type Condition,
  type FederatedObject,
  type FederatedStatus,
  type MemberHealth,
  type Override,
  type OverrideRule,
  type Patch,
  type Placement,
  type Variant,
} from "./api/resources/federated.js";
export {
  defaultTypes,
  federatedTypeFor,
  isFederatedNamespace,
  isNamespaceType,
  namespacesTypeName,
  resolveTypeConfig,
  typeConfigFor,
  type FederatedType,
} from "./api/resources/federated-type.js";
export {
  asJoined,
  hostMarkOf,
  type ClusterLabels,
  type JoinedCluster,
} from "./api/resources/joined-cluster.js";
export {
  policyJsonSchema,
  policySchema,
  type Policy,
  type PolicyInput,
  type PolicyRule,
} from "./api/resources/policy.js";
export type { PreferenceSpec, ReplicaSchedulingPreference } from "./api/resources/preference.js";
export type { RemovalHold } from "./api/resources/removal-hold.js";
export type { FederatedServiceStatus } from "./api/resources/service-status.js";
export {
  readSettings,
  withDefaults,
  withoutWrongValues,
  type DeletionGuard,
  type Settings,
} from "./api/resources/settings.js";
export { teamOf, teamSchema, type Team } from "./api/resources/team.js";
export {
  typeConfigSchema,
  type FederatedTypeConfig,
  type SchedulingPaths,
} from "./api/resources/type-config.js";
export { dnsLabel, dnsSubdomain, orAbsent, validate, type Scope, type UpdateStrategy } from "./api/schema.js";
export { heartbeatIdOf, type Heartbeat, type JobRun } from "./api/stored-state.js";

export { addressesIn, addressesOf } from "./health/addresses.js";
export { mistakeInRule } from "./health/cel/authored-rule.js";
export { planClusterStatus, type Probe } from "./health/cluster-health.js";
export { planDns, wantsDns, type DnsRecord } from "./health/dns.js";
export { failureAtEdit, isStillInherited, type InheritedFailure } from "./health/inherited-failure.js";
export type { PodCause } from "./health/kinds/pod-cause.js";
export {
  healthOfMember,
  isMereProgress,
  rulesForObject,
  withReadiness,
  type ReadinessInput,
  type Split,
} from "./health/readiness.js";
export { unknownHealth, type CopyHealth } from "./health/rule/copy-health.js";
export type { Fact, Surroundings, Witness } from "./health/rule/surroundings.js";
export { healthOfCopy, isWorkloadType, witnessesFor, type HealthRules } from "./health/rules.js";
export { planStatus } from "./health/status.js";
export { fitStatus } from "./health/status-size.js";
export { stuckPodsOf } from "./health/stuck-pods.js";
export {
  causeInWorkload,
  isLive,
  needsEvents,
  podOwnerOf,
  recallPodCause,
  withPodCause,
  type PodOwner,
} from "./health/workload-pods.js";

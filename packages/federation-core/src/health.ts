export { addressesIn, addressesOf } from "./health/addresses.js";
export { planClusterStatus, type Probe } from "./health/cluster-health.js";
export type { CopyHealth } from "./health/copy-health.js";
export { planDns, wantsDns, type DnsRecord } from "./health/dns.js";
export { failureAtEdit, isStillInherited, type InheritedFailure } from "./health/inherited-failure.js";
export type { PodCause } from "./health/pod-cause.js";
export { schedulingDeadlineOf } from "./health/pod-rule.js";
export {
  healthOfMember,
  isMereProgress,
  withReadiness,
  type ReadinessInput,
  type Split,
} from "./health/readiness.js";
export { healthOfCopy, isWorkloadType, type HealthRules } from "./health/rules.js";
export { planStatus } from "./health/status.js";
export { fitStatus } from "./health/status-size.js";
export {
  causeInWorkload,
  needsEvents,
  podOwnerOf,
  recallPodCause,
  withPodCause,
  type PodOwner,
} from "./health/workload-pods.js";

import {
  isNamespaceType,
  resolveTypeConfig,
  type FederatedType,
  type FederatedTypeConfig,
  type SchedulingPaths,
  type Settings,
} from "@fedkit/federation-core/api";
import { isAutoscalerType, schedulingPathsOf } from "@fedkit/federation-core/scheduling";

/** What a type config and the settings ask for. A change to `type` restarts its caches, and any other only its loops. */
export interface Duties {
  type: FederatedType;
  propagates: boolean;
  remoteStatus: boolean;
  serviceStatus: boolean;
  /** Where the type keeps its replicas. */
  paths: SchedulingPaths | undefined;
  /** Whether the scheduler divides its replicas, or its bounds. */
  isScheduled: boolean;
  conditionType: string | undefined;
  namespacesType: FederatedType | undefined;
}

export function isInScope({ spec }: FederatedTypeConfig, { scope }: Settings): boolean {
  return scope === "Cluster" || spec.targetType.scope === "Namespaced";
}

/** `undefined` if there is nothing to run. */
export function dutiesOf(
  config: FederatedTypeConfig,
  settings: Settings,
  namespacesType: FederatedType | undefined,
): Duties | undefined {
  if (!isInScope(config, settings)) return undefined;
  const { remoteStatus, scheduler } = settings;
  const type = resolveTypeConfig(config);
  const collects = config.spec.statusCollection === "Enabled";
  const propagates =
    config.spec.propagation === "Enabled" && (!type.target.namespaced || namespacesType !== undefined);
  const serviceStatus = collects && !remoteStatus && type.name === "services" && type.status !== undefined;
  if (!propagates && !serviceStatus) return undefined;
  const paths = schedulingPathsOf(config, scheduler.mode);
  return {
    type,
    propagates,
    remoteStatus: collects && remoteStatus,
    serviceStatus,
    paths,
    isScheduled: scheduler.enabled && (paths !== undefined || (propagates && isAutoscalerType(type.target))),
    conditionType: config.spec.health?.conditionType,
    namespacesType: type.target.namespaced || isNamespaceType(type) ? namespacesType : undefined,
  };
}

import {
  isNamespaceType,
  resolveTypeConfig,
  type FederatedType,
  type FederatedTypeConfig,
  type Settings,
} from "@fedkit/federation-core/api";
import type { HealthRules } from "@fedkit/federation-core/health";
import { schedulingPathsOf } from "@fedkit/federation-core/scheduling";
import { kindRowOf } from "../kinds/kinds.js";

/** What a type config and the settings ask for. A change to `type` restarts its caches, and any other only its loops. */
export interface Duties {
  type: FederatedType;
  propagates: boolean;
  remoteStatus: boolean;
  collectsStatus: boolean;
  rules: HealthRules;
  /** Whether its loops work with the scheduler. */
  isScheduled: boolean;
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
  const { withScheduler, collectStatus } = kindRowOf(type);
  const collects = config.spec.statusCollection === "Enabled";
  const propagates =
    config.spec.propagation === "Enabled" && (!type.target.namespaced || namespacesType !== undefined);
  const collectsStatus =
    collects && !remoteStatus && collectStatus !== undefined && type.status !== undefined;
  if (!propagates && !collectsStatus) return undefined;
  const paths = schedulingPathsOf(config, scheduler.mode);
  return {
    type,
    propagates,
    remoteStatus: collects && remoteStatus,
    collectsStatus,
    rules: { target: type.target, paths, ...config.spec.health },
    isScheduled: scheduler.enabled && (paths !== undefined || (propagates && withScheduler !== undefined)),
    namespacesType: type.target.namespaced || isNamespaceType(type) ? namespacesType : undefined,
  };
}

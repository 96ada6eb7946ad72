import { InputError, valueAt } from "@fedkit/kube-client/offline";
import { parseDuration } from "../duration.js";
import {
  alwaysGuardedKinds,
  configDefaults,
  configSchema,
  defaultGuardedKinds,
  featureGateDefaults,
  type KubeFedConfig,
} from "./config.js";

const automaticConcurrency = 16;
const concurrency = (stored: number) => (stored === 1 ? automaticConcurrency : stored);
const ms = (duration: string) => parseDuration(duration) ?? NaN;

type Spec = KubeFedConfig["spec"];
export type Settings = ReturnType<typeof settingsFrom>;

export interface DeletionGuard {
  /** Every removal of these kinds is held, whatever its cause. */
  kinds: readonly string[];
}

export function guardOver(kinds = defaultGuardedKinds): DeletionGuard {
  return { kinds: [...new Set([...alwaysGuardedKinds, ...kinds])] };
}

/**
 * What a KubeFedConfig means, with defaults applied. KubeFed's own CRD checks nothing, so a wrong value is passed
 * over with a warning. Only a wrong scope, team or freeze throws: a guess there could delete copies, or lift a limit.
 */
export function readSettings(config: Pick<KubeFedConfig, "spec">): {
  settings: Settings;
  warnings: string[];
} {
  const { spec, warnings } = withoutWrongValues(config.spec);
  return { settings: settingsFrom(spec), warnings };
}

export function withoutWrongValues(stored: Spec): { spec: Spec; warnings: string[] } {
  const spec = structuredClone(stored);
  const warnings: string[] = [];
  for (let issue; (issue = configSchema.safeParse({ spec }).error?.issues[0]);) {
    const path = issue.path.slice(0, typeof issue.path[2] === "number" ? 2 : 3).map(String);
    const problem = `KubeFedConfig ${issue.path.join(".")}: ${issue.message}`;
    if (path.length < 2 || ["scope", "teams", "freezes"].includes(path[1] ?? ""))
      throw new InputError(problem);
    if (path[1] === "endpoints" && typeof issue.path[2] === "number") {
      // Later entries move up, so only the name says which one is meant.
      const name = valueAt(spec.endpoints?.splice(issue.path[2], 1)[0], "name");
      const detail = [...issue.path.slice(3).map(String), issue.message].join(": ");
      warnings.push(`KubeFedConfig endpoint ${JSON.stringify(name ?? "")}: ${detail}. It is left out.`);
      continue;
    }
    Reflect.deleteProperty(valueAt({ spec }, ...path.slice(0, -1)) as object, path.at(-1) ?? "");
    warnings.push(`${problem}. The default is used.`);
  }
  for (const { name } of spec.featureGates ?? []) {
    if (!Object.hasOwn(featureGateDefaults, name))
      warnings.push(`Feature gate "${name}" is unknown and has no effect.`);
  }
  for (const { endpoint } of spec.notify ?? []) {
    if (!spec.endpoints?.some(({ name }) => name === endpoint))
      warnings.push(`KubeFedConfig spec.notify names the unknown endpoint "${endpoint}".`);
  }
  return { spec, warnings };
}

/** The spec with every field that KubeFed's webhook demanded. */
export function withDefaults(spec: Spec) {
  const stored = new Map(spec.featureGates?.map(({ name, configuration }) => [name, configuration]));
  return {
    ...spec,
    controllerDuration: { ...configDefaults.controllerDuration, ...spec.controllerDuration },
    leaderElect: { ...configDefaults.leaderElect, ...spec.leaderElect },
    clusterHealthCheck: { ...configDefaults.clusterHealthCheck, ...spec.clusterHealthCheck },
    syncController: { ...configDefaults.syncController, ...spec.syncController },
    statusController: { ...configDefaults.statusController, ...spec.statusController },
    featureGates: Object.entries(featureGateDefaults).map(([name, fallback]) => ({
      name,
      configuration: stored.get(name) ?? fallback,
    })),
  };
}

function settingsFrom(stored: Spec) {
  const spec = withDefaults(stored);
  const {
    controllerDuration: delays,
    clusterHealthCheck: health,
    syncController: sync,
    leaderElect: lease,
  } = spec;
  const enabled = (gate: keyof typeof featureGateDefaults) =>
    spec.featureGates.some(({ name, configuration }) => name === gate && configuration === "Enabled");
  const { deletionGuard: guard, teams, clusterSources, endpoints, notify, freezes } = spec;
  return {
    ...(guard?.enabled !== false && { deletionGuard: guardOver(guard?.kinds) }),
    ...(teams && { teams }),
    ...(clusterSources && { clusterSources }),
    ...(endpoints && { endpoints }),
    ...(notify && { notify }),
    ...(freezes && { freezes }),
    scope: spec.scope,
    propagation: enabled("PushReconciler"),
    remoteStatus: enabled("RawResourceStatusCollection"),
    adoptResources: sync.adoptResources === "Enabled",
    templateAnnotations: sync.templateAnnotations ?? "Drop",
    memberConcurrency: concurrency(sync.maxConcurrentReconciles),
    statusConcurrency: concurrency(spec.statusController.maxConcurrentReconciles),
    health: {
      periodMs: ms(health.period),
      timeoutMs: ms(health.timeout),
      failureThreshold: health.failureThreshold,
      successThreshold: health.successThreshold,
    },
    scheduler: {
      enabled: enabled("SchedulerPreferences"),
      mode: spec.scheduler?.mode ?? "KubeFed",
      unschedulablePeriodMs: ms(spec.scheduler?.unschedulablePeriod ?? "1m"),
      capacityRetryPeriodMs: ms(spec.scheduler?.capacityRetryPeriod ?? "10m"),
      availableDelayMs: ms(delays.availableDelay),
      unavailableDelayMs: ms(delays.unavailableDelay),
    },
    leadership: {
      leaseDurationMs: ms(lease.leaseDuration),
      renewDeadlineMs: ms(lease.renewDeadline),
      retryPeriodMs: ms(lease.retryPeriod),
      resourceLock: lease.resourceLock,
    },
  };
}

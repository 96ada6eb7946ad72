import { valueAt, type KubeObject, type ResourceType } from "@fedkit/kube-client/offline";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import { conditionIf, conditionOf, countAt, itemsAt, textAt } from "../api/fields.js";
import { qualifiedName } from "../api/resource-types.js";
import type { SchedulingPaths } from "../api/resources/type-config.js";
import { loadBalancerOf } from "./addresses.js";
import { firstOf, unseen, type CopyHealth, type Rule } from "./copy-health.js";
import { failedBy, isOutdated, wordsOf } from "./copy-status.js";
import { pod } from "./pod-rule.js";
import { daemonSet, deployment, job, replicaSet, statefulSet } from "./workload-rules.js";

export interface HealthRules {
  target: Pick<ResourceType, "plural" | "group">;
  /** The condition that must be true, in place of any other rule. */
  conditionType?: string | undefined;
  /** Where a type that the table lacks keeps its replicas. */
  paths?: SchedulingPaths | undefined;
}

/** Whether its copies have replicas. */
export function isWorkloadType({ target, paths }: HealthRules): boolean {
  return paths !== undefined || (target.group === "apps" && qualifiedName(target) in rules);
}

function conditionProblem(copy: KubeObject, type: string): string | undefined {
  const condition = conditionOf(copy, type);
  if (!condition) return `It has no ${type} condition yet`;
  return firstOf(isOutdated(condition, copy) && unseen, condition.status !== "True" && wordsOf(condition));
}

const needsAddress: Rule = (copy) => ({
  problem: firstOf(loadBalancerOf(copy).length === 0 && "It has no address yet"),
});

const inPhase =
  (wanted: string): Rule =>
  (copy) => {
    const phase = textAt(copy, "status", "phase");
    return { problem: firstOf(phase !== wanted && `It is ${phase || `not ${wanted}`}`) };
  };

const definition: Rule = (copy) => {
  const refusal = ["NamesAccepted", "Established"]
    .map((type) => conditionIf(copy, type, "False"))
    .find((condition) => condition && condition.reason !== "Installing");
  if (refusal) return failedBy(refusal);
  return { problem: firstOf(!conditionIf(copy, "Established") && "It is not established yet") };
};

/** By type config name. Of a PodDisruptionBudget, a CronJob and others, kstatus asks only what it asks of every kind. */
const rules: Record<string, Rule> = {
  "apiservices.apiregistration.k8s.io": (copy) => ({ problem: conditionProblem(copy, "Available") }),
  "customresourcedefinitions.apiextensions.k8s.io": definition,
  "daemonsets.apps": daemonSet,
  "deployments.apps": deployment,
  "ingresses.networking.k8s.io": needsAddress,
  "jobs.batch": job,
  namespaces: inPhase("Active"),
  persistentvolumeclaims: inPhase("Bound"),
  pods: pod,
  "replicasets.apps": replicaSet,
  services: (copy, input) =>
    textAt(copy, "spec", "type") === "LoadBalancer" ? needsAddress(copy, input) : {},
  "statefulsets.apps": statefulSet,
};

function otherKind(copy: KubeObject, share: number, paths: SchedulingPaths | undefined): CopyHealth {
  const counts = paths && {
    replicas: countAt(copy, paths.replicasPath),
    readyReplicas: countAt(copy, paths.readyReplicasPath),
  };
  if (conditionOf(copy, "Ready")) return { problem: conditionProblem(copy, "Ready"), ...counts };
  const isShort = counts && counts.readyReplicas < Math.min(counts.replicas, share);
  return {
    problem: firstOf(isShort && `${counts.readyReplicas} of ${counts.replicas} replicas are ready`),
    ...counts,
  };
}

/** What kstatus's two conditions say, on any kind. The first that is true decides. */
function standardConditions(copy: KubeObject): CopyHealth | undefined {
  const condition = itemsAt(copy, "status", "conditions").find(
    ({ type, status }) => status === "True" && (type === "Reconciling" || type === "Stalled"),
  );
  if (!condition) return undefined;
  if (isOutdated(condition, copy)) return { problem: unseen };
  return condition.type === "Stalled" ? failedBy(condition) : { problem: wordsOf(condition) };
}

/**
 * Whether one member's copy works, going by its own status. `share` is how many replicas must be ready, where a
 * scheduler has asked for more than fit.
 */
export function healthOfCopy(
  copy: KubeObject,
  healthRules: HealthRules,
  share = Infinity,
  nowMs = Date.now(),
): CopyHealth {
  checkArguments({ copy, healthRules }, { copy: { metadata: {} }, healthRules: { target: {} } });
  const { target, conditionType, paths } = healthRules;
  const rule = valueAt(rules, qualifiedName(target)) as Rule | undefined;
  const health = rule ? rule(copy, { share, nowMs }) : otherKind(copy, share, paths);
  const { replicas, readyReplicas } = health;
  const counts = replicas === undefined ? {} : { replicas, readyReplicas };
  if (copy.metadata.deletionTimestamp) return { problem: "It is terminating", ...counts };
  if (isOutdated(copy.status, copy)) return { problem: unseen, ...counts };

  const standard = standardConditions(copy);
  const verdict = standard ? { ...counts, ...standard } : health;
  if (!conditionType) return verdict;
  const problem = conditionProblem(copy, conditionType);
  return problem && verdict.failed ? verdict : { problem, ...counts };
}

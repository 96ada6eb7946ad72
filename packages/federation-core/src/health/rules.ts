import { parseApiVersion, type KubeObject, type ResourceType } from "@fedkit/kube-client/offline";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import { conditionOf, countAt } from "../api/fields.js";
import { qualifiedName } from "../api/resource-types.js";
import type { HealthRule } from "../api/resources/health-rule.js";
import type { SchedulingPaths } from "../api/resources/type-config.js";
import { byExpressions } from "./cel/authored-rule.js";
import { isSwitchedOff } from "./conventions/conventions.js";
import { builtInKind } from "./kinds/built-in.js";
import { operatorKind } from "./kinds/operators.js";
import { unseen, type CopyHealth, type KindHealth, type RuleInput } from "./rule/copy-health.js";
import { conditionProblem, isOutdated } from "./rule/copy-status.js";
import type { Surroundings, Witness } from "./rule/surroundings.js";

type Target = Pick<ResourceType, "plural" | "group"> & { kind?: string | undefined };

/** A user's rule, if it has the fields of one, replaces fedkit's own. */
export interface HealthRules extends HealthRule {
  target: Target;
  /** Where a type that the table lacks keeps its replicas. */
  paths?: SchedulingPaths | undefined;
}

const workloads = ["daemonsets.apps", "deployments.apps", "replicasets.apps", "statefulsets.apps"];

/** Whether its copies have replicas. */
export function isWorkloadType({ target, paths }: HealthRules): boolean {
  return paths !== undefined || workloads.includes(qualifiedName(target));
}

export function kindHealthOf(target: Target, kind = target.kind ?? ""): KindHealth {
  return builtInKind(qualifiedName(target), target.group) ?? operatorKind(target.group, kind);
}

/** The types whose objects show what the health of this type's copies may depend on. */
export const witnessesFor = (target: Target): readonly Witness[] => kindHealthOf(target).witnesses ?? [];

/** Only built-in kinds go by their plurals, and those are regular. */
function rulesFor({ apiVersion = "", kind }: KubeObject): HealthRules | undefined {
  if (typeof kind !== "string") return undefined;
  const plural = `${kind.toLowerCase().replace(/s$/, "se")}s`;
  return { target: { group: parseApiVersion(apiVersion)?.group ?? "", plural } };
}

/** Counts the replicas of a kind whose own rule does not. Its `Ready` condition, if it has one, knows better. */
function withReplicas(
  health: CopyHealth,
  copy: KubeObject,
  paths: SchedulingPaths,
  share: number,
): CopyHealth {
  const [replicas, readyReplicas] = [
    countAt(copy, paths.replicasPath),
    countAt(copy, paths.readyReplicasPath),
  ];
  const counts = { replicas, readyReplicas };
  if (health.failed || conditionOf(copy, "Ready") || readyReplicas >= replicas)
    return { ...counts, ...health };
  // A member that is asked for more than fits shows the missing replicas as a problem of its own.
  return readyReplicas < share
    ? { problem: `${readyReplicas} of ${replicas} replicas are ready`, ...counts }
    : counts;
}

function byKind(copy: KubeObject, { target, paths }: HealthRules, input: RuleInput): CopyHealth {
  const health = kindHealthOf(target, target.kind ?? copy.kind).rule(copy, input);
  return paths && health.replicas === undefined ? withReplicas(health, copy, paths, input.share) : health;
}

/**
 * Whether one member's copy works, going by its own status. Without `healthRules`, the copy's own kind picks the rule.
 * `share` is how many replicas must be ready, where a scheduler has asked for more than fit.
 */
export function healthOfCopy(
  copy: KubeObject,
  healthRules?: HealthRules,
  share = Infinity,
  nowMs = Date.now(),
  surroundings?: Surroundings,
): CopyHealth {
  checkArguments({ copy }, { copy: { metadata: {} } });
  const rules = healthRules ?? rulesFor(copy);
  checkArguments({ healthRules: rules }, { healthRules: { target: {} } });
  return judge(copy, rules as HealthRules, { share, nowMs, surroundings });
}

function judge(copy: KubeObject, rules: HealthRules, input: RuleInput): CopyHealth {
  const { target, current, inProgress, failed, conditionType } = rules;
  const isAuthored = (current ?? inProgress ?? failed ?? conditionType) !== undefined;
  // Beside a user's rule the kind's own only counts replicas, for which nobody need look at the member.
  const health = byKind(copy, rules, isAuthored ? { ...input, surroundings: undefined } : input);
  const { replicas, readyReplicas } = health;
  const counts = replicas === undefined ? {} : { replicas, readyReplicas };
  if (copy.metadata.deletionTimestamp) return { problem: "It is terminating", ...counts };
  if (!isAuthored && isSwitchedOff(copy) && !builtInKind(qualifiedName(target), target.group)) return counts;
  if (isOutdated(copy.status, copy)) return { problem: unseen, ...counts };
  if (!isAuthored) return health;
  if (!conditionType) return { ...counts, ...byExpressions(copy, { current, inProgress, failed }) };
  const problem = conditionProblem(copy, conditionType);
  return problem && health.failed ? health : { problem, ...counts };
}

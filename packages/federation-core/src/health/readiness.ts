import { jsonEqual, type KubeObject } from "@fedkit/kube-client/offline";
import { asCount, valueAtPointer } from "../api/fields.js";
import { groupBy } from "../api/lists.js";
import { longestMessage, type Problem } from "../api/problem.js";
import { appOf } from "../api/resources/app.js";
import { withCondition } from "../api/resources/conditions.js";
import {
  isStopped,
  type ClusterEntry,
  type Condition,
  type FederatedObject,
  type FederatedStatus,
  type MemberHealth,
} from "../api/resources/federated.js";
import type { ClusterShare } from "../api/resources/preference.js";
import type { Intent } from "../placement/intent.js";
import { replicasPatchOf } from "../render/overrides.js";
import { addressesIn, unionOfAddresses } from "./addresses.js";
import type { CopyHealth } from "./rule/copy-health.js";
import type { Surroundings } from "./rule/surroundings.js";
import { healthOfCopy, kindHealthOf, type HealthRules } from "./rules.js";

/** What the scheduler last made of the object's preference. */
export interface Split {
  clusters: readonly ClusterShare[];
  failures: readonly Problem[];
  warnings: readonly Problem[];
}

export interface ReadinessInput {
  object: FederatedObject;
  intent: Intent;
  rules: HealthRules;
  /** Absent if no preference governs the object. */
  split?: Split | "pending" | undefined;
  /** Why waiting will not help if the object is not ready, whatever its copies say. */
  stall?: Problem | undefined;
  nowMs: number;
}

const longestReason = 64;

/** How many replicas a cluster must have ready, if that is known to be fewer than its copy may ask for. */
function shareOf(cluster: string, { object, rules, split }: ReadinessInput): number {
  const share = typeof split === "object" ? split.clusters.find(({ name }) => name === cluster) : undefined;
  const overridden = replicasPatchOf(object, cluster, rules.paths?.replicasPath ?? "/spec/replicas")?.value;
  return share?.target ?? (overridden === 0 ? 0 : Infinity);
}

function askedOf(cluster: string, { object, rules: { paths } }: ReadinessInput): number | undefined {
  const path = paths?.replicasPath;
  return path
    ? asCount(replicasPatchOf(object, cluster, path)?.value ?? valueAtPointer(object.spec.template, path))
    : undefined;
}

/** The rules for one object's copies. Its own rule replaces its type's, and so binds nobody else's objects. */
export function rulesForObject(rules: HealthRules, { spec: { health } }: FederatedObject): HealthRules {
  return health ? { target: rules.target, paths: rules.paths, ...health } : rules;
}

/** A selected member's health. An outdated copy is not ready, but still serves at its addresses. */
export function healthOfMember(
  { name, status }: ClusterEntry,
  copy: KubeObject | undefined,
  input: ReadinessInput,
  surroundings?: Surroundings,
): MemberHealth & Pick<CopyHealth, "changesAtMs"> {
  if (!copy) return { name, ready: false, replicas: askedOf(name, input) };
  const { problem, reason, failed, ...rest } = healthOfCopy(
    copy,
    rulesForObject(input.rules, input.object),
    shareOf(name, input),
    input.nowMs,
    surroundings,
  );
  const addresses = kindHealthOf(input.rules.target).addressesOf?.(copy, surroundings) ?? [];
  return {
    name,
    ready: !status && !problem,
    ...(!status && {
      message: problem?.slice(0, longestMessage),
      reason: reason?.slice(0, longestReason),
      failed,
    }),
    ...rest,
    addresses: addresses.length > 0 ? addresses : undefined,
  };
}

function problemOf(
  counted: MemberHealth[],
  { clusters }: FederatedStatus,
  { object, intent, split }: ReadinessInput,
): Problem | undefined {
  if (intent.goal === "ignore") return intent.warnings[0];
  if (intent.goal === "delete" || intent.goal === "orphan")
    return { reason: "Deleting", message: "It is being deleted" };
  if (intent.problem) return intent.problem;

  const unplaced =
    split === "pending"
      ? { reason: "Scheduling", message: "Its replicas are not divided yet" }
      : (split?.failures[0] ?? split?.warnings.find(({ reason }) => reason === "ExcludedByNamespace"));
  if (unplaced) return unplaced;
  if (counted.length === 0)
    return {
      reason: "NoClusters",
      message: appOf(object)
        ? "No cluster is selected by its placement, its namespace and its app together"
        : "No cluster is selected by both its placement and its namespace's",
    };

  const unready = counted.filter(({ ready }) => !ready);
  if (unready.length === 0) return undefined;
  const causeIn = (name: string) => {
    const { status = "InProgress", message = status } = clusters?.find((entry) => entry.name === name) ?? {};
    return status === "ClusterNotReady" ? "The cluster is not ready" : message;
  };
  const causes = unready.map(({ name, message }) => `${name}: ${message ?? causeIn(name)}`);
  return {
    reason: unready.every(({ message }) => message) ? "Unhealthy" : "NotPropagated",
    message: causes.join("; ").slice(0, longestMessage),
  };
}

/** The copies that fedkit leaves alone on purpose. Nobody knows them to be current, so the object is not ready. */
function stoppageOf({ clusters = [] }: FederatedStatus): Problem | undefined {
  const stopped = clusters.filter(isStopped);
  const byMessage = groupBy(stopped, ({ status = "", message = status }) => message);
  const message = [...byMessage]
    .map(([text, entries]) => `${entries.map(({ name }) => name).join(", ")}: ${text}`)
    .join("; ");
  const reason = stopped.some(({ status }) => status === "Suspended") ? "Suspended" : "RemovalHeld";
  return message ? { reason, message: message.slice(0, longestMessage) } : undefined;
}

/** Trouble in the other clusters comes first, so that a long suspension can't hide it. */
function withStoppage(problem: Problem | undefined, stoppage: Problem | undefined): Problem | undefined {
  if (!problem || !stoppage) return problem ?? stoppage;
  if (["NoClusters", "Deleting", "NamespaceNotFederated", "Suspended"].includes(problem.reason))
    return stoppage;
  return { ...problem, message: `${problem.message}; ${stoppage.message}`.slice(0, longestMessage) };
}

/** `Stalled` is there only while it is true, as kstatus has it. Helm 4 and Flux end a wait on it. */
function withStalled(conditions: Condition[], counted: MemberHealth[], input: ReadinessInput): Condition[] {
  // Until the replicas are divided, a member that has failed may yet be given none.
  const failed = input.split === "pending" ? [] : counted.filter(({ failed }) => failed);
  const isReady = conditions.some(({ type, status }) => type === "Ready" && status === "True");
  if (failed.length === 0 && input.stall && !isReady)
    return withCondition(conditions, { type: "Stalled", status: "True", ...input.stall }, input);
  if (failed.length === 0) return conditions.filter(({ type }) => type !== "Stalled");
  const message = failed
    .map(
      ({ name, message = "", reason = "" }) =>
        `${name}: ${message.includes(reason) ? "" : `${reason}: `}${message}`,
    )
    .join("; ")
    .slice(0, longestMessage);
  return withCondition(conditions, { type: "Stalled", status: "True", reason: "CopyFailed", message }, input);
}

/** Adds the health of the selected members and of held copies, and what follows from it: `Ready`, `Stalled`, the addresses and the summary. */
export function withReadiness(
  status: FederatedStatus,
  health: MemberHealth[],
  input: ReadinessInput,
): FederatedStatus {
  const { intent } = input;
  const stopped = new Set(status.clusters?.filter(isStopped).map(({ name }) => name));
  // A copy that waits for its removal still serves at its addresses, but counts for nothing else.
  const isWanted = (name: string) =>
    !stopped.has(name) || (intent.goal === "propagate" && intent.selected.includes(name));
  const wanted = health.filter(({ name }) => isWanted(name));
  const working = wanted.filter(({ name }) => shareOf(name, input) > 0);
  const counted = working.length > 0 ? working : wanted;
  const active = counted.filter(({ name }) => !stopped.has(name));
  const problem = withStoppage(problemOf(active, status, input), stoppageOf(status));
  const ingress = unionOfAddresses(health);
  const total = (field: "replicas" | "readyReplicas") =>
    counted.reduce((sum, entry) => sum + (entry[field] ?? 0), 0);
  const ready = { type: "Ready", status: problem ? "False" : "True", ...problem };
  return {
    ...status,
    conditions: withStalled(withCondition(status.conditions, ready, input), counted, input),
    health: health.length > 0 ? health : undefined,
    loadBalancer: kindHealthOf(input.rules.target).addressesOf
      ? { ...(ingress.length > 0 && { ingress }) }
      : undefined,
    summary: {
      clusters: `${counted.filter(({ ready }) => ready).length}/${counted.length}`,
      replicas: counted.some(({ replicas }) => replicas !== undefined)
        ? `${total("readyReplicas")}/${total("replicas")}`
        : undefined,
      addresses: addressesIn(ingress).join(",") || undefined,
    },
  };
}

/** Whether two statuses differ only in counts and wording, so that the newer one can wait. */
export function isMereProgress(previous: FederatedStatus | undefined, next: FederatedStatus): boolean {
  const gist = ({ observedGeneration, conditions, clusters, health, loadBalancer }: FederatedStatus = {}) => [
    observedGeneration,
    loadBalancer,
    conditions?.map(({ type, status, reason }) => [type, status, reason]),
    clusters?.map(({ name, status }) => [name, status]),
    health?.map(({ ready }) => ready),
  ];
  return jsonEqual(gist(previous), gist(next));
}

import { valueAt, type KubeObject } from "@fedkit/kube-client/offline";
import { countAt, textAt } from "../api/fields.js";
import { compareText } from "../api/lists.js";
import { controllerOf } from "../api/metadata.js";
import { longestMessage } from "../api/problem.js";
import { qualifiedName } from "../api/resource-types.js";
import type { MemberHealth } from "../api/resources/federated.js";
import { causeInPod, type PodCause } from "./kinds/pod-cause.js";
import type { HealthRules } from "./rules.js";

/** How one kind of workload relates to its pods. */
export interface PodOwner {
  /** Selectors can overlap, so a pod that matches need not be the copy's. */
  owns(copy: KubeObject, pod: KubeObject): boolean;
  /** How many pods it should have now. Only for kinds that tell of a refused pod in an event alone. */
  wanted?(copy: KubeObject): number;
  /** Whether a copy that has failed stays as it is, pods and all. */
  failsForGood?: boolean;
}

const owns: PodOwner["owns"] = (copy, pod) => controllerOf(pod)?.uid === copy.metadata.uid;

/** By type config name. */
const podOwners: Record<string, PodOwner> = {
  "deployments.apps": {
    // A Deployment names each ReplicaSet after itself and this hash, which saves reading them.
    owns: ({ metadata: { name = "" } }, pod) =>
      controllerOf(pod)?.name === `${name}-${pod.metadata.labels?.["pod-template-hash"] ?? ""}`,
  },
  "replicasets.apps": { owns },
  "statefulsets.apps": { owns, wanted: (copy) => countAt(copy, "/spec/replicas", 1) },
  "daemonsets.apps": { owns, wanted: (copy) => countAt(copy, "/status/desiredNumberScheduled") },
  "jobs.batch": {
    owns,
    failsForGood: true,
    wanted(copy) {
      if (valueAt(copy, "spec", "suspend") === true) return 0;
      const parallelism = countAt(copy, "/spec/parallelism", 1);
      const left = countAt(copy, "/spec/completions", parallelism) - countAt(copy, "/status/succeeded");
      return Math.min(parallelism, left);
    },
  },
};

/** `undefined` for a type whose pods are not looked at. */
export function podOwnerOf({ target }: HealthRules): PodOwner | undefined {
  return valueAt(podOwners, qualifiedName(target)) as PodOwner | undefined;
}

const createdAt = ({ metadata }: KubeObject) => metadata.creationTimestamp ?? "";
export const isLive = (pod: KubeObject) =>
  !pod.metadata.deletionTimestamp && !["Succeeded", "Failed"].includes(textAt(pod, "status", "phase"));

/** Whether the workload lacks pods for a reason that only its `FailedCreate` events could give. */
export function needsEvents(owner: PodOwner, copy: KubeObject, pods: readonly KubeObject[]): boolean {
  return pods.filter(isLive).length < (owner.wanted?.(copy) ?? 0);
}

/** The newest pod is the likeliest to run the latest template. Any other cause says more than a failing probe. */
function causeAmong(pods: readonly KubeObject[], nowMs: number): PodCause | undefined {
  const causes = pods
    .toSorted(
      (a, b) => compareText(createdAt(b), createdAt(a)) || compareText(b.metadata.name, a.metadata.name),
    )
    .flatMap((pod) => {
      const cause = causeInPod(pod, nowMs);
      const name = pod.metadata.name ?? "";
      return cause ? { ...cause, message: `pod ${name}: ${cause.reason}: ${cause.message}` } : [];
    });
  return causes.find(({ reason }) => reason !== "ContainersNotReady") ?? causes[0];
}

/** The latest refusal, unless a pod has been made since. It leaves out what differs from one try to the next. */
function refusalAmong(events: readonly KubeObject[], pods: readonly KubeObject[]): PodCause | undefined {
  const timeOf = (event: KubeObject) => textAt(event, "lastTimestamp") || createdAt(event);
  const [latest] = events.toSorted((a, b) => compareText(timeOf(b), timeOf(a)));
  if (!latest || pods.some((pod) => createdAt(pod) > timeOf(latest))) return undefined;
  const words = textAt(latest, "message")
    .replace(/^\(combined from similar events\): /, "")
    .replace(/^.*? is (forbidden|invalid): /s, "")
    .replace(/, used: .*?(?=, limited: )/s, "");
  return { reason: "FailedCreate", message: `FailedCreate: ${words}` };
}

/** Why a workload is short of ready pods, given its own pods and its `FailedCreate` events. */
export function causeInWorkload(
  { pods, events = [] }: { pods: readonly KubeObject[]; events?: readonly KubeObject[] },
  nowMs: number,
): PodCause | undefined {
  const live = pods.filter(isLive);
  const ended = live.length === 0 ? pods.filter(({ metadata }) => !metadata.deletionTimestamp) : [];
  return causeAmong(live, nowMs) ?? refusalAmong(events, pods) ?? causeAmong(ended, nowMs);
}

/** An unhealthy member's health, with what its pods say. */
export function withPodCause(health: MemberHealth, { reason, message }: PodCause): MemberHealth {
  const own = health.message?.replace(/\.$/, "") ?? "";
  return {
    ...health,
    reason: health.failed ? health.reason : reason,
    message: `${own}; ${message}`.slice(0, longestMessage),
  };
}

/** The cause that `withPodCause` added to an earlier report of the same problem. */
export function recallPodCause(
  health: MemberHealth,
  earlier: MemberHealth | undefined,
): PodCause | undefined {
  const own = `${health.message?.replace(/\.$/, "") ?? ""}; `;
  if (!earlier?.message?.startsWith(own)) return undefined;
  const message = earlier.message.slice(own.length);
  // Older CRDs prune the reason.
  return { reason: earlier.reason ?? /^(?:pod \S+: )?(\w+)/.exec(message)?.[1] ?? "", message };
}

import type { KubeObject } from "@fedkit/kube-client/offline";
import type { LoadBalancerIngress } from "../../api/resources/federated.js";
import type { Surroundings, Witness } from "./surroundings.js";

export interface CopyHealth {
  /** Absent if the copy is healthy. */
  problem?: string | undefined;
  /** The problem in one word, such as `ProgressDeadlineExceeded`, where Kubernetes has one. */
  reason?: string | undefined;
  /** Whether waiting is unlikely to help. kstatus calls this state `Failed`. */
  failed?: boolean | undefined;
  /** The time at which the same copy will read differently. */
  changesAtMs?: number | undefined;
  replicas?: number | undefined;
  readyReplicas?: number | undefined;
}

export interface RuleInput {
  /** How many replicas must be ready, where a scheduler has asked for more than fit. */
  share: number;
  nowMs: number;
  /** Absent if the copy is judged away from its member. */
  surroundings: Surroundings | undefined;
}

export type Rule = (copy: KubeObject, input: RuleInput) => CopyHealth;

/** What fedkit knows of one kind. */
export interface KindHealth {
  rule: Rule;
  /** Where the facts come from that this kind asks its surroundings for. */
  witnesses?: readonly Witness[];
  /** Where a copy serves. */
  addressesOf?: (copy: KubeObject, surroundings: Surroundings | undefined) => LoadBalancerIngress[];
  /** The DNS names that a copy serves. */
  hostsOf?: (copy: KubeObject) => unknown[];
}

export const unseen = "The member has not acted on the latest change yet";
export const noStatus = "It has no status yet";

/** The reason of a copy that could not be judged. It is neither healthy nor evidence of a fault. */
export const unknownHealth = "HealthUnknown";

export const firstOf = (...problems: (string | false | undefined)[]) =>
  problems.find((problem) => typeof problem === "string");

/** `before` until that time, and `after` from then on. */
export const until = (
  changesAtMs: number,
  nowMs: number,
  before: CopyHealth,
  after: CopyHealth,
): CopyHealth => (nowMs < changesAtMs ? { changesAtMs, ...before } : after);

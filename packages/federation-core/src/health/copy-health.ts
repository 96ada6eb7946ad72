import type { KubeObject } from "@fedkit/kube-client/offline";

export interface CopyHealth {
  /** Absent if the copy is healthy. */
  problem?: string | undefined;
  /** The problem in one word, such as `ProgressDeadlineExceeded`, where Kubernetes has one. */
  reason?: string | undefined;
  /** Whether waiting is unlikely to help. kstatus calls this state `Failed`. */
  failed?: boolean | undefined;
  replicas?: number | undefined;
  readyReplicas?: number | undefined;
}

export interface RuleInput {
  /** How many replicas must be ready, where a scheduler has asked for more than fit. */
  share: number;
  nowMs: number;
}

export type Rule = (copy: KubeObject, input: RuleInput) => CopyHealth;

export const unseen = "The member has not acted on the latest change yet";

export const firstOf = (...problems: (string | false | undefined)[]) =>
  problems.find((problem) => typeof problem === "string");

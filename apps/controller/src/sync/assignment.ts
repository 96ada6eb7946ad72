import type { FederatedObject } from "@fedkit/federation-client";
import type { ClusterLabels, ClusterStatus, Intent, JobRun } from "@fedkit/federation-client/plan";
import type { Stored } from "@fedkit/kube-client";
import type { ClusterVersion, Hashes } from "@fedkit/version-manager";

/** One generation of a federated object, and what is to be done about it. A new intent makes a new assignment. */
export interface Assignment {
  /** Members' outcomes count only for the assignment that they answer. */
  readonly id: number;
  readonly intent: Intent;
  readonly hashes: Hashes;
  /** The clusters' labels as they were when the hashes were made. */
  readonly clusters: readonly ClusterLabels[];
  /** The UID of the host's own Namespace, if the object is a FederatedNamespace. */
  readonly hostNamespaceUid: string | undefined;
  object: Stored<FederatedObject>;
  /** The clusters that may hold a copy. Every selected one is among them. */
  holders: string[];
  /** Whether a member was written to since status last was. */
  wrote: boolean;
  firstAnswerAt?: number;
  reportedAt?: number;
}

/** One member's answer. */
export type Outcome =
  /** `conflict` says what keeps changing the copy. */
  | { state: "current"; version: ClusterVersion; resourceVersion: string; conflict?: string | undefined }
  /** The Job has run, and its member has deleted it. */
  | { state: "finished"; run: JobRun }
  /** Confirmed: the member holds no managed copy. */
  | { state: "gone" }
  | { state: "blocked" | "failed"; status: ClusterStatus; message: string | undefined };

export function isSelected({ intent }: Pick<Assignment, "intent">, cluster: string): boolean {
  return intent.goal === "propagate" && intent.selected.includes(cluster);
}

export function touchesCopies({ intent }: Assignment): boolean {
  return intent.goal !== "hold" && intent.goal !== "ignore";
}

import { jsonEqual } from "@fedkit/kube-client/offline";
import { byName } from "../api/lists.js";
import type { Problem } from "../api/problem.js";
import { withCondition } from "../api/resources/conditions.js";
import type { ClusterEntry, FederatedStatus } from "../api/resources/federated.js";

interface StatusInput {
  previous: FederatedStatus | undefined;
  /** The generation that was processed. */
  generation: number | undefined;
  clusters: readonly ClusterEntry[];
  /** A failure of the whole object. */
  problem?: Problem | undefined;
  /** Shown, but no failure. */
  warnings?: readonly Problem[] | undefined;
  /** Whether a member was written to since `previous`. */
  wrote: boolean;
  nowMs: number;
}

/** A federated object's next status. It equals `previous` when there is nothing new to say. */
export function planStatus({
  previous,
  generation,
  warnings = [],
  wrote,
  nowMs,
  ...input
}: StatusInput): FederatedStatus {
  const clusters = input.clusters.toSorted(byName);
  const unchanged = jsonEqual(clusters, (previous?.clusters ?? []).toSorted(byName));
  const failing = clusters.flatMap(({ name, status }) => (status ? [`${name}: ${status}`] : []));
  const reason = clusters.every(({ status }) => !status || status === "Suspended")
    ? "Suspended"
    : "CheckClusters";
  const problem = input.problem ?? (failing.length > 0 ? { reason, message: failing.join(", ") } : undefined);
  const messages = [problem ?? [], warnings].flat().map(({ message }) => message);

  const propagation = {
    type: "Propagation",
    status: problem ? "False" : "True",
    reason: problem?.reason,
    message: messages.length > 0 ? messages.join("; ") : undefined,
  };
  return {
    ...previous,
    observedGeneration: generation,
    conditions: withCondition(previous?.conditions, propagation, { nowMs, touched: wrote || !unchanged }),
    clusters: clusters.length === 0 ? undefined : unchanged ? previous?.clusters : clusters,
  };
}

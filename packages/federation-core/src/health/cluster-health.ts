import { jsonEqual, timestamp } from "@fedkit/kube-client/offline";
import { isClusterReady, type ClusterCondition, type KubeFedCluster } from "../api/resources/cluster.js";

export type Probe =
  | { state: "ready"; kubernetesVersion?: string | undefined; memberId?: string | undefined }
  /** It answered, but not with "ok". */
  | { state: "unhealthy" }
  | { state: "unreachable" | "malformed"; cause: string };

type Status = NonNullable<KubeFedCluster["status"]>;
type Finding = Pick<ClusterCondition, "type" | "status" | "reason" | "message">;

/** Reasons and messages are KubeFed's, since alerts match on them. */
function findingsOf(probe: Probe): Finding[] {
  const notReady = (type: Finding["type"], reason: string, message: string): Finding[] => [
    { type: "Ready", status: "False", reason, message },
    { type, status: "True", reason, message },
  ];
  switch (probe.state) {
    case "ready":
      return [
        { type: "Ready", status: "True", reason: "ClusterReady", message: "/healthz responded with ok" },
      ];
    case "unhealthy":
      return [
        {
          type: "Ready",
          status: "False",
          reason: "ClusterNotReady",
          message: "/healthz responded without ok",
        },
        { type: "Offline", status: "False", reason: "ClusterReachable", message: "cluster is reachable" },
      ];
    case "unreachable":
      return notReady("Offline", "ClusterNotReachable", `cluster is not reachable: ${probe.cause}`);
    case "malformed":
      return notReady(
        "ConfigMalformed",
        "ClusterConfigMalformed",
        `cluster's configuration may be malformed: ${probe.cause}`,
      );
  }
}

interface HealthInput {
  previous: Status | undefined;
  probe: Probe;
  /** Probes in a row, this one included, that agree on whether the cluster is ready. */
  streak: number;
  failureThreshold: number;
  successThreshold: number;
  nowMs: number;
  /** The KubeFedCluster's creation time. A cluster that is ready at its first probe has been so since then. */
  joinedAt?: string | undefined;
  /** Such a cluster is registered before its agent exists, so its first arrival is no return from a failure. */
  hasAgent?: boolean | undefined;
}

/** The status to store after a probe, or `undefined` if the stored one stands. */
export function planClusterStatus({
  previous,
  probe,
  streak,
  nowMs,
  joinedAt,
  hasAgent,
  ...thresholds
}: HealthInput): Status | undefined {
  const ready = probe.state === "ready";
  const flips = ready !== isClusterReady({ status: previous });
  const needed = ready ? thresholds.successThreshold : thresholds.failureThreshold;
  if (previous && flips && probe.state !== "malformed" && streak < needed) return undefined;

  const findings = findingsOf(probe);
  const kubernetesVersion = (ready ? probe.kubernetesVersion : undefined) ?? previous?.kubernetesVersion;
  const memberId = (ready ? probe.memberId : undefined) ?? previous?.memberId;
  const stored = previous?.conditions.map(({ type, status, reason, message }) => ({
    type,
    status,
    reason,
    message,
  }));
  if (
    jsonEqual(
      [findings, kubernetesVersion, memberId],
      [stored, previous?.kubernetesVersion, previous?.memberId],
    )
  )
    return undefined;

  const lastProbeTime = timestamp(nowMs);
  const steadySince = flips ? undefined : previous?.conditions[0]?.lastTransitionTime;
  const isNew = !previous || (hasAgent && flips && !previous.kubernetesVersion && !previous.memberId);
  const lastTransitionTime = (ready && isNew ? joinedAt : steadySince) ?? lastProbeTime;
  return {
    ...previous,
    kubernetesVersion,
    ...(memberId && { memberId }),
    conditions: findings.map((finding) => ({ ...finding, lastProbeTime, lastTransitionTime })),
  };
}

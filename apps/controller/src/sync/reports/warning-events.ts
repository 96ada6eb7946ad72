import type { ClusterEntry } from "@fedkit/federation-client";
import type { Problem } from "@fedkit/federation-client/plan";

/** KubeFed's event reasons. Any other status is its own reason. */
const eventReasons: [RegExp, string | undefined][] = [
  [/^(InProgress|WaitingForRemoval)$/, undefined],
  [/^(Creation|AlreadyExists|ManagedLabelFalse)/, "CreateInClusterFailed"],
  [/^Update/, "UpdateInClusterFailed"],
  [/^Deletion/, "DeleteInClusterFailed"],
  [/^LabelRemoval/, "RemoveManagedLabelFromInClusterFailed"],
];

export function eventsFor({ name, status, message }: ClusterEntry): Problem[] {
  if (!status) return [];
  // Without the cluster's name, one event serves for all the copies of a suspended object.
  if (status === "Suspended") return [{ reason: status, message: message ?? status }];
  const [, reason] = eventReasons.find(([pattern]) => pattern.test(status)) ?? [undefined, status];
  return reason ? [{ reason, message: `Cluster ${name}: ${message ?? reason}` }] : [];
}

import type { ClusterEntry, Problem } from "@fedkit/federation-core/api";

/** KubeFed's event reasons. Any other status is its own reason. */
const eventReasons: [RegExp, string | undefined][] = [
  [/^(InProgress|WaitingForRemoval|Suspended|AwaitingRollout)$/, undefined],
  [/^(Creation|AlreadyExists|ManagedLabelFalse)/, "CreateInClusterFailed"],
  [/^Update/, "UpdateInClusterFailed"],
  [/^Deletion/, "DeleteInClusterFailed"],
  [/^LabelRemoval/, "RemoveManagedLabelFromInClusterFailed"],
];

function eventFor({ name, status, message }: ClusterEntry): Problem[] {
  if (!status) return [];
  const [, reason] = eventReasons.find(([pattern]) => pattern.test(status)) ?? [undefined, status];
  return reason ? [{ reason, message: `Cluster ${name}: ${message ?? reason}` }] : [];
}

/** One event serves for all of an object's suspended copies, since there may be a hundred. */
export function eventsFor(entries: readonly ClusterEntry[]): Problem[] {
  const suspended = entries.filter(({ status }) => status === "Suspended").map(({ name }) => name);
  const message = `Nothing is written to its copies in ${suspended.join(", ")} until they are resumed`;
  return [...entries.flatMap(eventFor), ...(suspended.length > 0 ? [{ reason: "Suspended", message }] : [])];
}

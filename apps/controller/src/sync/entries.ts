import {
  readyCondition,
  type ClusterEntry,
  type FederatedStatus,
  type MemberHealth,
} from "@fedkit/federation-client";
import { finishedJob, healthOfMember, type ReadinessInput } from "@fedkit/federation-client/plan";
import { isJsonObject } from "@fedkit/kube-client";
import { isSelected, touchesCopies, type Assignment, type Outcome } from "./assignment.js";
import type { Board } from "./type-sync.js";

function problemIn(outcome: Outcome): Pick<ClusterEntry, "status" | "message"> {
  if ("status" in outcome) return { status: outcome.status, message: outcome.message };
  if (outcome.state === "current" && outcome.conflict)
    return { status: "FieldConflict", message: outcome.conflict };
  const isUnknown = outcome.state === "finished" && outcome.run.result === "Unknown";
  return isUnknown
    ? { message: "The Job ended while no controller was watching, and left no sign of failure" }
    : {};
}

/** What status should say of each cluster that holds a copy or should, from its lane's answer and its cache. */
export function entriesFor(
  board: Board,
  key: string,
  assignment: Assignment,
  previous: FederatedStatus | undefined,
  readiness: ReadinessInput,
): { clusters: ClusterEntry[]; health: MemberHealth[] } {
  const { view, members, remoteStatus: collects } = board.parts;
  const stillTrue =
    previous?.observedGeneration === assignment.object.metadata.generation ? previous : undefined;

  function entryFor(name: string): ClusterEntry | undefined {
    const selected = isSelected(assignment, name);
    if (!view.members.has(name)) {
      if (!selected && assignment.intent.goal === "propagate") return undefined;
      const cluster = members.clusters.find((candidate) => candidate.name === name)?.object;
      return { name, status: "ClusterNotReady", message: cluster && readyCondition(cluster)?.message };
    }

    const outcome = board.outcome(name, key, assignment);
    if (outcome?.state === "gone") return undefined;
    if (!outcome && !selected) return { name, status: "WaitingForRemoval" };
    if (!outcome)
      return stillTrue?.clusters?.find((entry) => entry.name === name) ?? { name, status: "InProgress" };
    const remote = collects && selected ? view.copy(name, key)?.status : undefined;
    const remoteStatus = isJsonObject(remote) ? remote : undefined;
    return { name, ...problemIn(outcome), remoteStatus };
  }

  function healthFor(entry: ClusterEntry): MemberHealth {
    const { name } = entry;
    const outcome = board.outcome(name, key, assignment);
    // An address must not drop out of DNS merely because its member is slow to list.
    const isListing = !outcome && view.members.get(name)?.copies.synced === false;
    const last = isListing ? previous?.health?.find((each) => each.name === name) : undefined;
    const unknown = { ready: false, message: undefined, reason: undefined, failed: undefined };
    if (last) return entry.status ? { ...last, ...unknown } : last;

    if (outcome?.state === "finished") return healthOfMember(entry, finishedJob(outcome.run), readiness);
    const copy = view.copy(name, key);
    // The cache can lag behind a write that was made in another API version.
    const written =
      outcome?.state === "current" ? /^gen:(\d+)/.exec(outcome.version.version)?.[1] : undefined;
    const isStale = (copy?.metadata.generation ?? 0) < Number(written ?? 0);
    return healthOfMember(isStale ? { name, status: "InProgress" } : entry, copy, readiness);
  }

  const clusters = touchesCopies(assignment)
    ? assignment.holders.flatMap((name) => entryFor(name) ?? [])
    : [];
  return { clusters, health: clusters.filter(({ name }) => isSelected(assignment, name)).map(healthFor) };
}

// What is stored on the host so that the next controller need not write to a member again.
import { annotationOf, annotationPatch, type FederatedObject } from "@fedkit/federation-core/api";
import { jsonEqual, unlessNotFound, type Stored } from "@fedkit/kube-client";
import type { ClusterVersion, VersionManager } from "@fedkit/version-manager";
import type { Claim } from "../../fleet/claim-store.js";
import type { Outcomes } from "../../fleet/outcome-store.js";
import type { JobRuns } from "../../kinds/job-runs.js";
import type { TypeCaches } from "../../member/caches/copy-caches.js";
import type { TaskGroup } from "../../runtime/task-group.js";

export interface BookkeepingParts {
  tasks: TaskGroup;
  caches: Pick<TypeCaches, "objects">;
  outcomes: Outcomes;
  versions: Pick<VersionManager, "find" | "update" | "forget">;
  jobRuns: Pick<JobRuns, "runsIn"> | undefined;
}

/** An entry from KubeFed or format 1 lacks some of our fields, which is no reason to write it again. */
function says(stored: ClusterVersion | undefined, seen: ClusterVersion): boolean {
  return (
    stored?.version === seen.version &&
    (stored.uid === undefined || (stored.uid === seen.uid && stored.fieldsVersion === seen.fieldsVersion))
  );
}

/** The clusters that a rollout leaves alone, or whose removal may yet be called off, so that what is known of their copies is worth keeping. */
function leftAlone({ copies }: Claim["desired"]): string[] {
  return [...copies].flatMap(([cluster, copy]) =>
    copy.goal === "untouched" || (copy.goal === "absent" && (copy.hold ?? copy.suspension)) ? cluster : [],
  );
}

/** A member that has not answered keeps its entry, if that was rendered from what it should hold now. */
export async function storeVersions(
  { tasks, outcomes, versions }: BookkeepingParts,
  key: string,
  { object, desired, goalIds }: Claim,
): Promise<void> {
  const { hashes, copies } = desired;
  if (!hashes) return;
  const stored: ClusterVersion[] = [];
  const latest: ClusterVersion[] = [];
  let hasNews = false;
  for (const [cluster, copy] of copies) {
    if (copy.goal !== "present") continue;
    const entry = versions.find(object, cluster, copy.rendering.hashes, copy.rendering.version);
    const outcome = outcomes.get(cluster, key, goalIds.get(cluster));
    const seen = outcome?.state === "current" ? outcome.version : undefined;
    if (entry) stored.push(entry);
    const newest = seen ?? entry;
    if (newest) latest.push(newest);
    hasNews ||= seen !== undefined && !says(entry, seen);
  }
  const selected = leftAlone(desired);
  await versions.update(object, { hashes, selected, versions: hasNews ? latest : stored }, tasks);
}

export async function storeJobRuns(
  { tasks, caches: { objects }, jobRuns }: BookkeepingParts,
  object: Stored<FederatedObject>,
  { desired }: Claim,
): Promise<void> {
  const { intent } = desired;
  if (!jobRuns || intent.goal !== "propagate") return;
  const runs = jobRuns.runsIn(object, [...intent.selected, ...leftAlone(desired)]);
  if (jsonEqual(runs, annotationOf(object, "runs") ?? {})) return;

  const patch = { metadata: { uid: object.metadata.uid, annotations: annotationPatch({ runs }) } };
  const stored = await unlessNotFound(
    objects.resource.patch(object.metadata, patch, { signal: tasks.signal }),
  );
  if (stored) objects.remember(stored);
}

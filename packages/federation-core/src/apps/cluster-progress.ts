import type { Observation } from "@fedkit/rollout-planner";
import { describeEntry, type Entry } from "./revisions/content.js";
import { isConfiguration, occasionsOf, steps } from "./revisions/order.js";
import type { AppPins } from "./pinned-copies.js";
import { isSameEntry } from "./revisions/revision.js";

/** How far one copy has come with what its cluster's pin asks of it. */
export interface CopyProgress {
  /** "Refused" is a write that has not succeeded. A removal that is done or held is "Healthy". */
  state: "Pending" | "Refused" | "Unhealthy" | "Healthy";
  message?: string | undefined;
  /** Whether waiting is unlikely to help. */
  failed?: boolean | undefined;
  replicas?: number | undefined;
}

/** One of an app's objects, as a rollout sees it. */
export interface SurveyedObject {
  entry: Entry;
  /** Whether its copies have replicas. */
  isWorkload: boolean;
  /** `undefined` where the pin asks nothing of it. */
  progressIn(cluster: string): CopyProgress | undefined;
}

export interface ClusterProgress extends Pick<Observation<number>, "health" | "revision" | "isIdle"> {
  message?: string | undefined;
  /** Whether its next step may begin. */
  hasFinishedStep?: boolean;
}

/** Returns a function that judges one reachable cluster by its copies. */
export function progressReader(objects: readonly SurveyedObject[], { rollout, layers, revisions }: AppPins) {
  const [latest, lastGood] = [rollout?.revision, rollout?.lastGood].map(
    (number) => revisions.get(number ?? 0)?.entries,
  );
  const changed = new Set(
    objects.filter(({ entry: { id } }) => !isSameEntry(latest?.get(id), lastGood?.get(id))),
  );
  const workloads = objects.filter(({ isWorkload }) => isWorkload);
  const changedWorkloads = workloads.filter((object) => changed.has(object));
  const tried = new Set(changedWorkloads.length > 0 ? changedWorkloads : workloads);
  // An old failure of what the revision leaves as it is may be the very thing that it cures.
  const canFail = (object: SurveyedObject) =>
    latest === lastGood || changed.has(object) || occasionsOf(object.entry, object.entry.content).length > 0;

  return (cluster: string): ClusterProgress => {
    const [top] = layers.get(cluster) ?? [];
    if (!top) return { health: "Pending" };
    const { revision, through = Infinity, occasion } = top;
    const entries = revisions.get(revision)?.entries;
    if (!entries)
      return {
        revision,
        health: "Unhealthy",
        message: `The Secrets of revision ${revision} have been deleted`,
      };

    const copies: { object: SurveyedObject; progress: CopyProgress }[] = [];
    for (const object of objects) {
      const isDue = through === Infinity || (entries.get(object.entry.id)?.step ?? steps.removals) <= through;
      const progress = isDue ? object.progressIn(cluster) : undefined;
      if (progress) copies.push({ object, progress });
    }
    const unready = copies.filter(({ progress }) => progress.state !== "Healthy");
    // A return waits for no copy's health, and for none that the member refuses.
    const awaited = unready.filter(({ object, progress: { state } }) =>
      occasion === "return" ? state === "Pending" : state !== "Unhealthy" || !isConfiguration(object.entry),
    );
    const failed = unready.find(({ object, progress }) => progress.failed && canFail(object));
    const pending = unready.find(({ progress }) => progress.state === "Pending");
    const blamed = failed ?? awaited.find(({ progress }) => progress.message) ?? pending ?? unready[0];
    const isWritten = through === Infinity && !pending;
    const settled = unready.length > 0 ? "Unhealthy" : "Healthy";
    const runsNothing =
      tried.size > 0 && !copies.some(({ object, progress }) => tried.has(object) && progress.replicas);
    return {
      revision,
      health: failed ? "Failed" : isWritten ? settled : "Pending",
      message:
        blamed &&
        `${describeEntry(blamed.object.entry)}: ${blamed.progress.message ?? "It is being written"}`,
      isIdle: runsNothing || (changed.size > 0 && !copies.some(({ object }) => changed.has(object))),
      hasFinishedStep: through < Infinity && awaited.length === 0,
    };
  };
}

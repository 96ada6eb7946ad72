// What the members run of an object that enters an app.
import { hostMarkOf, type FederatedObject } from "@fedkit/federation-core/api";
import { restartOf, withRestartMark, type RunningCopy } from "@fedkit/federation-core/apps";
import { isOfAnotherHost } from "@fedkit/federation-core/placement";
import { planStep } from "@fedkit/federation-core/safety";
import { planDesiredState, withObject, withoutStages } from "@fedkit/federation-core/view";
import type { Stored } from "@fedkit/kube-client";
import type { Pipeline } from "../../fleet/pipeline.js";

export interface RunningCopies {
  copies: RunningCopy[];
  /** Those of the copies' clusters that could not say what they run. */
  silent: string[];
}

/** `undefined` while a member has yet to list its copies. It asks the members only if the version records can't tell. */
export async function runningCopiesOf(
  { caches, view, versions, kind }: Pipeline,
  key: string,
  object: Stored<FederatedObject>,
): Promise<RunningCopies | undefined> {
  const at = { type: caches.type, key };
  const caching = view.clusters.map(({ name }) => caches.copies.cacheIn(name));
  if (caching.some((cache) => cache && !cache.synced && !cache.error)) return undefined;
  const holders = view.holders(at);

  const plans = new Map<number, ReturnType<typeof planDesiredState>>();
  function planWith(restartedFor: number) {
    const marked = restartedFor
      ? { ...object, spec: withRestartMark(object.spec, restartedFor, true) }
      : object;
    const plan = plans.get(restartedFor) ?? planDesiredState(withoutStages(withObject(view, at, marked)), at);
    plans.set(restartedFor, plan);
    return plan;
  }

  const found = view.clusters.flatMap((joined, index) => {
    const { name: cluster } = joined;
    const cached = caches.copies.get(cluster, key);
    const copy =
      cached?.metadata.deletionTimestamp || (cached && isOfAnotherHost(cached, hostMarkOf(joined)))
        ? undefined
        : cached;
    const { copies, writer } = planWith(restartOf(copy));
    const { suspension, ...desired } = copies.get(cluster) ?? { goal: "untouched" };
    // A copy whose removal waits for a person is no part of a release.
    if ("hold" in desired && desired.hold && !desired.hold.onlyIf) return [];
    const goal = desired.goal === "present" ? desired : undefined;
    const recalled = { cluster, copy, ...kind.recall?.(object, cluster) };
    const hasRun = goal && !copy && planStep(goal, recalled).action === "finished";
    const isVisible = caching[index]?.synced === true;
    if (!copy && !hasRun && (isVisible || !holders.includes(cluster))) return [];
    const isRecorded = goal && versions.find(object, cluster, goal.rendering.hashes, goal.rendering.version);
    return { cluster, copy, goal, writer, hasRun, isCurrent: Boolean(hasRun || isRecorded) };
  });
  if (found.every(({ isCurrent }) => isCurrent)) return { copies: found, silent: [] };

  const answers = await Promise.all(
    found.map(async ({ cluster, goal, writer, hasRun, isCurrent }) => {
      const answer = hasRun ? { isCurrent } : await caches.copies.compare(cluster, object, goal, writer);
      return { cluster, isSilent: !answer, ...answer, isCurrent: isCurrent || (answer?.isCurrent ?? false) };
    }),
  );
  const differs = answers.some(({ isCurrent }) => !isCurrent);
  return {
    copies: answers,
    silent: answers.flatMap(({ cluster, isSilent }) => (isSilent && differs ? cluster : [])),
  };
}

import { keyOf, type ObjectRef } from "@fedkit/kube-client/offline";
import { formatAnnotations } from "../api/annotations.js";
import { entryIn } from "../api/memoize.js";
import { annotations } from "../api/names.js";
import type { Problem } from "../api/problem.js";
import { chosenIn, type ChosenClusters } from "../api/resources/app-placement.js";
import type { FederatedObject } from "../api/resources/federated.js";
import type { FederatedType } from "../api/resources/federated-type.js";
import { rulesFor } from "../render/kinds.js";
import type { Content } from "../render/renderings.js";
import { contentFor, entryIdOf, entryOf, withPodAnnotations, type Entry } from "./revisions/content.js";
import { layerFor, type Layer, type Layers } from "./layers.js";
import { occasionsOf } from "./revisions/order.js";
import type { RolloutRecord } from "./record.js";
import { isSameEntry, type Revisions } from "./revisions/revision.js";

/** Which revision each cluster of an app is pinned to. */
export interface AppPins {
  /** Absent before its first revision. */
  rollout: { revision: number; lastGood: number; isHalted: boolean } | undefined;
  /** Whether the rollout has come to a bad end, and no newer edit is on its way. */
  isStalled?: boolean;
  /** By cluster. */
  layers: ReadonlyMap<string, Layers>;
  revisions: Revisions;
  /** Present if the app has a placement, and has chosen. */
  chosen?: ChosenClusters | undefined;
}

/** Why an app's pins are not known. */
export interface AppProblem {
  problem: Problem;
  isMissing?: boolean;
  /** Whether it was seen to be deleted while it was suspended. */
  wasSuspended?: boolean;
}

export function appPinsOf(record: RolloutRecord | undefined, revisions: Revisions): AppPins {
  const { revision = 0, lastGood = 0, halt } = record?.rollout ?? {};
  return {
    rollout: record && { revision, lastGood, isHalted: halt !== undefined },
    layers: new Map(record?.clusters.map(({ name, layers }) => [name, layers])),
    revisions,
    chosen: chosenIn(record?.choice),
  };
}

export function missingApp(ref: ObjectRef): AppProblem {
  const message = ref.namespace
    ? `There is no FleetApp ${keyOf(ref)}, so copies are left as they are`
    : `It names the app "${ref.name}", and needs the annotation ${annotations.appNamespace} too`;
  return { problem: { reason: "AppNotFound", message }, isMissing: true };
}

/** What a cluster's pin asks of one copy. `lag` says why that is not what the object asks. */
export type PinnedCopy = { lag?: string | undefined } & (
  | { goal: "present"; content: Content }
  | { goal: "absent"; madeSince?: string | undefined }
  | { goal: "untouched" }
);

function lagOf({ rollout }: AppPins, isInLatest: boolean, layer: Layer | undefined): string {
  if (!rollout || !isInLatest) return "It waits for the app's next revision";
  if (layer?.undone) return `Its app has gone back from revision ${rollout.revision} to ${layer.revision}`;
  return rollout.isHalted
    ? `The rollout of revision ${rollout.revision} has stopped`
    : `It waits for its turn in the rollout of revision ${rollout.revision}`;
}

/** For the clusters that the object's placement selects. */
export function pinnedCopies(pins: AppPins, type: FederatedType, object: FederatedObject) {
  const { rollout, layers, revisions } = pins;
  const { holdsData, volumes } = rulesFor(type.target);
  const isDeleted = object.metadata.deletionTimestamp !== undefined;
  const id = entryIdOf(type.name, keyOf({ name: "", ...object.metadata }));
  const entryAt = (revision: number | undefined) => revisions.get(revision ?? 0)?.entries.get(id);
  const latest = entryAt(rollout?.revision);
  const own = entryOf(type, object, latest?.replicasPath);
  const isInLatest = isDeleted ? !latest : latest?.digest === own.digest;

  /** A hook's Job is made again for each rollout, as Helm does it. */
  function contentOf(entry: Entry, { attempt }: Layer, isHook: boolean): Content {
    const isRunAgain = isHook && attempt > 1;
    if (entry.digest === own.digest && !isRunAgain && !entry.restartedFor) return object.spec;
    const content = contentFor(entry, object);
    const marks = isRunAgain
      ? { runFor: String(attempt) }
      : entry.restartedFor && { restartedFor: String(entry.restartedFor) };
    return {
      ...content,
      ...(marks && { template: withPodAnnotations(content.template, marks) }),
      ...(isHook && { annotations: { ...formatAnnotations({ recreate: true }), ...content.annotations } }),
    };
  }

  function copyUnder(layer: Layer | undefined): PinnedCopy {
    const lag = lagOf(pins, isInLatest, layer);
    if (!layer || !revisions.has(layer.revision)) return { goal: "untouched", lag };
    const entry = entryAt(layer.revision);
    const undone = layer.undone?.flatMap((revision) => entryAt(revision) ?? []) ?? [];
    if (!entry) {
      if (isDeleted && layer.revision === rollout?.revision) return { goal: "absent" };
      // Only what a rollout has made goes again with it, and nothing that could hold data.
      const madeSince = undone
        .map(({ addedAt }) => addedAt)
        .sort()
        .at(-1);
      return madeSince && !holdsData && !volumes
        ? { goal: "absent", madeSince, lag }
        : { goal: "untouched", lag };
    }
    const occasions = occasionsOf(entry, entry.content);
    const isHook = occasions.length > 0;
    const isYetToRun = occasions.includes("upgrade") && layer.revision !== rollout?.revision;
    if (isHook && !occasions.includes(layer.occasion))
      return { goal: "untouched", lag: isDeleted || isYetToRun || !isInLatest ? lag : undefined };
    const isNeverReverted = holdsData && volumes !== "contained";
    if (isNeverReverted && undone.some((other) => !isSameEntry(other, entry)))
      return { goal: "untouched", lag: `${lag}, and a ${entry.kind} is never reverted` };
    const isBehind =
      isDeleted || isYetToRun || entry.digest !== own.digest || (isInLatest && !isSameEntry(entry, latest));
    return { goal: "present", content: contentOf(entry, layer, isHook), lag: isBehind ? lag : undefined };
  }

  // Clusters with equal layers get one content, and so share a rendering.
  const known = new Map<string, PinnedCopy>();
  return {
    stall:
      pins.isStalled && isInLatest
        ? {
            reason: "RolloutStopped",
            message: `The rollout of revision ${rollout?.revision ?? 0} of its app has failed or was undone`,
          }
        : undefined,
    isInLastGood: entryAt(rollout?.lastGood) !== undefined,
    copyIn(cluster: string): PinnedCopy {
      const layer = layerFor(id, layers.get(cluster) ?? [], revisions);
      const key = layer ? [layer.revision, layer.attempt, layer.occasion, layer.undone].join() : "";
      return entryIn(known, key, () => copyUnder(layer));
    },
  };
}

import { isJsonObject, keyOf, type JsonObject } from "@fedkit/kube-client/offline";
import { annotationOf, formatAnnotations, withAnnotations } from "../api/annotations.js";
import { pickKeys } from "../api/lists.js";
import { entryIn, memoize } from "../api/memoize.js";
import { appOf } from "../api/resources/app.js";
import { isExcluded } from "../api/resources/cluster-groups.js";
import type { FederatedObject } from "../api/resources/federated.js";
import type { FederatedType } from "../api/resources/federated-type.js";
import type { JoinedCluster } from "../api/resources/joined-cluster.js";
import type { Goal } from "../copies/goal.js";
import { rulesFor } from "../render/kinds.js";
import type { Content } from "../render/renderings.js";
import { valuesOf, type Values } from "../render/variables.js";
import { awaitsRendering, isRenderedFor, withVariant } from "../render/variants.js";
import { hookStateOf, isCleared, runMarkOf, type HookState } from "./record/hook-state.js";
import { layerFor, type Layer } from "./record/layers.js";
import type { AppPins } from "./pins.js";
import type { ObjectPlaces } from "./progress/survey.js";
import { isPrunedOnArrival } from "./revisions/baseline.js";
import { contentFor, entryIdOf, entryOf, withPodAnnotations, type Entry } from "./revisions/content.js";
import { actsAt, isAmong, isHook, isTemporary, runsOnce } from "./revisions/order.js";
import { withRestartMark } from "./revisions/restart-mark.js";
import { isSameEntry, restartIn, samenessOf } from "./revisions/revision.js";
import { agreeOn, valuesIn, variablesOf } from "./revisions/values.js";

/** What a cluster's pin asks of one copy. `lag` says why that is not what the object asks. */
export type PinnedCopy = { lag?: string | undefined } & (
  | { goal: "present"; content: Content; values?: Values | undefined }
  /** `isCleared` marks a temporary hook whose time is over, and `isReleased` one that stays in the member. */
  | { goal: "absent"; spares?: Goal<"absent">["spares"]; isCleared?: true; isReleased?: boolean }
  /** `stays` marks a copy that going back leaves as the undone revision made it. */
  | { goal: "untouched"; stays?: true }
);

/** Going back never changes or removes a CRD, a volume or a claim. */
export function isNeverReverted(kind: Parameters<typeof rulesFor>[0]): boolean {
  const { holdsData = false, volumes } = rulesFor(kind);
  return holdsData && volumes !== "contained";
}

function lagOf({ rollout }: AppPins, isInLatest: boolean, layer: Layer | undefined): string {
  if (!rollout || !isInLatest) return "It waits for the app's next revision";
  if (rollout.isHalted && layer?.undone?.includes(rollout.revision))
    return `Its app has gone back from revision ${rollout.revision} to ${layer.revision}`;
  return rollout.isHalted
    ? `The rollout of revision ${rollout.revision} has stopped`
    : `It waits for its turn in the rollout of revision ${rollout.revision}`;
}

/** Helm never removes a hook, other than by its delete policy. It may hold the only copy of a key. */
export function isLeftBehind({ target: { kind, group } }: FederatedType, object: FederatedObject): boolean {
  if (annotationOf(object, "createOnly")) return true;
  if (!object.metadata.deletionTimestamp || !appOf(object)) return false;
  const hook = { kind, group, content: object.spec };
  return isHook(hook) && !isTemporary(hook);
}

function withRunMark(template: JsonObject | undefined, runFor: string, isOnCopy: boolean) {
  const marked = withPodAnnotations(template, { runFor });
  const metadata = isJsonObject(marked?.metadata) ? marked.metadata : {};
  return isOnCopy ? withAnnotations({ ...marked, metadata }, { runFor }) : marked;
}

interface PinnedObject {
  type: FederatedType;
  object: FederatedObject;
  places: ObjectPlaces;
  /** The clusters that the object's own placement selects, even while it is being deleted. */
  wanted: ReadonlySet<string>;
  /** Whether the guard judges its removals. */
  isGuarded: boolean;
}

export function pinnedCopies(pins: AppPins, { type, object, places, wanted, isGuarded }: PinnedObject) {
  const { rollout, layers, revisions } = pins;
  const isDeleted = object.metadata.deletionTimestamp !== undefined;
  const id = entryIdOf(type.name, keyOf({ name: "", ...object.metadata }));
  const entryAt = (revision: number | undefined) => revisions.get(revision ?? 0)?.entries.get(id);
  const latest = entryAt(rollout?.revision);
  const own = entryOf(type, object, latest?.replicasPath);
  const isInLatest = isDeleted ? !latest : latest?.digest === own.digest;
  const isUnrecorded = isDeleted ? isPrunedOnArrival(object, id, revisions) : !latest;
  const isOnLatest = (layer: Layer) => layer.revision === rollout?.revision;

  function contentOf(entry: Entry, { occasion }: Layer, restartedFor: number | undefined): Content {
    // A release may have made it immutable. All that it held then came from the release.
    const mayBeFrozen = occasion === "return" && isConfig(entry) && isFrozen(own);
    if (entry.digest === own.digest && !restartedFor) return object.spec;
    const content = contentFor(entry, object);
    const recreate = formatAnnotations({ recreate: true });
    return {
      ...(restartedFor ? withRestartMark(content, restartedFor, entry.hasFirmMark) : content),
      ...(mayBeFrozen && { annotations: { ...recreate, ...content.annotations } }),
    };
  }

  /** A hook at its event takes the place of its last run. Only an install asks before it replaces lasting data. */
  function actingContent(entry: Entry, layer: Layer, event: string, mark: string | undefined): Content {
    const { template, annotations, ...rest } = contentFor(entry, object);
    const holdsData = rulesFor(entry).holdsData ?? (isConfig(entry) && !isTemporary(entry));
    const replaces = !holdsData || (isConfig(entry) && !event.endsWith("-install"));
    const isOnCopy = (layer.given ?? layer.deleting) !== undefined;
    return {
      ...rest,
      template: mark && runsOnce(entry) ? withRunMark(template, mark, isOnCopy) : template,
      annotations: {
        ...formatAnnotations({ recreate: true, runFor: replaces ? event : undefined }),
        ...annotations,
      },
    };
  }

  /** Between its events, a lasting hook is only made again if it is missing, and then as it was. */
  function restingContent(entry: Entry): Content {
    const content = contentFor(entry, object);
    return {
      ...content,
      annotations: { ...content.annotations, ...formatAnnotations({ createOnly: true }) },
    };
  }

  /** Only what a rollout has made goes again with it. */
  function afterReturn(undone: readonly Entry[], isAdded: boolean, lag: string): PinnedCopy {
    const mayLoseData = isNeverReverted(type.target) || (rulesFor(type.target).volumes && !isGuarded);
    if (mayLoseData)
      return { goal: "untouched", stays: true, lag: `${lag}, which never removes a ${own.kind}` };
    if (isAdded && undone.some(({ cameWithCopies }) => cameWithCopies)) return { goal: "untouched", lag };
    const olderThan = isAdded
      ? undone
          .flatMap(({ addedAt }) => addedAt ?? [])
          .sort()
          .at(-1)
      : undefined;
    return { goal: "absent", spares: { olderThan }, lag };
  }

  // Clusters with equal layers get one content, and so share a rendering.
  const contentsOf = memoize<Content, Map<string, Content>>(() => new Map());

  function shared(cluster: JoinedCluster, entry: Entry, terms: unknown[], make: (own: Entry) => Content) {
    const content = withVariant(entry.content, cluster);
    return entryIn(contentsOf(content), terms.join(), () => make({ ...entry, content }));
  }

  function restingHook(
    cluster: JoinedCluster,
    entry: Entry,
    layer: Layer,
    state: HookState,
    lag?: string,
  ): PinnedCopy {
    if (isCleared(entry, layer, state)) return { goal: "absent", isCleared: true, lag };
    const digest = state.hasActed ? entry.digest : layer.given?.[id];
    const content = digest === entry.digest ? entry.content : entry.earlier?.[digest ?? ""];
    if (
      !content ||
      layer.deleting ||
      runsOnce(entry) ||
      isTemporary(entry) ||
      !isRenderedFor(content, cluster)
    )
      return { goal: "untouched", lag };
    const resting = shared(cluster, { ...entry, content }, ["resting"], restingContent);
    return { goal: "present", content: resting, values: valuesIn(cluster.name, entry), lag };
  }

  const [[{ deleting } = {}] = []] = layers.values();
  const isRemoving = deleting !== undefined && deleting.phase !== "pre-delete";

  function copyIn(cluster: JoinedCluster): PinnedCopy {
    const { name } = cluster;
    const isPlacedBy = (revision: number) => places.get(revision)?.placed.has(name) === true;
    const { memberId = pins.memberIds.get(name) } = cluster.object.status ?? {};
    const isRebuilt = memberId !== (pins.memberIds.get(name) ?? memberId);
    const layer = isRebuilt ? undefined : layerFor(id, layers.get(name), revisions, isPlacedBy);
    const wait = !isDeleted && !isRenderedFor(object.spec, cluster) ? awaitsRendering : undefined;
    const lag = deleting ? "Its app is being deleted" : (wait ?? lagOf(pins, isInLatest, layer));
    const revision = layer && revisions.get(layer.revision);
    const entry = revision?.entries.get(id);
    // A hook that removes parts of the app must not have them repaired.
    if (deleting && !(entry && isHook(entry) && layer?.deleting))
      return isDeleted && isRemoving ? { goal: "absent" } : { goal: "untouched", lag };
    // What it runs has yet to be recorded.
    if (isUnrecorded) return { goal: "untouched", lag };
    const isWanted = wanted.has(name) && !isDeleted;
    if (!wanted.has(name) && ![...places.keys()].some(isPlacedBy)) return { goal: "absent" };
    if (!layer || !revision) return { goal: "untouched", lag };

    const undone = layer.undone?.filter(isPlacedBy).flatMap((revision) => entryAt(revision) ?? []) ?? [];
    if (!entry || !isPlacedBy(layer.revision)) {
      // A chart may render a hook only for an install, and so only for the clusters that are new.
      const isReleased = isHook(own) && !isTemporary(own) && !layer.isEmpty;
      if (!isWanted && isOnLatest(layer)) return { goal: "absent", isReleased };
      const hook = entry || layer.isEmpty ? undefined : undone.find(isHook);
      if (hook) return { goal: isCleared(hook, layer) ? "absent" : "untouched", lag };
      return undone.length > 0 ? afterReturn(undone, !entry, lag) : { goal: "untouched", lag };
    }
    // The scheduler still lists the cluster, whose own input has no template for it.
    if (isExcluded(entry.placement, cluster)) return { goal: "untouched", lag };
    const state = isHook(entry) ? hookStateOf(id, revision, layer) : undefined;
    const isYetToRun = actsAt(entry, "upgrade") && !isOnLatest(layer);
    if (state && layer !== layers.get(name)?.[0]) return { goal: "untouched", lag };
    if (state && !state.event) {
      const lags = !isWanted || isYetToRun || state.isWaiting || !isInLatest;
      return restingHook(cluster, entry, layer, state, lags ? lag : undefined);
    }
    const mayHaveChanged = isNeverReverted(entry) && !annotationOf(object, "createOnly");
    if (mayHaveChanged && undone.some((other) => !samenessOf(other, entry)(cluster)))
      return { goal: "untouched", stays: true, lag: `${lag}, and a ${entry.kind} is never reverted` };

    const pinned = valuesIn(name, entry);
    const present = pinned && valuesOf(cluster, variablesOf(entry.content));
    const isBehind =
      !isWanted ||
      isYetToRun ||
      entry.digest !== own.digest ||
      (isInLatest && !isSameEntry(entry, latest)) ||
      !agreeOn(Object.keys(present ?? {}), present, pinned);
    const restartedFor = restartIn(name, entry);
    const { event } = state ?? {};
    const mark = event && runMarkOf(event, revision, layer);
    const content = shared(
      cluster,
      entry,
      [layer.revision, layer.occasion, restartedFor, event, mark],
      (each) => (event ? actingContent(each, layer, event, mark) : contentOf(each, layer, restartedFor)),
    );
    // A value that the cluster has lost is reported as missing, but never stands in the way of going back.
    const values = layer.undone ? pinned : pinned && pickKeys(pinned, (key) => present?.[key] !== undefined);
    return { goal: "present", content, values, lag: isBehind ? lag : undefined };
  }

  return {
    stall:
      pins.isStalled && isInLatest
        ? {
            reason: "RolloutStopped",
            message: `The rollout of revision ${rollout?.revision ?? 0} of its app has failed or was undone`,
          }
        : undefined,
    isInLastGood: !isRemoving && entryAt(rollout?.lastGood) !== undefined,
    isRecorded: !isUnrecorded,
    copyIn,
  };
}

const isConfig = (entry: Entry) => isAmong(["ConfigMap.", "Secret."], entry);

const isFrozen = ({ content: { template } }: Entry) =>
  template?.immutable === true && (template.data ?? template.stringData ?? template.binaryData) !== undefined;

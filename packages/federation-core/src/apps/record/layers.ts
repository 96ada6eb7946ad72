// A cluster takes its pin step by step. Until the last step has begun, the later objects stay on what lies beneath.
import type { Pin } from "@fedkit/rollout-planner";
import { pickKeys } from "../../api/lists.js";
import { hookRoleOf, isHook, isTemporary, runsOnce, steps } from "../revisions/order.js";
import {
  isPlacedApart,
  isSameEntry,
  originOf,
  type Revision,
  type Revisions,
} from "../revisions/revision.js";
import { turnsAt } from "../revisions/turns.js";

/** What `fedkit.io/uninstall` asks for. In the phase "delete" the ordinary objects go. */
export interface Uninstall {
  id: string;
  phase: "pre-delete" | "delete" | "post-delete";
}

/** One revision in one cluster. */
export interface Layer {
  revision: number;
  /** That of its pin. */
  attempt: number;
  /** "skip" is for a revision that the cluster has in all but name, so that no hook runs. */
  occasion: "install" | "upgrade" | "return" | "skip";
  /** Whether it only begins a restart or takes one back. No hook runs for that. */
  isRestart?: true | undefined;
  /** Whether the revision places nothing in the cluster. */
  isEmpty?: true | undefined;
  /** The last step that has begun. Absent once all have. */
  through?: number | undefined;
  /** The revisions that the cluster was returned from. */
  undone?: number[] | undefined;
  /**
   * By id, the digest that each lasting hook had when it last acted under an earlier layer. Present if there are hooks.
   * A stored layer that lacks it ends no event before its removals, so that upgrading fedkit deletes nothing.
   */
  given?: Readonly<Record<string, string>> | undefined;
  /** The ids of the hooks whose last run did not succeed. */
  stopped?: readonly string[] | undefined;
  /** For "skip", the last few revisions that the cluster has too. Going back to one of them runs no hook. */
  sameAs?: readonly number[] | undefined;
  /** While the app is being deleted, with the last step that has begun among the phase's hooks. */
  deleting?: (Uninstall & { through?: number | undefined }) | undefined;
  /** Only in a stored layer without `given`: whether its removals take the temporary hooks away. */
  clearsHooks?: true | undefined;
  /** Only in such a layer: the step that it interrupted. */
  interrupted?: number | undefined;
}

/** The newest comes first. */
export type Layers = readonly Layer[];

/** Helm's events for the layer, in order. */
export function eventsOf({ occasion, isRestart }: Layer): string[] {
  const action = occasion === "return" ? "rollback" : occasion;
  return action === "skip" || isRestart ? [] : [`pre-${action}`, `post-${action}`];
}

/** When an object's turn comes in a layer. One that its revision does not place in the cluster is among the removals. */
export function stepUnder(layer: Layer, revisions: Revisions, id: string, isPlaced: boolean): number {
  const revision = revisions.get(layer.revision);
  const entry = isPlaced ? revision?.entries.get(id) : undefined;
  if (!revision || !entry) return steps.removals;
  // A hook follows the newest layer from its start, even while it waits for its event.
  if (isHook(entry)) return -Infinity;
  const [first] = layer.given ? eventsOf(layer) : [];
  return Math.min(entry.step, (first ? turnsAt(revision, first).get(id) : undefined) ?? Infinity);
}

/** The id of the hook whose turn the step is. */
export function hookAt(revision: Revision | undefined, events: readonly string[], step: number | undefined) {
  const turns = events.flatMap((event) => (revision ? [...turnsAt(revision, event)] : []));
  return turns.find(([, turn]) => turn === step)?.[0];
}

/** It is the same layer if that is nothing new. */
export function withStopped(layer: Layer, ids: readonly string[]): Layer {
  const added = ids.filter((id) => !layer.stopped?.includes(id));
  return added.length > 0 ? { ...layer, stopped: [...(layer.stopped ?? []), ...added] } : layer;
}

/** By id, the digest that each lasting hook had when it last acted in the cluster, as far as that is known. */
export function givenUnder(layer: Layer | undefined, revisions: Revisions): Record<string, string> {
  const revision = layer && revisions.get(layer.revision);
  const turns =
    revision && !layer.isEmpty ? eventsOf(layer).flatMap((event) => [...turnsAt(revision, event)]) : [];
  const acted = turns.flatMap(([id, step]) => {
    const entry = step <= (layer?.through ?? Infinity) ? revision?.entries.get(id) : undefined;
    return entry && isHook(entry) && !runsOnce(entry) && !isTemporary(entry)
      ? [[id, entry.digest] as const]
      : [];
  });
  return { ...layer?.given, ...Object.fromEntries(acted) };
}

/** The layer that decides what a cluster holds of an object. */
export function layerFor(
  id: string,
  layers: Layers | undefined,
  revisions: Revisions,
  isPlacedBy: (revision: number) => boolean,
): Layer | undefined {
  return layers?.find(
    (layer) => stepUnder(layer, revisions, id, isPlacedBy(layer.revision)) <= (layer.through ?? Infinity),
  );
}

const isInstalled = (layers: Layers) =>
  layers.some(({ through, isEmpty }) => through === undefined && !isEmpty);

/** The steps in which the layer changes something, in order. */
function stepsOf(top: Layer, beneath: Layers, revisions: Revisions): number[] {
  const revision = revisions.get(top.revision);
  const entries = revision?.entries ?? new Map<string, never>();
  const others = beneath.flatMap((layer) => revisions.get(layer.revision) ?? []);
  const isMoved = others.some((other) => revision && isPlacedApart(revision, other));
  const changed = [...entries.values()].filter(
    (entry) =>
      !isHook(entry) &&
      (isMoved ||
        !isInstalled(beneath) ||
        others.some((other) => !isSameEntry(other.entries.get(entry.id), entry))),
  );
  const turns = eventsOf(top).flatMap((event) => (revision ? [...turnsAt(revision, event).values()] : []));
  const removes =
    isMoved ||
    (top.given ?? top.clearsHooks) !== undefined ||
    others.some((other) => [...other.entries.keys()].some((id) => !entries.has(id)));
  const all = [
    ...changed.map(({ id }) => stepUnder(top, revisions, id, true)),
    ...turns,
    ...(top.given && turns.some((step) => step < steps.afterPreHooks) ? [steps.afterPreHooks] : []),
    ...(removes ? [steps.removals] : []),
  ];
  return [...new Set(all)].sort((a, b) => a - b);
}

/** Begins the first step after `after`. Layers that are wholly covered then go. */
function begin(top: Layer, beneath: Layers, revisions: Revisions, after: number): Layers {
  const [through, ...later] = stepsOf(top, beneath, revisions).filter((step) => step > after);
  if (through === undefined || later.length === 0) return [{ ...top, through: undefined }];
  const rerun = top.stopped && hookAt(revisions.get(top.revision), eventsOf(top), through);
  const stopped = top.stopped?.filter((id) => id !== rerun);
  return [{ ...top, through, stopped }, ...beneath.filter((layer) => (layer.through ?? Infinity) > through)];
}

/** The layers once the present step is done. */
export function withNextStep([top, ...beneath]: Layers, revisions: Revisions): Layers {
  return top ? begin(top, beneath, revisions, top.through ?? Infinity) : [];
}

interface PinTerms {
  latest: number;
  revisions: Revisions;
  /** Whether the pin's revision changes nothing in the cluster. */
  isUnchanged?: boolean | undefined;
  /** Whether Helm has installed the release in the cluster. */
  hasRelease?: boolean | undefined;
}

/** What a new layer for that revision has to know of the hooks so far. */
function hooksAfter(top: Layer | undefined, revision: number, revisions: Revisions): Partial<Layer> {
  const former = top && revisions.get(top.revision);
  const hasHooks = (each: Revision | undefined) =>
    [...(each?.entries.values() ?? [])].some((entry) => hookRoleOf(entry).events.length > 0);
  if (!hasHooks(revisions.get(revision)) && !hasHooks(former)) return {};
  const interrupted = [...(former?.entries.values() ?? [])].filter(
    (entry) =>
      top?.through !== undefined &&
      isHook(entry) &&
      (top.given ? entry.id === hookAt(former, eventsOf(top), top.through) : entry.step === top.through),
  );
  const isKnown = (id: string) => [former, revisions.get(revision)].some((each) => each?.entries.has(id));
  const stopped = new Set([...(top?.stopped ?? []), ...interrupted.map(({ id }) => id)].filter(isKnown));
  return {
    given: pickKeys(givenUnder(top, revisions), isKnown),
    stopped: stopped.size > 0 ? [...stopped] : undefined,
  };
}

/** Whether the cluster has all of the revision already, with its hooks, but for restarts. */
export function isRestartFrom(layers: Layers, revision: number, revisions: Revisions): boolean {
  const [to, ...from] = [revision, ...layers.map((layer) => layer.revision)].map((each) =>
    revisions.get(each),
  );
  return (
    from.every((each) => each && to && originOf(each) === originOf(to)) &&
    layers.every(({ through, isRestart }) => isRestart ?? through === undefined) &&
    layers.some((layer) => layer.isRestart ?? layer.revision !== revision)
  );
}

/** The layers for the cluster's pin. They are the same list if nothing changes. */
export function withPin(
  layers: Layers,
  pin: Pin<number>,
  { latest, revisions, isUnchanged, hasRelease }: PinTerms,
): Layers {
  const [top, ...beneath] = layers;
  const { revision, attempt, cause } = pin;
  // Once the objects say the same as the pin, even what a rollback leaves alone follows them.
  if (top?.revision === revision && top.attempt === attempt)
    return top.undone && revision === latest ? [{ ...top, undone: undefined }, ...beneath] : layers;
  const hooks = hooksAfter(top, revision, revisions);
  if (isUnchanged && cause === "Stage" && top && beneath.length === 0 && top.through === undefined) {
    const sameAs = hooks.given && [...(top.sameAs ?? []), top.revision].slice(-10);
    return [{ revision, attempt, occasion: "skip", isEmpty: top.isEmpty, sameAs, ...hooks }];
  }

  const isThere = ({ occasion, through, isEmpty }: Layer) =>
    !isEmpty && (occasion !== "install" || (through === undefined && cause !== "Joined"));
  const goingBack = top?.sameAs?.includes(revision) ? "skip" : "return";
  const later = cause === "Return" ? goingBack : "upgrade";
  const occasion = hasRelease === true || layers.some(isThere) ? later : "install";
  const left = layers.flatMap((layer) => [layer.revision, ...(layer.undone ?? [])]);
  const undone = cause === "Return" && revision !== latest ? [...new Set(left)] : undefined;
  const isRestart = (occasion !== "install" && isRestartFrom(layers, revision, revisions)) || undefined;
  return begin({ revision, attempt, occasion, isRestart, undone, ...hooks }, layers, revisions, -Infinity);
}

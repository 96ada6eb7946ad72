// A cluster takes its pin step by step. Until the last step has begun, the later objects stay on what lies beneath.
import type { Pin } from "@fedkit/rollout-planner";
import { isTemporary, occasionsOf, steps } from "../revisions/order.js";
import { isPlacedApart, isSameEntry, type Revision, type Revisions } from "../revisions/revision.js";

/** One revision in one cluster. */
export interface Layer {
  revision: number;
  /** That of its pin. */
  attempt: number;
  /** "skip" is for a revision that the cluster has in all but name, so that no hook runs. */
  occasion: "install" | "upgrade" | "return" | "skip";
  /** Whether the revision places nothing in the cluster. */
  isEmpty?: true | undefined;
  /** The last step that has begun. Absent once all have. */
  through?: number | undefined;
  /** The revisions that the cluster was returned from. */
  undone?: number[] | undefined;
  /** Whether its removals take the temporary hooks away. A layer of format 2 keeps them, so that an upgrade deletes nothing. */
  clearsHooks?: true | undefined;
  /** For a return that clears hooks, the step that it interrupted. */
  interrupted?: number | undefined;
}

/** The newest comes first. */
export type Layers = readonly Layer[];

/** When an object's turn comes under a revision. One that the revision does not place in the cluster is among its removals. */
export function stepUnder(revision: Revision | undefined, id: string, isPlaced: boolean): number {
  return (isPlaced ? revision?.entries.get(id)?.step : undefined) ?? steps.removals;
}

/** The layer that decides what a cluster holds of an object. */
export function layerFor(
  id: string,
  layers: Layers | undefined,
  revisions: Revisions,
  isPlacedBy: (revision: number) => boolean,
): Layer | undefined {
  return layers?.find(
    ({ revision, through = Infinity }) =>
      stepUnder(revisions.get(revision), id, isPlacedBy(revision)) <= through,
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
      isMoved ||
      !isInstalled(beneath) ||
      occasionsOf(entry, entry.content).includes(top.occasion) ||
      others.some((other) => !isSameEntry(other.entries.get(entry.id), entry)),
  );
  const removes =
    isMoved ||
    top.clearsHooks === true ||
    others.some((other) => [...other.entries.keys()].some((id) => !entries.has(id)));
  return [...new Set([...changed.map(({ step }) => step), ...(removes ? [steps.removals] : [])])].sort(
    (a, b) => a - b,
  );
}

/** Begins the first step after `after`. Layers that are wholly covered then go. */
function begin(top: Layer, beneath: Layers, revisions: Revisions, after: number): Layers {
  const [through, ...later] = stepsOf(top, beneath, revisions).filter((step) => step > after);
  if (through === undefined || later.length === 0) return [{ ...top, through: undefined }];
  return [{ ...top, through }, ...beneath.filter((layer) => (layer.through ?? Infinity) > through)];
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
}

/** The layers for the cluster's pin. They are the same list if nothing changes. */
export function withPin(
  layers: Layers,
  pin: Pin<number>,
  { latest, revisions, isUnchanged }: PinTerms,
): Layers {
  const [top, ...beneath] = layers;
  const { revision, attempt, cause } = pin;
  // Once the objects say the same as the pin, even what a rollback leaves alone follows them.
  if (top?.revision === revision && top.attempt === attempt)
    return top.undone && revision === latest ? [{ ...top, undone: undefined }, ...beneath] : layers;
  if (isUnchanged && cause === "Stage" && top && beneath.length === 0 && top.through === undefined)
    return [{ revision, attempt, occasion: "skip", isEmpty: top.isEmpty }];

  const isInstall = cause === "Joined" || !isInstalled(layers);
  const occasion = isInstall ? "install" : cause === "Return" ? "return" : "upgrade";
  const left = layers.flatMap((layer) => [layer.revision, ...(layer.undone ?? [])]);
  const undone = cause === "Return" && revision !== latest ? [...new Set(left)] : undefined;
  const entries = [...(revisions.get(revision)?.entries.values() ?? [])];
  const clearing = entries.some((entry) => isTemporary(entry, entry.content)) && {
    clearsHooks: true as const,
    interrupted: occasion === "return" ? top?.through : undefined,
  };
  return begin({ revision, attempt, occasion, undone, ...clearing }, layers, revisions, -Infinity);
}

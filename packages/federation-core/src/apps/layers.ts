// A cluster takes its pin step by step. Until the last step has begun, the later objects stay on what lies beneath.
import type { Pin } from "@fedkit/rollout-planner";
import { occasionsOf, steps } from "./revisions/order.js";
import { isSameEntry, type Revisions } from "./revisions/revision.js";

/** One revision in one cluster. */
export interface Layer {
  revision: number;
  /** That of its pin. */
  attempt: number;
  occasion: "install" | "upgrade" | "return";
  /** The last step that has begun. Absent once all have. */
  through?: number | undefined;
  /** The revisions that the cluster was returned from. */
  undone?: number[] | undefined;
}

/** The newest comes first. */
export type Layers = readonly Layer[];

/** The layer that decides what a cluster holds of an object. An object that a revision lacks is among its removals. */
export function layerFor(id: string, layers: Layers, revisions: Revisions): Layer | undefined {
  return layers.find(
    ({ revision, through = Infinity }) =>
      (revisions.get(revision)?.entries.get(id)?.step ?? steps.removals) <= through,
  );
}

/** The steps in which the layer changes something, in order. */
function stepsOf(top: Layer, beneath: Layers, revisions: Revisions): number[] {
  const entries = revisions.get(top.revision)?.entries ?? new Map<string, never>();
  const others = beneath.flatMap(({ revision }) => revisions.get(revision)?.entries ?? []);
  const isNew = beneath.every(({ through }) => through !== undefined);
  const changed = [...entries.values()].filter(
    (entry) =>
      isNew ||
      occasionsOf(entry, entry.content).includes(top.occasion) ||
      others.some((other) => !isSameEntry(other.get(entry.id), entry)),
  );
  const removes = others.some((other) => [...other.keys()].some((id) => !entries.has(id)));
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

/** The layers for the cluster's pin. They are the same list if nothing changes. */
export function withPin(layers: Layers, pin: Pin<number>, latest: number, revisions: Revisions): Layers {
  const [top, ...beneath] = layers;
  const { revision, attempt, cause } = pin;
  // Once the objects say the same as the pin, even what a rollback leaves alone follows them.
  if (top?.revision === revision && top.attempt === attempt)
    return top.undone && revision === latest ? [{ ...top, undone: undefined }, ...beneath] : layers;

  const isInstalled = layers.some(({ through }) => through === undefined);
  const isInstall = cause === "Joined" || !isInstalled;
  const occasion = cause === "Return" && isInstalled ? "return" : isInstall ? "install" : "upgrade";
  const left = layers.flatMap((layer) => [layer.revision, ...(layer.undone ?? [])]);
  const undone = cause === "Return" && revision !== latest ? [...new Set(left)] : undefined;
  return begin({ revision, attempt, occasion, undone }, layers, revisions, -Infinity);
}

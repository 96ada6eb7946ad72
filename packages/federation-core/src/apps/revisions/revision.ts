import { jsonEqual } from "@fedkit/kube-client/offline";
import { hashJson } from "@fedkit/version-manager/offline";
import { memoize } from "../../api/memoize.js";
import type { PlacementGroups } from "../../api/resources/app-placement.js";
import type { ClusterLabels } from "../../api/resources/joined-cluster.js";
import { patchesIn, type Content } from "../../render/renderings.js";
import { isRenderedFor, withVariant } from "../../render/variants.js";
import type { ClusterValues, Entry } from "./content.js";
import { agreeOn, haveSameValues, valuesIn, variablesOf } from "./values.js";

/** All of an app's objects, and where they go. */
export interface Release {
  /** By id. */
  entries: ReadonlyMap<string, Entry>;
  /** Present if the app chooses its clusters. */
  groups?: PlacementGroups | undefined;
  /** Present if an entry has variables. */
  values?: ClusterValues | undefined;
}

/** A release that has been stored. It never changes. */
export interface Revision extends Release {
  number: number;
  digest: string;
  /** As in its item of the history. */
  restartOf?: number | undefined;
  restart?: number | undefined;
}

/** Revisions that differ only by restarts have the same origin. */
export const originOf = ({ number, restartOf = number }: Revision) => restartOf;

export type Revisions = ReadonlyMap<number, Revision>;

export const byId = (entries: readonly Entry[]) => new Map(entries.map((entry) => [entry.id, entry]));

/** Of the objects' content. */
export function digestOf(entries: readonly Entry[]): string {
  return hashJson(entries.map(({ id, digest }) => `${id} ${digest}`).sort());
}

export function placementDigestOf({ entries, groups }: Release): string {
  const placements = [...entries.values()].map(({ id, placement }) => [id, placement ?? null] as const);
  return hashJson([Object.fromEntries(placements), groups ?? null]);
}

export const restartIn = (cluster: string, { restartedFor, restartedIn }: Entry): number | undefined =>
  (restartedIn?.find((each) => each.cluster === cluster)?.revision ?? restartedFor ?? 0) || undefined;

/** Whether their copies are rendered alike. */
export const isSameEntry = (one: Entry | undefined, other: Entry | undefined) =>
  one?.digest === other?.digest &&
  one?.restartedFor === other?.restartedFor &&
  jsonEqual(one?.restartedIn, other?.restartedIn) &&
  haveSameValues(one, other);

const sharedOf = ({ overrides, overrideRules, variants, ...shared }: Content) =>
  variants ? "unrendered" : shared;

/** As `isSameEntry`, for each cluster's copy. What clusters share is compared only once. */
export function samenessOf(one: Entry, other: Entry): (cluster: ClusterLabels) => boolean {
  const comparing = memoize((a: Content) => memoize((b: Content) => jsonEqual(sharedOf(a), sharedOf(b))));
  const patchesOf = (cluster: ClusterLabels, { content }: Entry) =>
    patchesIn(cluster, content, content.overrides);
  const hasSameContent = (cluster: ClusterLabels) =>
    comparing(withVariant(one.content, cluster))(withVariant(other.content, cluster)) &&
    jsonEqual(patchesOf(cluster, one), patchesOf(cluster, other));
  const hasSameValues = ({ name }: ClusterLabels) =>
    !one.values || agreeOn(variablesOf(one.content), valuesIn(name, one), valuesIn(name, other));
  return (cluster) =>
    restartIn(cluster.name, one) === restartIn(cluster.name, other) &&
    (one.digest === other.digest || hasSameContent(cluster)) &&
    hasSameValues(cluster);
}

/** Whether an object that both have is placed in another way. */
export function isPlacedApart(one: Release, other: Release): boolean {
  const hasMoved = ({ id, placement }: Entry) =>
    other.entries.has(id) && !jsonEqual(placement, other.entries.get(id)?.placement);
  return !jsonEqual(one.groups, other.groups) || [...one.entries.values()].some(hasMoved);
}

/** Whether `next` has a rendering or an override for the cluster that `before` lacks. */
export function hasOwnValuesFor(cluster: ClusterLabels, next: Release, before: Release): boolean {
  const pathsOf = ({ content }: Entry) =>
    patchesIn(cluster, content, content.overrides).map((patch) =>
      typeof patch === "string" ? "" : patch.path,
    );
  return [...next.entries.values()].some((entry) => {
    const old = before.entries.get(entry.id);
    if (!old || old.digest === entry.digest) return false;
    const isNewlyRendered = isRenderedFor(entry.content, cluster) && !isRenderedFor(old.content, cluster);
    return isNewlyRendered || pathsOf(entry).some((path) => !pathsOf(old).includes(path));
  });
}

import { jsonEqual } from "@fedkit/kube-client/offline";
import { hashJson } from "@fedkit/version-manager/offline";
import type { PlacementGroups } from "../../api/resources/app-placement.js";
import type { ClusterLabels } from "../../api/resources/joined-cluster.js";
import { patchesIn } from "../../render/renderings.js";
import type { Entry } from "./content.js";

/** All of an app's objects, and where they go. */
export interface Release {
  /** By id. */
  entries: ReadonlyMap<string, Entry>;
  /** Present if the app chooses its clusters. */
  groups?: PlacementGroups | undefined;
}

/** A release that has been stored. It never changes. */
export interface Revision extends Release {
  number: number;
  digest: string;
}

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
  jsonEqual(one?.restartedIn, other?.restartedIn);

/** As `isSameEntry`, for each cluster's copy. What the clusters share is compared only once. */
export function samenessOf(one: Entry, other: Entry): (cluster: ClusterLabels) => boolean {
  const sharedOf = ({ content: { overrides, overrideRules, ...shared } }: Entry) => shared;
  const isIdentical = one.digest === other.digest;
  if (!isIdentical && !jsonEqual(sharedOf(one), sharedOf(other))) return () => false;
  const patchesOf = (cluster: ClusterLabels, { content }: Entry) =>
    patchesIn(cluster, content, content.overrides);
  return (cluster) =>
    restartIn(cluster.name, one) === restartIn(cluster.name, other) &&
    (isIdentical || jsonEqual(patchesOf(cluster, one), patchesOf(cluster, other)));
}

/** Whether an object that both have is placed in another way. */
export function isPlacedApart(one: Release, other: Release): boolean {
  const hasMoved = ({ id, placement }: Entry) =>
    other.entries.has(id) && !jsonEqual(placement, other.entries.get(id)?.placement);
  return !jsonEqual(one.groups, other.groups) || [...one.entries.values()].some(hasMoved);
}

/** Whether `next` overrides something for the cluster that `before` would give it the template's value of. */
export function hasOwnValuesFor(cluster: ClusterLabels, next: Release, before: Release): boolean {
  const pathsOf = ({ content }: Entry) =>
    patchesIn(cluster, content, content.overrides).map((patch) =>
      typeof patch === "string" ? "" : patch.path,
    );
  return [...next.entries.values()].some((entry) => {
    const old = before.entries.get(entry.id);
    return old && old.digest !== entry.digest && pathsOf(entry).some((path) => !pathsOf(old).includes(path));
  });
}

// What a rollout sees of its objects and clusters.
import type { Problem } from "../../api/problem.js";
import type { ClusterLabels } from "../../api/resources/joined-cluster.js";
import type { Entry } from "../revisions/content.js";
import { isSameIn, type Revisions } from "../revisions/revision.js";

/** Where one revision has one object. Each set is within the one before it, unless the scheduler is still moving. */
export interface Places {
  /** The clusters that its placement allows. */
  allowed: ReadonlySet<string>;
  /** Those that the app has chosen too. */
  eligible: ReadonlySet<string>;
  /** Those that the scheduler uses too. */
  placed: ReadonlySet<string>;
}

/** By revision, for those that have the object. */
export type ObjectPlaces = ReadonlyMap<number, Places>;

/** How far one copy has come with what its cluster's pin asks of it. */
export interface CopyProgress {
  /** "Refused" is a write that has not succeeded. A removal that is done or held is "Healthy". */
  state: "Pending" | "Refused" | "Unhealthy" | "Healthy";
  message?: string | undefined;
  /** Whether waiting is unlikely to help. */
  failed?: boolean | undefined;
  replicas?: number | undefined;
}

export interface SurveyedObject {
  entry: Entry;
  /** Whether its copies have replicas. */
  isWorkload: boolean;
  places: ObjectPlaces;
  /** `undefined` where the pin asks nothing of it. */
  progressIn(cluster: string): CopyProgress | undefined;
  /** Whether its copy has been unhealthy since the last survey. */
  hasLapsedIn(cluster: string): boolean;
}

/** One joined cluster, as it concerns one app. */
export interface SurveyedCluster extends ClusterLabels {
  /** "leaving" is for one that only has copies to lose. It keeps its pin, in case their removal is called off. */
  role: "placed" | "leaving" | undefined;
  /** Why nothing can be written to it. */
  outage?: { health: "Unreachable" | "Suspended"; message: string } | undefined;
  isDrained: boolean;
  memberId?: string | undefined;
}

export interface AppSurvey {
  sites: readonly SurveyedCluster[];
  objects: readonly SurveyedObject[];
  /** Whether some object's places are not yet those of the present revisions and choices. */
  isStale: boolean;
  /** What stops every stage, such as an object that is suspended. */
  obstacle?: Problem | undefined;
  /** What is amiss without stopping a rollout, such as a removal that is held. */
  flaw?: Problem | undefined;
  /** A sentence for each object of which going back leaves copies behind. */
  leftovers?: readonly string[] | undefined;
}

export const isPlacedBy = (
  revision: number,
  { places }: Pick<SurveyedObject, "places">,
  cluster: string,
): boolean => places.get(revision)?.placed.has(cluster) ?? false;

export const isEligibleUnder = (
  revision: number,
  { places }: Pick<SurveyedObject, "places">,
  cluster: string,
): boolean => places.get(revision)?.eligible.has(cluster) ?? false;

/** Whether going from one revision to another changes the object in the cluster, or would if it ran there. */
export function differsIn(
  cluster: ClusterLabels,
  object: Pick<SurveyedObject, "entry" | "places">,
  { from, to, revisions }: { from: number; to: number; revisions: Revisions },
): boolean {
  const { name } = cluster;
  const [had, has] = [from, to].map((revision) => isEligibleUnder(revision, object, name));
  if (had !== has) return true;
  const [before, after] = [from, to].map((revision) => revisions.get(revision)?.entries.get(object.entry.id));
  const [held, holds] = [from, to].map((revision) => had || isPlacedBy(revision, object, name));
  return held && holds && before && after
    ? !isSameIn(cluster, before, after)
    : held !== holds && !(before && after);
}

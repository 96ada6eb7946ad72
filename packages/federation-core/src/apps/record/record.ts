import type { Halt, Rollout } from "@fedkit/rollout-planner";
import { hashJson } from "@fedkit/version-manager/offline";
import type { AppRevision } from "../../api/resources/app.js";
import type { PlacementGroups } from "../../api/resources/app-placement.js";
import type { Grants } from "../../secrets/source-stages.js";
import type { Choice } from "../choosing/choice.js";
import type { Audit } from "./audit.js";
import { withNextStep, withPin, type Layers } from "./layers.js";
import type { ClusterValues } from "../revisions/content.js";
import type { Entry } from "../revisions/content.js";
import type { PinnedPlacement } from "../revisions/placement.js";
import type { Revisions } from "../revisions/revision.js";
import type { Remains } from "../revisions/stand-ins.js";

export interface HistoryItem extends Omit<AppRevision, "actions"> {
  /** Of its objects' content. */
  digest: string;
  /** Of their placements and the groups. Absent in format 2. */
  placementDigest?: string | undefined;
  groups?: PlacementGroups | undefined;
  values?: ClusterValues | undefined;
  /** The mark of the last restart that it includes. */
  restart?: number | undefined;
  /** How many Secrets hold it. */
  parts: number;
  /** The clusters that came with a later revision, and that this one lacks the values for. */
  without?: readonly string[] | undefined;
  /** Of the objects that were deleted while this was the last good revision. */
  remains?: readonly Remains[] | undefined;
}

/** By id, the objects that were not healthy when a release reached their cluster. */
export interface Ailments {
  sick: readonly string[];
  /** Those that had yet to be looked at. */
  unseen: readonly string[];
}

export interface ClusterRecord {
  name: string;
  layers: Layers;
  /** The last revision of which it was seen to have every copy. */
  written?: number | undefined;
  /** Kept until the rollout, or its rollback, is over. */
  ailments?: Ailments | undefined;
  /** Tells the cluster from one that is built anew under its name. */
  memberId?: string | undefined;
}

/** All that is stored of an app's rollouts, other than the revisions themselves. */
export interface RolloutRecord {
  /** Keeps a request that was meant for an earlier record of the same app from counting. */
  createdAtMs: number;
  rollout: Rollout<number>;
  clusters: readonly ClusterRecord[];
  /** The one that was rolled out last comes last. */
  history: readonly HistoryItem[];
  lastNumber: number;
  /** The input digests that have been seen complete. */
  input: readonly string[];
  /** The approvals that have been seen, as in the annotation, which a tool that replaces the app would drop. */
  approved?: readonly string[] | undefined;
  /** Absent in what earlier releases have stored. */
  audit?: Audit | undefined;
  /** What was wrong with the cluster where the rollout failed. */
  failure?: string | undefined;
  /** The stages in which the app has run. One of them that has no cluster has lost it. */
  usedStages?: readonly string[] | undefined;
  /**
   * The clusters that have the app, or all that it depends on. Replicas and choices move to no other. Absent without
   * `dependsOn`, and during the first install, which would otherwise crowd into whichever cluster is ready first.
   */
  equipped?: readonly string[] | undefined;
  /** Those of the app's `installedIn` that have had the app. */
  takenOver?: readonly string[] | undefined;
  /** The ids of the objects that an undo has brought back, and that need a stand-in. */
  restored?: readonly string[] | undefined;
  /** The clusters that were chosen under each of the last few `terms`, which revisions share. */
  choices?: readonly (Choice & { terms?: string | undefined })[] | undefined;
  /** The entries of the revisions up to `through` that had their data inline, and now stand for `content`. */
  sourced?:
    | readonly (Pick<Entry, "id" | "content" | "digest"> & { inlineDigest: string; through: number })[]
    | undefined;
  /** By id, the data that the clusters may have of a Secret that another tool owns. */
  grants?: Readonly<Record<string, Grants>> | undefined;
  /** Only in format 2, which had one choice for all revisions. */
  choice?: Choice | undefined;
  /** By id, the placements that stand for those which revisions of format 2 lack. */
  formerPlacements?: Readonly<Record<string, PinnedPlacement>> | undefined;
}

export function rolloutIdOf({ createdAtMs, rollout: { revision, attempt } }: RolloutRecord): string {
  return `${revision}-${hashJson([createdAtMs, attempt]).slice(0, 6)}`;
}

/** As status and notifications give it. */
export const haltReasonOf = ({ reason }: Halt) => (reason === "Failed" ? "CopyFailed" : reason);

/** The revisions that some copy is rendered from or compared with. */
export function revisionsInUse({ rollout, clusters }: RolloutRecord): number[] {
  const layered = clusters.flatMap(({ layers }) =>
    layers.flatMap(({ revision, undone = [] }) => [revision, ...undone]),
  );
  return [...new Set([rollout.revision, rollout.lastGood, ...layered])];
}

/** The revision that the clusters are on their way to. */
export const targetOf = ({ rollout: { halt, lastGood, revision } }: RolloutRecord) =>
  halt?.action === "Rollback" ? lastGood : revision;

type LayerNews = Partial<Record<"finishedStep" | "unchanged" | "withRelease", ReadonlySet<string>>>;

/** Follows the pins, and begins the next step in the clusters that have finished one. */
export function withLayers(
  record: RolloutRecord,
  revisions: Revisions,
  { finishedStep, unchanged, withRelease }: LayerNews = {},
): RolloutRecord {
  const { pins, revision: latest } = record.rollout;
  const before = new Map(record.clusters.map((cluster) => [cluster.name, cluster]));
  const clusters = pins.map((pin): ClusterRecord => {
    const name = pin.cluster;
    const known = before.get(name);
    const stored = known?.layers ?? [];
    const written = known?.written ?? stored.at(-1)?.revision;
    const layers = withPin(stored, pin, {
      latest,
      revisions,
      isUnchanged: unchanged?.has(name),
      hasRelease: withRelease?.has(name),
    });
    const goesOn = layers === stored && finishedStep?.has(name);
    return { ...known, name, written, layers: goesOn ? withNextStep(layers, revisions) : layers };
  });
  return { ...record, clusters };
}

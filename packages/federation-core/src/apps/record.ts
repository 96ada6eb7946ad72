import { timestamp } from "@fedkit/kube-client/offline";
import { retryRollout, startRollout, undoRollout, type Rollout } from "@fedkit/rollout-planner";
import { hashJson } from "@fedkit/version-manager/offline";
import { annotationOf } from "../api/annotations.js";
import type { Problem } from "../api/problem.js";
import type { AppRevision, FleetApp } from "../api/resources/app.js";
import type { Choice } from "./choosing/choice.js";
import type { Entry } from "./revisions/content.js";
import { withNextStep, withPin, type Layers } from "./layers.js";
import { digestOf, isSameEntry, type Revision, type Revisions } from "./revisions/revision.js";

export interface HistoryItem extends AppRevision {
  digest: string;
  /** How many Secrets hold it. */
  parts: number;
}

/** All that is stored of an app's rollouts, other than the revisions themselves. */
export interface RolloutRecord {
  /** Keeps a request that was meant for an earlier record of the same app from counting. */
  createdAtMs: number;
  rollout: Rollout<number>;
  clusters: readonly { name: string; layers: Layers }[];
  /** The one that was rolled out last comes last. */
  history: readonly HistoryItem[];
  lastNumber: number;
  /** The input digests that have been seen complete. */
  input: readonly string[];
  /** The approvals that have been seen, as in the annotation, which a tool that replaces the app would drop. */
  approved?: readonly string[] | undefined;
  /** What was wrong with the cluster where the rollout failed. */
  failure?: string | undefined;
  /** Present if the app has a placement, and has chosen. */
  choice?: Choice | undefined;
}

export function rolloutIdOf({ createdAtMs, rollout: { revision, attempt } }: RolloutRecord): string {
  return `${revision}-${hashJson([createdAtMs, attempt]).slice(0, 6)}`;
}

/** The revisions that some copy is rendered from or compared with. */
export function revisionsInUse({ rollout, clusters }: RolloutRecord): number[] {
  const layered = clusters.flatMap(({ layers }) =>
    layers.flatMap(({ revision, undone = [] }) => [revision, ...undone]),
  );
  return [...new Set([rollout.revision, rollout.lastGood, ...layered])];
}

const movedLast = (history: readonly HistoryItem[], number: number) =>
  history.toSorted((a, b) => Number(a.revision === number) - Number(b.revision === number));

export const historyItemOf = (record: RolloutRecord | undefined, entries: readonly Entry[]) => {
  const digest = digestOf(entries);
  return record?.history.find((item) => item.digest === digest);
};

/** Starts the rollout of a revision that has been stored in `parts` Secrets. */
export function withRevision(
  record: RolloutRecord | undefined,
  { number, digest, entries }: Revision,
  { parts, nowMs }: { parts: number; nowMs: number },
): RolloutRecord {
  const { history = [], lastNumber = 0 } = record ?? {};
  const added = { revision: number, digest, parts, objects: entries.size, createdAt: timestamp(nowMs) };
  const known = history.find(({ revision }) => revision === number);
  return {
    createdAtMs: nowMs,
    clusters: [],
    input: [],
    ...record,
    rollout: startRollout(record?.rollout, number),
    history: [...history.filter((item) => item !== known), { ...added, ...known, parts }],
    lastNumber: Math.max(lastNumber, number),
  };
}

/** Whether objects have only left the app, or have joined it as they already run. There is nothing to try then. */
export function writesNothing(
  { rollout }: RolloutRecord,
  latest: Revision,
  next: Revision,
  { isDeleted, isRunning }: Record<"isDeleted" | "isRunning", (id: string) => boolean>,
): boolean {
  return (
    [rollout.lastGood, ...rollout.pins.map(({ revision }) => revision)].every(
      (number) => number === latest.number,
    ) &&
    [...latest.entries.keys()].every((id) => !isDeleted(id)) &&
    [...next.entries].every(([id, entry]) =>
      latest.entries.has(id) ? isSameEntry(latest.entries.get(id), entry) : isRunning(id),
    )
  );
}

/** Pins every cluster to the revision at once. */
export function withReturnTo(record: RolloutRecord, revision: number): RolloutRecord {
  return {
    ...record,
    rollout: undoRollout(record.rollout, revision),
    history: movedLast(record.history, revision),
  };
}

/** The values of those requests that are meant for the present rollout. */
function valuesIn(requests: readonly string[], record: RolloutRecord): string[] {
  const id = rolloutIdOf(record);
  return requests.flatMap((request) => {
    const [rollout, value = ""] = request.split("/");
    return rollout === id ? value : [];
  });
}

export const approvedStages = (record: RolloutRecord) => valuesIn(record.approved ?? [], record);

export function withApprovals(app: FleetApp, record: RolloutRecord): RolloutRecord {
  const stages = new Set(valuesIn([...(record.approved ?? []), ...annotationOf(app, "approved")], record));
  return { ...record, approved: [...stages].map((stage) => `${rolloutIdOf(record)}/${stage}`) };
}

/** The revision that an undo asks for. One that has not been through every stage is not taken. */
export function requestedUndo(app: FleetApp, record: RolloutRecord): number | undefined {
  const [wanted] = valuesIn(annotationOf(app, "undo"), record);
  return record.history.find(({ revision, wasGood }) => wasGood && String(revision) === wanted)?.revision;
}

export function withRequestedRetry(app: FleetApp, record: RolloutRecord): RolloutRecord {
  const isAsked = valuesIn(annotationOf(app, "retry"), record).length > 0;
  return isAsked ? { ...record, rollout: retryRollout(record.rollout) } : record;
}

/** For an app that has no record. A rollout that had not finished would otherwise go everywhere, as a first revision. */
export function lostRecord({ metadata, status }: FleetApp): Problem | undefined {
  const { revision, clusters = [], rollout = "" } = status ?? {};
  const wasUnfinished = clusters.some((cluster) => cluster.revision !== revision);
  if (!wasUnfinished || annotationOf({ metadata }, "retry").includes(rollout)) return undefined;
  const message =
    'Its Secrets in the system namespace are gone, and its last rollout was not complete. Restore them, or send its objects to every cluster at once with "fedkit rollout retry"';
  return { reason: "RecordLost", message };
}

/** Follows the pins, and begins the next step in the clusters that have finished one. */
export function withLayers(
  record: RolloutRecord,
  revisions: Revisions,
  finishedStep: readonly string[] = [],
): RolloutRecord {
  const { pins, revision: latest } = record.rollout;
  const before = new Map(record.clusters.map(({ name, layers }) => [name, layers]));
  const clusters = pins.map((pin) => {
    const stored = before.get(pin.cluster) ?? [];
    const layers = withPin(stored, pin, latest, revisions);
    const goesOn = layers === stored && finishedStep.includes(pin.cluster);
    return { name: pin.cluster, layers: goesOn ? withNextStep(layers, revisions) : layers };
  });
  return { ...record, clusters };
}

/** Records how the rollout has ended, and drops the oldest revisions that nothing needs. */
export function withHistory(record: RolloutRecord, limit = 10): RolloutRecord {
  const { revision, lastGood, halt, isFinished } = record.rollout;
  const ending = halt?.reason === "Undone" ? "Undone" : halt && "Failed";
  const result = ending ?? (isFinished ? "Complete" : undefined);
  const inUse = revisionsInUse(record);
  const surplus = record.history
    .filter((item) => !inUse.includes(item.revision))
    .toSorted((a, b) => Number(a.wasGood ?? false) - Number(b.wasGood ?? false))
    .slice(0, Math.max(0, record.history.length - limit));
  const history = record.history
    .filter((item) => !surplus.includes(item))
    .map((item) => ({
      ...item,
      ...(item.revision === revision && { result }),
      ...(item.revision === lastGood && { wasGood: true }),
    }));
  return { ...record, history };
}

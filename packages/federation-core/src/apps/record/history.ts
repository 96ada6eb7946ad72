// How revisions enter an app's record and leave it.
import { jsonEqual, timestamp } from "@fedkit/kube-client/offline";
import { startRollout, undoRollout, type Pin } from "@fedkit/rollout-planner";
import type { FleetApp } from "../../api/resources/app.js";
import { choiceFor, withChoice } from "./choices.js";
import type { Layer } from "./layers.js";
import { revisionsInUse, type HistoryItem, type RolloutRecord } from "./record.js";
import { carriedRestart, haveSameOrigin, isRestartDue } from "./restarts.js";
import { hasValuesOf } from "./values.js";
import { asStoredIn } from "./sourced.js";
import type { Arrival } from "../revisions/baseline.js";
import type { Entry } from "../revisions/content.js";
import {
  byId,
  digestOf,
  placementDigestOf,
  type Release,
  type Revision,
  type Revisions,
} from "../revisions/revision.js";
import type { Remains } from "../revisions/stand-ins.js";

function sameItemIn(record: RolloutRecord | undefined, release: Release): HistoryItem | undefined {
  const entries = [...release.entries.values()];
  const [digest, placementDigest] = [digestOf(entries), placementDigestOf(release)];
  const former = record?.formerPlacements;
  const isAsFormer = ({ groups }: HistoryItem) =>
    !former ||
    (jsonEqual(groups, release.groups) &&
      entries.every(({ id, placement }) => jsonEqual(former[id] ?? placement, placement)));
  const same = record?.history.filter(
    (item) =>
      item.digest === (record.sourced ? digestOf(asStoredIn(record, item.revision, entries)) : digest) &&
      hasValuesOf(item, release) &&
      (item.placementDigest ? item.placementDigest === placementDigest : isAsFormer(item)),
  );
  // One from before a restart would take that back, which only a return to the last good revision may do.
  const [running] = [record?.rollout.revision, record?.rollout.lastGood].flatMap(
    (number) => same?.find(({ revision }) => revision === number) ?? [],
  );
  const restart = running ? running.restart : carriedRestart(record);
  return same?.findLast((item) => item.restart === restart);
}

/** The stored revision that is this release. One that holds no totals stands for any, so that noting them starts nothing. */
export function historyItemOf(record: RolloutRecord | undefined, release: Release): HistoryItem | undefined {
  const entries = [...release.entries.values()];
  const withoutTotal = ({ placement: { total, ...placement } = {}, ...entry }: Entry) => ({
    ...entry,
    placement,
  });
  const hasTotals = entries.some(({ placement }) => placement?.total !== undefined);
  return (
    sameItemIn(record, release) ??
    (hasTotals ? sameItemIn(record, { ...release, entries: byId(entries.map(withoutTotal)) }) : undefined)
  );
}

/** As `historyItemOf`, unless that is the latest revision and the app asks for a restart of it. */
export function reusableItemFor(app: FleetApp, record: RolloutRecord | undefined, release: Release) {
  const item = historyItemOf(record, release);
  return item?.revision === record?.rollout.revision && isRestartDue(app, record, release) ? undefined : item;
}

interface Storage {
  /** How many Secrets hold the revision. */
  parts: number;
  nowMs: number;
}

function withItem(record: RolloutRecord | undefined, revision: Revision, { parts, nowMs }: Storage) {
  const { history = [], lastNumber = 0 } = record ?? {};
  const { number, digest, groups, values, entries, restartOf, restart } = revision;
  const known = history.find((item) => item.revision === number);
  const item: HistoryItem = {
    ...(known ?? {
      revision: number,
      createdAt: timestamp(nowMs),
      placementDigest: placementDigestOf(revision),
      restartOf,
      restart,
    }),
    digest,
    groups,
    values,
    parts,
    objects: entries.size,
    without: undefined,
  };
  return {
    createdAtMs: nowMs,
    clusters: [],
    input: [],
    ...record,
    history: [...history.filter((each) => each !== known), item],
    lastNumber: Math.max(lastNumber, number),
  };
}

/** Starts the rollout of a revision that has been stored. */
export function withRevision(
  record: RolloutRecord | undefined,
  revision: Revision,
  storage: Storage,
): RolloutRecord {
  return { ...withItem(record, revision, storage), rollout: startRollout(record?.rollout, revision.number) };
}

/** Puts a revision in the place of the last good one. The clusters run it already, so nothing is rolled out. */
export function withBaseline(
  record: RolloutRecord | undefined,
  baseline: Revision,
  { arrivals, revisions, ...storage }: Storage & { arrivals: readonly Arrival[]; revisions: Revisions },
): RolloutRecord {
  const { number } = baseline;
  // A new choice would start from the clusters that have copies, and send the whole app to those of the arrivals.
  const former = revisions.get(record?.rollout.lastGood ?? 0);
  const choice = record && former?.groups && choiceFor(record, former);
  const { history, clusters, ...rest } = withItem(
    choice ? withChoice(record, baseline, choice) : record,
    baseline,
    storage,
  );
  const rollout = record?.rollout ?? startRollout(undefined, number);
  const { lastGood, attempt } = rollout;
  const renumbered = <T extends { revision: number }>(each: T): T =>
    each.revision === lastGood ? { ...each, revision: number } : each;
  const holders = new Set(arrivals.flatMap(({ copies }) => copies.map(({ cluster }) => cluster)));
  const unpinned = [...holders].filter((name) => !rollout.pins.some(({ cluster }) => cluster === name));
  const pinOf = (cluster: string): Pin<number> => ({
    cluster,
    revision: number,
    cause: "Joined",
    attempt,
    isSettled: true,
  });
  const layers: Layer[] = [{ revision: number, attempt, occasion: "skip" }];
  const { without } = history.find(({ revision }) => revision === lastGood) ?? {};
  return {
    ...rest,
    rollout: {
      ...renumbered(rollout),
      lastGood: number,
      pins: [...rollout.pins.map(renumbered), ...unpinned.map(pinOf)],
    },
    clusters: [
      ...clusters.map((each) => ({ ...each, layers: each.layers.map(renumbered) })),
      ...unpinned.map((name) => ({ name, layers })),
    ],
    history: history.map((item) =>
      item.revision === number ? { ...item, without, wasGood: true, result: "Complete" } : item,
    ),
  };
}

/** Pins every cluster to the revision at once. If that only takes back a restart, the objects agree with it already. */
export function withReturnTo(record: RolloutRecord, revision: number): RolloutRecord {
  const isIt = (item: HistoryItem) => Number(item.revision === revision);
  const { rollout, history } = record;
  const dropsRestart = revision !== rollout.revision && haveSameOrigin(history, revision, rollout.revision);
  const isDropped = (item: HistoryItem) =>
    dropsRestart && item.revision === rollout.revision && item.result !== "Failed";
  return {
    ...record,
    rollout: undoRollout(dropsRestart ? { ...rollout, revision } : rollout, revision),
    history: history
      .map((item) => (isDropped(item) ? { ...item, result: "Undone" } : item))
      .sort((a, b) => isIt(a) - isIt(b)),
  };
}

/** Keeps every revision but the latest from these clusters. */
export function withAddedClusters(record: RolloutRecord, added: readonly string[]): RolloutRecord {
  const history = record.history.map((item) =>
    item.revision === record.rollout.revision
      ? item
      : { ...item, without: [...new Set([...(item.without ?? []), ...added])].sort() },
  );
  return { ...record, history };
}

/** Remembers what the scheduler had made of objects that are being deleted. */
export function withRemains(record: RolloutRecord, remains: readonly Remains[]): RolloutRecord {
  const history = record.history.map((item) => {
    const added = remains.filter(({ id }) => !item.remains?.some((known) => known.id === id));
    const isDue = item.revision === record.rollout.lastGood && added.length > 0;
    return isDue ? { ...item, remains: [...(item.remains ?? []), ...added] } : item;
  });
  return { ...record, history };
}

export const remainsIn = ({ history }: RolloutRecord, id: string) =>
  history.flatMap(({ remains = [] }) => remains).findLast((each) => each.id === id);

/** Records how the rollout has ended, and drops the oldest revisions that nothing needs. */
export function withHistory(record: RolloutRecord, limit = 10): RolloutRecord {
  const { revision, lastGood, halt, isFinished } = record.rollout;
  const ending = halt?.reason === "Undone" ? "Undone" : halt && "Failed";
  const result = ending ?? (isFinished ? "Complete" : undefined);
  const inUse = revisionsInUse(record);
  const surplus = record.history
    .filter((item) => item.revision !== revision && item.revision !== lastGood)
    .toSorted((a, b) => Number(a.wasGood ?? false) - Number(b.wasGood ?? false))
    .slice(0, Math.max(0, record.history.length - limit))
    .filter((item) => !inUse.includes(item.revision));
  const history = record.history
    .filter((item) => !surplus.includes(item))
    .map((item) => ({
      ...item,
      ...(item.revision === revision && { result }),
      ...(item.revision === lastGood && { wasGood: true }),
    }));
  const needsFormer = history.some(({ placementDigest }) => !placementDigest);
  return { ...record, history, formerPlacements: needsFormer ? record.formerPlacements : undefined };
}

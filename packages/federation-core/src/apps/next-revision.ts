import { timestamp } from "@fedkit/kube-client/offline";
import type { FleetApp } from "../api/resources/app.js";
import { hasConfigChanged, rollsPods } from "./revisions/config-use.js";
import type { Entry } from "./revisions/content.js";
import { historyItemOf, type RolloutRecord } from "./record.js";
import { digestOf, type Revision, type Revisions } from "./revisions/revision.js";

/** For content that is not stored. If the history lists it, since its Secrets were lost, it keeps its number. */
export function nextRevision(
  given: readonly Entry[],
  {
    app,
    record,
    revisions,
    nowMs,
  }: { app: FleetApp; record: RolloutRecord | undefined; revisions: Revisions; nowMs: number },
): Revision {
  const { lastNumber = 0, rollout } = record ?? {};
  const number = historyItemOf(record, given)?.revision ?? lastNumber + 1;
  // The revisions that clusters run: the last good one, and then the latest.
  const earlier = [rollout?.lastGood, rollout?.revision].flatMap((each) => revisions.get(each ?? 0) ?? []);
  const restartOnConfigChange = app.spec?.rollout?.restartOnConfigChange;
  const next = new Map(given.map((entry) => [entry.id, entry]));

  /** A workload keeps the mark that it has with the same configuration, so that its pods don't roll for nothing. */
  function restartedFor(entry: Entry, known: readonly Revision[]): number | undefined {
    if (!rollsPods(entry) || known.length === 0) return undefined;
    const alike = known.find(
      ({ entries }) => !restartOnConfigChange || !hasConfigChanged(entry, entries, next),
    );
    return alike ? alike.entries.get(entry.id)?.restartedFor : number;
  }

  const entries = given.map((entry) => {
    const known = earlier.filter(({ entries }) => entries.has(entry.id));
    const addedAt = known[0]?.entries.get(entry.id)?.addedAt ?? timestamp(nowMs);
    return [entry.id, { ...entry, addedAt, restartedFor: restartedFor(entry, known) }] as const;
  });
  return { number, digest: digestOf(given), entries: new Map(entries) };
}

import { timestamp } from "@fedkit/kube-client/offline";
import { hashJson } from "@fedkit/version-manager/offline";
import { hasConfigChanged, rollsPods } from "./config-use.js";
import type { Entry } from "./content.js";

/** The content of all of an app's objects. It never changes. */
export interface Revision {
  number: number;
  digest: string;
  /** By id. */
  entries: ReadonlyMap<string, Entry>;
}

export type Revisions = ReadonlyMap<number, Revision>;

export function digestOf(entries: readonly Entry[]): string {
  return hashJson(entries.map(({ id, digest }) => `${id} ${digest}`).sort());
}

/** Whether their copies are rendered alike. */
export const isSameEntry = (one: Entry | undefined, other: Entry | undefined) =>
  one?.digest === other?.digest && one?.restartedFor === other?.restartedFor;

interface RevisionOptions {
  number: number;
  /** The revisions that clusters run: the last good one, and then the latest. */
  earlier: readonly Revision[];
  restartOnConfigChange: boolean | undefined;
  nowMs: number;
}

export function newRevision(given: readonly Entry[], options: RevisionOptions): Revision {
  const { number, earlier, restartOnConfigChange, nowMs } = options;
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

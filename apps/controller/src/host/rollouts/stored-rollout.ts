import { RolloutStore, type StoredRecord } from "@fedkit/federation-client/internal";
import type { Problem } from "@fedkit/federation-core/api";
import {
  revisionsInUse,
  withPlacements,
  withSources,
  withClusterValues,
  type Entry,
  type Revision,
  type Revisions,
  type RolloutRecord,
} from "@fedkit/federation-core/apps";
import { LimitError, jsonEqual, refOf } from "@fedkit/kube-client";
import { entriesOf } from "./app-objects.js";
import type { AppParts } from "./app-parts.js";

/** One app's stored record and the revisions that it uses, kept in memory. */
export class StoredRollout {
  readonly #store: RolloutStore;
  readonly #parts: AppParts;
  readonly #app: string;
  #stored: StoredRecord | undefined;
  #revisions: Revisions = new Map();
  #isRead = false;

  constructor(parts: AppParts, app: string) {
    this.#parts = parts;
    this.#app = app;
    this.#store = new RolloutStore(parts.context.federation, refOf(app), parts.tasks);
  }

  get record(): RolloutRecord | undefined {
    return this.#stored?.record;
  }

  get revisions(): Revisions {
    return this.#revisions;
  }

  /** Reads the record, unless it is known. */
  async read(): Promise<void> {
    if (this.#isRead) return;
    const stored = await this.#store.readRecord();
    if (stored)
      for (const number of revisionsInUse(stored.record)) await this.revision(number, stored.record);
    // One that has been deleted meanwhile is stored again from memory.
    this.#stored = stored ?? this.#stored;
    this.#isRead = true;
    this.#parts.notifier.note(this.#app, this.record);
  }

  /** The next `read` asks the host again. */
  doubt(): void {
    this.#isRead = false;
  }

  /** `undefined` if its Secrets have been deleted. */
  async revision(number: number, record = this.record): Promise<Revision | undefined> {
    const cached = this.#revisions.get(number);
    if (cached || !record) return cached;
    const read = await this.#store.readRevision(record, number, this.#parts.room.mostBytes);
    if (!read) return undefined;
    if (!this.#parts.room.mayRead(this.#app, [...entriesOf(this.#revisions), ...read.entries.values()]))
      throw new LimitError(this.#parts.room.excessOf(this.#app));
    return this.#add(read);
  }

  /** Why there is no room for a revision of these entries, if there is none. */
  lackOfRoom(entries: readonly Entry[]): Problem | undefined {
    if (this.#parts.room.mayMake(this.#app, [...entriesOf(this.#revisions), ...entries])) return undefined;
    return { reason: "TooLarge", message: this.#parts.room.excessOf(this.#app) };
  }

  /** Resolves with the number of its parts. It takes its room at once, since other apps go on meanwhile. */
  async addRevision(revision: Revision): Promise<number> {
    const before = this.#revisions;
    this.#add(revision);
    try {
      return await this.#store.writeRevision(revision);
    } catch (error) {
      this.#retain(before);
      throw error;
    }
  }

  async write(record: RolloutRecord): Promise<void> {
    const before = this.record;
    if (record === before || jsonEqual(record, before)) return;
    const { notifier } = this.#parts;
    if (record.rollout.attempt !== before?.rollout.attempt) await notifier.secure(this.#app);
    // Once the record has forgotten a revision, nothing could find its Secrets.
    for (const { revision } of before?.history ?? [])
      if (!record.history.some((item) => item.revision === revision))
        await this.#store.deleteRevision(revision);
    // A write that fails may still have been stored.
    this.doubt();
    this.#stored = await this.#store.writeRecord(record, this.#stored);
    this.#isRead = true;
    notifier.note(this.#app, record);
    // The log outlasts the history, which has a limit and goes with the app.
    for (const { time, message: remark, ...action } of record.audit?.actions?.filter(
      (each) => !before?.audit?.actions?.includes(each),
    ) ?? [])
      this.#parts.context.log.info({ app: this.#app, remark, ...action }, "app action recorded");
    if (record.formerPlacements && !before?.formerPlacements)
      this.#retain(
        new Map([...this.#revisions].map(([number, each]) => [number, withPlacements(each, record)])),
      );
    if (record.sourced !== before?.sourced)
      this.#retain(
        new Map([...this.#revisions].map(([number, each]) => [number, withSources(each, record)])),
      );
    for (const { revision, values } of record.history) {
      const known = this.#revisions.get(revision);
      const renewed = known && withClusterValues(known, values);
      if (renewed && renewed !== known) this.#retain(new Map(this.#revisions).set(revision, renewed));
    }
    const inUse = revisionsInUse(record);
    if ([...this.#revisions.keys()].some((number) => !inUse.includes(number)))
      this.#retain(new Map([...this.#revisions].filter(([number]) => inUse.includes(number))));
  }

  delete(): Promise<void> {
    this.#retain(new Map());
    this.#parts.notifier.forget(this.#app);
    return this.#store.deleteAll();
  }

  /** Content that is in memory already, in an object or another revision, is kept once. */
  #add(revision: Revision): Revision {
    const live = this.#parts.objects.of(this.#app).map(({ entry }) => entry);
    const known = new Map(
      [...live, ...entriesOf(this.#revisions)].map(({ digest, content }) => [digest, content]),
    );
    const entries = [...revision.entries].map(
      ([id, entry]) => [id, { ...entry, content: known.get(entry.digest) ?? entry.content }] as const,
    );
    const added = { ...revision, entries: new Map(entries) };
    this.#retain(new Map(this.#revisions).set(added.number, added));
    return added;
  }

  #retain(revisions: Revisions) {
    this.#revisions = revisions;
    this.#parts.room.reserve(this.#app, entriesOf(revisions));
  }
}

import {
  RolloutStore,
  revisionsInUse,
  type Revision,
  type Revisions,
  type RolloutRecord,
  type StoredRecord,
} from "@fedkit/federation-client/internal";
import { jsonEqual, refOf } from "@fedkit/kube-client";
import type { Context } from "../runtime/context.js";
import type { TaskGroup } from "../runtime/task-group.js";

/** One app's stored record and the revisions that it uses, kept in memory. */
export class StoredRollout {
  readonly #store: RolloutStore;
  #stored: StoredRecord | undefined;
  #revisions: Revisions = new Map();
  #isRead = false;

  constructor(tasks: TaskGroup, { federation }: Context, app: string) {
    this.#store = new RolloutStore(federation, refOf(app), tasks);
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
  }

  /** The next `read` asks the host again. */
  doubt(): void {
    this.#isRead = false;
  }

  /** `undefined` if its Secrets have been deleted. */
  async revision(number: number, record = this.record): Promise<Revision | undefined> {
    const item = record?.history.find(({ revision }) => revision === number);
    const revision = this.#revisions.get(number) ?? (item && (await this.#store.readRevision(item)));
    if (revision) this.#revisions = new Map(this.#revisions).set(number, revision);
    return revision;
  }

  /** Resolves with the number of its parts. */
  async addRevision(revision: Revision): Promise<number> {
    const parts = await this.#store.writeRevision(revision);
    this.#revisions = new Map(this.#revisions).set(revision.number, revision);
    return parts;
  }

  async write(record: RolloutRecord): Promise<void> {
    const before = this.record;
    if (jsonEqual(record, before)) return;
    // Once the record has forgotten a revision, nothing could find its Secrets.
    for (const { revision } of before?.history ?? [])
      if (!record.history.some((item) => item.revision === revision))
        await this.#store.deleteRevision(revision);
    // A write that fails may still have been stored.
    this.doubt();
    this.#stored = await this.#store.writeRecord(record, this.#stored);
    this.#isRead = true;
    const inUse = revisionsInUse(record);
    if ([...this.#revisions.keys()].some((number) => !inUse.includes(number)))
      this.#revisions = new Map([...this.#revisions].filter(([number]) => inUse.includes(number)));
  }

  delete(): Promise<void> {
    return this.#store.deleteAll();
  }
}

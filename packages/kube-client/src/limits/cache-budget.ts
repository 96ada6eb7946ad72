import { cutDown, largeObjectBytes } from "./cut-down.js";
import { LimitError } from "../errors/errors.js";
import { heapSizeOf } from "./heap-size.js";
import { formatBytes, formatCount, type Limits } from "./limits.js";
import type { ObjectLike, Stored } from "../objects/objects.js";

/** Large objects are cut down once the caches are this full, which keeps the rest of the room for ordinary ones. */
const crowded = 0.75;
/** What an object that was cut for want of room counts as, so that an endless run of them soon fails. */
const cutObjectBytes = 32 * 1024;

/** The estimated memory of each object in a cache, or in the list that is to replace its contents. */
export class Tally {
  readonly sizes = new Map<string, number>();
  bytes = 0;

  set(key: string, bytes: number): void {
    this.bytes += bytes - (this.sizes.get(key) ?? 0);
    if (bytes > 0) this.sizes.set(key, bytes);
    else this.sizes.delete(key);
  }
}

/** Each client has a `Limits` object of its own, so this groups the running caches by client. */
const runningCaches = new WeakMap<Limits, Set<CacheBudget>>();

/** One cache's part of the memory that all the caches of its client share. A call of `list` counts as one too. */
export class CacheBudget {
  stored = new Tally();
  /** Set while a list is under way. */
  listed: Tally | undefined;
  readonly #limits: Limits;
  readonly #subject: string;
  readonly #running: Set<CacheBudget>;

  /** `subject` begins the error messages, as in "The cache of pods". */
  constructor(limits: Limits, subject: string) {
    this.#limits = limits;
    this.#subject = subject;
    this.#running = runningCaches.get(limits) ?? new Set();
    runningCaches.set(limits, this.#running);
  }

  /** Counts this cache against the others, until the function that it returns is called. */
  join(): () => void {
    this.#running.add(this);
    return () => this.#running.delete(this);
  }

  /**
   * The object as it can be added to `tally`, and its size. Throws a `LimitError` if there is no room. `sharedBytes` is
   * the size of an object that its namespace's share has made room for, and which is not cut down any further.
   */
  admit<T extends ObjectLike>(
    tally: Tally,
    key: string,
    whole: Stored<T>,
    sharedBytes?: number,
  ): { object: Stored<T>; bytes: number } {
    const { maxCacheBytes, maxObjects } = this.#limits;
    const previous = tally.sizes.get(key) ?? 0;
    if (previous === 0 && tally.sizes.size >= maxObjects)
      throw this.#past(`${formatCount(maxObjects)} objects`);

    let [object, bytes] = [whole, sharedBytes ?? heapSizeOf(whole)];
    if (bytes <= previous) return { object, bytes };
    const rest = tally.bytes - previous;
    const isLarge = sharedBytes === undefined && bytes > largeObjectBytes;
    if (isLarge && !this.#fits(rest + bytes, crowded * maxCacheBytes)) {
      object = cutDown(
        whole,
        `The object is too large for what is left of the limit of ${formatBytes(maxCacheBytes)} for one cluster's objects.`,
      );
      bytes = Math.max(cutObjectBytes, heapSizeOf(object));
    }
    if (bytes > previous && !this.#fits(rest + bytes, maxCacheBytes)) {
      throw this.#past(`${formatBytes(maxCacheBytes)} for one cluster's objects`);
    }
    return { object, bytes };
  }

  /** A cache with a quarter of an even share always fits, so one type that fills the room does not stop small ones. */
  #fits(ownBytes: number, maxBytes: number): boolean {
    if (ownBytes <= maxBytes / (4 * Math.max(1, this.#running.size))) return true;
    let total = ownBytes;
    for (const other of this.#running) {
      if (other !== this) total += Math.max(other.stored.bytes, other.listed?.bytes ?? 0);
    }
    return total <= maxBytes;
  }

  #past(limit: string): LimitError {
    return new LimitError(`${this.#subject} passes the limit of ${limit}`);
  }
}

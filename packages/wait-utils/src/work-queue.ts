import { checkArguments } from "./arguments.js";
import { systemClock, type Clock } from "./clock.js";
import { defaultLimiter, type RateLimiter } from "./rate-limiters.js";
import { WaitingLine, checkPriority, higherPriority, type Priority } from "./waiting-line.js";

export interface RunOptions<Key> {
  signal: AbortSignal;
  /** Keys handled at once, at least 1. A function is asked whenever a key is added or finished. Default 1. */
  concurrency?: number | (() => number);
  /** Told of each failure. The key is tried again after the limiter's delay, with the same priority. */
  onError: (error: unknown, key: Key) => void;
}

/**
 * Keys waiting for work. A key waits at most once and is never handled twice at a time: added while it is being
 * handled, it runs again afterwards. Keys are compared as in a `Set`.
 */
export class WorkQueue<Key = string> {
  readonly #limiter: RateLimiter<Key>;
  readonly #clock: Clock;
  readonly #waiting = new WaitingLine<Key>();
  readonly #running = new Map<Key, { since: number; again?: Priority }>();
  readonly #delayed = new Map<Key, { dueAt: number; priority: Priority; cancel: () => void }>();
  #startWork: (() => void) | undefined;
  #stopped = false;

  constructor({
    limiter = defaultLimiter(),
    clock = systemClock,
  }: { limiter?: RateLimiter<Key>; clock?: Clock } = {}) {
    this.#clock = clock;
    this.#limiter = limiter;
  }

  /** Keys that are due and not yet started. */
  get size(): number {
    return this.#waiting.size;
  }

  get active(): number {
    return this.#running.size;
  }

  /** Age of the oldest unfinished handler call, for liveness checks. */
  get longestRunningMs(): number {
    const [oldest] = this.#running.values();
    return oldest ? this.#clock.now() - oldest.since : 0;
  }

  /** The keys that are being handled, are due, or fall due within this long. */
  unfinished(withinMs = Infinity): Set<Key> {
    const keys = new Set([...this.#running.keys(), ...this.#waiting.keys()]);
    const latest = this.#clock.now() + withinMs;
    for (const [key, { dueAt }] of this.#delayed) if (dueAt <= latest) keys.add(key);
    return keys;
  }

  add(key: Key, priority: Priority = "normal"): void {
    checkPriority(priority);
    if (this.#stopped) return;
    const running = this.#running.get(key);
    if (running) running.again = higherPriority(priority, running.again);
    else {
      this.#waiting.add(key, priority);
      this.#startWork?.();
    }
  }

  /** A key has one timer: of two delayed adds, the earlier time and the higher priority win. */
  addAfter(key: Key, delayMs: number, priority: Priority = "normal"): void {
    checkPriority(priority);
    if (this.#stopped) return;
    if (delayMs <= 0) {
      this.add(key, priority);
      return;
    }
    const dueAt = this.#clock.now() + delayMs;
    const pending = this.#delayed.get(key);
    if (pending && pending.dueAt <= dueAt) {
      pending.priority = higherPriority(priority, pending.priority);
      return;
    }
    pending?.cancel();
    const cancel = this.#clock.startTimer(() => {
      this.#delayed.delete(key);
      this.add(key, delayed.priority);
    }, delayMs);
    const delayed = { dueAt, priority: higherPriority(priority, pending?.priority), cancel };
    this.#delayed.set(key, delayed);
  }

  /** Handles keys until the signal aborts, and resolves once running handlers end. A queue runs once. */
  async run(handle: (key: Key, priority: Priority) => unknown, options: RunOptions<Key>): Promise<void> {
    checkArguments({ handle, options }, { handle: "function", options: { signal: "AbortSignal" } });
    if (this.#startWork) throw new Error("This work queue has already been run");
    const { signal, concurrency = 1, onError } = options;
    const limit = typeof concurrency === "function" ? concurrency : () => concurrency;

    return new Promise((resolve, reject) => {
      const work = async (key: Key, priority: Priority) => {
        const running: { since: number; again?: Priority } = { since: this.#clock.now() };
        this.#running.set(key, running);
        // Yields first, so that `add` never runs a handler inside its caller.
        await Promise.resolve();
        try {
          await handle(key, priority);
          this.#limiter.forget(key);
        } catch (error) {
          this.addAfter(key, Math.max(1, this.#limiter.delay(key)), priority);
          if (!signal.aborted) onError(error, key);
        } finally {
          this.#running.delete(key);
          if (running.again) this.#waiting.add(key, running.again);
          startWork();
        }
      };
      const startWork = () => {
        while (!this.#stopped && this.#running.size < limit()) {
          const next = this.#waiting.take();
          if (!next) break;
          work(next.key, next.priority).catch(reject);
        }
        if (this.#stopped && this.#running.size === 0) resolve();
      };
      const stop = () => {
        this.#stopped = true;
        for (const { cancel } of this.#delayed.values()) cancel();
        this.#delayed.clear();
        startWork();
      };

      this.#startWork = startWork;
      if (signal.aborted) stop();
      else signal.addEventListener("abort", stop, { once: true });
      startWork();
    });
  }
}

import { setMaxListeners } from "node:events";
import { childController } from "@fedkit/wait-utils";

type Spawn = (task: Promise<unknown>, owner: AbortSignal) => void;

/** Owns running work. Stopping a task group stops its tasks and its children. */
export class TaskGroup {
  readonly signal: AbortSignal;
  readonly #controller: AbortController;
  readonly #track: Spawn;

  private constructor(parent: AbortSignal, track: Spawn) {
    this.#controller = childController(parent);
    this.signal = this.#controller.signal;
    this.#track = track;
    setMaxListeners(0, this.signal);
  }

  /** Resolves once every task has ended. A task that fails is a bug: the rest are stopped, and this rejects. */
  static async run(signal: AbortSignal, main: (tasks: TaskGroup) => unknown): Promise<void> {
    const running = new Set<Promise<unknown>>();
    const failures: unknown[] = [];
    const root: TaskGroup = new TaskGroup(signal, (task, owner) => {
      const tracked = task
        .catch((error: unknown) => {
          if (owner.aborted) return;
          failures.push(error);
          root.stop();
        })
        .finally(() => running.delete(tracked));
      running.add(tracked);
    });
    root.spawn(async () => await main(root));
    while (running.size > 0) await Promise.all(running);
    root.stop();
    if (failures.length > 0) throw failures[0];
  }

  spawn(task: (signal: AbortSignal) => Promise<unknown>): void {
    this.#track(task(this.signal), this.signal);
  }

  child(): TaskGroup {
    return new TaskGroup(this.signal, this.#track);
  }

  /** A child that also stops with `other`. */
  childWithin(other: TaskGroup): TaskGroup {
    const child = this.child();
    const stop = () => child.stop();
    other.onStop(stop);
    child.onStop(() => other.signal.removeEventListener("abort", stop));
    return child;
  }

  onStop(cleanUp: () => unknown): void {
    if (this.signal.aborted) cleanUp();
    else this.signal.addEventListener("abort", cleanUp, { once: true });
  }

  /** Has the item in the set until this stops. */
  keepIn<T>(set: Set<T>, item: T): void {
    set.add(item);
    this.onStop(() => set.delete(item));
  }

  stop(): void {
    this.#controller.abort("stopped");
  }
}

import type { Priority, WorkQueue } from "@fedkit/wait-utils";
import type { Clock } from "../../runtime/clock.js";
import type { Context } from "../../runtime/context.js";
import { startQueue } from "../../runtime/queue.js";
import type { TaskGroup } from "../../runtime/task-group.js";

export type Enqueue = (key: string, priority: Priority, delayMs?: number) => void;
type Handler = (key: string, priority: Priority) => unknown;

/** This many members keep the controller's one thread busy. More requests in flight only cost connections and memory. */
const membersAtFullConcurrency = 25;
const leastConcurrency = 4;
/** How long the list of one type may delay that of the next. */
const longestOpeningMs = 2000;

/** All work for one member, of every type. Its limit is the member's own, so a slow member delays no other. */
export class MemberQueue {
  readonly #queue: WorkQueue;
  readonly #handlers = new Map<string, Handler>();
  readonly #clock: Clock;
  #lastOpening: Promise<void> = Promise.resolve();

  constructor(tasks: TaskGroup, context: Context, cluster: string, fleetSize: () => number) {
    const concurrency = () => {
      const most = context.settings.current.memberConcurrency;
      const share = Math.floor((most * membersAtFullConcurrency) / fleetSize());
      return Math.min(most, Math.max(leastConcurrency, share));
    };
    this.#clock = context.clock;
    this.#queue = startQueue(tasks, context, {
      name: `member:${cluster}`,
      concurrency,
      handle: (task, priority) => {
        const space = task.indexOf(" ");
        return this.#handlers.get(task.slice(0, space))?.(task.slice(space + 1), priority);
      },
    });
  }

  /** Handles one type's keys until the task group stops. */
  open(tasks: TaskGroup, typeName: string, handle: Handler): Enqueue {
    this.#handlers.set(typeName, handle);
    tasks.onStop(() => this.#handlers.delete(typeName));
    return (key, priority, delayMs = 0) => this.#queue.addAfter(`${typeName} ${key}`, delayMs, priority);
  }

  /**
   * Resolves when it is a cache's turn to start. Each needs a connection, and if a whole fleet's were made at once,
   * their handshakes would outlast the probes' deadline.
   */
  turnToOpen(whenOpen: () => Promise<unknown>): Promise<void> {
    const turn = this.#lastOpening;
    this.#lastOpening = turn.then(
      () =>
        new Promise((resolve) => {
          const stopTimer = this.#clock.startTimer(resolve, longestOpeningMs);
          const next = () => {
            stopTimer();
            resolve();
          };
          whenOpen().then(next, next);
        }),
    );
    return turn;
  }
}

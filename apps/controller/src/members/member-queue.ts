import type { Priority, WorkQueue } from "@fedkit/wait-utils";
import type { Context } from "../runtime/context.js";
import { startQueue, type QueueOptions } from "../runtime/queue.js";
import type { TaskGroup } from "../runtime/task-group.js";

export type Enqueue = (key: string, priority: Priority, delayMs?: number) => void;

/** All work for one member, of every type. Its limit is the member's own, so a slow member holds up no other. */
export class MemberQueue {
  readonly #queue: WorkQueue;
  readonly #handlers = new Map<string, QueueOptions["handle"]>();

  constructor(tasks: TaskGroup, context: Context, cluster: string) {
    this.#queue = startQueue(tasks, context, {
      name: `member:${cluster}`,
      concurrency: () => context.settings.current.memberConcurrency,
      handle: (task, priority) => {
        const space = task.indexOf(" ");
        return this.#handlers.get(task.slice(0, space))?.(task.slice(space + 1), priority);
      },
    });
  }

  /** Handles one type's keys until the task group stops. */
  open(tasks: TaskGroup, typeName: string, handle: QueueOptions["handle"]): Enqueue {
    this.#handlers.set(typeName, handle);
    tasks.onStop(() => this.#handlers.delete(typeName));
    return (key, priority, delayMs = 0) => this.#queue.addAfter(`${typeName} ${key}`, delayMs, priority);
  }
}

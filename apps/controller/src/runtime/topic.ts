import type { TaskGroup } from "./task-group.js";

/** Listeners that leave when their task group stops. */
export class Topic<Message = void> {
  readonly #listeners = new Set<(message: Message) => void>();

  subscribe(tasks: TaskGroup, listener: (message: Message) => void): void {
    tasks.keepIn(this.#listeners, listener);
  }

  publish(message: Message): void {
    for (const listener of this.#listeners) listener(message);
  }
}

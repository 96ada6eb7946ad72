import { jsonEqual } from "@fedkit/kube-client";
import type { TaskGroup } from "./task-group.js";

/** Keeps one thing running, and restarts it when what it was built from changes. */
export class Supervisor<T> {
  readonly #parent: TaskGroup;
  #running: { inputs: unknown; tasks: TaskGroup; value: T } | undefined;

  constructor(parent: TaskGroup) {
    this.#parent = parent;
  }

  get value(): T | undefined {
    return this.#running?.value;
  }

  /** `inputs` are compared as JSON, and `undefined` stops it. Returns whether anything changed. */
  ensure<Inputs>(inputs: Inputs | undefined, start: (tasks: TaskGroup, inputs: Inputs) => T): boolean {
    if (jsonEqual(inputs, this.#running?.inputs)) return false;
    this.#running?.tasks.stop();
    this.#running = undefined;
    if (inputs !== undefined) {
      const tasks = this.#parent.child();
      this.#running = { inputs, tasks, value: start(tasks, inputs) };
    }
    return true;
  }
}

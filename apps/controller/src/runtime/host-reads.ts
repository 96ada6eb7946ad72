import { isNotFound } from "@fedkit/kube-client";
import type { TaskGroup } from "./task-group.js";

interface Read {
  readonly synced?: boolean;
  readonly error: Error | undefined;
}

/** Everything that the loops must be able to read from the host. The controller is ready only while they can. */
export class HostReads {
  readonly #reads = new Map<Read, { isPrerequisite: boolean }>();

  /** Nothing can run until this one has synced. */
  require(tasks: TaskGroup, read: Read): void {
    this.#add(tasks, read, true);
  }

  /** One part of the work needs this one. If the host lacks its type, there are no objects to be missed. */
  expect(tasks: TaskGroup, read: Read): void {
    this.#add(tasks, read, false);
  }

  get problem(): string | undefined {
    const reads = [...this.#reads];
    const [failing] =
      reads.find(([{ error }, { isPrerequisite }]) => error && (isPrerequisite || !isNotFound(error))) ?? [];
    if (failing?.error) return `The host can't be watched: ${failing.error.message}`;
    return reads.some(([{ synced }, { isPrerequisite }]) => isPrerequisite && !synced)
      ? "Reading the host"
      : undefined;
  }

  #add(tasks: TaskGroup, read: Read, isPrerequisite: boolean) {
    this.#reads.set(read, { isPrerequisite });
    tasks.onStop(() => this.#reads.delete(read));
  }
}

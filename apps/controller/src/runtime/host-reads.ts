import { isNotFound } from "@fedkit/kube-client";
import type { TaskGroup } from "./task-group.js";

interface Read {
  readonly synced?: boolean;
  readonly error: Error | undefined;
}

/** Everything that the loops must be able to read from the host. The controller is ready only while they can. */
export class HostReads {
  readonly #reads = new Set<{ read: Read; isPrerequisite: boolean }>();

  /** Nothing can run until this one has synced. */
  require(tasks: TaskGroup, read: Read): void {
    tasks.keepIn(this.#reads, { read, isPrerequisite: true });
  }

  /** One part of the work needs this one. If the host lacks its type, there are no objects to be missed. */
  expect(tasks: TaskGroup, read: Read): void {
    tasks.keepIn(this.#reads, { read, isPrerequisite: false });
  }

  get problem(): string | undefined {
    for (const { read, isPrerequisite } of this.#reads)
      if (read.error && (isPrerequisite || !isNotFound(read.error)))
        return `The host can't be watched: ${read.error.message}`;
    const isReading = [...this.#reads].some(({ read, isPrerequisite }) => isPrerequisite && !read.synced);
    return isReading ? "Reading the host" : undefined;
  }
}

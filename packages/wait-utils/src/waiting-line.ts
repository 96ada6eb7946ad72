export type Priority = "urgent" | "normal" | "background";

const priorities: readonly Priority[] = ["urgent", "normal", "background"];

export function checkPriority(priority: Priority): void {
  if (!priorities.includes(priority))
    throw new TypeError(`The argument "priority" must be one of ${priorities.join(", ")}.`);
}

export function higherPriority(a: Priority, b: Priority | undefined): Priority {
  return b && priorities.indexOf(b) < priorities.indexOf(a) ? b : a;
}

/** Distinct keys, first in first out within each priority. */
export class WaitingLine<Key> {
  readonly #priorityOf = new Map<Key, Priority>();
  readonly #lines = { urgent: newLine<Key>(), normal: newLine<Key>(), background: newLine<Key>() };

  get size(): number {
    return this.#priorityOf.size;
  }

  keys(): Iterable<Key> {
    return this.#priorityOf.keys();
  }

  /** A key that already waits keeps its place, unless this raises its priority. */
  add(key: Key, priority: Priority): void {
    const present = this.#priorityOf.get(key);
    if (higherPriority(priority, present) === present) return;
    if (present) this.#lines[present].keys.delete(key);
    this.#priorityOf.set(key, priority);
    this.#lines[priority].keys.add(key);
  }

  take(): { key: Key; priority: Priority } | undefined {
    const priority = priorities.find((candidate) => this.#lines[candidate].keys.size > 0);
    if (!priority) return undefined;
    const { keys, cursor } = this.#lines[priority];
    const key = cursor.next().value as Key;
    keys.delete(key);
    this.#priorityOf.delete(key);
    return { key, priority };
  }
}

/** The cursor is kept, since a new one would step over every deleted entry and make draining quadratic. */
function newLine<Key>() {
  const keys = new Set<Key>();
  return { keys, cursor: keys.values() };
}

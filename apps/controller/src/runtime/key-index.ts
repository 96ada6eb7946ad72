const none: ReadonlySet<never> = new Set();

/** Finds keys by the tags that they are filed under. */
export class KeyIndex<Key = string> {
  readonly #keysByTag = new Map<string, Set<Key>>();
  readonly #tagsByKey = new Map<Key, readonly string[]>();

  /** Replaces the key's tags. With none, the key is forgotten. */
  set(key: Key, tags: readonly string[]): void {
    const old = this.#tagsByKey.get(key) ?? [];
    if (old.length === tags.length && old.every((tag, index) => tag === tags[index])) return;
    for (const tag of old) {
      const keys = this.#keysByTag.get(tag);
      if (keys?.delete(key) && keys.size === 0) this.#keysByTag.delete(tag);
    }
    for (const tag of tags) this.#keysByTag.set(tag, (this.#keysByTag.get(tag) ?? new Set<Key>()).add(key));
    if (tags.length > 0) this.#tagsByKey.set(key, tags);
    else this.#tagsByKey.delete(key);
  }

  keys(tag: string): ReadonlySet<Key> {
    return this.#keysByTag.get(tag) ?? none;
  }

  tags(): Iterable<string> {
    return this.#keysByTag.keys();
  }
}

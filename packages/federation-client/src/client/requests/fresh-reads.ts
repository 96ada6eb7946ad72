interface Turn<T> {
  /** Settles when the read that has started last is over. */
  running: Promise<unknown>;
  next?: Promise<T> | undefined;
}

/** Reads whose answer is always newer than the call. Calls for one key that overlap share a request. */
export class FreshReads<T> {
  readonly #ask: (key: string) => Promise<T>;
  readonly #turns = new Map<string, Turn<T>>();

  constructor(ask: (key: string) => Promise<T>) {
    this.#ask = ask;
  }

  read(key = ""): Promise<T> {
    const turn = this.#turns.get(key) ?? { running: Promise.resolve() };
    this.#turns.set(key, turn);
    return (turn.next ??= turn.running.then(() => {
      turn.next = undefined;
      const answer = this.#ask(key);
      turn.running = answer
        .catch(() => undefined)
        .then(() => turn.next === undefined && this.#turns.delete(key));
      return answer;
    }));
  }
}

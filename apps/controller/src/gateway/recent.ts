const freshForMs = 1000;

/** A value that is read at most once a second, however many strangers cause it to be asked for. */
export class Recent<T> {
  readonly #read: () => Promise<T>;
  #last: { value: Promise<T>; untilMs: number } | undefined;

  constructor(read: () => Promise<T>) {
    this.#read = read;
  }

  get(): Promise<T> {
    if (this.#last && performance.now() < this.#last.untilMs) return this.#last.value;
    return this.set(this.#read());
  }

  /** For a value that our own write yields. */
  set(value: Promise<T>): Promise<T> {
    const last = (this.#last = { value, untilMs: Infinity });
    const age = () => (last.untilMs = performance.now() + freshForMs);
    value.then(age, age);
    return value;
  }
}

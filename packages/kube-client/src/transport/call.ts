import { CancelledError } from "@fedkit/wait-utils";

/** The deadline and cancellation of one request. An AbortController for each would cost as much as sending it. */
export class Call {
  readonly #signal: AbortSignal | undefined;
  readonly #deadline: NodeJS.Timeout | undefined;
  readonly #cancel = () => this.#cutShort(new CancelledError(this.#signal?.reason));
  #isTimed = true;
  #failure: Error | undefined;
  #reject: ((failure: Error) => void) | undefined;
  #stopWork: ((failure?: Error) => void) | undefined;

  /** `onTimeout` gives the error to fail with. */
  constructor(signal: AbortSignal | undefined, timeoutMs: number, onTimeout: () => Error) {
    this.#signal = signal;
    if (Number.isFinite(timeoutMs)) {
      this.#deadline = setTimeout(() => {
        if (this.#isTimed) this.#cutShort(onTimeout());
      }, timeoutMs);
    }
    if (signal?.aborted) this.#cancel();
    else signal?.addEventListener("abort", this.#cancel);
  }

  /** Why the call was cut short, if it was. */
  get failure(): Error | undefined {
    return this.#failure;
  }

  /** Takes the next step, unless the call is over. `stop` is called if it is cut short or ends before another step. */
  step<T>(start: () => Promise<T>, stop?: (failure?: Error) => void): Promise<T> {
    if (this.#failure) return Promise.reject(this.#failure);
    return new Promise((resolve, reject) => {
      this.#reject = reject;
      this.#stopWork = stop;
      start().then(resolve, reject);
    });
  }

  /** A step that may take any time. The deadline starts over after it. */
  async untimedStep<T>(start: () => Promise<T>): Promise<T> {
    this.#isTimed = false;
    const result = await this.step(start);
    this.#isTimed = true;
    this.#deadline?.refresh();
    return result;
  }

  pause(durationMs: number): Promise<void> {
    let timer: NodeJS.Timeout;
    return this.step(
      () => new Promise((resolve) => (timer = setTimeout(resolve, durationMs))),
      () => clearTimeout(timer),
    );
  }

  end(): void {
    clearTimeout(this.#deadline);
    this.#signal?.removeEventListener("abort", this.#cancel);
    this.#stopWork?.();
  }

  #cutShort(failure: Error) {
    this.#failure ??= failure;
    this.#reject?.(failure);
    this.#stopWork?.(failure);
  }
}

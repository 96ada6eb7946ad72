import { checkArguments } from "./arguments.js";

/** A duration in [durationMs, durationMs * (1 + factor)). A factor of 0 adds nothing. */
export function jitter(durationMs: number, factor = 1, random: () => number = Math.random): number {
  return durationMs * (1 + Math.max(0, factor) * random());
}

export interface BackoffOptions {
  /** The first delay. Default 500. */
  initialMs?: number;
  /** Growth per step. Default 2. */
  factor?: number;
  /** Delays stop growing here; reaching it never ends a retry loop. Jitter comes on top. Default 30,000. */
  maxMs?: number;
  /** See `jitter`. Default 0.1. */
  jitter?: number;
}

/** An endless series of growing delays. */
export class Backoff {
  readonly #options: BackoffOptions;
  #steps = 0;

  constructor(options: BackoffOptions = {}) {
    checkArguments(
      { options },
      { options: { "initialMs?": "number", "factor?": "number", "maxMs?": "number" } },
    );
    this.#options = options;
  }

  /** The next delay in milliseconds. */
  next(): number {
    const { initialMs = 500, factor = 2, maxMs = 30_000 } = this.#options;
    const delayMs = initialMs && Math.min(maxMs, initialMs * factor ** this.#steps++);
    return jitter(delayMs, this.#options.jitter ?? 0.1);
  }

  reset(): void {
    this.#steps = 0;
  }
}

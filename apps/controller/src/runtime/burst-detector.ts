import type { Clock } from "./clock.js";

const windowMs = 500;
/** New objects and copies within the window that make a burst. */
const threshold = 25;

/** Tells when new objects arrive so fast that bookkeeping would take the servers' time from their copies. */
export class BurstDetector {
  readonly #clock: Clock;
  /** The times of the latest steps, oldest first. */
  readonly #steps: number[] = [];

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get isOn(): boolean {
    const [oldest = -Infinity] = this.#steps;
    return this.#steps.length === threshold && this.#clock.now() - oldest < windowMs;
  }

  /** For finished work alone, so that a frozen member's backlog delays nothing. */
  noteStep(): void {
    if (this.#steps.push(this.#clock.now()) > threshold) this.#steps.shift();
  }
}

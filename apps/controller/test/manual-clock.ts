import { setImmediate } from "node:timers/promises";

const startDate = Date.parse("2030-01-01T00:00:00Z");

/** Time that passes only when a test says so. */
export class ManualClock {
  #nowMs = 0;
  #timers = new Set();
  #steps = 0;

  now = () => this.#nowMs;
  date = () => startDate + this.#nowMs;

  startTimer = (callback, delayMs) => {
    const timer = { callback, dueAt: this.#nowMs + delayMs };
    this.#timers.add(timer);
    return () => this.#timers.delete(timer);
  };

  /** Tells `settle` that work is still going on. */
  noteStep() {
    this.#steps++;
  }

  /** Resolves once all work has ended or is waiting for a timer. */
  async settle() {
    for (let quietTurns = 0, steps; quietTurns < 5; quietTurns = steps === this.#steps ? quietTurns + 1 : 0) {
      steps = this.#steps;
      await setImmediate();
    }
  }

  async advance(durationMs) {
    const until = this.#nowMs + durationMs;
    for (;;) {
      await this.settle();
      const [next] = [...this.#timers]
        .filter(({ dueAt }) => dueAt <= until)
        .sort((a, b) => a.dueAt - b.dueAt);
      if (!next) break;
      this.#timers.delete(next);
      this.#nowMs = Math.max(this.#nowMs, next.dueAt);
      next.callback();
    }
    this.#nowMs = until;
  }
}

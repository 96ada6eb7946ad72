import { jitter } from "./backoff.js";
import { sleep } from "./cancellation.js";
import { systemClock, type Clock } from "./clock.js";

export interface RepeatOptions {
  /** A function is asked again before each pause. */
  periodMs: number | (() => number);
  signal: AbortSignal;
  /** See `jitter`. Default 0. */
  jitter?: number;
  /** Whether the period runs from the end of a run or from its start. Default "end". */
  from?: "start" | "end";
  clock?: Clock;
}

/** Runs `task` now and then every period. Resolves when the signal aborts; rejects if the task does. */
export async function repeat(task: () => unknown, options: RepeatOptions): Promise<void> {
  const { periodMs, signal, from = "end", clock = systemClock } = options;
  while (!signal.aborted) {
    const startedAt = clock.now();
    await task();
    const pauseMs = jitter(typeof periodMs === "number" ? periodMs : periodMs(), options.jitter ?? 0);
    const spentMs = from === "start" ? clock.now() - startedAt : 0;
    await sleep(pauseMs - spentMs, { signal, clock }).catch(() => undefined);
  }
}

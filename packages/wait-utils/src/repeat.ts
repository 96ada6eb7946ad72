import { checkArguments } from "./arguments.js";
import { jitter } from "./backoff.js";
import { CancelledError, sleep } from "./cancellation.js";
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
  const period =
    typeof (options as RepeatOptions | undefined)?.periodMs === "function" ? "function" : "number";
  checkArguments(
    { task, options },
    { task: "function", options: { periodMs: period, signal: "AbortSignal" } },
  );
  const { periodMs, signal, from = "end", clock = systemClock } = options;
  while (!signal.aborted) {
    const startedAt = clock.now();
    await task();
    const pauseMs = jitter(typeof periodMs === "number" ? periodMs : periodMs(), options.jitter ?? 0);
    const spentMs = from === "start" ? clock.now() - startedAt : 0;
    await sleep(pauseMs - spentMs, { signal, clock }).catch((error: unknown) => {
      if (!(error instanceof CancelledError)) throw error;
    });
  }
}

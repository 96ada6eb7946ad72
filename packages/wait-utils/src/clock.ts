/** A source of time. A test passes its own, and so never has to wait. */
export interface Clock {
  /** Milliseconds since some fixed moment. It never goes back. */
  now(): number;
  /** Calls back after `delayMs`, however long that is. Returns the function that calls it off. */
  startTimer(callback: () => void, delayMs: number): () => void;
}

/** Timers take a 32-bit delay, and fire at once on anything longer. */
const longestTimerMs = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => performance.now(),
  startTimer(callback, delayMs) {
    let timer: ReturnType<typeof setTimeout>;
    const arm = (leftMs: number) => {
      timer =
        leftMs > longestTimerMs
          ? setTimeout(arm, longestTimerMs, leftMs - longestTimerMs)
          : setTimeout(callback, Math.max(0, leftMs));
    };
    arm(delayMs);
    return () => clearTimeout(timer);
  },
};

import { checkArguments } from "./arguments.js";
import { CancelledError, abortable, childController, sleep, type Cancellable } from "./cancellation.js";
import { systemClock } from "./clock.js";

export interface WaitOptions<T = unknown> extends Cancellable {
  /** What is awaited, to complete "waiting for ...". */
  description?: string;
  /** From the start of one check to the start of the next. Checks never overlap. Default 100. */
  intervalMs?: number;
  /** Default 30,000. `Infinity` waits for good. */
  timeoutMs?: number;
  /** False waits one interval before the first check. Default true. */
  immediate?: boolean;
  /** Errors that mean "not yet". Any other ends the wait. */
  tolerate?: (error: unknown) => boolean;
  /** How a timeout prints the last value. Default: as JSON, cut short. Set it if values hold secrets. */
  describe?: (value: T) => string;
}

const optionShapes = {
  "intervalMs?": "number",
  "timeoutMs?": "number",
  "tolerate?": "function",
  "describe?": "function",
  "signal?": "AbortSignal",
} as const;

export class WaitTimeoutError extends Error {
  override readonly name = "WaitTimeoutError";
}

function asShortJson(value: unknown): string {
  const printable = (_key: string, item: unknown) => (typeof item === "bigint" ? item.toString() : item);
  try {
    const text = (JSON.stringify(value, printable) as string | undefined) ?? "undefined";
    return text.length > 500 ? `${text.slice(0, 500)}...` : text;
  } catch {
    return String(value);
  }
}

/**
 * Resolves with the first value read that matches. States between two reads can be missed.
 * `read` gets a signal that aborts on timeout or cancellation; a read that hangs delays neither.
 */
export function waitFor<T, Match extends T>(
  read: (signal: AbortSignal) => T | Promise<T>,
  matches: (value: T) => value is Match,
  options?: WaitOptions<T>,
): Promise<Match>;
export function waitFor<T>(
  read: (signal: AbortSignal) => T | Promise<T>,
  matches: (value: T) => boolean,
  options?: WaitOptions<T>,
): Promise<T>;
export async function waitFor<T>(
  read: (signal: AbortSignal) => T | Promise<T>,
  matches: (value: T) => boolean,
  options: WaitOptions<T> = {},
): Promise<T> {
  checkArguments(
    { read, matches, options },
    { read: "function", matches: "function", options: optionShapes },
  );
  const { description = "the condition", intervalMs = 100, timeoutMs = 30_000, immediate = true } = options;
  const { tolerate, describe = asShortJson } = options;
  const waiting = childController(options.signal);
  const { signal } = waiting;
  const stopTimer = systemClock.startTimer(() => waiting.abort(), timeoutMs);
  let last: { value: T } | { error: unknown } | undefined;

  try {
    if (!immediate) await sleep(intervalMs, { signal });
    for (;;) {
      signal.throwIfAborted();
      const startedAt = performance.now();
      try {
        last = { value: await abortable(Promise.resolve(read(signal)), { signal }) };
        if (matches(last.value)) return last.value;
      } catch (error) {
        if (signal.aborted || !tolerate?.(error)) throw error;
        last = { error };
      }
      await sleep(startedAt + intervalMs - performance.now(), { signal });
    }
  } catch (error) {
    if (options.signal?.aborted) throw new CancelledError(options.signal.reason);
    if (!signal.aborted) throw error;
    const summary = `Timed out after ${timeoutMs} ms waiting for ${description}`;
    if (!last) throw new WaitTimeoutError(`${summary}; no check finished`);
    const lastSeen = "error" in last ? String(last.error) : describe(last.value);
    throw new WaitTimeoutError(`${summary}; last seen: ${lastSeen}`);
  } finally {
    stopTimer();
    waiting.abort();
  }
}

type NotYet = false | null | undefined;

/** Resolves with the first result of `check` other than `false`, `null` and `undefined`. */
export async function poll<T>(
  check: (signal: AbortSignal) => T | NotYet | Promise<T | NotYet>,
  options?: WaitOptions,
): Promise<T> {
  checkArguments({ check }, { check: "function" });
  const isResult = (value: T | NotYet): value is T =>
    value !== false && value !== null && value !== undefined;
  return waitFor<T | NotYet, T>(check, isResult, options);
}

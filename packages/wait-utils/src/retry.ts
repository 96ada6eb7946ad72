import { checkArguments } from "./arguments.js";
import { Backoff, type BackoffOptions } from "./backoff.js";
import { CancelledError, sleep, type Cancellable } from "./cancellation.js";

export interface RetryOptions extends BackoffOptions, Cancellable {
  /** The most calls to make, including the first. Default 5. */
  attempts?: number;
  /** Whether an error is worth another attempt. By default every error is. */
  retriable?: (error: unknown) => boolean;
  /** Called after each failed attempt, including the last. If it throws, the retries end with its error. */
  onFailedAttempt?: ((failure: FailedAttempt) => unknown) | undefined;
}

export interface FailedAttempt {
  error: unknown;
  /** The first attempt is number 1. */
  attempt: number;
  /** The pause before the next attempt, or `undefined` if there will be none. */
  delayMs: number | undefined;
}

const optionShapes = {
  "attempts?": "number",
  "retriable?": "function",
  "onFailedAttempt?": "function",
  "signal?": "AbortSignal",
} as const;

/** Calls `operation` until it succeeds. When attempts run out, rejects with its last error. */
export async function retry<T>(
  operation: (attempt: number) => T | Promise<T>,
  options: RetryOptions = {},
): Promise<T> {
  checkArguments({ operation, options }, { operation: "function", options: optionShapes });
  const { attempts = 5, retriable = () => true, onFailedAttempt, signal } = options;
  const backoff = new Backoff(options);
  for (let attempt = 1; ; attempt++) {
    if (signal?.aborted) throw new CancelledError(signal.reason);
    try {
      return await operation(attempt);
    } catch (error) {
      const delayMs = attempt < attempts && retriable(error) ? backoff.next() : undefined;
      await onFailedAttempt?.({ error, attempt, delayMs });
      if (delayMs === undefined) throw error;
      await sleep(delayMs, { signal });
    }
  }
}

/** The Status reason, on the error itself (kube-client) or in its JSON body (@kubernetes/client-node). */
function statusReason(error: unknown): unknown {
  if (typeof error !== "object" || error === null) return undefined;
  if ("reason" in error) return error.reason;
  if (!("body" in error)) return undefined;
  try {
    return statusReason(typeof error.body === "string" ? JSON.parse(error.body) : error.body);
  } catch {
    return undefined;
  }
}

/**
 * Retries a read-modify-write while Kubernetes answers `Conflict`; `AlreadyExists` is not a conflict.
 * `operation` must read the object again each time. Defaults: 10 attempts, from 10 ms up to 1 s apart.
 */
export function retryOnConflict<T>(
  operation: (attempt: number) => T | Promise<T>,
  options: Omit<RetryOptions, "retriable"> = {},
): Promise<T> {
  const retriable = (error: unknown) => statusReason(error) === "Conflict";
  return retry(operation, { attempts: 10, initialMs: 10, maxMs: 500, jitter: 1, ...options, retriable });
}

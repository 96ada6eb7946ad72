import { checkArguments } from "./arguments.js";
import { systemClock, type Clock } from "./clock.js";

export interface Cancellable {
  signal?: AbortSignal | undefined;
}

/** The caller's signal ended the work. `cause` is the signal's reason. */
export class CancelledError extends Error {
  override readonly name = "CancelledError";

  constructor(cause?: unknown) {
    super("The operation was cancelled", { cause });
  }
}

/** Settles as `promise` does, or rejects as soon as the signal aborts. The work itself is not stopped. */
export function abortable<T>(promise: Promise<T>, { signal }: Cancellable = {}): Promise<T> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const cancel = () => reject(new CancelledError(signal.reason));
    if (signal.aborted) cancel();
    else signal.addEventListener("abort", cancel);
    void promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", cancel));
  });
}

export async function sleep(
  durationMs: number,
  options: Cancellable & { clock?: Clock | undefined } = {},
): Promise<void> {
  checkArguments({ durationMs, options }, { durationMs: "number", options: { "signal?": "AbortSignal" } });
  const { clock = systemClock } = options;
  let stopTimer: (() => void) | undefined;
  try {
    await abortable(
      new Promise<void>((resolve) => (stopTimer = clock.startTimer(resolve, durationMs))),
      options,
    );
  } finally {
    stopTimer?.();
  }
}

/**
 * A controller that also aborts when `parent` does. Abort it once its work is over: that unhooks it from the
 * parent, which `AbortSignal.any` on Node 20 never does.
 */
export function childController(parent: AbortSignal | undefined): AbortController {
  const child = new AbortController();
  if (parent?.aborted) child.abort(parent.reason);
  else if (parent) {
    const follow = () => child.abort(parent.reason);
    parent.addEventListener("abort", follow);
    child.signal.addEventListener("abort", () => parent.removeEventListener("abort", follow));
  }
  return child;
}

/**
 * A signal that aborts with `parent`, or after that long. On Node 20, `AbortSignal.any` lets a timeout's signal be
 * collected as garbage, and then it never fires.
 */
export function withTimeLimit(parent: AbortSignal | undefined, durationMs: number): AbortSignal {
  const [child, deadline] = [childController(parent), AbortSignal.timeout(durationMs)];
  deadline.addEventListener("abort", () => child.abort(deadline.reason));
  return child.signal;
}

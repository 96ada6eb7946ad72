export { Backoff, jitter, type BackoffOptions } from "./backoff.js";
export {
  cappedLimiter,
  defaultLimiter,
  exponentialLimiter,
  fastSlowLimiter,
  slowestOf,
  tokenBucket,
  type RateLimiter,
} from "./rate-limiters.js";
export { repeat, type RepeatOptions } from "./repeat.js";
export { retry, retryOnConflict, type FailedAttempt, type RetryOptions } from "./retry.js";
export {
  CancelledError,
  abortable,
  childController,
  withTimeLimit,
  sleep,
  type Cancellable,
} from "./cancellation.js";
export { systemClock, type Clock } from "./clock.js";
export { WaitTimeoutError, poll, waitFor, type WaitOptions } from "./wait-for.js";
export type { Priority } from "./waiting-line.js";
export { WorkQueue, type RunOptions } from "./work-queue.js";

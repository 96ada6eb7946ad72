import { checkArguments } from "./arguments.js";
import { jitter } from "./backoff.js";
import { systemClock, type Clock } from "./clock.js";

export interface RateLimiter<Key = unknown> {
  /** Counts one more try of `key`, and says how many milliseconds it should wait. */
  delay(key: Key): number;
  forget(key: Key): void;
}

function perKey<Key>(delayAfter: (earlierTries: number) => number): RateLimiter<Key> {
  const tries = new Map<Key, number>();
  return {
    delay(key) {
      const earlier = tries.get(key) ?? 0;
      tries.set(key, earlier + 1);
      return delayAfter(earlier);
    },
    forget: (key) => void tries.delete(key),
  };
}

/** Doubles each key's delay. Here `maxMs` bounds the jitter too. */
export function exponentialLimiter<Key>({
  initialMs = 1,
  maxMs = 1_000_000,
  jitter: jitterFactor = 0,
} = {}): RateLimiter<Key> {
  return perKey((tries) => initialMs && Math.min(maxMs, jitter(initialMs * 2 ** tries, jitterFactor)));
}

/** A key's first `fastTries` delays are short, the rest long. */
export function fastSlowLimiter<Key>(options: {
  fastMs: number;
  slowMs: number;
  fastTries: number;
}): RateLimiter<Key> {
  checkArguments({ options }, { options: { fastMs: "number", slowMs: "number", fastTries: "number" } });
  return perKey((tries) => (tries < options.fastTries ? options.fastMs : options.slowMs));
}

/** One bucket for all keys. It starts full, and each delay reserves a token. */
export function tokenBucket(options: { perSecond: number; burst: number; clock?: Clock }): RateLimiter {
  checkArguments({ options }, { options: { perSecond: "number", burst: "number" } });
  const { perSecond, burst, clock = systemClock } = options;
  if (!(perSecond > 0)) throw new RangeError(`perSecond must be above 0, not ${perSecond}`);
  let tokens = burst;
  let filledAt = clock.now();
  return {
    delay() {
      const now = clock.now();
      tokens = Math.min(burst, tokens + ((now - filledAt) * perSecond) / 1000) - 1;
      filledAt = now;
      return Math.max(0, (-tokens * 1000) / perSecond);
    },
    forget: () => undefined,
  };
}

/** Asks every limiter and takes the longest delay. */
export function slowestOf<Key>(...limiters: RateLimiter<Key>[]): RateLimiter<Key> {
  checkArguments({ limiters }, { limiters: [{ delay: "function" }] });
  return {
    delay: (key) => Math.max(0, ...limiters.map((limiter) => limiter.delay(key))),
    forget: (key) => limiters.forEach((limiter) => limiter.forget(key)),
  };
}

export function cappedLimiter<Key>(limiter: RateLimiter<Key>, options: { maxMs: number }): RateLimiter<Key> {
  checkArguments({ limiter, options }, { limiter: { delay: "function" }, options: { maxMs: "number" } });
  return { ...slowestOf(limiter), delay: (key) => Math.min(options.maxMs, limiter.delay(key)) };
}

/** Kubernetes' controller default: 5 ms doubling to 1,000 s per key, and 10 a second overall after 100. */
export function defaultLimiter<Key>(): RateLimiter<Key> {
  return slowestOf<Key>(exponentialLimiter({ initialMs: 5 }), tokenBucket({ perSecond: 10, burst: 100 }));
}

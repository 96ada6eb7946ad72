import fc from "fast-check";
import { afterEach, describe, expect, it, vi } from "vitest";
import {
  Backoff,
  CancelledError,
  cappedLimiter,
  defaultLimiter,
  exponentialLimiter,
  fastSlowLimiter,
  jitter,
  retry,
  retryOnConflict,
  tokenBucket,
} from "./index.js";

afterEach(() => void vi.useRealTimers());
const times = (count, next) => Array.from({ length: count }, () => next());

it("jitters within [d, d + factor * d]", () => {
  const unit = fc.double({ min: 0, max: 1, noNaN: true });
  const property = fc.property(fc.nat(), unit, unit, (duration, factor, random) => {
    const jittered = jitter(duration, factor, () => random);
    return jittered >= duration && jittered <= duration * (1 + factor);
  });
  expect(fc.check(property, { seed: 1 }).failed).toBe(false);
});

describe("Backoff", () => {
  it("grows to its cap and stays there", () => {
    const backoff = new Backoff({ initialMs: 10, factor: 5, maxMs: 300, jitter: 0 });
    expect(times(5, () => backoff.next())).toEqual([10, 50, 250, 300, 300]);
  });
});

describe("retry", () => {
  it("rejects with the last error when attempts run out", async () => {
    const failing = (attempt) => Promise.reject(new Error(`try ${attempt}`));
    await expect(retry(failing, { attempts: 3, initialMs: 0 })).rejects.toThrow("try 3");
  });

  it("stops between attempts when cancelled", async () => {
    const stop = new AbortController();
    const failing = () => {
      stop.abort();
      throw new Error("down");
    };
    await expect(retry(failing, { signal: stop.signal })).rejects.toThrow(CancelledError);
  });

  it.each([
    [{ reason: "Conflict" }, 3],
    [{ code: 409, body: '{"reason":"Conflict"}' }, 3],
    [{ code: 409, reason: "AlreadyExists" }, 1],
    [{ body: "<html>" }, 1],
  ])("on conflict only: %j is tried %i times", async (error, calls) => {
    const operation = vi.fn().mockRejectedValue(error);
    await expect(retryOnConflict(operation, { attempts: 3, initialMs: 0 })).rejects.toBe(error);
    expect(operation).toHaveBeenCalledTimes(calls);
  });
});

describe("rate limiters", () => {
  it("doubles per key until the key is forgotten", () => {
    const limiter = exponentialLimiter({ initialMs: 5, maxMs: 15 });
    expect(times(3, () => limiter.delay("a"))).toEqual([5, 10, 15]);
    expect(limiter.delay("b")).toBe(5);
    limiter.forget("a");
    expect(limiter.delay("a")).toBe(5);
  });

  it("shares a bucket among keys and refills it over time", () => {
    vi.useFakeTimers();
    const bucket = tokenBucket({ perSecond: 10, burst: 2 });
    expect(["a", "b", "c", "d"].map(bucket.delay)).toEqual([0, 0, 100, 200]);
    vi.advanceTimersByTime(60_000);
    expect(["a", "b", "c"].map(bucket.delay)).toEqual([0, 0, 100]);
  });

  it("switches from fast to slow, under a cap", () => {
    const limiter = cappedLimiter(fastSlowLimiter({ fastMs: 1, slowMs: 99, fastTries: 2 }), { maxMs: 50 });
    expect(times(3, () => limiter.delay("a"))).toEqual([1, 1, 50]);
  });

  it("by default takes the slower of key and bucket", () => {
    vi.useFakeTimers();
    const limiter = defaultLimiter();
    const delays = Array.from({ length: 101 }, (_, key) => limiter.delay(key));
    expect(delays.slice(-2)).toEqual([5, 100]);
  });
});

it("reports each failed attempt, with the pause that follows it", async () => {
  const failures = [];
  const fail = (attempt) => Promise.reject(`failure ${attempt}`);
  const options = { attempts: 3, initialMs: 1, jitter: 0, onFailedAttempt: (each) => failures.push(each) };
  await expect(retry(fail, options)).rejects.toBe("failure 3");
  await expect(retry(fail, { ...options, retriable: () => false })).rejects.toBe("failure 1");
  expect(failures).toEqual([
    { error: "failure 1", attempt: 1, delayMs: 1 },
    { error: "failure 2", attempt: 2, delayMs: 2 },
    { error: "failure 3", attempt: 3, delayMs: undefined },
    { error: "failure 1", attempt: 1, delayMs: undefined },
  ]);
  await expect(retry(fail, { onFailedAttempt: () => Promise.reject("enough") })).rejects.toBe("enough");
});

import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { CancelledError, WaitTimeoutError, poll, repeat, sleep, waitFor } from "./index.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => {
  expect(vi.getTimerCount()).toBe(0);
  vi.useRealTimers();
});

async function outcomeAfter(ms, promise) {
  const outcome = promise.catch((error) => error);
  await vi.advanceTimersByTimeAsync(ms);
  return outcome;
}

describe("waitFor", () => {
  it("checks at once, then at a fixed rate, and returns the match", async () => {
    const times = [];
    const read = async () => {
      times.push(performance.now());
      await sleep(30);
      return times.length;
    };
    expect(
      await outcomeAfter(
        300,
        waitFor(read, (count) => count === 3),
      ),
    ).toBe(3);
    expect(times.map((time) => time - times[0])).toEqual([0, 100, 200]);
  });

  it("can wait one interval first", async () => {
    const start = performance.now();
    const checkedAt = poll(() => performance.now() - start, { immediate: false, intervalMs: 70 });
    expect(await outcomeAfter(70, checkedAt)).toBe(70);
  });

  it("says on timeout what it awaited and last saw", async () => {
    const wait = waitFor(
      () => ({ ready: 1n }),
      () => false,
      { description: "two pods", timeoutMs: 500 },
    );
    const error = await outcomeAfter(500, wait);
    expect(error).toBeInstanceOf(WaitTimeoutError);
    expect(error.message).toBe('Timed out after 500 ms waiting for two pods; last seen: {"ready":"1"}');
  });

  it("times out and aborts a check that hangs", async () => {
    let checkSignal;
    const wait = poll((signal) => new Promise(() => (checkSignal = signal)), { timeoutMs: 50 });
    expect((await outcomeAfter(50, wait)).message).toContain("no check finished");
    expect(checkSignal.aborted).toBe(true);
  });

  it("reports cancellation as its own error, with the reason", async () => {
    const stop = new AbortController();
    setTimeout(() => stop.abort("shutdown"), 10_000);
    const error = await outcomeAfter(
      10_000,
      poll(() => false, { signal: stop.signal, timeoutMs: Infinity }),
    );
    expect(error).toBeInstanceOf(CancelledError);
    expect(error.cause).toBe("shutdown");
  });

  it("does not check when already cancelled", async () => {
    const check = vi.fn();
    await expect(poll(check, { signal: AbortSignal.abort() })).rejects.toThrow(CancelledError);
    expect(check).not.toHaveBeenCalled();
  });

  it("ends on an error unless it is tolerated", async () => {
    const refused = () => Promise.reject(new Error("refused"));
    await expect(poll(refused)).rejects.toThrow("refused");
    const error = await outcomeAfter(200, poll(refused, { tolerate: () => true, timeoutMs: 200 }));
    expect(error.message).toMatch(/last seen: Error: refused$/);
  });

  it("counts 0 and the empty string as results", async () => {
    expect([await poll(() => 0), await poll(() => "")]).toEqual([0, ""]);
  });
});

it("sleeps for longer than a 32-bit timer can", async () => {
  const woke = vi.fn();
  void sleep(2 ** 31 + 10).then(woke);
  await vi.advanceTimersByTimeAsync(2 ** 31);
  expect(woke).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(10);
  expect(woke).toHaveBeenCalled();
});

it.each([
  ["end", [0, 130, 260]],
  ["start", [0, 100, 200]],
])("repeats with the period counted from each run's %s", async (from, expected) => {
  const stop = new AbortController();
  const start = performance.now();
  const times = [];
  const task = () => {
    if (times.push(performance.now() - start) === 3) stop.abort();
    return sleep(30);
  };
  await outcomeAfter(1000, repeat(task, { periodMs: 100, from, signal: stop.signal }));
  expect(times).toEqual(expected);
});

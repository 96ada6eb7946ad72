import fc from "fast-check";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { WorkQueue, exponentialLimiter, sleep } from "./index.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function run(queue, handle = () => {}, options = {}) {
  const stop = new AbortController();
  const start = performance.now();
  const calls = [];
  const errors = [];
  const record = (key) => {
    calls.push(`${key}@${performance.now() - start}`);
    return handle(key);
  };
  const done = queue.run(record, { signal: stop.signal, onError: (error) => errors.push(error), ...options });
  return { calls, errors, done, stop: () => stop.abort() };
}

it("serves by priority, then in order, and each waiting key once", async () => {
  const queue = new WorkQueue();
  queue.add("resync", "background");
  for (const key of ["a", "b", "a", "c"]) queue.add(key);
  queue.add("c", "urgent");
  queue.add("b", "background");
  const { calls } = run(queue);
  await vi.advanceTimersByTimeAsync(0);
  expect(calls).toEqual(["c@0", "a@0", "b@0", "resync@0"]);
});

it("follows a concurrency that changes", async () => {
  const queue = new WorkQueue();
  for (const key of "abcd") queue.add(key);
  let limit = 1;
  const { calls } = run(queue, () => sleep(10), { concurrency: () => limit });
  await vi.advanceTimersByTimeAsync(15);
  limit = 2;
  await vi.advanceTimersByTimeAsync(100);
  expect(calls).toEqual(["a@0", "b@10", "c@20", "d@20"]);
});

it("keeps the earlier of two delayed adds", async () => {
  const queue = new WorkQueue();
  const { calls } = run(queue);
  for (const delay of [50, 20, 80]) queue.addAfter("a", delay);
  await vi.advanceTimersByTimeAsync(100);
  expect(calls).toEqual(["a@20"]);
});

it("retries a failure with backoff, which success resets", async () => {
  const queue = new WorkQueue({ limiter: exponentialLimiter({ initialMs: 10 }) });
  const failures = [true, true, false, true, false];
  const { calls, errors } = run(queue, () => failures.shift() && Promise.reject(new Error("no")));
  queue.add("a");
  await vi.advanceTimersByTimeAsync(100);
  queue.add("a");
  await vi.advanceTimersByTimeAsync(100);
  expect(calls).toEqual(["a@0", "a@10", "a@30", "a@100", "a@110"]);
  expect(errors).toHaveLength(3);
});

it("on stop, lets running work end and starts no more", async () => {
  const queue = new WorkQueue();
  const { calls, done, stop } = run(queue, () => sleep(50));
  queue.add("a");
  queue.add("b");
  queue.addAfter("c", 60_000);
  await vi.advanceTimersByTimeAsync(10);
  stop();
  expect(queue.longestRunningMs).toBe(10);
  await vi.advanceTimersByTimeAsync(40);
  await done;
  expect([calls, vi.getTimerCount()]).toEqual([["a@0"], 0]);
});

it("never overlaps a key, exceeds its concurrency or loses an add", async () => {
  const step = fc.record({
    key: fc.nat(4),
    pauseMs: fc.nat(6),
    priority: fc.constantFrom("urgent", "normal", "background"),
  });
  const property = fc.asyncProperty(
    fc.array(step),
    fc.integer({ min: 1, max: 3 }),
    async (steps, concurrency) => {
      const queue = new WorkQueue();
      const [running, unserved] = [new Set(), new Set()];
      const handle = async (key) => {
        expect(running.has(key)).toBe(false);
        expect(running.add(key).size).toBeLessThanOrEqual(concurrency);
        unserved.delete(key);
        await sleep(5);
        running.delete(key);
      };
      const { errors } = run(queue, handle, { concurrency });
      for (const { key, pauseMs, priority } of steps) {
        unserved.add(key);
        queue.add(key, priority);
        await vi.advanceTimersByTimeAsync(pauseMs);
      }
      await vi.advanceTimersByTimeAsync(1000);
      expect([errors, unserved.size]).toEqual([[], 0]);
    },
  );
  await fc.assert(property, { seed: 2 });
});

it("keeps a key's priority for a retry, and the higher of two delayed adds, by the clock that it is given", async () => {
  const timers = [];
  const clock = { now: () => 0, startTimer: (callback) => (timers.push(callback), () => {}) };
  const queue = new WorkQueue({ clock });
  const stop = new AbortController();
  const handled = [];
  const handle = (key, priority) => {
    if (handled.push(`${key} ${priority}`) === 1) throw new Error("Once");
    if (handled.length === 3) stop.abort();
  };
  queue.add("edit", "urgent");
  queue.addAfter("check", 10, "background");
  queue.addAfter("check", 20, "normal");
  await queue.run(handle, { signal: stop.signal, onError: () => timers.forEach((fire) => fire()) });
  expect(handled).toEqual(["edit urgent", "edit urgent", "check normal"]);
});

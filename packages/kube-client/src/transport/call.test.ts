import { expect, it, onTestFinished, vi } from "vitest";
import { Call } from "./call.js";

it("starts its deadline over after an untimed step", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const call = new Call(undefined, 1000, () => new Error("late"));
  await call.untimedStep(() => vi.advanceTimersByTimeAsync(60_000));
  vi.advanceTimersByTime(999);
  expect(call.failure).toBeUndefined();
  vi.advanceTimersByTime(1);
  expect(call.failure).toEqual(new Error("late"));
});

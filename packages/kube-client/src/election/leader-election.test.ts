import { abortable, sleep } from "@fedkit/wait-utils";
import { expect, it, onTestFinished, vi } from "vitest";
import { runElection } from "./leader-election.js";

it("keeps one term while each renewal takes most of the period", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const slowLock = { read: () => sleep(2000).then(() => ({ replace: () => sleep(2000) })) };
  const terms = [];
  const lead = (signal) => {
    terms.push(signal);
    return abortable(new Promise(() => {}), { signal }).catch(() => {});
  };
  const stop = new AbortController();
  const ended = runElection({ locks: [slowLock], lead, retryPeriodMs: 5000, signal: stop.signal });

  await vi.advanceTimersByTimeAsync(60_000);
  expect(terms.map(({ aborted }) => aborted)).toEqual([false]);
  stop.abort();
  await vi.runAllTimersAsync();
  await ended;
});

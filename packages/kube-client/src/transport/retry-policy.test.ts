import { expect, it, onTestFinished, vi } from "vitest";
import { pauseAfterFailure, pauseAfterRefusal } from "./retry-policy.js";

const reply = (statusCode, retryAfter) => ({ statusCode, headers: { "retry-after": retryAfter }, text: "" });

it.each([
  [429, undefined, 1000],
  [429, "0", 0],
  [503, "7", 7000],
  [500, "1", 1000],
  [504, "3600", 60_000],
  [503, "Thu, 01 Jan 2026 00:00:05 GMT", 5000],
  [503, undefined, undefined],
  [503, "soon", undefined],
  [403, "1", undefined],
])("after a %i with Retry-After %s, pauses for %s ms", (statusCode, retryAfter, expected) => {
  vi.setSystemTime("2026-01-01T00:00:00Z");
  onTestFinished(() => vi.useRealTimers());
  expect(pauseAfterRefusal(reply(statusCode, retryAfter), 1)).toBe(expected);
});

it("gives up after ten refusals", () => {
  expect([9, 10].map((attempt) => pauseAfterRefusal(reply(503, "1"), attempt))).toEqual([1000, undefined]);
});

it("repeats a read whose connection was dropped, but never a write", () => {
  expect(pauseAfterFailure({ code: "ECONNRESET" }, "GET", 1)).toBe(0);
  expect(pauseAfterFailure({ code: "ECONNRESET" }, "GET", 4)).toBeUndefined();
  expect(pauseAfterFailure({ code: "ECONNRESET" }, "POST", 1)).toBeUndefined();
  expect(pauseAfterFailure({ code: "ECONNREFUSED" }, "GET", 1)).toBeUndefined();
});

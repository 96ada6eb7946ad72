import { waitFor } from "@fedkit/wait-utils";
import { expect, vi } from "vitest";
import { patienceMs } from "./patience.js";

export { countWrites, settled } from "./counting.js";

/** An assertion that is retried until it holds. */
export const eventually = (read, timeout = patienceMs) => expect.poll(read, { timeout, interval: 100 });

/** As `eventually(read).toMatchObject(expected)`, for tests that run concurrently, which `expect.poll` can't tell apart. */
export const comesToMatch = (read, expected, interval = 100) =>
  vi.waitFor(async () => expect({ value: await read() }).toMatchObject({ value: expected }), {
    timeout: patienceMs,
    interval,
  });

/** Fails as soon as the value differs from `expected`. */
export async function stays(read, expected, forMs = 2500) {
  const until = performance.now() + forMs;
  const check = async () => expect(await read()).toEqual(expected);
  await waitFor(check, () => performance.now() >= until, { timeoutMs: forMs + patienceMs });
}

export const conditionOf = (object, type = "Propagation") =>
  object.status?.conditions?.find((condition) => condition.type === type);
export const entryOf = (object, cluster) => object.status?.clusters?.find(({ name }) => name === cluster);

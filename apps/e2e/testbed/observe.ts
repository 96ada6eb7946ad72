import { waitFor } from "@fedkit/wait-utils";
import { expect } from "vitest";

export { countWrites, settled } from "./counting.js";

/** An assertion that is retried until it holds. */
export const eventually = (read, timeout = 40_000) => expect.poll(read, { timeout, interval: 100 });

/** Fails as soon as the value differs from `expected`. */
export async function stays(read, expected, forMs = 2500) {
  const until = performance.now() + forMs;
  const check = async () => expect(await read()).toEqual(expected);
  await waitFor(check, () => performance.now() >= until, { timeoutMs: forMs + 30_000 });
}

export const conditionOf = (object, type = "Propagation") =>
  object.status?.conditions?.find((condition) => condition.type === type);
export const entryOf = (object, cluster) => object.status?.clusters?.find(({ name }) => name === cluster);

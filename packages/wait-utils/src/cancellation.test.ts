import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, it } from "vitest";
import { withTimeLimit } from "./cancellation.js";

it("keeps a time limit through a garbage collection", async () => {
  setFlagsFromString("--expose-gc");
  const signal = withTimeLimit(new AbortController().signal, 200);
  const aborted = once(signal, "abort");
  await setImmediate();
  runInNewContext("gc")();
  await aborted;
  expect(signal.reason.name).toBe("TimeoutError");
});

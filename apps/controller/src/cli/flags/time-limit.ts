import { withTimeLimit, CancelledError } from "@fedkit/wait-utils";
import { Option } from "commander";
import { durationMs } from "./flag-values.js";

export const timeoutOption = (description: string) =>
  new Option("--timeout <duration>", description).argParser(durationMs);

/** Yields what `watch` does, and ends once the time is up. Only `signal` makes it reject as cancelled. */
export async function* watchWithin<T>(
  timeoutMs: number | undefined,
  signal: AbortSignal,
  watch: (limit: AbortSignal) => AsyncIterable<T>,
): AsyncGenerator<T> {
  try {
    yield* watch(timeoutMs ? withTimeLimit(signal, timeoutMs) : signal);
  } catch (error) {
    if (!(error instanceof CancelledError) || signal.aborted) throw error;
  }
}

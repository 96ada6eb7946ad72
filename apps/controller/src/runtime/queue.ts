import { KubeError, isConflict, messageOf } from "@fedkit/kube-client";
import { CancelledError, WorkQueue, exponentialLimiter, type Priority } from "@fedkit/wait-utils";
import type { Context } from "./context.js";
import type { TaskGroup } from "./task-group.js";
import { timeSlice } from "./time-slice.js";

/** A failure that is already reported. It only asks for another try, after a backoff. */
export class TryAgain extends Error {}

interface QueueOptions {
  /** The `controller` label of its metrics. */
  name: string;
  /** A function is asked again and again, so it can follow a setting. */
  concurrency: number | (() => number);
  /** While this is true, one key is handled at a time. */
  givesWay?: () => boolean;
  handle: (key: string, priority: Priority) => unknown;
}

/** A measured work queue that runs as long as its task group. Failures back off to a minute at most. */
export function startQueue(
  tasks: TaskGroup,
  { log, metrics, clock }: Pick<Context, "log" | "metrics" | "clock">,
  options: QueueOptions,
): WorkQueue {
  const { name, concurrency: given, givesWay, handle } = options;
  const concurrency = typeof given === "number" ? () => given : given;
  const queue = new WorkQueue<string>({
    clock,
    limiter: exponentialLimiter({ initialMs: 200, maxMs: 60_000, jitter: 0.2 }),
  });
  const record = metrics.trackQueue(tasks, name, queue, concurrency);

  async function measured(key: string, priority: Priority) {
    await timeSlice(priority);
    const startedAt = clock.now();
    try {
      await handle(key, priority);
      record("success", clock.now() - startedAt);
    } catch (error) {
      record("error", clock.now() - startedAt);
      throw error;
    }
  }

  // Only messages are logged, since an error's other fields can echo a Secret.
  function onError(error: unknown, key: string) {
    const fields = { queue: name, key, error: messageOf(error) };
    // A member's queue outlives the loops that it serves, whose requests are cancelled when they stop.
    if (error instanceof TryAgain || error instanceof CancelledError || isConflict(error))
      log.debug(fields, "trying again");
    else if (error instanceof KubeError) log.warn(fields, "trying again");
    else
      log.error({ ...fields, stack: error instanceof Error ? error.stack : undefined }, "unexpected failure");
  }

  const limit = () => (givesWay?.() ? 1 : concurrency());
  tasks.spawn((signal) => queue.run(measured, { signal, concurrency: limit, onError }));
  return queue;
}

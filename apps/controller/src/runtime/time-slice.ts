import type { Priority } from "@fedkit/wait-utils";

const sliceMs = 10;
/** Absent between turns of the event loop, until some work begins. */
let sliceEndsAt: number | undefined;
const waiting: Record<"urgent" | "other", (() => void)[]> = { urgent: [], other: [] };

/**
 * Await it before each piece of work. Once work has run for 10 ms, the rest waits in line for later turns of the
 * event loop. So however much is waiting, the leader's lock is renewed and members are probed on time.
 */
export function timeSlice(priority?: Priority): Promise<void> | undefined {
  if (sliceEndsAt === undefined) beginSlice();
  const line = priority === "urgent" ? waiting.urgent : waiting.other;
  if (line.length === 0 && hasTimeLeft()) return undefined;
  return new Promise((resolve) => line.push(resolve));
}

const hasTimeLeft = () => performance.now() < (sliceEndsAt ?? 0);

function beginSlice() {
  sliceEndsAt = performance.now() + sliceMs;
  setImmediate(() => void admitWaiting());
}

async function admitWaiting() {
  sliceEndsAt = undefined;
  if (waiting.urgent.length + waiting.other.length === 0) return;
  beginSlice();
  for (let admit; hasTimeLeft() && (admit = waiting.urgent.shift() ?? waiting.other.shift());) {
    admit();
    // The work runs here, so that the clock counts it before any more is admitted.
    await Promise.resolve();
  }
}

import { ApiError, ConnectionError, jsonEqual } from "@fedkit/kube-client";
import { sleep, type Cancellable } from "@fedkit/wait-utils";
import { Witness, type DoubtOf } from "../../client/freshness/witness.js";
import type { LockHost } from "../../client/freshness/leadership.js";
import { directLister, type Lister } from "./lister.js";

interface Followed {
  ready: boolean;
  failed?: boolean | undefined;
  warnings: string[];
}

const isVerdict = (report: Followed | undefined) => report?.ready === true || report?.failed === true;

/** Yields a report, and then each that differs. While the host is away, the last one has `warning` and is not ready. */
export async function* followReport<Report extends Followed>(
  federation: LockHost,
  report: (list: Lister, doubtOf: DoubtOf) => Promise<Report>,
  {
    watched,
    intervalMs,
    warning,
    signal,
  }: Cancellable & { watched: Lister; intervalMs: number; warning: string },
): AsyncGenerator<Report> {
  const witness = new Witness(federation);
  let last = await report(watched, await witness.listen({ signal }));
  async function look() {
    const doubtOf = await witness.listen({ signal });
    const seen = await report(watched, doubtOf);
    // A cache can lag behind the heartbeat, so the host has the last word on what would end a wait.
    return isVerdict(seen) && !isVerdict(last) ? report(directLister({ signal }), doubtOf) : seen;
  }
  yield last;
  for (;;) {
    await sleep(intervalMs, { signal });
    const next = await look().catch((error: unknown) => {
      if (!(error instanceof ConnectionError || (error instanceof ApiError && error.code >= 500)))
        throw error;
      return { ...last, ready: false, warnings: [warning] };
    });
    if (!jsonEqual(next, last)) yield (last = next);
  }
}

export interface Progress {
  kind: string;
  /** The namespace, and the name that its copies have. */
  key: string;
  /** Absent once it is ready, or gone if it was pruned. */
  waitingFor?: string | undefined;
  /** Whether a copy has failed or the object was replaced, which ends the wait. */
  failed?: boolean | undefined;
}

export interface WaitingOptions extends Cancellable {
  /** Default five minutes. */
  timeoutMs?: number | undefined;
  /** Called a few times a second. */
  onProgress?: ((objects: Progress[]) => void) | undefined;
}

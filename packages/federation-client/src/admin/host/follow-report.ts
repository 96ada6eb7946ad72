import { ApiError, ConnectionError, jsonEqual } from "@fedkit/kube-client";
import { sleep, type Cancellable } from "@fedkit/wait-utils";

/** Yields `first`, and then each report that differs. While the host is away, the last one has `warning` and is not ready. */
export async function* followReport<Report extends { ready: boolean; warnings: string[] }>(
  first: Report,
  look: () => Promise<Report>,
  { intervalMs, warning, signal }: Cancellable & { intervalMs: number; warning: string },
): AsyncGenerator<Report> {
  let last = first;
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
  /** Whether a copy has failed, which ends the wait. */
  failed?: boolean | undefined;
}

export interface WaitingOptions extends Cancellable {
  /** Default five minutes. */
  timeoutMs?: number | undefined;
  /** Called a few times a second. */
  onProgress?: ((objects: Progress[]) => void) | undefined;
}

import { randomUUID } from "node:crypto";
import { unlessError } from "@fedkit/federation-core/api";
import { ApiError, builtInTypes, unlessNotFound } from "@fedkit/kube-client";
import { sleep, waitFor, type Cancellable, type WaitOptions } from "@fedkit/wait-utils";
import { askRef, currentLeader, kubefedLeader, type LockHost } from "./leadership.js";
import { isForbidden } from "../requests/forbidden.js";
import { doubtAbout, heard, trusting, type Doubt, type Hearing, type Subject } from "./doubts.js";

/** Says why a report may be out of date, if it may. It holds for what is read after it was obtained. */
export type DoubtOf = (subject?: Subject) => Doubt | undefined;

/** How long the first look of a wait is put off for the leader's answer, and the only look of a single report. */
const patienceMs = { wait: 500, once: 4000 };
const answerPollMs = 20;

/** Follows the leader's heartbeats for one wait, so that it ends only on reports that are current since it began. */
export class Witness {
  readonly #federation: LockHost;
  #hearing: Hearing | undefined;

  constructor(federation: LockHost) {
    this.#federation = federation;
  }

  /**
   * For one report that should not take long. A user who may not ask for a heartbeat goes by the latest one. `look` is
   * repeated for a moment while the controller is catching up with something that it reports on.
   */
  static async once<T>(federation: LockHost, look: (doubtOf: DoubtOf) => Promise<T>, options: Cancellable) {
    const witness = new Witness(federation);
    let hearing = await witness.#begin(performance.now() + patienceMs.once, options, true);
    let untilMs: number | undefined;
    for (;;) {
      const awaited: (Subject | undefined)[] = [];
      const result = await look((subject) => {
        const doubt = doubtAbout(hearing, subject);
        if (doubt?.isLasting === false) awaited.push(subject);
        return doubt;
      });
      const isOver = (now: Hearing) => awaited.every((each) => doubtAbout(now, each)?.isLasting !== false);
      if (awaited.length === 0 || !hearing.isAlive) return result;
      untilMs ??= performance.now() + patienceMs.once;
      hearing = await witness.#listenUntil(hearing, isOver, untilMs, options);
      if (!isOver(hearing)) return result;
    }
  }

  /** Call it before each look at the reports. */
  async listen(options: Cancellable): Promise<DoubtOf> {
    const hearing = (this.#hearing = this.#hearing
      ? heard(this.#hearing, await this.#leader(options))
      : await this.#begin(performance.now() + patienceMs.wait, options));
    return (subject) => doubtAbout(hearing, subject);
  }

  async #begin(untilMs: number, options: Cancellable, takesLatest = false): Promise<Hearing> {
    const leader = await this.#leader(options);
    const first = heard(undefined, leader);
    if (typeof leader === "object" && leader.heartbeat?.answers && (await this.#ask(options)))
      return this.#listenUntil(first, ({ isAlive }) => isAlive, untilMs, options);
    return takesLatest ? trusting(leader) : first;
  }

  async #listenUntil(
    last: Hearing,
    isOver: (now: Hearing) => boolean,
    untilMs: number,
    options: Cancellable,
  ) {
    let hearing = last;
    for (let count = 1; !isOver(hearing) && performance.now() < untilMs; count++) {
      await sleep(answerPollMs * count, options);
      hearing = heard(hearing, await this.#leader(options));
    }
    return hearing;
  }

  /** A host that runs KubeFed has only KubeFed's lock. */
  async #leader(options: Cancellable): Promise<Hearing["leader"]> {
    const leader = await currentLeader(this.#federation, options).catch((error: unknown) => {
      if (isForbidden(error)) return "hidden" as const;
      throw error;
    });
    return leader ?? kubefedLeader(this.#federation, options);
  }

  /** False if the host refuses. The next regular renewal then has to do. */
  async #ask({ signal }: Cancellable): Promise<boolean> {
    const leases = this.#federation.host.resource(builtInTypes.leases);
    const [metadata, spec] = [askRef(this.#federation), { holderIdentity: randomUUID() }];
    const ask = async () =>
      (await unlessNotFound(leases.patch(metadata, { spec }, { signal }))) ??
      leases.create({ metadata, spec }, { signal });
    return (await unlessError(ApiError, ask())) !== undefined;
  }
}

/**
 * As `waitFor`, for one object whose status the controller writes. What `settles` says counts only once the leader has
 * vouched for the status.
 */
export async function waitForReport<T>(
  federation: LockHost,
  { read, subjectOf, settles }: ReportWait<T>,
  { describe, ...options }: WaitOptions<T> & { describe: (value: T) => string },
): Promise<T> {
  const witness = new Witness(federation);
  const look = async (signal: AbortSignal) => {
    const doubtOf = await witness.listen({ signal });
    const value = await read(signal);
    return { value, doubt: doubtOf(subjectOf?.(value)) };
  };
  const { value } = await waitFor(look, (seen) => !seen.doubt && settles(seen.value), {
    ...options,
    describe: (seen) => `${seen.doubt ? `${seen.doubt.message}. ` : ""}${describe(seen.value)}`,
  });
  return value;
}

interface ReportWait<T> {
  read: (signal: AbortSignal) => Promise<T>;
  /** Without it, any leader's sign of life will do. */
  subjectOf?: (value: T) => Subject;
  settles: (value: T) => boolean;
}

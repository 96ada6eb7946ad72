import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { childController, sleep } from "@fedkit/wait-utils";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import { KubeError, isAlreadyExists, isConflict } from "../errors/errors.js";
import { jsonEqual } from "../json/json.js";
import type { Lock, LockRecord } from "./locks.js";

export type ElectionState =
  | { role: "leader" }
  | { role: "standby"; leader: string }
  /** The locks can't be read or written. */
  | { role: "unknown"; error: KubeError };

export interface ElectionOptions {
  /** All are held together. Every contender must list those that it shares in the same order. */
  locks: readonly Lock[];
  /** The leader's work. It must stop writing when its signal aborts, and then resolve. */
  lead: (signal: AbortSignal) => Promise<unknown>;
  signal: AbortSignal;
  /** Default: the host name and a random id. */
  identity?: string;
  /** How long the others wait for a silent leader. Default 15,000. */
  leaseDurationMs?: number;
  /** How long a leader that can't renew goes on. It must be shorter than the lease. Default 10,000. */
  renewDeadlineMs?: number;
  /** The time from the start of one renewal to the next. Default 2,000. */
  retryPeriodMs?: number;
  /** In place of the three above. It is asked before each renewal, so they can change within a term. */
  timing?: () => ElectionTiming;
  /** Asked before each attempt. When its signal aborts, the next attempt follows at once. */
  hurry?: () => AbortSignal;
  onChange?: (state: ElectionState) => void;
}

export type ElectionTiming = Pick<ElectionOptions, "leaseDurationMs" | "renewDeadlineMs" | "retryPeriodMs">;

function timingOf(options: ElectionOptions): Required<ElectionTiming> {
  const {
    leaseDurationMs = 15_000,
    renewDeadlineMs = 10_000,
    retryPeriodMs = 2000,
  } = options.timing?.() ?? options;
  if (!(retryPeriodMs < renewDeadlineMs && renewDeadlineMs < leaseDurationMs)) {
    throw new RangeError("retryPeriodMs must be below renewDeadlineMs, and that below leaseDurationMs");
  }
  return { leaseDurationMs, renewDeadlineMs, retryPeriodMs };
}

/** A standby, and a leader whose renewal has failed, try at least this often. */
const eagerPeriodMs = 1000;
const releaseTimeoutMs = 3000;

/** One party to an election. It goes by its own clock alone, so clocks need not agree. */
class Contender {
  readonly #locks: readonly Lock[];
  readonly #identity: string;
  leaseDurationMs: number;
  readonly #seen = new Map<number, { record: LockRecord; at: number }>();

  constructor(options: ElectionOptions) {
    const { locks, identity = `${hostname()}_${randomUUID()}` } = options;
    this.#locks = locks;
    this.#identity = identity;
    this.leaseDurationMs = timingOf(options).leaseDurationMs;
  }

  /** Takes or renews every lock. `undefined` if another contender wrote at the same moment. */
  async contend(limits: { signal: AbortSignal; timeoutMs: number }): Promise<ElectionState | undefined> {
    try {
      const states = await Promise.all(this.#locks.map((lock) => lock.read(limits)));
      const [leader] = states.flatMap(({ record }, index) => this.#liveRival(record, index) ?? []);
      if (leader !== undefined) return { role: "standby", leader };
      for (const state of states) await state.replace(this.#claim(state.record), limits);
      return { role: "leader" };
    } catch (error) {
      if (isConflict(error) || isAlreadyExists(error) || limits.signal.aborted) return undefined;
      if (error instanceof KubeError) return { role: "unknown", error };
      throw error;
    }
  }

  /** If this fails, the others wait out the lease. */
  async release(): Promise<void> {
    const limits = { timeoutMs: releaseTimeoutMs };
    const releases = this.#locks.map(async (lock) => {
      const state = await lock.read(limits);
      if (state.record?.holderIdentity !== this.#identity) return;
      await state.replace({ ...this.#claim(state.record), holderIdentity: "" }, limits);
    });
    await Promise.allSettled(releases);
  }

  #liveRival(record: LockRecord | undefined, index: number): string | undefined {
    if (!record?.holderIdentity || record.holderIdentity === this.#identity) return undefined;
    const now = performance.now();
    const last = this.#seen.get(index);
    const seen = last && jsonEqual(last.record, record) ? last : { record, at: now };
    this.#seen.set(index, seen);
    const durationMs = record.leaseDurationSeconds * 1000 || this.leaseDurationMs;
    return now - seen.at < durationMs ? record.holderIdentity : undefined;
  }

  #claim(previous: LockRecord | undefined): LockRecord {
    const now = new Date().toISOString();
    const isOurs = previous?.holderIdentity === this.#identity;
    return {
      holderIdentity: this.#identity,
      leaseDurationSeconds: Math.ceil(this.leaseDurationMs / 1000),
      acquireTime: isOurs ? previous.acquireTime : now,
      renewTime: now,
      transitions: previous ? previous.transitions + Number(!isOurs) : 0,
    };
  }
}

/**
 * Calls `lead` each time this process is elected, and contends again after a loss. It ends when the signal aborts or
 * `lead` ends by itself, and frees the locks once `lead` has ended.
 */
export async function runElection(options: ElectionOptions): Promise<void> {
  checkArguments({ options }, { options: { locks: [{}], lead: "function", "signal?": "AbortSignal" } });
  const { lead, onChange } = options;
  const contender = new Contender(options);
  const election = childController(options.signal);
  const { signal } = election;
  let term: { stop: AbortController; ended: Promise<unknown> } | undefined;
  let deadline: NodeJS.Timeout | undefined;
  let reported: string | undefined;

  function begin() {
    const stop = childController(signal);
    const ended = lead(stop.signal);
    const finish = () => stop.signal.aborted || election.abort();
    ended.then(finish, finish);
    return { stop, ended };
  }

  try {
    while (!signal.aborted) {
      const { leaseDurationMs, renewDeadlineMs, retryPeriodMs } = timingOf(options);
      contender.leaseDurationMs = leaseDurationMs;
      const startedAt = performance.now();
      const hurry = options.hurry?.();
      const outcome = await contender.contend({ signal, timeoutMs: (renewDeadlineMs - retryPeriodMs) * 0.8 });
      const leftMs = startedAt + renewDeadlineMs - performance.now();
      // A lock that was won after its deadline may already be another's.
      const state = outcome?.role === "leader" && leftMs <= 0 ? undefined : outcome;
      const leads = state?.role === "leader";
      if (state?.role === "standby") term?.stop.abort();
      if (term?.stop.signal.aborted) {
        await term.ended;
        term = undefined;
        continue;
      }
      if (leads) {
        clearTimeout(deadline);
        const { stop } = (term ??= begin());
        deadline = setTimeout(() => stop.abort(), leftMs);
      }
      const summary = state && JSON.stringify({ ...state, error: "error" in state && state.error.message });
      if (state && summary !== reported) onChange?.(state);
      reported = summary ?? reported;
      // The deadline runs from the start of a renewal, so the period does too.
      const pauseMs = leads
        ? startedAt + retryPeriodMs - performance.now()
        : Math.min(retryPeriodMs, eagerPeriodMs);
      const pause = childController(signal);
      hurry?.addEventListener("abort", () => pause.abort(), { signal: pause.signal });
      if (!hurry?.aborted) await sleep(pauseMs, pause).catch(() => undefined);
      pause.abort();
    }
  } finally {
    clearTimeout(deadline);
    election.abort();
    await Promise.resolve(term?.ended).finally(() => contender.release());
  }
}

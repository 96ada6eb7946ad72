import { formatBytes, type Limits } from "../limits/limits.js";
import type { ObjectLike } from "../objects/objects.js";

/** How the caches of one client divide `maxCacheBytes` among namespaces. Give them all the same. */
export interface NamespaceSharing {
  /** One namespace may take this part of what the others leave. At most 0.8. */
  fraction: number;
  /** The labels and annotations that an object needs most when it is cut down. */
  essentialKeys: RegExp;
  /** Whether an object had no room in an earlier run. It then waits for the others, so the same ones stay whole. */
  hadNoRoom?: ((object: ObjectLike) => boolean) | undefined;
}

/** What one cached object takes of its namespace's share. */
export interface Charge {
  namespace: string;
  bytes: number;
  /** Set if the object is cut down for want of room: what it would take whole. */
  wholeBytes: number | undefined;
  isTerminating: boolean;
  key: string;
  keeper: Keeper;
}

/** What the shares may ask of a cache. */
export interface Keeper {
  cutDown(key: string): void;
  /** Reads the object whole again. If that fails it still resolves, and is asked again. */
  restore(key: string): Promise<void>;
}

const smallObjectBytes = 16 * 1024;
/** Small objects may pass the share a little, so that large ones don't crowd out the rest of their namespace. */
const slackForSmall = 1.1;
/** Whole objects may pass it further, so that none is cut down and restored by turns. */
const slackForWhole = 1.2;
const rebalanceDelayMs = 1000;

class Account {
  bytes = 0;
  readonly whole = new Set<Charge>();
  readonly cut = new Set<Charge>();
}

/** Each client has a `Limits` object of its own. */
const byClient = new WeakMap<Limits, NamespaceShares>();

/**
 * The memory that each namespace takes in all of one client's caches. A share is a part of what the others leave, so
 * there is always room for one more namespace, however many are full.
 */
export class NamespaceShares {
  readonly #limitBytes: number;
  readonly #fraction: number;
  readonly #accounts = new Map<string, Account>();
  #bytes = 0;
  #cutCount = 0;
  #isRebalanceDue = false;
  #isRestoring = false;

  static of(limits: Limits, { fraction }: NamespaceSharing): NamespaceShares {
    const shares = byClient.get(limits) ?? new NamespaceShares(limits.maxCacheBytes, fraction);
    byClient.set(limits, shares);
    return shares;
  }

  private constructor(limitBytes: number, fraction: number) {
    this.#limitBytes = limitBytes;
    this.#fraction = fraction;
  }

  /** Whether an object of this size may be kept whole, in place of `previous`. */
  admits(namespace: string, bytes: number, previous: Charge | undefined): boolean {
    const growth = bytes - (previous?.bytes ?? 0);
    if (growth <= 0) return true;
    const isWhole = previous !== undefined && previous.wholeBytes === undefined;
    const slack = isWhole ? slackForWhole : bytes <= smallObjectBytes ? slackForSmall : 1;
    return growth <= this.#roomIn(namespace, slack);
  }

  excessIn(namespace: string): string {
    return `Namespace "${namespace}" has used up its share of the limit of ${formatBytes(this.#limitBytes)} for one cluster's objects. Delete or shrink some of its objects.`;
  }

  add(charge: Charge): void {
    const account = this.#accounts.get(charge.namespace) ?? new Account();
    this.#accounts.set(charge.namespace, account);
    (charge.wholeBytes === undefined ? account.whole : account.cut).add(charge);
    this.#count(account, charge, 1);
  }

  remove(charge: Charge): void {
    const account = this.#accounts.get(charge.namespace);
    if (!account || !(account.whole.delete(charge) || account.cut.delete(charge))) return;
    if (account.whole.size + account.cut.size === 0) this.#accounts.delete(charge.namespace);
    this.#count(account, charge, -1);
  }

  #count(account: Account, { bytes, wholeBytes }: Charge, sign: 1 | -1) {
    account.bytes += sign * bytes;
    this.#bytes += sign * bytes;
    if (wholeBytes !== undefined) this.#cutCount += sign;
    this.#rebalanceSoon();
  }

  #roomIn(namespace: string, slack: number): number {
    const own = this.#accounts.get(namespace)?.bytes ?? 0;
    return slack * this.#fraction * (this.#limitBytes - (this.#bytes - own)) - own;
  }

  /** While every object is whole, nobody lacks room, and there is nothing to do. */
  #rebalanceSoon() {
    if (this.#cutCount === 0 || this.#isRebalanceDue) return;
    this.#isRebalanceDue = true;
    setTimeout(() => {
      this.#isRebalanceDue = false;
      this.#shed();
      if (!this.#isRestoring) void this.#restore();
    }, rebalanceDelayMs).unref();
  }

  /** A namespace that came early gives room back, and an object that is being deleted gives way to one that is not. */
  #shed() {
    const largestFirst = (a: { bytes: number }, b: { bytes: number }) => b.bytes - a.bytes;
    for (const [namespace, account] of [...this.#accounts].sort(([, a], [, b]) => largestFirst(a, b))) {
      const isWaiting = [...account.cut].some(({ isTerminating }) => !isTerminating);
      const isOver = () => this.#roomIn(namespace, slackForWhole) < 0;
      if (!namespace || !(isWaiting || isOver())) continue;
      const large = [...account.whole].filter(({ bytes }) => bytes > smallObjectBytes);
      for (const charge of large) if (isWaiting && charge.isTerminating) charge.keeper.cutDown(charge.key);
      for (const charge of large.sort(largestFirst))
        if (account.whole.has(charge) && isOver()) charge.keeper.cutDown(charge.key);
    }
  }

  async #restore() {
    const waiting = [...this.#accounts.values()]
      .flatMap(({ cut }) => [...cut].filter(({ isTerminating }) => !isTerminating))
      .sort((a, b) => (a.wholeBytes ?? 0) - (b.wholeBytes ?? 0));
    this.#isRestoring = true;
    for (const charge of waiting) {
      const { namespace, wholeBytes = 0 } = charge;
      if (!this.#accounts.get(namespace)?.cut.has(charge) || !this.admits(namespace, wholeBytes, charge))
        continue;
      await charge.keeper.restore(charge.key);
      this.#rebalanceSoon();
    }
    this.#isRestoring = false;
  }
}

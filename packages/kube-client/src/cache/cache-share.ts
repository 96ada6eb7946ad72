import { cutDown } from "../limits/cut-down.js";
import { heapSizeOf } from "../limits/heap-size.js";
import type { Limits } from "../limits/limits.js";
import { NamespaceShares, type Charge, type Keeper, type NamespaceSharing } from "./namespace-shares.js";
import type { ObjectLike, Stored } from "../objects/objects.js";

/** An object as it is to be kept. */
export interface Fitted<T> {
  object: Stored<T>;
  bytes: number;
  /** Set if it is cut down for want of room in its namespace. */
  wholeBytes?: number | undefined;
}

interface Cache<T> extends Keeper {
  trim(object: Stored<T>): Stored<T>;
}

/** One cache's objects in the shares of its client's namespaces. */
export class CacheShare<T extends ObjectLike> {
  readonly #shares: NamespaceShares;
  readonly #sharing: NamespaceSharing;
  readonly #keeper: Cache<T>;
  readonly #charges = new Map<string, Charge>();

  constructor(limits: Limits, sharing: NamespaceSharing, keeper: Cache<T>) {
    this.#shares = NamespaceShares.of(limits, sharing);
    this.#sharing = sharing;
    this.#keeper = keeper;
  }

  /** Cuts the object down if its namespace has no room for it. Nothing is counted until `charge`. */
  fit(key: string, object: Stored<T>): Fitted<T> {
    const bytes = heapSizeOf(object);
    const previous = this.#charges.get(key);
    const waits = !previous && this.#sharing.hadNoRoom?.(object);
    const fits = !waits && this.#shares.admits(object.metadata.namespace ?? "", bytes, previous);
    return fits ? { object, bytes } : this.cut(object, bytes);
  }

  cut(whole: Stored<T>, wholeBytes = heapSizeOf(whole)): Fitted<T> {
    const excess = this.#shares.excessIn(whole.metadata.namespace ?? "");
    const object = this.#keeper.trim(cutDown(whole, excess, this.#sharing.essentialKeys));
    return { object, bytes: heapSizeOf(object), wholeBytes };
  }

  charge(key: string, { object: { metadata }, bytes, wholeBytes }: Fitted<T>): void {
    this.release(key);
    const charge = {
      key,
      keeper: this.#keeper,
      namespace: metadata.namespace ?? "",
      isTerminating: metadata.deletionTimestamp !== undefined,
      bytes,
      wholeBytes,
    };
    this.#charges.set(key, charge);
    this.#shares.add(charge);
  }

  release(key: string): void {
    const charge = this.#charges.get(key);
    if (!charge) return;
    this.#charges.delete(key);
    this.#shares.remove(charge);
  }

  releaseAllBut(kept: Pick<ReadonlySet<string>, "has">): void {
    for (const key of this.#charges.keys()) if (!kept.has(key)) this.release(key);
  }
}

import { setMaxListeners } from "node:events";
import { clientFor, type Connectable } from "@fedkit/kube-client";
import { abortable, childController, repeat, type Cancellable } from "@fedkit/wait-utils";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import { BuiltInOwners, builtInTypeOf } from "./built-in-owners.js";
import { CustomOwners, isNode } from "./custom-owners.js";
import { OwnerError, type ControllerKey } from "./keys.js";
import type { CacheTimes } from "./refreshing-cache.js";

export interface FetcherOptions extends Cancellable {
  /** The only namespace to watch. Default: all. */
  namespace?: string | undefined;
  /** For what is read of kinds other than the built-in controllers. */
  cache?: Partial<CacheTimes>;
}

export interface SearchOptions extends Cancellable {
  /** A real Scale names no owner, so the search ends at the first custom kind. This reads the object to go on. */
  throughCustomOwners?: boolean;
}

/** The time between looks for cached answers to refresh or drop. */
const maintenancePeriodMs = 7000;

/** Finds who controls an object. It runs from its first search until `stop`, or until its signal aborts. */
export class ControllerFetcher {
  readonly #life: AbortController;
  readonly #builtIn: BuiltInOwners;
  readonly #custom: CustomOwners;
  #maintenance: Promise<void> | undefined;

  constructor(cluster: Connectable, options: FetcherOptions = {}) {
    const client = clientFor(cluster);
    checkArguments({ options }, { options: { "namespace?": "string" } });
    this.#life = childController(options.signal);
    setMaxListeners(0, this.#life.signal);
    this.#builtIn = new BuiltInOwners(client, options.namespace, this.#life.signal);
    this.#custom = new CustomOwners(client, options.cache, this.#life.signal);
  }

  /** The highest of `start` and its owners that is a built-in controller or has a Scale. `null` if none is. */
  async topMost(start: ControllerKey | null, options: SearchOptions = {}): Promise<ControllerKey | null> {
    const search = { top: null as ControllerKey | null };
    const step = async (key: ControllerKey) => {
      const isBuiltIn = builtInTypeOf(key) !== undefined;
      const ownerOfScale = isBuiltIn ? undefined : await this.#custom.ownerOfScale(key);
      if (isBuiltIn || ownerOfScale !== undefined) search.top = key;
      return isBuiltIn || options.throughCustomOwners ? this.#ownerOf(key) : (ownerOfScale ?? null);
    };
    await this.#walk(start, step, options);
    return search.top;
  }

  /** `start` and every owner above it, scalable or not. With `until`, nothing is read from its first match on. */
  ownerChain(
    start: ControllerKey | null,
    { until, ...options }: Cancellable & { until?: (key: ControllerKey) => boolean } = {},
  ): Promise<ControllerKey[]> {
    return this.#walk(
      start,
      async (key) => (until?.(key) || isNode(key) ? null : this.#ownerOf(key)),
      options,
    );
  }

  /** Ends its watches. Searches then reject. */
  async stop(): Promise<void> {
    this.#life.abort();
    await Promise.all([this.#builtIn.ended(), this.#maintenance]);
  }

  #ownerOf(key: ControllerKey) {
    const type = builtInTypeOf(key);
    return type ? this.#builtIn.ownerOf(type, key) : this.#custom.ownerOf(key);
  }

  async #walk(
    start: ControllerKey | null,
    step: (key: ControllerKey) => Promise<ControllerKey | null>,
    options: Cancellable,
  ): Promise<ControllerKey[]> {
    // An object in place of its key has a kind too, but no name.
    checkArguments({ start }, { "start?": { kind: "string", name: "string" } });
    const { signal } = this.#life;
    this.#maintenance ??= repeat(() => this.#custom.answers.maintain(), {
      periodMs: maintenancePeriodMs,
      signal,
    });
    const visited = new Map<string, ControllerKey>();
    for (let key = start; key; key = await abortable(abortable(step(key), { signal }), options)) {
      const identity = JSON.stringify([key.namespace, key.kind, key.name, key.apiVersion]);
      if (visited.has(identity)) throw new OwnerError("Cycle detected in ownership chain");
      visited.set(identity, key);
    }
    return [...visited.values()];
  }
}

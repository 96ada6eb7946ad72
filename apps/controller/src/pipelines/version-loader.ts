import type { FederatedType } from "@fedkit/federation-core/api";
import { VersionManager } from "@fedkit/version-manager";
import { watchedNamespace, type Context } from "../runtime/context.js";
import type { TaskGroup } from "../runtime/task-group.js";
import { Topic } from "../runtime/topic.js";

/** One type's version records, which no copy can be checked without. */
export interface VersionRecords {
  versions: VersionManager;
  loaded: Promise<void>;
  isLoaded: () => boolean;
}

/** All types of one scope keep their version records in one resource, so those that start together list it once. */
export class VersionLoader {
  /** `error` has changed. */
  readonly stateChanges = new Topic();
  /** Why the records can't be read, while a type waits for them. */
  error: Error | undefined;
  readonly #tasks: TaskGroup;
  readonly #context: Context;
  readonly #waiting = new Set<VersionManager>();
  #next: { alongWith: VersionManager[]; loaded: Promise<void> } | undefined;

  constructor(tasks: TaskGroup, context: Context) {
    this.#tasks = tasks;
    this.#context = context;
    context.hostReads.expect(tasks, this);
  }

  load({ target, federated }: FederatedType): VersionRecords {
    const versions = new VersionManager(this.#context.federation.host, {
      targetKind: target.kind,
      namespaced: federated.namespaced,
      namespace: watchedNamespace(this.#context),
    });
    if (this.#next) this.#next.alongWith.push(versions);
    else {
      const alongWith: VersionManager[] = [];
      const loaded = Promise.resolve().then(() => this.#list(versions, alongWith));
      this.#next = { alongWith, loaded };
      this.#tasks.spawn(() => loaded);
    }
    this.#waiting.add(versions);
    return { versions, loaded: this.#next.loaded, isLoaded: () => !this.#waiting.has(versions) };
  }

  async #list(first: VersionManager, alongWith: VersionManager[]) {
    this.#next = undefined;
    const onError = (error: Error) => {
      this.#context.log.warn({ error: error.message }, "version records can't be read");
      this.#setError(error);
    };
    await first.sync({ signal: this.#tasks.signal, onError, alongWith });
    for (const versions of [first, ...alongWith]) this.#waiting.delete(versions);
    this.#setError(undefined);
  }

  #setError(error: Error | undefined) {
    if (error?.message === this.error?.message) return;
    this.error = error;
    this.stateChanges.publish();
  }
}

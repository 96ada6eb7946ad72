import { FreshReads } from "@fedkit/federation-client/internal";
import { qualifiedName } from "@fedkit/federation-core/api";
import {
  ApiError,
  customResourceDefinitions,
  discoverGroupVersion,
  type ResourceType,
} from "@fedkit/kube-client";
import { sleep } from "@fedkit/wait-utils";
import type { Context } from "../runtime/context.js";
import type { TaskGroup } from "../runtime/task-group.js";

/** `createdAt` is unknown to a controller that may not read CRDs. */
type CrdState = { isDeleted: true } | { isDeleted: false; createdAt: string | undefined };

/** A server takes a moment to show in discovery that a CRD is terminating. */
const discoveryLagMs = 1000;

/** A federated type's CRD. Its deletion deletes every object of the type, which looks like so many wishes. */
export class TypeCrd {
  readonly #context: Context;
  readonly #type: ResourceType;
  readonly #signal: AbortSignal;
  readonly #reads = new FreshReads(() => this.#ask());

  constructor(tasks: TaskGroup, context: Context, type: ResourceType) {
    this.#context = context;
    this.#type = type;
    this.#signal = tasks.signal;
  }

  /** Asks the host. The answer is newer than the call. */
  read(): Promise<CrdState> {
    return this.#reads.read();
  }

  async #ask(): Promise<CrdState> {
    const { federation, clock } = this.#context;
    const [type, signal] = [this.#type, this.#signal];
    try {
      const crd = await federation.host
        .resource(customResourceDefinitions)
        .find({ name: qualifiedName(type) }, { signal });
      return !crd || crd.metadata.deletionTimestamp
        ? { isDeleted: true }
        : { isDeleted: false, createdAt: crd.metadata.creationTimestamp };
    } catch (error) {
      if (!(error instanceof ApiError && error.code === 403)) throw error;
    }
    await sleep(discoveryLagMs, { signal, clock });
    const served = await discoverGroupVersion(federation.host, type, { signal });
    const takesNewObjects = served.some(
      ({ plural, verbs }) => plural === type.plural && verbs.includes("create"),
    );
    return takesNewObjects ? { isDeleted: false, createdAt: undefined } : { isDeleted: true };
  }
}

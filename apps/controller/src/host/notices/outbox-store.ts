import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import { emptyOutbox, type Outbox } from "@fedkit/federation-core/apps";
import { builtInTypes, isJsonObject, jsonEqual, messageOf, valueAt } from "@fedkit/kube-client";
import type { WorkQueue } from "@fedkit/wait-utils";
import type { LoopParts } from "../../runtime/context.js";
import { startQueue } from "../../runtime/queue.js";
import { Topic } from "../../runtime/topic.js";

/**
 * fedkit sets this type on a Secret in the system namespace. The Secret holds the notifications that are still to be
 * sent, and says which events have had theirs.
 */
const type = "fedkit.io/notifications.v1";
const name = "fedkit-notifications";

async function unpack(content: unknown): Promise<Outbox | undefined> {
  try {
    const text = await promisify(gunzip)(Buffer.from(String(content), "base64"), {
      maxOutputLength: 2 ** 26,
    });
    const outbox: unknown = JSON.parse(text.toString());
    const isWhole = isJsonObject(valueAt(outbox, "apps")) && Array.isArray(valueAt(outbox, "waiting"));
    return isWhole ? (outbox as Outbox) : undefined;
  } catch {
    return undefined;
  }
}

/** The outbox in memory, and its Secret, which follows it. There is none until someone listens. */
export class OutboxStore {
  /** The outbox has been read, or `problem` has changed. */
  readonly stateChanges = new Topic();
  /** Why the last try to read or write it failed. */
  problem: string | undefined;
  readonly #parts: LoopParts;
  readonly #queue: WorkQueue;
  readonly #signal: AbortSignal;
  #current: Outbox | undefined;
  #stored: Outbox | undefined;
  /** Of the Secret. It is unknown at first, and after a write that failed. */
  #known: { resourceVersion: string | undefined } | undefined;
  #writing: Promise<void> | undefined;

  /** `signal` outlasts the task group for a moment, so that a notification that was accepted is not sent again. */
  constructor(parts: LoopParts, signal: AbortSignal) {
    this.#parts = parts;
    this.#signal = signal;
    this.#queue = startQueue(parts.tasks, parts.context, {
      name: "notifications:store",
      concurrency: 1,
      handle: () => this.#sync(),
    });
    this.#queue.add(name, "urgent");
  }

  /** `undefined` until it has been read. */
  get current(): Outbox | undefined {
    return this.#current;
  }

  set(outbox: Outbox): void {
    this.#current = outbox;
    // After a failure, the queue's backoff decides.
    if (!this.problem) this.#queue.add(name, "urgent");
  }

  /** Resolves once the outbox as it is now has been stored, or can't be. */
  async flush(): Promise<void> {
    if (!this.problem) await this.#sync().catch(() => undefined);
  }

  /** One write runs at a time, and those who wait for it share the next. */
  async #sync() {
    await this.#writing?.catch(() => undefined);
    await (this.#writing ??= this.#readAndWrite()
      .then(
        () => this.#noteProblem(undefined),
        (error: unknown) => {
          if (!this.problem) this.#queue.add(name);
          this.#noteProblem(messageOf(error));
          throw error;
        },
      )
      .finally(() => (this.#writing = undefined)));
  }

  #noteProblem(problem: string | undefined) {
    if (problem === this.problem) return;
    this.problem = problem;
    if (!problem) this.#queue.add(name);
    this.stateChanges.publish();
  }

  async #readAndWrite() {
    const { tasks, context } = this.#parts;
    const secrets = context.federation.host.resource(builtInTypes.secrets);
    const ref = context.federation.systemRef(name);
    // A controller that no longer leads learns no version, and so can't overwrite its successor's work.
    if (!this.#known) {
      const secret = await secrets.find(ref, tasks);
      const stored = secret ? await unpack(valueAt(secret, "data", "content")) : emptyOutbox;
      if (!stored)
        context.log.warn({ secret: name }, "the stored notifications are damaged, and are dropped");
      this.#known = { resourceVersion: secret?.metadata.resourceVersion };
      this.#stored = stored;
      if (!this.#current) {
        this.#current = stored ?? emptyOutbox;
        this.stateChanges.publish();
      }
    }
    const [outbox, { resourceVersion }] = [this.#current, this.#known];
    if (outbox === this.#stored || jsonEqual(outbox, this.#stored)) return;
    const content = (await promisify(gzip)(JSON.stringify(outbox))).toString("base64");
    const secret = { metadata: { resourceVersion, ...ref }, type, data: { content } };
    this.#known = undefined;
    const { metadata } = await secrets[resourceVersion ? "replace" : "create"](secret, {
      signal: this.#signal,
    });
    this.#known = { resourceVersion: metadata.resourceVersion };
    this.#stored = outbox;
  }
}

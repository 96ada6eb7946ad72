import { bodyOf, withoutDeliveries, type Delivery } from "@fedkit/federation-core/apps";
import { refOf } from "@fedkit/kube-client";
import { sleep, type WorkQueue } from "@fedkit/wait-utils";
import type { LoopParts } from "../../runtime/context.js";
import { TryAgain, startQueue } from "../../runtime/queue.js";
import type { Topic } from "../../runtime/topic.js";
import { EndpointError } from "../endpoints/access.js";
import { administrator, type Endpoints } from "../endpoints/endpoints.js";
import type { OutboxStore } from "./outbox-store.js";
import { signatureOf } from "./signature.js";

interface CourierParts extends LoopParts {
  endpoint: string;
  endpoints: Endpoints;
  store: OutboxStore;
  /** Takes an owner whose entry in `problems` has changed. */
  changes: Topic<string>;
  /** Ends a request, a moment after the task group has stopped. */
  signal: AbortSignal;
}

const longestPauseMs = 5 * 60_000;

/**
 * Sends one endpoint's notifications, one at a time. Each owner's go in order and back off by themselves, so one that
 * is refused holds up no other app.
 */
export class Courier {
  /** By owner, why its oldest notification was not accepted. */
  readonly problems = new Map<string, string>();
  readonly #parts: CourierParts;
  readonly #queue: WorkQueue;

  constructor(parts: CourierParts) {
    this.#parts = parts;
    this.#queue = startQueue(parts.tasks, parts.context, {
      name: `notifications:endpoint:${parts.endpoint}`,
      concurrency: 1,
      handle: (owner) => this.#sendNext(owner),
    });
  }

  /** An owner that is backing off keeps its time. */
  wake(owner: string): void {
    if (!this.problems.has(owner) || !this.#oldestOf(owner)) this.#queue.add(owner);
  }

  #oldestOf(owner: string): Delivery | undefined {
    const { store, endpoint } = this.#parts;
    return store.current?.waiting.find((each) => each.endpoint === endpoint && each.owner === owner);
  }

  async #sendNext(owner: string) {
    const { tasks, context, store, endpoint } = this.#parts;
    const delivery = this.#oldestOf(owner);
    if (!delivery) {
      this.#note(owner, undefined);
      return;
    }
    await store.flush();
    if (tasks.signal.aborted) return;
    const { problem, pauseMs = 0 } = await this.#send(delivery);
    context.metrics.notifications.inc({ endpoint, result: problem ? "failed" : "accepted" });
    this.#note(owner, problem);
    if (problem) {
      if (pauseMs > 0)
        await sleep(Math.min(pauseMs, longestPauseMs), { signal: tasks.signal, clock: context.clock });
      throw new TryAgain(problem);
    }
    if (store.current) store.set(withoutDeliveries(store.current, (each) => each === delivery));
    await store.flush();
    this.#queue.add(owner);
  }

  async #send({ owner, notice }: Delivery): Promise<{ problem?: string; pauseMs?: number }> {
    const { context, endpoints, endpoint, signal } = this.#parts;
    const body = bodyOf(notice, context.federation.systemNamespace);
    const seconds = String(Math.floor(context.clock.date() / 1000));
    try {
      const { status, retryAfter = "" } = await endpoints.request({
        endpoint,
        namespace: owner ? (refOf(owner).namespace ?? "") : administrator,
        body,
        headers: {
          "content-type": "application/json",
          "webhook-id": notice.id,
          "webhook-timestamp": seconds,
        },
        sign: (key) => ({ "webhook-signature": signatureOf(key, notice.id, seconds, body) }),
        ignoresBody: true,
        signal,
      });
      if (status >= 200 && status < 300) return {};
      const pauseMs = /^\d+$/.test(retryAfter)
        ? Number(retryAfter) * 1000
        : Date.parse(retryAfter) - context.clock.date();
      return { problem: `The endpoint "${endpoint}" answered with the status ${status}`, pauseMs };
    } catch (error) {
      if (error instanceof EndpointError) return { problem: error.message };
      throw error;
    }
  }

  #note(owner: string, problem: string | undefined) {
    const { context, endpoint, changes } = this.#parts;
    if (problem === this.problems.get(owner)) return;
    if (problem) {
      this.problems.set(owner, problem);
      context.log.warn(
        { endpoint, app: owner || undefined, error: problem },
        "notification was not accepted",
      );
    } else this.problems.delete(owner);
    changes.publish(owner);
  }
}

import type { Problem } from "@fedkit/federation-core/api";
import {
  builtInTypes,
  messageOf,
  timestamp,
  type KubeClient,
  type KubeObject,
  type ResourceClient,
  type Stored,
} from "@fedkit/kube-client";
import { WorkQueue, sleep, tokenBucket, type Cancellable } from "@fedkit/wait-utils";
import type { Logger } from "pino";
import type { Clock } from "./clock.js";
import type { TaskGroup } from "./task-group.js";

const repeatAfterMs = 30 * 60_000;
const mostRemembered = 4096;
const mostWaiting = 500;

/** Writes Warning events. They are a courtesy: repeats are left out, and in a flood the rest is dropped. */
export class EventRecorder {
  readonly #clock: Clock;
  readonly #waiting = new WorkQueue<KubeObject>();
  readonly #sentAt = new Map<string, number>();

  constructor(tasks: TaskGroup, host: KubeClient, log: Logger, clock: Clock) {
    this.#clock = clock;
    const events: ResourceClient = host.resource(builtInTypes.events);
    const pace = tokenBucket({ perSecond: 5, burst: 50, clock });
    tasks.spawn((signal) => {
      const onError = (error: unknown) => log.debug({ error: messageOf(error) }, "event was not stored");
      const send = async (event: KubeObject) => {
        await sleep(pace.delay(event), { signal, clock });
        await events.create(event, { signal }).catch(onError);
      };
      return this.#waiting.run(send, { signal, onError });
    });
  }

  warn({ apiVersion, kind, metadata }: Stored<object>, { reason, message }: Problem): void {
    const { name, namespace, uid } = metadata;
    const identity = `${uid} ${reason} ${message}`;
    const now = this.#clock.date();
    if (now - (this.#sentAt.get(identity) ?? 0) < repeatAfterMs || this.#waiting.size >= mostWaiting) return;
    if (this.#sentAt.size >= mostRemembered) this.#sentAt.clear();
    this.#sentAt.set(identity, now);

    this.#waiting.add({
      metadata: { generateName: `${kind.toLowerCase()}-`, namespace: namespace ?? "default" },
      involvedObject: { apiVersion, kind, name, namespace, uid },
      type: "Warning",
      reason,
      message,
      source: { component: `${kind.toLowerCase()}-controller` },
      count: 1,
      firstTimestamp: timestamp(now),
      lastTimestamp: timestamp(now),
    });
  }
}

/** The events that a cluster has about one object. */
export function eventsAbout(
  client: KubeClient,
  { namespace, uid }: { namespace?: string | undefined; uid: string },
  { signal }: Cancellable,
  reason?: string,
): Promise<Stored[]> {
  const fieldSelector = `involvedObject.uid=${uid}${reason ? `,reason=${reason}` : ""}`;
  return client.resource(builtInTypes.events).list({ namespace, fieldSelector, signal });
}

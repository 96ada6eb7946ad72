import type { ReplicaSchedulingPreference } from "@fedkit/federation-core/api";
import { planPreferenceStatus, type Scale, type Schedule } from "@fedkit/federation-core/scheduling";
import { KubeError, discoverGroupVersion, keyOf, type Stored } from "@fedkit/kube-client";
import { poll } from "@fedkit/wait-utils";
import type { Context, LoopParts } from "../../runtime/context.js";
import { StatusWriter } from "../../runtime/status-writer.js";
import type { Watch } from "../../runtime/watch.js";

type Preference = Stored<ReplicaSchedulingPreference>;

/** Tells what became of each preference: in its status, in events and in metrics. */
export class PreferenceReporter {
  readonly #context: Context;
  readonly #statuses: StatusWriter<ReplicaSchedulingPreference>;
  readonly #braked = new Set<string>();
  readonly #unplaced = new Map<string, number>();
  #hasStatus = false;

  /** KubeFed's own CRD has no status. `onStatusServed` is called once that is there. */
  constructor(
    { tasks, context }: LoopParts,
    preferences: Watch<ReplicaSchedulingPreference>,
    onStatusServed: () => void,
  ) {
    this.#context = context;
    this.#statuses = new StatusWriter(preferences, tasks.signal);
    tasks.onStop(() => {
      context.metrics.brakedPreferences.set(0);
      context.metrics.unplacedReplicas.set(0);
    });
    const { type } = preferences.resource;
    const isServed = async (signal: AbortSignal) =>
      (await discoverGroupVersion(context.federation.host, type, { signal })).some(
        ({ plural, subresources }) => plural === type.plural && subresources.includes("status"),
      );
    tasks.spawn(async (signal) => {
      const tolerate = (error: unknown) => error instanceof KubeError;
      this.#hasStatus = await poll(isServed, { intervalMs: 10_000, timeoutMs: Infinity, tolerate, signal });
      onStatusServed();
    });
  }

  /** Without `scale`, what status has of it stands. */
  async report(preference: Preference, schedule: Schedule, scale: Scale | undefined): Promise<void> {
    this.#count(keyOf(preference.metadata), schedule);
    for (const problem of [...schedule.failures, ...schedule.warnings])
      this.#context.events.warn(preference, problem);
    if (!this.#hasStatus) return;
    const { generation } = preference.metadata;
    const previous = this.#statuses.read(preference);
    const { replicas, selector } = scale ?? previous ?? {};
    await this.#statuses.write(
      preference,
      planPreferenceStatus(schedule, {
        previous,
        generation,
        scale: { replicas, selector },
        nowMs: this.#context.clock.date(),
      }),
    );
  }

  forget(key: string): void {
    this.#count(key, { braked: false, unplaced: 0 });
  }

  #count(key: string, { braked, unplaced }: Pick<Schedule, "braked" | "unplaced">) {
    const { brakedPreferences, unplacedReplicas } = this.#context.metrics;
    this.#braked[braked ? "add" : "delete"](key);
    brakedPreferences.set(this.#braked.size);
    unplacedReplicas.inc(unplaced - (this.#unplaced.get(key) ?? 0));
    if (unplaced > 0) this.#unplaced.set(key, unplaced);
    else this.#unplaced.delete(key);
  }
}

import { ControllerFetcher, OwnerError, controllerOf, type ControllerKey } from "@fedkit/controller-fetcher";
import { entryIn, unlessError, type SchedulingPaths } from "@fedkit/federation-core/api";
import {
  countPods,
  mayHideRefusal,
  overQuotaSince,
  podSelectorOf,
  replicaCountOf,
  type PodCount,
  type ReplicaCount,
} from "@fedkit/federation-core/scheduling";
import { KubeError, builtInTypes, type Stored } from "@fedkit/kube-client";
import type { ReplicaCounter } from "../../fleet/member-copies.js";
import { watchedNamespace, type LoopParts } from "../../runtime/context.js";
import { eventsAbout } from "../../runtime/events.js";
import type { CopyCaches, MemberCache } from "../caches/copy-caches.js";
import type { Enqueue } from "../connections/member-queue.js";

interface CounterParts extends LoopParts {
  caches: CopyCaches;
  paths: SchedulingPaths;
  onCounted: (key: string) => void;
}

interface Tally {
  pods?: PodCount;
  podError?: string;
  /** The copy's, when its pods were listed. */
  resourceVersion: string;
}

/**
 * Counts the pods of one type's copies in one member, while they are short of ready replicas. It works in the member's
 * queue, so the scheduler never waits for a member.
 */
class PodCounter {
  readonly #parts: CounterParts;
  readonly #member: MemberCache;
  readonly #owners: ControllerFetcher;
  readonly #enqueue: Enqueue;
  /** A key is here for as long as its pods are to be counted. */
  readonly #tallies = new Map<string, Tally | undefined>();

  constructor(parts: CounterParts, member: MemberCache) {
    const { context, onCounted } = parts;
    const { client, queue, copies } = member;
    const tasks = parts.tasks.childWithin(member.tasks);
    this.#parts = parts;
    this.#member = member;
    this.#owners = new ControllerFetcher(client, {
      namespace: watchedNamespace(context),
      signal: tasks.signal,
    });
    const periodMs = () =>
      Math.min(10_000, Math.max(250, context.settings.current.scheduler.unschedulablePeriodMs / 4));
    const { plural, group } = copies.resource.type;
    this.#enqueue = queue.open(tasks, `pods-of-${plural}.${group}`, async (key) => {
      const copy = copies.get(key);
      if (!copy || !this.#tallies.has(key)) return;
      const tally = await this.#tally(copy);
      if (!this.#tallies.has(key)) return;
      this.#tallies.set(key, tally);
      this.#enqueue(key, "normal", periodMs());
      onCounted(key);
    });
  }

  /** What is known now, and whether more is on its way. */
  read(key: string): { count?: ReplicaCount; isPending: boolean } {
    const { copies } = this.#member;
    if (!copies.synced || copies.error) return { isPending: !copies.error };
    const copy = copies.get(key);
    const count = replicaCountOf(copy, this.#parts.paths);
    if (count.ready === count.replicas) {
      this.forget(key);
      return { count, isPending: false };
    }
    if (!this.#tallies.has(key)) {
      this.#tallies.set(key, undefined);
      this.#enqueue(key, "normal");
    }
    const { pods, podError, resourceVersion } = this.#tallies.get(key) ?? {};
    // The pods can be ahead of the copy's status, unless that has changed since they were counted.
    const readyPods = pods && resourceVersion === copy?.metadata.resourceVersion ? pods.ready : 0;
    const ready = Math.min(count.replicas, Math.max(count.ready, readyPods));
    return { count: { ...count, ready, pods, podError }, isPending: resourceVersion === undefined };
  }

  forget(key: string): void {
    this.#tallies.delete(key);
  }

  async #tally(copy: Stored): Promise<Tally> {
    const { resourceVersion } = copy.metadata;
    const { context, paths } = this.#parts;
    const { client, tasks } = this.#member;
    const { unschedulablePeriodMs } = context.settings.current.scheduler;
    try {
      const pods = await this.#ownPods(copy);
      const { replicas } = replicaCountOf(copy, paths);
      const events = mayHideRefusal(copy, pods, replicas)
        ? await eventsAbout(client, copy.metadata, tasks, "FailedCreate")
        : [];
      const sinceMs = overQuotaSince(copy, pods, events);
      const overQuota = sinceMs === undefined ? undefined : { sinceMs, replicas };
      const nowMs = context.clock.date();
      return { pods: countPods(pods, { nowMs, unschedulablePeriodMs, overQuota }), resourceVersion };
    } catch (error) {
      if (!(error instanceof KubeError)) throw error;
      return { podError: error.message, resourceVersion };
    }
  }

  /** Selectors can overlap, so a pod counts only if the copy is among its owners. */
  async #ownPods(copy: Stored): Promise<Stored[]> {
    const { client, tasks } = this.#member;
    const { namespace, name } = copy.metadata;
    const labelSelector = podSelectorOf(copy, this.#parts.paths);
    const pods = await client
      .resource(builtInTypes.pods)
      .list({ namespace, labelSelector, signal: tasks.signal });
    const isCopy = (owner: ControllerKey) => owner.kind === copy.kind && owner.name === name;
    const chains = await Promise.all(
      pods.map((pod) =>
        unlessError(isOwnerless, this.#owners.ownerChain(controllerOf(pod), { until: isCopy })),
      ),
    );
    return pods.filter((_, index) => chains[index]?.some(isCopy));
  }
}

/** A pod whose chain is broken is nobody's. Any other failure leaves the count unknown. */
const isOwnerless = (error: unknown) => error instanceof OwnerError && error.cause === undefined;

/** A member's counter starts when it is first needed, and stops with the member. */
export function replicaCounterOf(parts: CounterParts): ReplicaCounter {
  const { caches } = parts;
  const counters = new WeakMap<MemberCache, PodCounter>();
  const counterOf = (member: MemberCache) => entryIn(counters, member, () => new PodCounter(parts, member));
  return {
    read(key) {
      const readings = [...caches.members].map(([name, each]) => ({ name, ...counterOf(each).read(key) }));
      return {
        counts: new Map(readings.flatMap(({ name, count }) => (count ? [[name, count]] : []))),
        isPending: readings.some(({ isPending }) => isPending),
      };
    },
    forget(key) {
      for (const member of caches.members.values()) counters.get(member)?.forget(key);
    },
  };
}

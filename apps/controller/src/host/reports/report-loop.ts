import {
  isStopped,
  readyCondition,
  type ClusterEntry,
  type FederatedObject,
} from "@fedkit/federation-core/api";
import { fitStatus, isMereProgress, planStatus, withReadiness } from "@fedkit/federation-core/health";
import type { Stored } from "@fedkit/kube-client";
import { sleep, type Priority, type WorkQueue } from "@fedkit/wait-utils";
import type { Claim, ClaimChange } from "../../fleet/claim-store.js";
import { isSameGeneration } from "../../fleet/federated-objects.js";
import type { CopyEvent, Diagnostics } from "../../fleet/member-copies.js";
import type { ClusterChange } from "../../fleet/member-list.js";
import type { Pipeline } from "../../fleet/pipeline.js";
import { podPermitFor } from "../../fleet/write-permits.js";
import { startQueue } from "../../runtime/queue.js";
import { StatusWriter } from "../../runtime/status-writer.js";
import { entriesFor, withLags } from "./entries.js";
import { Unreported, isSilent } from "./unreported.js";
import { storeVersions } from "./version-records.js";
import { eventsFor } from "./warning-events.js";

/** How long a report waits for slower members, and the least time between two on the same goals. */
const patienceMs = 1000;
/** The least time between two reports that differ only in counts, as while pods are replaced. */
const progressPeriodMs = 3000;
/** During a burst, the time between the first reports of two new objects. */
const burstPauseMs = 1000;

/** The longest wait for slower members, after several looks that found nothing to report. */
const longestPatienceMs = 5000;

/** How far the reports on an object's present goals have come. */
interface Timing {
  /** When to report without the members that are still silent. It is set by the first answer. */
  patientUntil?: number;
  /** A holder that had not answered at the last look. */
  awaited?: string | undefined;
  /** How many looks in a row have found nothing to report. */
  idleLooks?: number;
  reportedAt?: number;
}

/** The bookkeeping that follows the copies: version records, status and events. */
export class ReportLoop {
  readonly diagnostics: Diagnostics;
  readonly unreported: Unreported;
  readonly #parts: Pipeline;
  readonly #queue: WorkQueue;
  readonly #status: StatusWriter<FederatedObject>;

  readonly #timings = new Map<string, Timing>();
  /** The keys for which a member was written to since their status was. */
  readonly #written = new Set<string>();
  /** The entries of the held and suspended copies, for the keys that have any. */
  readonly #stopped = new Map<string, ClusterEntry[]>();

  constructor(parts: Pipeline) {
    const { tasks, context, caches, members, claims, outcomes, splits, rules } = parts;
    this.#parts = parts;
    this.unreported = new Unreported(parts);
    this.#status = new StatusWriter(caches.objects, tasks.signal);
    this.#queue = startQueue(tasks, context, {
      name: `${caches.type.federated.kind.toLowerCase()}:report`,
      concurrency: () => context.settings.current.statusConcurrency,
      givesWay: () => context.burst.isOn,
      handle: (key, priority) => this.#report(key, priority),
    });
    this.diagnostics = caches.copies.diagnose(tasks, {
      rules,
      onNews: (key, delayMs) => this.#queue.addAfter(key, delayMs, "background"),
      permitFor: (key, cluster) => podPermitFor(parts, key, cluster),
    });
    parts.wakes.reports.subscribe(tasks, (key) => this.#queue.add(key));
    tasks.keepIn(context.metrics.stoppedCopies, this.#stopped);

    claims.changes.subscribe(tasks, (change) => this.#onClaimChange(change));
    outcomes.changes.subscribe(tasks, ({ key, priority, wrote, bearsOnClaim }) => {
      if (wrote && claims.get(key)) this.#written.add(key);
      // A new claim follows that.
      if (!bearsOnClaim) this.#add(key, priority);
    });
    caches.copies.changes.subscribe(tasks, (change) => this.#onCopyChange(change));
    caches.copies.surroundings.changes.subscribe(tasks, ({ key }) => this.#add(key, "normal"));
    members.changes.subscribe(tasks, (change) => this.#onClusterChange(change));
    splits?.splitChanges.subscribe(tasks, (key) => {
      for (const each of key === undefined ? caches.objects.objects.keys() : [key])
        this.#add(each, "background");
    });
  }

  #onClaimChange({ key, claim, previous, priority }: ClaimChange) {
    if (previous && previous.object.metadata.uid !== claim?.object.metadata.uid)
      this.#forget(key, previous.object);
    if (!claim) return;
    const hasNewGoal = [...claim.goalIds].some(
      ([cluster, goalId]) => goalId !== previous?.goalIds.get(cluster),
    );
    const isStallChange = claim.desired.staging?.stall?.reason !== previous?.desired.staging?.stall?.reason;
    if (hasNewGoal || isStallChange || !isSameGeneration(claim.object, previous?.object)) {
      this.#timings.set(key, {});
      this.unreported.add(key);
    }
    this.#add(key, priority);
  }

  /** Health is judged from the cache, which may catch up with our write or read only now. */
  #onCopyChange({ cluster, key, copy, isEcho }: CopyEvent) {
    const { claims, outcomes } = this.#parts;
    const outcome = isEcho ? undefined : outcomes.get(cluster, key, claims.get(key)?.goalIds.get(cluster));
    const isAsKnown =
      outcome?.state === "current" && outcome.resourceVersion === copy?.metadata.resourceVersion;
    // No outcome follows a change to a copy that is left alone.
    if (isAsKnown || this.#stopped.has(key)) this.#add(key, "normal");
  }

  #onClusterChange({ name, before, after }: ClusterChange) {
    const [was, is] = [before, after].map((cluster) => cluster && readyCondition(cluster.object));
    const isReconnected = before?.object.metadata.generation !== after?.object.metadata.generation;
    if (!isReconnected && was?.status === is?.status && was?.message === is?.message) return;
    for (const key of this.#parts.claims.keysIn(name)) {
      this.unreported.add(key);
      this.#add(key, "background");
    }
  }

  /** During a burst, news of older objects and of edits overtakes the first reports. */
  #add(key: string, priority: Priority) {
    const claim = this.#parts.claims.get(key);
    const delayMs = claim ? this.#dueInMs(key, claim) : Infinity;
    if (delayMs < Infinity)
      this.#queue.addAfter(
        key,
        delayMs,
        priority === "normal" && this.#isInBurst(key) ? "background" : priority,
      );
  }

  #isInBurst(key: string): boolean {
    const { context, caches } = this.#parts;
    return context.burst.isOn && !caches.objects.get(key)?.status?.conditions;
  }

  #dueInMs(key: string, claim: Claim): number {
    const { object, desired, holders, goalIds } = claim;
    const { context } = this.#parts;
    const isDeleted = object.metadata.deletionTimestamp !== undefined;
    const timing = this.#timings.get(key);
    if (!timing || (isDeleted && holders.length === 0 && !desired.staging?.keepsFinalizer)) return Infinity;
    const isAwaited = (cluster: string) => isSilent(this.#parts, key, claim, cluster);
    // Members tend to answer in order, so the last silent one spares most searches.
    if (!timing.awaited || !goalIds.has(timing.awaited) || !isAwaited(timing.awaited))
      timing.awaited = holders.findLast(isAwaited);
    const isComplete = desired.intent.goal === "blocked" || timing.awaited === undefined;
    const now = context.clock.now();
    if (timing.patientUntil === undefined && (isComplete || !holders.every(isAwaited)))
      timing.patientUntil = now + patienceMs;

    // A deletion gets a status only if it is delayed.
    const settledAt = isComplete && !isDeleted ? now : (timing.patientUntil ?? Infinity);
    return Math.max(settledAt, (timing.reportedAt ?? -Infinity) + patienceMs) - now;
  }

  async #report(key: string, priority: Priority) {
    const { tasks, context, caches, claims } = this.#parts;
    const [claim, object] = [claims.get(key), caches.objects.get(key)];
    if (!claim || !object || !isSameGeneration(claim.object, object)) return;
    if (this.#dueInMs(key, claim) > 0) {
      this.#add(key, priority);
      return;
    }
    const isInBurst = this.#isInBurst(key);
    try {
      await this.#parts.kind.beforeReport?.(object, claim.desired);
      await storeVersions(this.#parts, key, claim);
    } finally {
      const latest = caches.objects.get(key);
      if (claims.get(key) === claim && latest && isSameGeneration(object, latest))
        await this.#writeStatus(key, latest, claim);
      if (!caches.objects.get(key)) this.#forget(key, object);
    }
    if (isInBurst) await sleep(burstPauseMs, { signal: tasks.signal, clock: context.clock });
  }

  async #writeStatus(key: string, object: Stored<FederatedObject>, claim: Claim) {
    const { context, splits, rules, kind } = this.#parts;
    const { intent } = claim.desired;
    const { generation } = object.metadata;
    const previous = this.#status.read(object);
    const split = splits?.splitOf(object);
    // What was said of this generation before a restart stands until the scheduler has looked again.
    if (split === "pending" && previous?.observedGeneration === generation) return;

    const reported = this.unreported.begin(key, claim);
    const nowMs = context.clock.date();
    const readiness = { object, intent, rules, split, nowMs, stall: claim.desired.staging?.stall };
    const entries = entriesFor(this.#parts, key, claim, previous, readiness);
    const diagnosed = entries.health.map((each) =>
      this.diagnostics.refine(each, { key, object, previous, nowMs }),
    );
    const { clusters, health } = withLags({ ...entries, health: diagnosed }, claim);
    if (clusters.some(isStopped)) this.#stopped.set(key, clusters.filter(isStopped));
    else this.#stopped.delete(key);
    const problem = "problem" in intent ? intent.problem : undefined;
    const warnings = "warnings" in intent ? intent.warnings : [];
    const wrote = this.#written.has(key);
    const propagation =
      intent.goal === "ignore"
        ? { ...previous, observedGeneration: generation }
        : planStatus({ previous, generation, clusters, problem, warnings, wrote, nowMs });
    const planned = withReadiness(propagation, health, readiness);
    const { status, failure } = (await kind.amendStatus?.(key, object, intent, planned)) ?? {
      status: planned,
    };

    const timing = this.#timings.get(key) ?? {};
    const pauseMs = (timing.reportedAt ?? -Infinity) + progressPeriodMs - context.clock.now();
    if (pauseMs > 0 && isMereProgress(previous, status)) this.#queue.addAfter(key, pauseMs, "background");
    else if (await this.#store(key, object, fitStatus(object, status, previous))) {
      timing.reportedAt = context.clock.now();
      timing.idleLooks = 0;
      for (const event of [problem ?? [], warnings, eventsFor(clusters)].flat())
        context.events.warn(object, event);
    } else {
      // After a restart, every member's answer would otherwise cause a look at all the others.
      timing.idleLooks = (timing.idleLooks ?? 0) + 1;
      timing.patientUntil = context.clock.now() + Math.min(longestPatienceMs, patienceMs * timing.idleLooks);
    }
    reported();
    if (failure) throw failure;
  }

  async #store(
    key: string,
    object: Stored<FederatedObject>,
    status: FederatedObject["status"],
  ): Promise<boolean> {
    const wrote = this.#written.delete(key);
    try {
      return await this.#status.write(object, status);
    } catch (error) {
      if (wrote) this.#written.add(key);
      throw error;
    }
  }

  #forget(key: string, object: Stored<FederatedObject>) {
    this.#timings.delete(key);
    this.#written.delete(key);
    this.#stopped.delete(key);
    this.#status.forget(object);
    this.diagnostics.forget(key);
    this.#parts.kind.forget?.(key);
    this.#parts.versions.forget(object);
  }
}

import { runFilterFor } from "@fedkit/federation-client/internal";
import {
  annotationOf,
  unlessError,
  type ClusterStatus,
  type FederatedObject,
  type JobRun,
} from "@fedkit/federation-core/api";
import {
  finishedJob,
  jobRunOf,
  resultInEvents,
  resultOfJob,
  type JobResult,
} from "@fedkit/federation-core/copies";
import { leftAlone, type DesiredState } from "@fedkit/federation-core/view";
import { ApiError, jsonEqual, type Stored } from "@fedkit/kube-client";
import type { Attempt, KindHooks, KindParts } from "../fleet/kind-hooks.js";
import type { Outcome } from "../fleet/outcome-store.js";
import { eventsAbout } from "../runtime/events.js";
import { TryAgain } from "../runtime/queue.js";

type Runs = Map<string, JobRun>;

const endedUnseen = "The Job ended while no controller was watching, and left no sign of failure";

/** Remembers Jobs that delete themselves. What is known here is stored on each FederatedJob a moment later. */
export class JobRuns implements KindHooks {
  readonly #parts: KindParts;
  /** By the FederatedJob's UID, and then by cluster. */
  readonly #runs = new Map<string, Runs>();

  constructor(parts: KindParts) {
    const { tasks, caches } = parts;
    this.#parts = parts;
    caches.copies.changes.subscribe(tasks, ({ key, cluster, lastState }) => {
      if (lastState) this.#noteRemoval(key, cluster, lastState);
    });
    caches.objects.changes.subscribe(tasks, ({ object, previous }) => {
      if (previous && previous.metadata.uid !== object?.metadata.uid)
        this.#runs.delete(previous.metadata.uid);
    });
  }

  recall(object: Stored<FederatedObject>, cluster: string) {
    const run = this.#of(object).get(cluster);
    return run && { run };
  }

  async afterAttempt(attempt: Attempt): Promise<Outcome> {
    const { object, rendering, facts, cached, outcome, copy } = attempt;
    if (copy) {
      const seen = jobRunOf(rendering.inputFor(facts), copy);
      const namespaceUid = seen?.uid === facts.run?.uid ? facts.run?.namespaceUid : undefined;
      this.#set(object, facts.cluster, seen && { namespaceUid, ...seen });
      if (seen && !namespaceUid) await this.#checkNamespace(attempt);
    }
    if (outcome.state !== "finished") return outcome;
    let run = await this.#checkNamespace(attempt);
    if (!run) throw new TryAgain("The Job has not run in this member");
    if (!run.result) {
      // The cache has the Job if that is still terminating.
      run = { ...run, ...((cached && resultOfJob(cached)) ?? (await lookUpResult(attempt, run))) };
      this.#set(object, facts.cluster, run);
    }
    return {
      ...outcome,
      standIn: finishedJob(run),
      message: run.result === "Unknown" ? endedUnseen : undefined,
    };
  }

  beforeRemoval(object: Stored<FederatedObject>, cluster: string): void {
    this.#set(object, cluster, undefined);
  }

  /** A Job that is still running refuses a change, and is made again once it has finished. */
  mayAcceptLater(status: ClusterStatus): boolean {
    return status === "UpdateFailed";
  }

  async beforeReport(object: Stored<FederatedObject>, desired: DesiredState): Promise<void> {
    if (desired.intent.goal !== "propagate") return;
    const clusters = [...desired.intent.selected, ...leftAlone(desired)];
    const runs = Object.fromEntries([...this.#of(object)].filter(([cluster]) => clusters.includes(cluster)));
    if (!jsonEqual(runs, annotationOf(object, "runs") ?? {}))
      await this.#parts.caches.objects.annotate(object, { runs }, this.#parts.tasks);
  }

  /** Resolves with the record, if it still holds. */
  async #checkNamespace({
    object,
    facts: { cluster },
    client,
    signal,
  }: Attempt): Promise<JobRun | undefined> {
    const holding = await runFilterFor(client, { namespace: object.metadata.namespace, signal });
    this.#set(object, cluster, holding(this.#of(object).get(cluster)));
    return this.#of(object).get(cluster);
  }

  #set(object: Stored<FederatedObject>, cluster: string, run: JobRun | undefined): void {
    if (run) this.#of(object).set(cluster, run);
    else this.#of(object).delete(cluster);
  }

  /** A Job that goes before it has finished was deleted by someone, and is made again like any other copy. */
  #noteRemoval(key: string, cluster: string, lastState: Stored): void {
    const object = this.#parts.caches.objects.get(key);
    const run = object && this.#of(object).get(cluster);
    if (!object || run?.uid !== lastState.metadata.uid) return;
    const result = resultOfJob(lastState);
    this.#set(object, cluster, result && { ...run, ...result });
  }

  #of(object: Stored<FederatedObject>): Runs {
    const runs =
      this.#runs.get(object.metadata.uid) ?? new Map(Object.entries(annotationOf(object, "runs") ?? {}));
    if (this.#parts.caches.objects.get(object.metadata)?.metadata.uid === object.metadata.uid)
      this.#runs.set(object.metadata.uid, runs);
    return runs;
  }
}

/** How a Job ended that went while nobody was watching. */
async function lookUpResult({ client, signal, object }: Attempt, { uid }: JobRun): Promise<JobResult> {
  const { namespace } = object.metadata;
  const isRefused = (error: unknown) => error instanceof ApiError && error.code < 429;
  return resultInEvents(
    (await unlessError(isRefused, eventsAbout(client, { namespace, uid }, { signal }))) ?? [],
  );
}

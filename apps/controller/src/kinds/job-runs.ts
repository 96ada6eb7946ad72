import { annotationOf, type FederatedObject, type JobRun } from "@fedkit/federation-core/api";
import { resultInEvents, resultOfJob, type JobResult } from "@fedkit/federation-core/copies";
import { ApiError, builtInTypes, type Stored } from "@fedkit/kube-client";
import type { MemberCache, TypeCaches } from "../member/caches/copy-caches.js";
import type { TaskGroup } from "../runtime/task-group.js";

type Runs = Map<string, JobRun>;

/** Remembers Jobs that delete themselves. What is known here is stored on each FederatedJob a moment later. */
export class JobRuns {
  readonly #caches: TypeCaches;
  /** By the FederatedJob's UID, and then by cluster. */
  readonly #runs = new Map<string, Runs>();

  constructor(tasks: TaskGroup, caches: TypeCaches) {
    this.#caches = caches;
    caches.copyChanges.subscribe(tasks, ({ key, cluster, lastState }) => {
      if (lastState) this.#noteRemoval(key, cluster, lastState);
    });
    caches.objects.changes.subscribe(tasks, ({ object, previous }) => {
      if (previous && previous.metadata.uid !== object?.metadata.uid)
        this.#runs.delete(previous.metadata.uid);
    });
  }

  get(object: Stored<FederatedObject>, cluster: string): JobRun | undefined {
    return this.#of(object).get(cluster);
  }

  set(object: Stored<FederatedObject>, cluster: string, run: JobRun | undefined): void {
    if (run) this.#of(object).set(cluster, run);
    else this.#of(object).delete(cluster);
  }

  /** A Job that goes before it has finished was deleted by someone, and is made again like any other copy. */
  #noteRemoval(key: string, cluster: string, lastState: Stored): void {
    const object = this.#caches.objects.get(key);
    const run = object && this.get(object, cluster);
    if (!object || run?.uid !== lastState.metadata.uid) return;
    const result = resultOfJob(lastState);
    this.set(object, cluster, result && { ...run, ...result });
  }

  /** The run with its result. `lastCopy` is the Job, if it is still terminating. */
  async ended(
    object: Stored<FederatedObject>,
    member: MemberCache,
    run: JobRun,
    lastCopy: Stored | undefined,
  ): Promise<JobRun> {
    if (run.result) return run;
    const result =
      (lastCopy && resultOfJob(lastCopy)) ?? (await lookUpResult(member, object.metadata.namespace, run));
    this.set(object, member.cluster, { ...run, ...result });
    return { ...run, ...result };
  }

  /** By cluster, as the FederatedJob's annotation has them. */
  runsIn(object: Stored<FederatedObject>, clusters: readonly string[]): Record<string, JobRun> {
    return Object.fromEntries([...this.#of(object)].filter(([cluster]) => clusters.includes(cluster)));
  }

  #of(object: Stored<FederatedObject>): Runs {
    const runs =
      this.#runs.get(object.metadata.uid) ??
      (new Map(Object.entries(annotationOf(object, "runs") ?? {})) as Runs);
    if (this.#caches.objects.get(object.metadata)?.metadata.uid === object.metadata.uid)
      this.#runs.set(object.metadata.uid, runs);
    return runs;
  }
}

/** How a Job ended that went while nobody was watching. */
async function lookUpResult(
  { client, tasks: { signal } }: MemberCache,
  namespace: string | undefined,
  { uid }: JobRun,
): Promise<JobResult> {
  const selection = { namespace, fieldSelector: `involvedObject.uid=${uid}`, signal };
  const events = await client
    .resource(builtInTypes.events)
    .list(selection)
    .catch((error: unknown) => {
      if (error instanceof ApiError && error.code < 429) return [];
      throw error;
    });
  return resultInEvents(events);
}

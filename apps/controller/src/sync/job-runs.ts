import { annotations, builtInTypes, type FederatedObject } from "@fedkit/federation-client";
import {
  jobRunsOf,
  resultInEvents,
  resultOfJob,
  type JobResult,
  type JobRun,
} from "@fedkit/federation-client/plan";
import { ApiError, jsonEqual, unlessNotFound, type Stored } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import type { MemberView, TypeView } from "../types/type-view.js";

type Runs = Map<string, JobRun>;

/** Remembers Jobs that delete themselves. What is known here is stored on each FederatedJob a moment later. */
export class JobRuns {
  readonly #view: TypeView;
  /** By the FederatedJob's UID, and then by cluster. */
  readonly #runs = new Map<string, Runs>();

  constructor(view: TypeView) {
    this.#view = view;
  }

  get(object: Stored<FederatedObject>, cluster: string): JobRun | undefined {
    return this.#of(object).get(cluster);
  }

  set(object: Stored<FederatedObject>, cluster: string, run: JobRun | undefined): void {
    if (run) this.#of(object).set(cluster, run);
    else this.#of(object).delete(cluster);
  }

  /** A Job that goes before it has finished was deleted by someone, and is made again like any other copy. */
  noteRemoval(key: string, cluster: string, lastState: Stored): void {
    const object = this.#view.objects.get(key);
    const run = object && this.get(object, cluster);
    if (!object || run?.uid !== lastState.metadata.uid) return;
    const result = resultOfJob(lastState);
    this.set(object, cluster, result && { ...run, ...result });
  }

  /** The run with its result. `lastCopy` is the Job, if it is still terminating. */
  async ended(
    object: Stored<FederatedObject>,
    member: MemberView,
    run: JobRun,
    lastCopy: Stored | undefined,
  ): Promise<JobRun> {
    if (run.result) return run;
    const result =
      (lastCopy && resultOfJob(lastCopy)) ?? (await lookUpResult(member, object.metadata.namespace, run));
    this.set(object, member.cluster, { ...run, ...result });
    return { ...run, ...result };
  }

  async store(
    object: Stored<FederatedObject>,
    selected: readonly string[],
    { signal }: Cancellable,
  ): Promise<void> {
    const runs = this.#of(object);
    for (const cluster of runs.keys()) if (!selected.includes(cluster)) runs.delete(cluster);
    const wanted = Object.fromEntries(runs);
    if (jsonEqual(wanted, jobRunsOf(object))) return;
    const note = { [annotations.runs]: runs.size > 0 ? JSON.stringify(wanted) : null };
    const { objects } = this.#view;
    const patch = { metadata: { uid: object.metadata.uid, annotations: note } };
    const stored = await unlessNotFound(objects.resource.patch(object.metadata, patch, { signal }));
    if (stored) objects.remember(stored);
  }

  forget({ metadata }: Stored<FederatedObject>): void {
    this.#runs.delete(metadata.uid);
  }

  #of(object: Stored<FederatedObject>): Runs {
    const runs = this.#runs.get(object.metadata.uid) ?? (new Map(Object.entries(jobRunsOf(object))) as Runs);
    this.#runs.set(object.metadata.uid, runs);
    return runs;
  }
}

/** How a Job ended that went while nobody was watching. */
async function lookUpResult(
  { client, scope: { signal } }: MemberView,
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

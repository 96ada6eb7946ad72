import { randomBytes } from "node:crypto";
import { isForbidden } from "@fedkit/federation-client/internal";
import { catching, checkLabel, explaining, unlessError } from "@fedkit/federation-core/api";
import {
  checkJobFor,
  findingOfJob,
  preventsStart,
  spentJobs,
  stateOfJob,
  unknown,
  wasInterrupted,
  type EndedJob,
  type Finding,
  type JobOrder,
} from "@fedkit/federation-core/checks";
import { causeInWorkload, isLive, type PodCause } from "@fedkit/federation-core/health";
import { checkPermitFor, type FleetView } from "@fedkit/federation-core/view";
import {
  InputError,
  KubeError,
  builtInTypes,
  formatSelector,
  isJsonObject,
  isNotFound,
  unlessNotFound,
  valueAt,
  type ResourceClient,
  type Stored,
} from "@fedkit/kube-client";
import { sleep } from "@fedkit/wait-utils";
import type { LoopParts } from "../../runtime/context.js";
import { eventsAbout } from "../../runtime/events.js";
import type { Members } from "../connections/members.js";

type Order = JobOrder & { signal: AbortSignal };
type NewJob = ReturnType<typeof checkJobFor>;

/** The time between two looks at a Job doubles from the first to the longest. */
const periodMs = { first: 500, longest: 5000 };
/** A Job that ends sooner costs no look at its pods, and a pod that has a hitch at its start gets over it. */
const startingMs = 3000;
/** How long after a Job's deadline the member may take to say that it has ended. */
const graceMs = 30_000;

const failing = (what: string) => explaining(KubeError, ({ message }) => `${what}: ${message}`);

/** Runs the Jobs of checks in the members. They lack the managed label, so no other loop sees them. */
export class CheckJobs {
  readonly #parts: LoopParts & { members: Members; view: FleetView };
  /** The names of the Jobs that a measurement waits for. */
  readonly #awaited = new Set<string>();

  constructor(parts: LoopParts & { members: Members; view: FleetView }) {
    this.#parts = parts;
  }

  /** Makes a new Job and waits for it. It rejects with a `KubeError` or a `RenderError` that says why it could not. */
  async measure(order: Order): Promise<Finding> {
    const job = checkJobFor(order, randomBytes(3).toString("hex"));
    const { name } = job.metadata;
    let finding: Finding | undefined;
    // No Job is added while an earlier one can't be removed.
    await this.#sweep(order, job).catch(failing("Its Job can't be run"));
    order.signal.throwIfAborted();
    this.#awaited.add(name);
    try {
      const created = await this.#write(order, (jobs, signal) =>
        jobs.create(job, { signal, fieldValidation: "Strict" }),
      ).catch(failing("Its Job can't be created"));
      return (finding = await this.#follow(order, created, job.spec.activeDeadlineSeconds * 1000 + graceMs));
    } finally {
      this.#awaited.delete(name);
      const ended = { name, isBad: finding?.outcome === false };
      if (!this.#parts.tasks.signal.aborted) await unlessError(KubeError, this.#sweep(order, job, ended));
    }
  }

  #memberOf({ cluster }: Order) {
    const member = this.#parts.members.ready(cluster.name);
    if (!member) throw new InputError("The cluster is not ready");
    return member;
  }

  #writerFor({ app, cluster }: Order) {
    const permit = checkPermitFor(this.#parts.view, app, cluster.name);
    if ("refusal" in permit) throw new InputError(permit.refusal);
    return permit.writer;
  }

  /** The order's own signal ends no write, since a Job could then be there without our knowing. */
  async #write<T>(order: Order, send: (jobs: ResourceClient, signal: AbortSignal) => Promise<T>): Promise<T> {
    const [writer, { client, teams }] = [this.#writerFor(order), this.#memberOf(order)];
    const jobs = (writer ? await teams.clientFor(writer) : client).resource(builtInTypes.jobs);
    return send(jobs, this.#parts.tasks.signal).catch((error: unknown) => {
      if (writer && isForbidden(error)) teams.doubt(writer);
      throw error;
    });
  }

  /** Deletes what this check has left in the member, under this controller or an earlier one. */
  async #sweep(order: Order, { metadata: { namespace, labels } }: NewJob, ended?: EndedJob) {
    this.#writerFor(order);
    const labelSelector = `${checkLabel}=${labels[checkLabel]}`;
    const jobs = await this.#memberOf(order)
      .client.resource(builtInTypes.jobs)
      .list({ namespace, labelSelector, signal: this.#parts.tasks.signal });
    const idle = jobs.filter(({ metadata }) => !this.#awaited.has(metadata.name));
    for (const { metadata } of spentJobs(idle, ended)) {
      const terms = { preconditions: { uid: metadata.uid }, propagationPolicy: "Background" } as const;
      await this.#write(order, (own, signal) => unlessNotFound(own.delete(metadata, { signal, ...terms })));
    }
  }

  async #follow(order: Order, created: Stored, limitMs: number): Promise<Finding> {
    const [{ signal }, { clock }] = [order, this.#parts.context];
    const startedAtMs = clock.now();
    let cause: PodCause | undefined;
    for (let waitMs = periodMs.first; ; waitMs = Math.min(2 * waitMs, periodMs.longest)) {
      await sleep(waitMs, { signal, clock });
      const ageMs = clock.now() - startedAtMs;
      const job = await this.#memberOf(order)
        .client.resource(builtInTypes.jobs)
        .get(created.metadata, { signal })
        .catch(catching(KubeError, (error) => error));
      if (job instanceof KubeError ? isNotFound(job) : job.metadata.uid !== created.metadata.uid)
        return unknown("Its Job was deleted before it had ended");
      if (job instanceof KubeError) {
        if (ageMs > limitMs) throw job;
        continue;
      }
      const state = stateOfJob(job);
      if (state === "Succeeded" || state === "Overdue") return findingOfJob(job, state, cause);
      if (state === "Failed") {
        const seen = await this.#lookAtPods(order, job);
        return findingOfJob(job, seen && wasInterrupted(job, seen.pods) ? "Interrupted" : state, seen?.cause);
      }
      if (ageMs >= startingMs) cause = (await this.#lookAtPods(order, job))?.cause;
      if (cause && preventsStart(cause)) return findingOfJob(job, "Unstarted", cause);
      if (ageMs > limitMs) return findingOfJob(job, "Overdue", cause);
    }
  }

  /** `undefined` if the pods can't be read. The pods that a running Job has got over are left out. */
  async #lookAtPods(order: Order, job: Stored) {
    const [{ client }, { signal }] = [this.#memberOf(order), order];
    const selector = valueAt(job, "spec", "selector");
    if (!isJsonObject(selector)) return undefined;
    const labelSelector = formatSelector(selector);
    const look = async () => {
      const { namespace } = job.metadata;
      const all = await client.resource(builtInTypes.pods).list({ namespace, labelSelector, signal });
      const events = all.length > 0 ? [] : await eventsAbout(client, job.metadata, order, "FailedCreate");
      const pods = stateOfJob(job) === "Running" ? all.filter(isLive) : all;
      return { pods, cause: causeInWorkload({ pods, events }, this.#parts.context.clock.date()) };
    };
    return unlessError(KubeError, look());
  }
}

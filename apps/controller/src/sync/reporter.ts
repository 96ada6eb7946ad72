import type { ClusterEntry, FederatedObject, FederatedStatus } from "@fedkit/federation-client";
import {
  hasAddresses,
  isMereProgress,
  planStatus,
  withReadiness,
  type Problem,
} from "@fedkit/federation-client/plan";
import { keyOf, type Stored } from "@fedkit/kube-client";
import { sleep, type Priority, type WorkQueue } from "@fedkit/wait-utils";
import { startQueue } from "../runtime/queue.js";
import { StatusWriter } from "../runtime/status-writer.js";
import { touchesCopies, type Assignment } from "./assignment.js";
import { Diagnostics } from "./diagnostics.js";
import { DnsPublisher } from "./dns-publisher.js";
import { entriesFor } from "./entries.js";
import type { Board } from "./type-sync.js";

/** How long a report waits for slower members, and the least time between two on the same assignment. */
const patienceMs = 1000;
/** The least time between two reports that differ only in counts, as in a rollout. */
const progressPeriodMs = 3000;
/** During a rush, the time between the first reports of two new objects. */
const rushPauseMs = 250;

/** KubeFed's event reasons. Any other status is its own reason. */
const eventReasons: [RegExp, string | undefined][] = [
  [/^(InProgress|WaitingForRemoval)$/, undefined],
  [/^(Creation|AlreadyExists|ManagedLabelFalse)/, "CreateInClusterFailed"],
  [/^Update/, "UpdateInClusterFailed"],
  [/^Deletion/, "DeleteInClusterFailed"],
  [/^LabelRemoval/, "RemoveManagedLabelFromInClusterFailed"],
];

function eventsFor({ name, status, message }: ClusterEntry): Problem[] {
  const [, reason] = eventReasons.find(([pattern]) => pattern.test(status ?? "")) ?? [undefined, status];
  return reason ? [{ reason, message: `Cluster ${name}: ${message ?? reason}` }] : [];
}

/** The bookkeeping that follows the copies: version records, status, DNS records and events. */
export class Reporter {
  readonly #board: Board;
  readonly #queue: WorkQueue;
  readonly #status: StatusWriter<FederatedObject>;
  readonly #dns: DnsPublisher | undefined;
  readonly #diagnostics: Diagnostics;

  constructor(board: Board) {
    const { scope, context, view, scheduler } = board.parts;
    this.#board = board;
    this.#status = new StatusWriter(view.objects, scope.signal);
    this.#queue = startQueue(scope, context, {
      name: `${view.type.federated.kind.toLowerCase()}:report`,
      concurrency: context.settings.statusConcurrency,
      givesWay: () => context.rush.isOn,
      handle: (key, priority) => this.#report(key, priority),
    });
    this.#diagnostics = new Diagnostics(board.parts, (key, delayMs) =>
      this.#queue.addAfter(key, delayMs, "background"),
    );
    if (hasAddresses(view.type.target))
      this.#dns = new DnsPublisher(board.parts, (key) => this.#queue.add(key));
    scheduler?.splitChanges.subscribe(scope, (key) => {
      for (const each of key === undefined ? view.objects.objects.keys() : [key])
        this.#queue.add(each, "background");
    });
  }

  /** During a rush, news of older objects and of edits overtakes the first reports. */
  add(key: string, priority: Priority): void {
    this.#queue.add(key, priority === "normal" && this.#isInRush(key) ? "background" : priority);
  }

  forget(object: Stored<FederatedObject>): void {
    this.#status.forget(object);
    this.#diagnostics.forget(keyOf(object.metadata));
    this.#board.versions.forget(object);
    this.#board.jobRuns?.forget(object);
  }

  #isInRush(key: string): boolean {
    const { context, view } = this.#board.parts;
    return context.rush.isOn && !view.objects.get(key)?.status?.conditions;
  }

  async #report(key: string, priority: Priority) {
    const assignment = this.#board.assignment(key);
    if (!assignment) return;
    const { object } = assignment;
    const delayMs = this.#dueAt(key, assignment) - performance.now();
    if (delayMs > 0) {
      if (delayMs < Infinity) this.#queue.addAfter(key, delayMs, priority);
      return;
    }
    const isInRush = this.#isInRush(key);
    try {
      await this.#recordVersions(key, assignment);
    } finally {
      if (this.#board.assignment(key) === assignment) await this.#writeStatus(key, assignment);
      if (!this.#board.parts.view.objects.get(key)) this.forget(object);
    }
    if (isInRush) await sleep(rushPauseMs, this.#board.parts.scope);
  }

  #dueAt(key: string, assignment: Assignment): number {
    const holders = touchesCopies(assignment) ? assignment.holders : [];
    const silent = holders.filter(
      (cluster) =>
        this.#board.parts.view.members.has(cluster) && !this.#board.outcome(cluster, key, assignment),
    );
    const deleting = assignment.object.metadata.deletionTimestamp !== undefined;
    if (deleting && assignment.holders.length === 0) return Infinity;
    if (silent.length < holders.length || silent.length === 0) assignment.firstAnswerAt ??= performance.now();

    // A deletion gets a status only if it is held up.
    const settledAt =
      silent.length === 0 && !deleting ? 0 : (assignment.firstAnswerAt ?? Infinity) + patienceMs;
    return Math.max(settledAt, (assignment.reportedAt ?? -Infinity) + patienceMs);
  }

  async #recordVersions(key: string, assignment: Assignment) {
    const { intent, object, hashes } = assignment;
    if (intent.goal !== "propagate") return;
    const { view, scope } = this.#board.parts;
    await this.#board.jobRuns?.store(view.objects.get(key) ?? object, intent.selected, scope);
    const recorded = this.#board.versions.get(object, hashes);
    const versions = intent.selected.flatMap((cluster) => {
      const outcome = this.#board.outcome(cluster, key, assignment);
      if (outcome?.state !== "current") return [];
      // KubeFed's entries have no UID, which is no reason to write them again.
      const entry = recorded.get(cluster);
      return entry?.version === outcome.version.version && entry.uid === undefined ? [] : [outcome.version];
    });
    await this.#board.versions.update(object, { hashes, selected: intent.selected, versions }, scope);
  }

  async #writeStatus(key: string, assignment: Assignment) {
    const { context, view, scheduler, health: rules } = this.#board.parts;
    const { intent, wrote } = assignment;
    const object = view.objects.get(key) ?? assignment.object;
    const { generation } = object.metadata;
    const previous = this.#status.read(object);
    const split = scheduler?.splitOf(object);
    // What was said of this generation before a restart stands until the scheduler has looked again.
    if (split === "pending" && previous?.observedGeneration === generation) return;

    const readiness = { object, intent, rules, split };
    const { clusters, health } = entriesFor(this.#board, key, assignment, previous, readiness);
    const problem = "problem" in intent ? intent.problem : undefined;
    const warnings = "warnings" in intent ? intent.warnings : [];
    const nowMs = Date.now();
    const propagation =
      intent.goal === "ignore"
        ? { ...previous, observedGeneration: generation }
        : planStatus({ previous, generation, clusters, problem, warnings, wrote, nowMs });
    const diagnosed = health.map((each) => this.#diagnostics.refine(each, { key, object, previous, nowMs }));
    const planned = withReadiness(propagation, diagnosed, { nowMs, ...readiness });
    const { status, failure } = (await this.#dns?.publish(object, intent, planned)) ?? { status: planned };

    const pauseMs = (assignment.reportedAt ?? -Infinity) + progressPeriodMs - performance.now();
    if (pauseMs > 0 && isMereProgress(previous, status)) this.#queue.addAfter(key, pauseMs, "background");
    else if (await this.#store(object, assignment, status)) {
      for (const event of [problem ?? [], warnings, clusters.flatMap(eventsFor)].flat())
        context.events.warn(object, event);
    }
    if (failure) throw failure;
  }

  async #store(
    object: Stored<FederatedObject>,
    assignment: Assignment,
    status: FederatedStatus,
  ): Promise<boolean> {
    const { wrote } = assignment;
    assignment.wrote = false;
    const written = await this.#status.write(object, status).catch((error: unknown) => {
      assignment.wrote ||= wrote;
      throw error;
    });
    if (written) assignment.reportedAt = performance.now();
    return written;
  }
}

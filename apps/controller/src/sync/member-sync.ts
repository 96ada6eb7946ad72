import {
  jobRunOf,
  locateCopies,
  needsManagedFields,
  planCopy,
  type CopyInput,
  type Step,
} from "@fedkit/federation-client/plan";
import { ApiError, jsonEqual, type Stored } from "@fedkit/kube-client";
import type { Hashes } from "@fedkit/version-manager";
import type { Priority } from "@fedkit/wait-utils";
import type { LaneEntrance } from "../members/lane.js";
import { TryAgain } from "../runtime/queue.js";
import type { MemberView } from "../types/type-view.js";
import { isSelected, touchesCopies, type Assignment, type Outcome } from "./assignment.js";
import { CopyWriter, type Result } from "./copy-writer.js";
import { priorityInSweep } from "./priorities.js";
import { Repairs } from "./repairs.js";
import { Strays, type OwedDeletion } from "./strays.js";
import type { Board } from "./type-sync.js";

interface Answer {
  assignmentId: number;
  outcome: Outcome;
  /** The copy as last known to be current, which the version record may not say yet. */
  verified: (Extract<Outcome, { state: "current" }> & { hashes: Hashes }) | undefined;
  repairs: Repairs | undefined;
}

/** An object that isn't ours has no label, so no watch reports its going. */
const unwatchedRecheckMs = 30_000;

/** One type's work in one ready member. */
export class MemberSync {
  readonly member: MemberView;
  readonly #board: Board;
  readonly #writer: CopyWriter;
  readonly #strays: Strays;
  readonly #enter: LaneEntrance;
  readonly #answers = new Map<string, Answer>();

  constructor(board: Board, member: MemberView) {
    const { view, context } = board.parts;
    this.member = member;
    this.#board = board;
    this.#writer = new CopyWriter(context, view.type, member);
    this.#strays = new Strays(board.parts, member, this.#writer);
    this.#enter = member.lane.open(member.scope, view.type.name, (key, priority) =>
      this.#reconcile(key, priority),
    );
  }

  /** Queues the key if it concerns this member. */
  add(key: string, assignment: Assignment | undefined, priority: Priority): void {
    if (assignment?.holders.includes(this.member.cluster) || this.#cached(key)) this.#enter(key, priority);
  }

  addAll(assignments: ReadonlyMap<string, Assignment>): void {
    for (const [key, assignment] of assignments)
      this.add(key, assignment, priorityInSweep(assignment.object));
    for (const copyKey of this.member.copies.objects.keys())
      this.#enter(this.#board.parts.view.keyFor(copyKey), "background");
  }

  copyChanged(key: string): void {
    if (this.member.copies.isEchoing) return;
    const verified = this.#answers.get(key)?.verified;
    if (!verified) this.#enter(key, "background");
    else if (verified.resourceVersion !== this.#cached(key)?.metadata.resourceVersion)
      this.#enter(key, "urgent");
    // The cache has only now caught up with our write or read, and health is judged from the cache.
    else this.#board.answered(key, verified, "normal");
  }

  finishDeletion(key: string, deletion: OwedDeletion): void {
    this.#strays.owed.set(key, deletion);
    this.#enter(key, "normal");
  }

  outcome(key: string, { id }: Assignment): Outcome | undefined {
    const answer = this.#answers.get(key);
    return answer?.assignmentId === id ? answer.outcome : undefined;
  }

  forget(key: string): void {
    this.#answers.delete(key);
  }

  #repairsOf(key: string, { id }: Assignment): Repairs | undefined {
    const answer = this.#answers.get(key);
    return answer?.assignmentId === id ? answer.repairs : undefined;
  }

  /** No event marks that. */
  #awaitEndOfFight(key: string, assignment: Assignment) {
    const fight = this.#repairsOf(key, assignment)?.fight;
    if (fight) this.#enter(key, "background", Math.max(1, fight.untilMs - performance.now()));
  }

  #cached(key: string) {
    return this.#board.parts.view.copy(this.member.cluster, key);
  }

  /** True when the watch has reported our own write before its answer came. */
  #isStillCurrent(key: string, assignment: Assignment): boolean {
    const outcome = this.outcome(key, assignment);
    return (
      outcome?.state === "current" &&
      outcome.conflict === this.#repairsOf(key, assignment)?.fight?.message &&
      outcome.resourceVersion === this.#cached(key)?.metadata.resourceVersion &&
      !this.#cacheProblem()
    );
  }

  /** A broken connection only makes the cache late. A refusal means that it may stay wrong. */
  #cacheProblem(): string | undefined {
    const { synced, error } = this.member.copies;
    return !synced || (error instanceof ApiError && [403, 404].includes(error.code))
      ? error?.message
      : undefined;
  }

  async #reconcile(key: string, priority: Priority) {
    const assignment = this.#board.assignment(key);
    if (!assignment) {
      if (!this.#board.parts.view.objects.get(key)) await this.#strays.settle(key);
      return;
    }
    this.#strays.owed.delete(key);
    this.#awaitEndOfFight(key, assignment);
    if (!touchesCopies(assignment) || this.#isStillCurrent(key, assignment)) return;

    const pauseMs = this.#repairsOf(key, assignment)?.pauseMs ?? 0;
    if (pauseMs > 0) {
      this.#enter(key, priority, pauseMs);
      return;
    }

    const selected = isSelected(assignment, this.member.cluster);
    const result = await (selected ? this.#keepCopy(key, assignment) : this.#removeCopy(key, assignment));
    const stillExists =
      this.#board.parts.view.objects.get(key)?.metadata.uid === assignment.object.metadata.uid;
    if (!stillExists) this.#enter(key, priority);
    else if (result) this.#answer(key, assignment, result, priority);
  }

  #answer(key: string, assignment: Assignment, result: Result, priority: Priority) {
    const { wrote, undone = [] } = result;
    const previous = this.#answers.get(key);
    const repeated = previous?.assignmentId === assignment.id;
    let repairs = this.#repairsOf(key, assignment);
    if (repeated && wrote) (repairs ??= new Repairs()).add(undone);
    const fight = result.outcome.state === "current" ? repairs?.fight : undefined;
    const outcome = fight ? { ...result.outcome, conflict: fight.message } : result.outcome;
    const kept = outcome.state === "gone" ? undefined : previous?.verified;
    const verified = outcome.state === "current" ? { hashes: assignment.hashes, ...outcome } : kept;
    this.#answers.set(key, { assignmentId: assignment.id, outcome, verified, repairs });
    this.#awaitEndOfFight(key, assignment);

    const isNews = !repeated || !jsonEqual(previous.outcome, outcome);
    const latest = this.#board.assignment(key);
    if (latest && wrote) latest.wrote = true;
    if (isNews || wrote) this.#board.answered(key, outcome, priority);

    if (!("status" in outcome)) return;
    const { status, message } = outcome;
    if (isNews && status !== "WaitingForRemoval") {
      this.#board.parts.context.log.warn(
        { cluster: this.member.cluster, key, status, error: message },
        "copy is not current",
      );
    }
    if (outcome.state === "failed") throw new TryAgain(message);
    const unwatched =
      status === "WaitingForRemoval"
        ? !this.#cached(key) || this.#cacheProblem()
        : ["AlreadyExists", "ManagedLabelFalse"].includes(status);
    if (unwatched) this.#enter(key, "background", unwatchedRecheckMs);
  }

  async #keepCopy(key: string, assignment: Assignment): Promise<Result | undefined> {
    const { cluster, copies } = this.member;
    const problem = this.#cacheProblem();
    if (problem)
      return {
        outcome: { state: "blocked", status: "CachedRetrievalFailed", message: problem },
        wrote: false,
      };
    if (!copies.synced) return undefined;

    const { object, hashes, hostNamespaceUid } = assignment;
    const { context, view } = this.#board.parts;
    const { adoptResources, templateAnnotations } = context.settings;
    const answer = this.#answers.get(key);
    const verified = jsonEqual(answer?.verified?.hashes, hashes) ? answer?.verified : undefined;
    const recorded = verified?.version ?? this.#board.versions.get(object, hashes).get(cluster);

    const { jobRuns } = this.#board;
    const inputFor = (copy: Stored | undefined): CopyInput => ({
      type: view.type,
      object,
      cluster,
      clusterLabels: assignment.clusters.find(({ name }) => name === cluster)?.labels,
      copy,
      recorded,
      run: jobRuns?.get(object, cluster),
      adoptResources,
      templateAnnotations,
      isHostNamespace: copy !== undefined && copy.metadata.uid === hostNamespaceUid,
    });
    // This also accepts what a member's webhooks made of our write.
    const decide = (copy: Stored | undefined): Step =>
      copy && copy.metadata.resourceVersion === verified?.resourceVersion
        ? { action: "keep" }
        : planCopy(inputFor(copy));

    const cached = this.#cached(key);
    // The cache has neither objects that lack our label, nor who wrote which field.
    const mustRead = cached
      ? needsManagedFields(inputFor(cached)) ||
        (this.#repairsOf(key, assignment) && decide(cached).action === "update")
      : answer?.outcome.state === "blocked" || jobRuns?.get(object, cluster);
    const result = await this.#writer.converge(
      locateCopies(view.type, object),
      mustRead ? "read" : cached,
      decide,
    );

    const { outcome, copy } = result;
    if (outcome.state === "finished" && jobRuns)
      return {
        ...result,
        outcome: { ...outcome, run: await jobRuns.ended(object, this.member, outcome.run, cached) },
      };
    if (outcome.state !== "current" || !copy) return result;
    jobRuns?.set(object, cluster, jobRunOf(inputFor(copy), copy));
    // A cached copy that is as recorded still has the recorded fields.
    const { fieldsVersion } = copy.metadata.managedFields ? outcome.version : (recorded ?? {});
    return { ...result, outcome: { ...outcome, version: { ...outcome.version, fieldsVersion } } };
  }

  async #removeCopy(key: string, assignment: Assignment) {
    const { holders } = assignment;
    const cached = this.#cacheProblem() ? undefined : this.#cached(key);
    const outcome = this.outcome(key, assignment);
    if (!cached && (outcome ? outcome.state === "gone" : !holders.includes(this.member.cluster)))
      return undefined;
    return this.#writer.remove(assignment, cached ?? "read");
  }
}

import { locateCopies, planStep, type DesiredCopy } from "@fedkit/federation-client/plan";
import type { Stored } from "@fedkit/kube-client";
import type { Priority } from "@fedkit/wait-utils";
import type { Cluster } from "../../members/cluster.js";
import type { Enqueue } from "../../members/member-queue.js";
import type { Context } from "../../runtime/context.js";
import { TryAgain } from "../../runtime/queue.js";
import type { TaskGroup } from "../../runtime/task-group.js";
import type { CopyChange, TypeCaches } from "../../types/type-caches.js";
import { isCurrent, type Claim, type ClaimChange, type Claims } from "../claims/claim-store.js";
import { priorityByStatus } from "../claims/priorities.js";
import { keepCopy, type KeeperParts } from "./copy-keeper.js";
import { CopyWriter, type Result } from "./copy-writer.js";
import type { OutcomeWriter } from "./outcome-store.js";
import { Repairs } from "./repairs.js";
import { releaseUnownedCopy } from "./unowned-copies.js";

export interface MemberParts extends KeeperParts {
  tasks: TaskGroup;
  context: Context;
  caches: TypeCaches;
  /** The member's cluster as it is now. */
  cluster: () => Cluster;
  claims: Claims;
  outcomes: OutcomeWriter;
}

/** An object that isn't ours has no label, so no watch reports its going. */
const unwatchedRecheckMs = 30_000;

/** Brings one type's copies in one ready member to their claimed goals, and stores what came of it. */
export class MemberLoop {
  readonly #parts: MemberParts;
  readonly #name: string;
  readonly #writer: CopyWriter;
  readonly #enqueue: Enqueue;
  readonly #repairs = new Map<string, Repairs>();
  /** Keys whose claims were out of date. The next claim must wake them, even if this member's goal stays the same. */
  readonly #deferred = new Set<string>();

  constructor(parts: MemberParts) {
    const { tasks, context, caches, member, claims } = parts;
    this.#parts = parts;
    this.#name = member.cluster;
    this.#writer = new CopyWriter(context, caches.type, { ...member, tasks });
    this.#enqueue = member.queue.open(tasks, caches.type.name, (key, priority) =>
      this.#reconcile(key, priority),
    );
    claims.changes.subscribe(tasks, (change) => this.#onClaimChange(change));
    member.copyChanges.subscribe(tasks, (change) => this.#onCopyChange(change));
    member.copies.stateChanges.subscribe(tasks, () => this.#addAll());
    this.#addAll();
  }

  #addAll() {
    const { caches, member, claims } = this.#parts;
    for (const key of claims.keysIn(this.#name))
      if (!this.#awaitsList(claims.get(key))) this.#enqueue(key, priorityByStatus(caches.objects.get(key)));
    for (const copyKey of member.copies.objects.keys()) {
      const key = caches.keyFor(copyKey);
      if (!caches.objects.get(key)) this.#enqueue(key, "background");
    }
  }

  #onClaimChange({ key, claim, priority }: ClaimChange) {
    const isAnswered = claim?.goalIds.get(this.#name) === this.#parts.outcomes.get(key)?.goalId;
    const isDue = !isAnswered || this.#deferred.has(key) || (!claim && this.#cached(key));
    if (isDue && !this.#awaitsList(claim)) this.#enqueue(key, priority);
  }

  #onCopyChange({ key, copy, isEcho }: CopyChange) {
    if (isEcho) return;
    const lastCurrent = this.#parts.outcomes.get(key)?.lastCurrent;
    if (!lastCurrent) this.#enqueue(key, "background");
    else if (lastCurrent.resourceVersion !== copy?.metadata.resourceVersion) this.#enqueue(key, "urgent");
  }

  /** A removal can ask the member itself. A write waits for the cache, whose first list wakes every key. */
  #awaitsList(claim: Claim | undefined): boolean {
    const { synced, error } = this.#parts.member.copies;
    return !synced && !error && claim?.desired.copies.get(this.#name)?.goal === "present";
  }

  #cached(key: string) {
    return this.#parts.caches.copy(this.#name, key);
  }

  #cacheProblem(): string | undefined {
    const { synced, error, refusal } = this.#parts.member.copies;
    return (synced ? refusal : error)?.message;
  }

  async #reconcile(key: string, priority: Priority) {
    const { caches, claims, outcomes, cluster } = this.#parts;
    const claim = claims.get(key);
    const [desired, goalId] = [claim?.desired.copies.get(this.#name), claim?.goalIds.get(this.#name)];
    this.#deferred.delete(key);
    if (this.#repairs.get(key)?.goalId !== goalId) this.#repairs.delete(key);
    if (!claim || !desired || goalId === undefined) {
      outcomes.delete(key);
      if (!claim && !caches.objects.get(key)) await releaseUnownedCopy(this.#parts, this.#writer, key);
      return;
    }
    if (!isCurrent(claim, caches.objects.get(key)) || claim.joins < cluster().joinNumber) {
      this.#deferred.add(key);
      return;
    }

    this.#awaitEndOfFight(key);
    if (desired.goal === "untouched" || this.#awaitsList(claim) || this.#isStillMet(key, goalId)) return;
    const pauseMs = this.#repairs.get(key)?.pauseMs ?? 0;
    if (pauseMs > 0) {
      this.#enqueue(key, priority, pauseMs);
      return;
    }
    const result = await (desired.goal === "present"
      ? this.#keep(key, claim, desired)
      : this.#remove(key, claim, desired));
    if (claims.get(key)?.goalIds.get(this.#name) !== goalId) this.#enqueue(key, priority);
    this.#record(key, goalId, result, priority);
  }

  /** True when an event has brought nothing new, as when the watch reports our own write before its answer comes. */
  #isStillMet(key: string, goalId: number): boolean {
    const last = this.#parts.outcomes.get(key);
    if (last?.goalId !== goalId) return false;
    const { outcome } = last;
    const cached = this.#cacheProblem() ? undefined : this.#cached(key);
    if (outcome.state !== "current") return outcome.state === "gone" && !cached;
    return (
      outcome.resourceVersion === cached?.metadata.resourceVersion &&
      outcome.conflict === this.#repairs.get(key)?.fight?.message
    );
  }

  #keep(
    key: string,
    claim: Claim,
    desired: Extract<DesiredCopy, { goal: "present" }>,
  ): Result | Promise<Result> {
    const message = this.#cacheProblem();
    if (message)
      return { outcome: { state: "blocked", status: "CachedRetrievalFailed", message }, wrote: false };
    const known = {
      cached: this.#cached(key),
      last: this.#parts.outcomes.get(key),
      wasRepaired: this.#repairs.has(key),
    };
    return keepCopy(this.#parts, this.#writer, claim, desired, known);
  }

  #remove(
    key: string,
    { object, facts }: Claim,
    desired: Extract<DesiredCopy, { goal: "absent" }>,
  ): Promise<Result> {
    const { caches, jobRuns } = this.#parts;
    jobRuns?.set(object, this.#name, undefined);
    const cached = this.#cacheProblem() ? undefined : this.#cached(key);
    const decide = (copy: Stored | undefined) =>
      planStep(desired, { copy, isHostNamespace: copy?.metadata.uid === facts.hostNamespaceUid });
    return this.#writer.converge(locateCopies(caches.type, object), cached ?? "read", decide, {
      deleteOptions: desired.options,
    });
  }

  #record(key: string, goalId: number, result: Result, priority: Priority) {
    const { context, outcomes } = this.#parts;
    const { wrote, undone = [] } = result;
    if (wrote && outcomes.get(key)?.goalId === goalId) {
      const repairs = this.#repairs.get(key) ?? new Repairs(goalId, context.clock);
      this.#repairs.set(key, repairs);
      repairs.add(undone);
    }
    const fight = result.outcome.state === "current" ? this.#awaitEndOfFight(key) : undefined;
    const outcome = fight ? { ...result.outcome, conflict: fight.message } : result.outcome;
    const isNews = outcomes.set(key, goalId, outcome, { priority, wrote });

    if (!("status" in outcome)) return;
    const { status, message } = outcome;
    if (isNews && status !== "WaitingForRemoval")
      context.log.warn({ cluster: this.#name, key, status, error: message }, "copy is not current");
    if (outcome.state === "failed") throw new TryAgain(message);
    const isUnwatched =
      status === "WaitingForRemoval"
        ? !this.#cached(key) || this.#cacheProblem()
        : ["AlreadyExists", "ManagedLabelFalse"].includes(status);
    if (isUnwatched) this.#enqueue(key, "background", unwatchedRecheckMs);
  }

  /** No event marks the end of a fight, so a timer has to. Returns the fight, if there is one. */
  #awaitEndOfFight(key: string) {
    const fight = this.#repairs.get(key)?.fight;
    if (fight) this.#enqueue(key, "background", Math.max(1, fight.untilMs - this.#parts.context.clock.now()));
    return fight;
  }
}

import { isForbidden } from "@fedkit/federation-client/internal";
import type { Fact, Witness } from "@fedkit/federation-core/health";
import { isNotFound, jsonEqual, type KubeObject, type ResourceType } from "@fedkit/kube-client";
import type { WorkQueue } from "@fedkit/wait-utils";
import { watchedNamespace, type LoopParts } from "../../runtime/context.js";
import { startQueue } from "../../runtime/queue.js";
import type { ReadyMember } from "../connections/members.js";

/** The time between two looks doubles from the first to the second, and starts again when a new copy asks. */
const shortestPeriodMs = 1000;
const longestPeriodMs = 60_000;
/** Any few of the member's own objects show what its controllers do. */
const sampleSize = 100;

interface FactParts extends LoopParts {
  member: ReadyMember;
  target: ResourceType;
  witnesses: readonly Witness[];
  /** Called when what is known has changed. */
  onNews: () => void;
}

/**
 * What the objects in one member show, for the health of one type's copies. The copies are cached anyway. The member's
 * own objects are listed, but only while some copy's health depends on them.
 */
export class MemberFacts {
  /** The keys of the copies whose health has depended on a fact since they last changed. */
  readonly askers = new Set<string>();
  readonly #parts: FactParts;
  readonly #ofCopies = new Map<string, Fact>();
  #listed: Record<string, Fact> | undefined;
  #queue: WorkQueue | undefined;
  #periodMs = shortestPeriodMs;

  constructor(parts: FactParts) {
    this.#parts = parts;
  }

  /** Whether the member has been looked at, so that a missing fact does not hold. */
  get isListed(): boolean {
    return this.#listed !== undefined;
  }

  get(name: string): Fact | undefined {
    return this.#ofCopies.get(name) ?? this.#listed?.[name];
  }

  /** Keeps the facts current until the copy changes. */
  follow(key: string): void {
    if (this.askers.has(key)) return;
    this.askers.add(key);
    const { tasks, context, member, target } = this.#parts;
    this.#queue ??= startQueue(tasks, context, {
      name: `facts:${target.plural}.${target.group}:${member.cluster}`,
      concurrency: 1,
      handle: () => this.#look(),
    });
    this.#periodMs = shortestPeriodMs;
    this.#queue.addAfter("", this.isListed ? shortestPeriodMs : 0);
  }

  /** What a copy has shown of its member's controllers stays true when the copy changes or goes. */
  learnFrom(copies: Iterable<KubeObject>): void {
    const known = this.#ofCopies.size;
    const witnesses = this.#parts.witnesses.filter(({ type }) => !type);
    for (const copy of copies)
      for (const witness of witnesses)
        for (const [name, fact] of Object.entries(witness.factsIn(copy) ?? {}))
          this.#ofCopies.set(name, fact);
    if (this.#ofCopies.size > known) this.#parts.onNews();
  }

  async #look() {
    if (this.askers.size === 0) {
      this.#listed = undefined;
      return;
    }
    const facts: Record<string, Fact> = {};
    for (const witness of this.#parts.witnesses) await this.#gather(witness, facts);
    const isNews = !jsonEqual(facts, this.#listed);
    this.#listed = facts;
    if (isNews) this.#parts.onNews();
    this.#periodMs = Math.min(longestPeriodMs, this.#periodMs * 2);
    this.#queue?.addAfter("", this.#periodMs, "background");
  }

  async #gather(witness: Witness, facts: Record<string, Fact>) {
    const { tasks, context, member, target } = this.#parts;
    const type = witness.type ?? target;
    const namespace = type.namespaced ? watchedNamespace(context) : undefined;
    try {
      const pages = member.client
        .resource(type)
        .pages({ namespace, pageSize: sampleSize, signal: tasks.signal });
      for await (const { items } of pages) {
        for (const item of items) Object.assign(facts, witness.factsIn(item));
        if (!witness.type) break;
      }
    } catch (error) {
      if (isForbidden(error)) Object.assign(facts, witness.ifForbidden);
      else if (!isNotFound(error)) throw error;
    }
  }
}

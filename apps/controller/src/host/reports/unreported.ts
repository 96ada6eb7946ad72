import type { Claim } from "../../fleet/claim-store.js";
import type { Pipeline } from "../../fleet/pipeline.js";
import { Topic } from "../../runtime/topic.js";

type Parts = Pick<Pipeline, "tasks" | "caches" | "claims" | "outcomes">;

/** Whether a ready member has yet to answer its goal. */
export function isSilent({ caches, outcomes }: Parts, key: string, claim: Claim, cluster: string): boolean {
  return (
    caches.copies.cacheIn(cluster) !== undefined &&
    claim.desired.copies.get(cluster)?.goal !== "untouched" &&
    !outcomes.get(cluster, key, claim.goalIds.get(cluster))
  );
}

/** The objects whose status may no longer be true, until a report that has every member's answer is stored. */
export class Unreported {
  /** Such a report has been stored. */
  readonly reports = new Topic();
  readonly #parts: Parts;
  /** Each mark is a new number, so that a report clears none that came after it began. */
  readonly #marks = new Map<string, number>();
  #lastMark = 0;

  constructor(parts: Parts) {
    const { tasks, caches } = parts;
    this.#parts = parts;
    // What an earlier controller has reported may be of any age.
    for (const key of caches.objects.objects.keys()) this.add(key);
    caches.objects.changes.subscribe(tasks, ({ key, object, previous }) => {
      if (!object) this.#marks.delete(key);
      else if (!previous) this.add(key);
    });
    caches.copies.changes.subscribe(tasks, ({ key, cluster, copy }) => {
      if (!copy && this.#wasCurrent(key, cluster)) this.add(key);
    });
  }

  /** A report on the key must follow. */
  add(key: string): void {
    if (this.#parts.caches.objects.get(key)) this.#marks.set(key, ++this.#lastMark);
  }

  /** Call it when a report is planned, and the result once that is stored or found to be nothing new. */
  begin(key: string, claim: Claim): () => void {
    const mark = this.#marks.get(key);
    const isAwaited = (cluster: string) =>
      isSilent(this.#parts, key, claim, cluster) ||
      (this.#wasCurrent(key, cluster) && !this.#parts.caches.copies.get(cluster, key));
    const isComplete =
      mark !== undefined && (claim.desired.intent.goal === "blocked" || !claim.holders.some(isAwaited));
    return () => {
      if (!isComplete || this.#marks.get(key) !== mark) return;
      this.#marks.delete(key);
      this.reports.publish();
    };
  }

  /** A member whose watch is failing counts as ready for a while yet, and its copies may have gone meanwhile. */
  keys(): string[] {
    const { caches, claims } = this.#parts;
    const unseen = caches.copies
      .clusters()
      .filter((cluster) => caches.copies.cacheIn(cluster)?.error)
      .flatMap((cluster) => [...claims.keysIn(cluster)].filter((key) => this.#wasCurrent(key, cluster)));
    return [...this.#marks.keys(), ...unseen];
  }

  #wasCurrent(key: string, cluster: string): boolean {
    const { claims, outcomes } = this.#parts;
    return outcomes.get(cluster, key, claims.get(key)?.goalIds.get(cluster))?.state === "current";
  }
}

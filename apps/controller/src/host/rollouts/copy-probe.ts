import type { CopyProgress } from "@fedkit/federation-core/apps";
import { unknownHealth } from "@fedkit/federation-core/health";
import type { Stored } from "@fedkit/kube-client";
import type { Claim } from "../../fleet/claim-store.js";
import type { Diagnostics } from "../../fleet/member-copies.js";
import type { Outcome } from "../../fleet/outcome-store.js";
import type { Pipeline } from "../../fleet/pipeline.js";
import type { TaskGroup } from "../../runtime/task-group.js";
import { healthIn, problemIn } from "../reports/entries.js";
import { runningCopiesOf, type RunningCopies } from "./running-copies.js";

type ProbeParts = Pipeline & { diagnostics: Diagnostics };

/** The same content gives the same result at every try. */
const finalStatuses = ["ApplyOverridesFailed", "ComputeResourceFailed", "FieldsDropped"];
const pending: CopyProgress = { state: "Pending" };
const done: CopyProgress = { state: "Healthy" };

/** What a rollout may see of one type's claims and copies. It answers from memory. */
export class CopyProbe {
  readonly #parts: ProbeParts;
  /** A large app's copies are all looked at again and again, and most have not changed. */
  readonly #healthy = new WeakMap<Stored, { progress: CopyProgress; rule: unknown }>();

  constructor(parts: ProbeParts) {
    this.#parts = parts;
  }

  /** Names the keys whose progress may have changed, with the cluster if it was a copy that did. */
  onChange(tasks: TaskGroup, listener: (key: string, cluster?: string) => void): void {
    const { claims, outcomes, caches, splits } = this.#parts;
    for (const topic of [claims.changes, outcomes.changes])
      topic.subscribe(tasks, ({ key }: { key: string }) => listener(key));
    caches.copies.changes.subscribe(tasks, ({ key, cluster }) => listener(key, cluster));
    caches.copies.surroundings.changes.subscribe(tasks, ({ key, cluster }) => {
      const copy = caches.copies.get(cluster, key);
      if (copy) this.#healthy.delete(copy);
      listener(key, cluster);
    });
    // A preference that comes or goes changes where the object could run.
    splits?.splitChanges.subscribe(tasks, (key) => key && listener(key));
  }

  claimOf(key: string): Claim | undefined {
    return this.#parts.claims.get(key);
  }

  /** `undefined` where the claim asks nothing of the cluster on its pin's account. */
  progressOf(key: string, claim: Claim, cluster: string): CopyProgress | undefined {
    const { caches, outcomes } = this.#parts;
    const { copies, staging } = claim.desired;
    const goal = copies.get(cluster)?.goal;
    if (!staging?.placed.has(cluster) || goal === "untouched") return undefined;
    const outcome = outcomes.get(cluster, key, claim.goalIds.get(cluster));
    if (!outcome) return pending;
    // A cache that has lost its member would go on showing it healthy.
    const { error } = caches.copies.cacheIn(cluster) ?? {};
    if (error) return { state: "Pending", message: error.message };
    if (outcome.state === "gone") return done;
    if ("status" in outcome) return this.#refusal(outcome);

    const copy = caches.copies.get(cluster, key);
    const isAsWritten =
      outcome.state === "current" &&
      !outcome.conflict &&
      outcome.resourceVersion === copy?.metadata.resourceVersion;
    const known = copy && isAsWritten ? this.#healthy.get(copy) : undefined;
    const rule = claim.object.spec.health;
    if (known && known.rule === rule) return known.progress;
    const progress = this.#judge(key, claim, cluster, outcome);
    if (copy && isAsWritten && progress.state === "Healthy") this.#healthy.set(copy, { progress, rule });
    return progress;
  }

  runningCopies(key: string, object: Claim["object"]): Promise<RunningCopies | undefined> {
    return runningCopiesOf(this.#parts, key, object);
  }

  #refusal({
    status,
    message = status,
    isInvalid = false,
    hold,
  }: Extract<Outcome, { status: unknown }>): CopyProgress {
    const awaitsRecreation = hold?.cause === "Recreated";
    if ((hold && !awaitsRecreation) || status === "AwaitingRollout") return done;
    if (status === "Suspended" || awaitsRecreation) return { state: "Pending", message };
    const mayPass = this.#parts.kind.mayAcceptLater?.(status);
    return { state: "Refused", message, failed: finalStatuses.includes(status) || (isInvalid && !mayPass) };
  }

  #judge(key: string, claim: Claim, name: string, outcome: Outcome): CopyProgress {
    const { context, caches, splits, rules, diagnostics } = this.#parts;
    const { object, desired } = claim;
    const nowMs = context.clock.date();
    const entry = { name, ...problemIn(outcome) };
    const readiness = { object, intent: desired.intent, rules, split: splits?.splitOf(object), nowMs };
    const health = healthIn(caches, { key, entry, outcome }, readiness);
    if (health.reason === unknownHealth) return { state: "Pending", message: health.message };
    const previous = caches.objects.get(key)?.status;
    const { ready, message, failed, replicas } = diagnostics.refine(health, { key, object, previous, nowMs });
    return { state: ready ? "Healthy" : "Unhealthy", message: message ?? entry.message, failed, replicas };
  }
}

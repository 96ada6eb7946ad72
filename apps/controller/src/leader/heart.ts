import { askRef } from "@fedkit/federation-client/internal";
import { formatAnnotations, type Heartbeat } from "@fedkit/federation-core/api";
import { builtInTypes, jsonEqual } from "@fedkit/kube-client";
import type { Backlog } from "../fleet/backlog.js";
import type { LoopParts } from "../runtime/context.js";
import type { TaskGroup } from "../runtime/task-group.js";
import { Watch } from "../runtime/watch.js";

type Statement = Omit<Heartbeat, "by">;

/** The least time between two renewals that a client has asked for, or that it waits for after asking. */
const askedGapMs = 50;
const askedForMs = 2000;
/** The same for any other that comes early. */
const busyGapMs = 500;

const isAtRest = ({ behind }: Statement) =>
  behind !== undefined && Object.values(behind).every((ids) => ids.length === 0);

/**
 * Has each renewal of the leader's Lease say which reports are current. A renewal comes early when a client asks for
 * one, and as the loops finish work. So no wait is slow, and a fleet at rest costs no extra write.
 */
export class Heart {
  #term: (LoopParts & { asks: Watch }) | undefined;
  #behind: (() => Heartbeat["behind"]) | undefined;
  #said: Statement = { answers: false };
  #hurry = new AbortController();
  #beatAt = -Infinity;
  #askedAt = -Infinity;
  /** Whether the next renewal should come early even if it would say the same. */
  #isOwed = false;
  #cancelTimer: (() => void) | undefined;

  /** For the election, which renews at once when the signal aborts. */
  readonly hurry = (): AbortSignal => (this.#hurry = new AbortController()).signal;

  /** For the Lease that is about to be written. */
  readonly annotationsFor = (by: string): Record<string, string> => {
    this.#said = this.#statement();
    this.#beatAt = this.#term?.context.clock.now() ?? -Infinity;
    this.#isOwed = false;
    this.#schedule();
    return formatAnnotations({ heartbeat: { by, ...this.#said } });
  };

  /** Answers clients until the term ends. */
  lead({ tasks, context }: LoopParts): void {
    const { namespace, name } = askRef(context.federation);
    const leases = context.federation.host.resource(builtInTypes.leases);
    const asks = new Watch(tasks, context, leases, { namespace, fieldSelector: `metadata.name=${name}` });
    this.#term = { tasks, context, asks };
    asks.changes.subscribe(tasks, () => {
      this.#askedAt = context.clock.now();
      this.#owe();
    });
    asks.stateChanges.subscribe(tasks, () => this.#owe());
    tasks.onStop(() => {
      this.#term = undefined;
      this.#schedule();
    });
  }

  /** Vouches for the reports until the task group stops. Without a backlog, it reports on no kind. */
  follow(tasks: TaskGroup, backlog?: Backlog): void {
    if (tasks.signal.aborted) return;
    this.#behind = () => backlog?.behind() ?? {};
    backlog?.reports.subscribe(tasks, () => this.#isOwed || this.#owe());
    tasks.onStop(() => (this.#behind = undefined));
    this.#owe();
  }

  #statement(): Statement {
    const asks = this.#term?.asks;
    return { answers: asks?.synced === true && !asks.error, behind: this.#behind?.() };
  }

  #owe() {
    this.#isOwed = true;
    this.#schedule();
  }

  #schedule(since = this.#beatAt) {
    this.#cancelTimer?.();
    const clock = this.#term?.context.clock;
    if (!clock || (!this.#isOwed && isAtRest(this.#said))) return;
    const gapMs = clock.now() - this.#askedAt < askedForMs ? askedGapMs : busyGapMs;
    this.#cancelTimer = clock.startTimer(
      () => {
        if (this.#isOwed || !jsonEqual(this.#statement(), this.#said)) this.#hurry.abort();
        else this.#schedule(clock.now());
      },
      Math.max(0, since + gapMs - clock.now()),
    );
  }
}

import { fightIn, withRepair, type Fight, type Repair } from "@fedkit/federation-core/copies";
import type { UndoneChange } from "@fedkit/federation-core/render";
import { tokenBucket, type RateLimiter } from "@fedkit/wait-utils";
import type { Clock } from "../../runtime/clock.js";

/** The repairs of one copy since its goal last changed. They show a fight, and slow it down. */
export class Repairs {
  readonly goalId: number;
  readonly #clock: Clock;
  readonly #pace: RateLimiter;
  #recent: Repair[] = [];
  #notBeforeMs = 0;

  constructor(goalId: number, clock: Clock) {
    this.goalId = goalId;
    this.#clock = clock;
    this.#pace = tokenBucket({ perSecond: 0.2, burst: 100, clock });
  }

  add(undone: readonly UndoneChange[]): void {
    const atMs = this.#clock.now();
    this.#recent = withRepair(this.#recent, { atMs, undone });
    this.#notBeforeMs = atMs + this.#pace.delay(undefined);
  }

  /** How long the next repair must wait. */
  get pauseMs(): number {
    return this.#notBeforeMs - this.#clock.now();
  }

  get fight(): Fight | undefined {
    return fightIn(this.#recent, this.#clock.now());
  }
}

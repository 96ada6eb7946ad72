import {
  fightIn,
  withRepair,
  type Fight,
  type Repair,
  type UndoneChange,
} from "@fedkit/federation-client/plan";
import { tokenBucket } from "@fedkit/wait-utils";

/** The repairs of one copy since its federated object last changed. They show a fight, and slow it down. */
export class Repairs {
  readonly #pace = tokenBucket({ perSecond: 0.2, burst: 100 });
  #recent: Repair[] = [];
  #notBeforeMs = 0;

  add(undone: readonly UndoneChange[]): void {
    const atMs = performance.now();
    this.#recent = withRepair(this.#recent, { atMs, undone });
    this.#notBeforeMs = atMs + this.#pace.delay(undefined);
  }

  /** How long the next repair must wait. */
  get pauseMs(): number {
    return this.#notBeforeMs - performance.now();
  }

  get fight(): Fight | undefined {
    return fightIn(this.#recent, performance.now());
  }
}

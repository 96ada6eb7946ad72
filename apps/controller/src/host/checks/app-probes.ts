import type { AppCheck, FleetApp } from "@fedkit/federation-core/api";
import type { Measured } from "@fedkit/federation-core/apps";
import {
  checkOf,
  isDecisive,
  kindOf,
  nextMeasurementAt,
  withFinding,
  type Probe,
} from "@fedkit/federation-core/checks";
import type { Stored } from "@fedkit/kube-client";
import type { TaskGroup } from "../../runtime/task-group.js";
import type { Measurer } from "./measurer.js";

/** What an app's latest plan wants measured. */
interface Orders {
  app: Stored<FleetApp>;
  probes: readonly Probe[];
  deadlineMs: number;
  /** What a look at the app costs. */
  lookMs: number;
}

interface Followed {
  probe: Probe;
  check: AppCheck;
  orders: Orders;
  tasks: TaskGroup;
  /** Absent while a measurement is under way. */
  next?: { atMs: number; cancel: () => void } | undefined;
}

/** Measures the probes of one app, each when it is due. */
export class AppProbes {
  readonly #measurer: Measurer;
  readonly #key: string;
  readonly #now: () => number;
  /** By the probe's id, as `#measured` is. */
  readonly #followed = new Map<string, Followed>();
  readonly #measured = new Map<string, Measured>();

  /** `now` gives the time as the app's plans have it. */
  constructor(measurer: Measurer, key: string, now: () => number) {
    this.#measurer = measurer;
    this.#key = key;
    this.#now = now;
  }

  /** For a look at the app, which brings it all to status. */
  take(): Measured[] {
    this.#measurer.markFresh(this.#key);
    return [...this.#measured.values()];
  }

  /** Without orders, nothing is measured. */
  follow(orders?: Orders): void {
    const listed = new Set(orders?.probes.map(({ id }) => id));
    for (const [id, { tasks }] of this.#followed) {
      if (listed.has(id)) continue;
      tasks.stop();
      this.#followed.delete(id);
    }
    if (orders) for (const probe of orders.probes) this.#follow(probe, orders);
  }

  /** Forgets the probes that have ended. Call it once status has their last values. */
  prune(): void {
    for (const id of this.#measured.keys()) if (!this.#followed.has(id)) this.#measured.delete(id);
  }

  #follow(probe: Probe, orders: Orders) {
    const [known, check] = [this.#followed.get(probe.id), checkOf(orders.app, probe)];
    if (!check) return;
    if (known) {
      Object.assign(known, { probe, check, orders });
      if (known.next) this.#schedule(known);
      return;
    }
    const followed: Followed = { probe, check, orders, tasks: this.#measurer.tasks.child() };
    this.#followed.set(probe.id, followed);
    this.#schedule(followed);
    followed.tasks.onStop(() => followed.next?.cancel());
  }

  #schedule(followed: Followed) {
    const { probe, tasks, next } = followed;
    const atMs = nextMeasurementAt(probe, this.#measured.get(probe.id)?.reading);
    if (atMs === next?.atMs) return;
    next?.cancel();
    const start = () => {
      followed.next = undefined;
      // A timer can fire a moment early, and the measurement would then not count for the end of the soak.
      if (this.#now() < atMs) this.#schedule(followed);
      else tasks.spawn(() => this.#measure(followed));
    };
    followed.next = { atMs, cancel: this.#measurer.context.clock.startTimer(start, atMs - this.#now()) };
  }

  async #measure(followed: Followed) {
    const {
      check,
      tasks,
      probe: { id, stage, cluster },
    } = followed;
    const [{ signal }, startedAtMs] = [tasks, this.#now()];
    const { app } = followed.orders;
    const finding = await this.#measurer.measure({ check, app, stage, cluster, signal });
    if (signal.aborted) return;
    const { probe, orders } = followed;
    const before = this.#measured.get(id);
    const after = withFinding(probe, before, finding, { startedAtMs, endedAtMs: this.#now() });
    this.#measured.set(id, after);
    this.#measurer.context.metrics.measurements.inc({ kind: kindOf(check), result: after.reading.result });
    this.#schedule(followed);
    if (isDecisive(before, after, orders.deadlineMs)) this.#measurer.changes.publish(this.#key);
    else this.#measurer.refresh(this.#key, orders.lookMs);
  }
}

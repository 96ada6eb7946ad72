import { RenderError, type AppCheck, type FleetApp } from "@fedkit/federation-core/api";
import { kindOf, unknown, type CheckKind, type CheckOf, type Finding } from "@fedkit/federation-core/checks";
import { KubeError, keyOf, messageOf, type Stored } from "@fedkit/kube-client";
import type { Cluster, MemberList } from "../../fleet/member-list.js";
import type { Context, LoopParts } from "../../runtime/context.js";
import type { TaskGroup } from "../../runtime/task-group.js";
import { Topic } from "../../runtime/topic.js";

/** One measurement to take. */
export interface Assignment<Check = AppCheck> {
  check: Check;
  app: Stored<FleetApp>;
  /** The stage that has the check. */
  stage: string;
  cluster: Cluster;
  /** Whether it is for `fedkit rollout check`. */
  isTrial?: boolean;
  /** Aborts once nobody has use for the answer. */
  signal: AbortSignal;
}

/** How each kind of check is measured. An entry ends in bounded time, and whatever it throws is an unknown result. */
export type CheckKinds = {
  [Kind in CheckKind]?: (assignment: Assignment<CheckOf<Kind>>) => Promise<Finding>;
};

/** The least time between two statuses, of any apps, that are written only for their new values. */
const refreshGapMs = 1000;
/** After a large app's status, that time is this many times the cost of a look at it. */
const refreshFactor = 100;
const longestGapMs = 10_000;

/** Takes the measurements of all apps, and says which app to look at because of them. */
export class Measurer {
  /** The key of an app that has to be looked at. */
  readonly changes = new Topic<string>();
  readonly tasks: TaskGroup;
  readonly context: Context;
  readonly #members: MemberList;
  readonly #kinds: CheckKinds;
  /** The apps whose status lacks a value, in the order of their turns, each with the cost of a look at it. */
  readonly #stale = new Map<string, number>();
  #endGap: (() => void) | undefined;

  constructor({ tasks, context, members, kinds }: LoopParts & { members: MemberList; kinds: CheckKinds }) {
    this.tasks = tasks;
    this.context = context;
    this.#members = members;
    this.#kinds = kinds;
    tasks.onStop(() => this.#endGap?.());
  }

  /** Never rejects. */
  async measure({
    cluster: name,
    ...rest
  }: Omit<Assignment, "cluster"> & { cluster: string }): Promise<Finding> {
    const [kind, cluster] = [kindOf(rest.check), this.#members.get(name)];
    const entry = kind && (this.#kinds[kind] as ((assignment: Assignment) => Promise<Finding>) | undefined);
    if (!cluster) return unknown("The cluster is not joined");
    if (!entry) return unknown("This controller can't measure such a check");
    try {
      return await entry({ cluster, ...rest });
    } catch (error) {
      if (error instanceof KubeError || error instanceof RenderError) return unknown(error.message);
      const fields = { app: keyOf(rest.app.metadata), check: rest.check.name, error: messageOf(error) };
      if (!rest.signal.aborted) this.context.log.error(fields, "unexpected failure");
      return unknown("The measurement failed, and the controller's log says why");
    }
  }

  /** Has the app looked at when its turn comes, so that new values cost little however many apps have some. */
  refresh(key: string, lookMs: number): void {
    this.#stale.set(key, lookMs);
    if (!this.#endGap) this.#refreshNext();
  }

  /** The app's status has every value. */
  markFresh(key: string): void {
    this.#stale.delete(key);
  }

  #refreshNext() {
    const [next] = this.#stale;
    this.#endGap = undefined;
    if (!next) return;
    const [key, lookMs] = next;
    this.#stale.delete(key);
    const gapMs = Math.max(refreshGapMs, Math.min(refreshFactor * lookMs, longestGapMs));
    this.#endGap = this.context.clock.startTimer(() => this.#refreshNext(), gapMs);
    this.changes.publish(key);
  }
}

import { annotations, type AppStatus, type FleetApp } from "@fedkit/federation-client";
import {
  advanceRollout,
  isMereHealthChange,
  planAppStatus,
  readStrategy,
  requestedUndo,
  standingOf,
  withLayers,
  withRequestedRetry,
  withReturnTo,
  type AppStrategy,
  type Problem,
  type RolloutRecord,
  type RolloutReport,
} from "@fedkit/federation-client/plan";
import { ApiError, InputError, KubeError, jsonEqual, type Stored } from "@fedkit/kube-client";
import type { Members } from "../members/members.js";
import type { Context } from "../runtime/context.js";
import type { StatusWriter } from "../runtime/status-writer.js";
import type { TaskGroup } from "../runtime/task-group.js";
import type { AppObjects } from "./app-objects.js";
import { Reviser } from "./reviser.js";
import type { Standings } from "./standings.js";
import { StoredRollout } from "./stored-rollout.js";
import { surveyOf } from "./survey.js";

export interface AppParts {
  tasks: TaskGroup;
  context: Context;
  members: Members;
  objects: AppObjects;
  standings: Standings;
  status: StatusWriter<FleetApp>;
}

/** The least time between two statuses that differ only in the clusters' health. */
const healthPeriodMs = 1000;
/** No event tells when the cause in a copy's pods has been found, or an old failure has begun to count. */
const unhealthyRecheckMs = 2000;
/** How long a finished rollout's status stands after a start, while the members have yet to answer. */
const startingMs = 15_000;

/** Rolls out one app: makes its revisions, moves its pins, and tells of both in its status. */
export class AppLoop {
  /** The clusters where a copy has been unhealthy since the last look. */
  readonly lapsed = new Set<string>();
  readonly stored: StoredRollout;
  readonly #parts: AppParts;
  readonly #key: string;
  readonly #reviser: Reviser;
  /** Turns the steady clock into dates, so that a jump of the wall clock shortens no soak. */
  readonly #epochMs: number;
  #timers: RolloutReport["plan"]["timers"] = [];
  #published: unknown;
  #startingUntilMs: number;
  #reportedAtMs = -Infinity;

  constructor(parts: AppParts, key: string) {
    const { clock } = parts.context;
    this.#parts = parts;
    this.#key = key;
    this.stored = new StoredRollout(parts.tasks, parts.context, key);
    this.#reviser = new Reviser({ ...parts, stored: this.stored });
    this.#epochMs = clock.date() - clock.now();
    this.#startingUntilMs = clock.now() + startingMs;
  }

  /** Resolves with how soon to look again if nothing changes. */
  async reconcile(app: Stored<FleetApp>): Promise<number> {
    try {
      await this.stored.read();
      return await this.#advance(app);
    } catch (error) {
      if (!(error instanceof KubeError) || !needsPerson(error)) throw error;
      const problem = { reason: "StorageFailed", message: `Its revisions can't be kept: ${error.message}` };
      if (!this.#published) this.#parts.standings.set(this.#key, { problem });
      await this.#report(app, { fault: problem });
      throw error;
    }
  }

  /** Time that is not watched counts for no soak. */
  forgetTimers(): void {
    this.#timers = [];
  }

  async #advance(app: Stored<FleetApp>): Promise<number> {
    const { context, members, objects } = this.#parts;
    const strategy = strategyOrFault(app);
    const fault = "reason" in strategy ? strategy : this.#lostRecord(app);
    if (fault || "reason" in strategy) {
      this.forgetTimers();
      this.#publish(app, false);
      await this.#report(app, { fault });
      return Infinity;
    }

    const asked = await this.#withRequests(app);
    if (asked) await this.stored.write(withLayers(asked, this.stored.revisions));
    const { record, unrevised, recheckInMs = Infinity } = await this.#reviser.revise(app);
    const { revisions } = this.stored;
    const layered = record && withLayers(record, revisions);
    const nowMs = this.#epochMs + context.clock.now();
    const report =
      layered &&
      advanceRollout({
        app,
        strategy,
        revisions,
        nowMs,
        record: layered,
        timers: this.#timers,
        survey: surveyOf(objects.of(this.#key), layered, { members, lapsed: this.lapsed }),
      });
    this.lapsed.clear();
    this.#timers = report?.plan.timers ?? [];

    if (report) await this.#store(app, report.record);
    const isStalled = !unrevised && ["Failed", "RolledBack"].includes(report?.plan.phase ?? "");
    // Status goes first, so that no member is seen ahead of it.
    const reportInMs = await this.#report(app, { report, unrevised }).finally(() =>
      this.#publish(app, isStalled),
    );
    const isUnhealthy = report?.clusters.some(({ health }) => health === "Unhealthy" || health === "Pending");
    const dueInMs = (report?.plan.recheckAtMs ?? Infinity) - this.#epochMs - context.clock.now();
    return Math.min(recheckInMs, reportInMs, dueInMs, isUnhealthy ? unhealthyRecheckMs : Infinity);
  }

  /** Without its record, a rollout that was stopped would look like a first revision, and go everywhere at once. */
  #lostRecord({ metadata, status }: FleetApp): Problem | undefined {
    const { revision, clusters = [], rollout = "" } = status ?? {};
    const wasUnfinished = clusters.some((cluster) => cluster.revision !== revision);
    if (this.stored.record || !wasUnfinished || metadata.annotations?.[annotations.retry] === rollout)
      return undefined;
    this.stored.doubt();
    return {
      reason: "RecordLost",
      message:
        'Its Secrets in the system namespace are gone, and its last rollout was not finished. Restore them, or send its objects to every cluster at once with "fedkit rollout retry"',
    };
  }

  /** The record after an undo or a retry, if one is asked for. */
  async #withRequests(app: FleetApp): Promise<RolloutRecord | undefined> {
    const { record } = this.stored;
    if (!record) return undefined;
    const wanted = requestedUndo(app, record);
    const isThere = wanted !== undefined && (await this.stored.revision(wanted)) !== undefined;
    const next = isThere ? withReturnTo(record, wanted) : withRequestedRetry(app, record);
    return next === record ? undefined : next;
  }

  async #store(app: Stored<FleetApp>, record: RolloutRecord) {
    const { log, events } = this.#parts.context;
    const before = this.stored.record?.rollout;
    await this.stored.write(record);
    const { revision, attempt, halt, isFinished } = record.rollout;
    const fields = { app: this.#key, revision };
    if (attempt !== before?.attempt) log.info(fields, "rollout started");
    if (isFinished && !before?.isFinished) log.info(fields, halt ? "rolled back" : "rollout complete");
    if (!halt?.cluster || before?.halt) return;
    log.warn({ ...fields, cluster: halt.cluster, error: record.failure }, "rollout failed");
    events.warn(app, {
      reason: "RolloutFailed",
      message: `Revision ${revision} failed in ${halt.cluster}: ${record.failure ?? ""}`,
    });
  }

  /** Hands the stored pins to the claim loops, if they have changed. */
  #publish(app: FleetApp, isStalled: boolean) {
    const { record, revisions } = this.stored;
    const { app: _, ...pins } = standingOf(app, record, revisions);
    const gist = [isStalled, pins.rollout, record?.clusters, [...revisions.keys()]];
    if (jsonEqual(gist, this.#published)) return;
    this.#published = gist;
    this.#parts.standings.set(this.#key, { ...pins, isStalled });
  }

  /** Resolves with how soon a status that has been put off is due. */
  async #report(
    planned: Stored<FleetApp>,
    found: {
      report?: RolloutReport | undefined;
      unrevised?: string | undefined;
      fault?: Problem | undefined;
    },
  ): Promise<number> {
    const { context, standings, status: writer } = this.#parts;
    const app = standings.app(this.#key);
    if (app?.metadata.uid !== planned.metadata.uid || app.metadata.generation !== planned.metadata.generation)
      return 0;
    const status = planAppStatus({ app, ...found, nowMs: context.clock.date() });
    const nowMs = context.clock.now();
    if (!status.clusters?.some(({ health }) => health === "Pending")) this.#startingUntilMs = -Infinity;
    const isStarting = nowMs < this.#startingUntilMs && saysNoMore(app.status, status);
    const pauseMs = isMereHealthChange(app.status, status) ? this.#reportedAtMs + healthPeriodMs - nowMs : 0;
    if (isStarting || pauseMs > 0) return isStarting ? healthPeriodMs : pauseMs;
    if (await writer.write(app, status)) this.#reportedAtMs = nowMs;
    return Infinity;
  }
}

/** As opposed to a failure that passes by itself. */
const needsPerson = (error: KubeError) =>
  error instanceof ApiError ? [403, 413, 422].includes(error.code) : error.constructor === KubeError;

/** Whether both are about the same complete rollout. */
const saysNoMore = (before: AppStatus | undefined, next: AppStatus) =>
  next.phase === "Complete" &&
  jsonEqual(
    [before?.phase, before?.rollout, before?.observedGeneration],
    [next.phase, next.rollout, next.observedGeneration],
  );

function strategyOrFault(app: FleetApp): AppStrategy | Problem {
  try {
    return readStrategy(app);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { reason: "InvalidSpec", message: error.message };
  }
}

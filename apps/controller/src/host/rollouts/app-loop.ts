import type { FleetApp, Problem } from "@fedkit/federation-core/api";
import {
  advanceRollout,
  appPinsOf,
  lostRecord,
  requestedUndo,
  usableStrategy,
  withLayers,
  withRequestedRetry,
  withReturnTo,
  type AppStrategy,
  type RolloutRecord,
  type RolloutReport,
} from "@fedkit/federation-core/apps";
import { ApiError, KubeError, LimitError, jsonEqual, type Stored } from "@fedkit/kube-client";
import type { AppParts } from "./app-parts.js";
import { AppReporter } from "./app-reporter.js";
import { Chooser, type Chosen } from "./chooser.js";
import { Reviser, type Revised } from "./reviser.js";
import { StoredRollout } from "./stored-rollout.js";
import { surveyOf } from "./survey.js";

/** No event tells when the cause in a copy's pods has been found, or an old failure has begun to count. */
const unhealthyRecheckMs = 2000;

/** No watch reports a record that is restored. */
const restoreRecheckMs = 10_000;

/** A refusal, a limit or a damaged Secret is worth a status. A conflict or a lost connection passes by itself. */
const isWorthTelling = (error: unknown): error is KubeError =>
  error instanceof ApiError
    ? [403, 413, 422].includes(error.code)
    : error instanceof LimitError || error?.constructor === KubeError;

/** Runs one app: makes its revisions, stores its clusters and pins, and only then hands them to the claim loops. */
export class AppLoop {
  /** The clusters where a copy has been unhealthy since the last look. */
  readonly lapsed = new Set<string>();
  /** How long the last look at every copy took. */
  lookMs = 0;
  readonly stored: StoredRollout;
  readonly #parts: AppParts;
  readonly #key: string;
  readonly #reviser: Reviser;
  readonly #chooser: Chooser;
  readonly #reporter: AppReporter;
  /** Turns the steady clock into dates, so that a jump of the wall clock shortens no soak. */
  readonly #epochMs: number;
  #timers: RolloutReport["plan"]["timers"] = [];
  #published: unknown;

  constructor(parts: AppParts, key: string) {
    const { clock } = parts.context;
    this.#parts = parts;
    this.#key = key;
    this.stored = new StoredRollout(parts, key);
    this.#reviser = new Reviser({ ...parts, stored: this.stored });
    this.#chooser = new Chooser(parts);
    this.#reporter = new AppReporter(parts);
    this.#epochMs = clock.date() - clock.now();
  }

  /** Resolves with how soon to look again if nothing changes. */
  async reconcile(app: Stored<FleetApp>): Promise<number> {
    try {
      await this.stored.read();
      const fault = this.stored.record ? undefined : lostRecord(app);
      if (!fault) return await this.#advance(app);
      this.stored.doubt();
      this.#block(fault);
      return Math.min(restoreRecheckMs, await this.#reporter.report(app, { fault }));
    } catch (error) {
      if (!isWorthTelling(error)) throw error;
      const outage = {
        reason: "StorageFailed",
        message: `Its revisions can't be read or kept: ${error.message}`,
      };
      this.#block(outage);
      await this.#reporter.report(app, { outage });
      throw error;
    }
  }

  /** Time that is not watched counts for no soak. */
  forgetTimers(): void {
    this.#timers = [];
  }

  async #advance(app: Stored<FleetApp>): Promise<number> {
    const { context, objects } = this.#parts;
    const asked = await this.#withRequests(app);
    if (asked) await this.#store(app, withLayers(asked, this.stored.revisions));

    const { strategy, fault } = usableStrategy(app);
    const hidden = objects.firstHidden(this.stored.revisions);
    const obstacle = fault ?? hidden;
    const revised: Revised = obstacle ? { record: this.stored.record } : await this.#reviser.revise(app);
    const { record, unrevised, recheckInMs = Infinity } = revised;
    const startedAtMs = context.clock.now();
    const {
      report,
      choice,
      placement,
      recheckInMs: chooseInMs = Infinity,
    } = record ? this.#look(app, record, { strategy, obstacle }) : {};
    this.lookMs = context.clock.now() - startedAtMs;
    this.lapsed.clear();
    this.#timers = report?.plan.timers ?? [];

    if (report) await this.#store(app, { ...report.record, choice });
    const isStalled = !unrevised && ["Failed", "RolledBack"].includes(report?.plan.phase ?? "");
    // Status goes first, so that no member is seen ahead of it.
    const reportInMs = await this.#reporter
      .report(app, { report, placement, unrevised, fault })
      .finally(() => this.#publish(app, isStalled));
    const isUnhealthy = report?.clusters.some(({ health }) => health === "Unhealthy" || health === "Pending");
    const dueInMs = (report?.plan.recheckAtMs ?? Infinity) - this.#epochMs - context.clock.now();
    return Math.min(
      recheckInMs,
      chooseInMs,
      reportInMs,
      dueInMs,
      isUnhealthy ? unhealthyRecheckMs : Infinity,
    );
  }

  /** The next pins and clusters, going by every copy. */
  #look(
    app: FleetApp,
    stored: RolloutRecord,
    { strategy, obstacle }: { strategy: AppStrategy; obstacle: Problem | undefined },
  ): Chosen & { report: RolloutReport } {
    const { context, members, view } = this.#parts;
    const { revisions } = this.stored;
    const objects = this.#parts.objects.of(this.#key);
    const record = withLayers(stored, revisions);
    const survey = surveyOf(objects, record, { members, view, obstacle, lapsed: this.lapsed });
    const nowMs = this.#epochMs + context.clock.now();
    const report = advanceRollout({ app, strategy, revisions, record, survey, timers: this.#timers, nowMs });
    const { placement: rules } = strategy;
    // A spec that can't be read has no rules, and must not send the app everywhere.
    if (!rules) return { report, choice: obstacle && record.choice };
    const isIncomplete = obstacle !== undefined;
    return { report, ...this.#chooser.choose({ app, rules, objects, survey, report, isIncomplete }) };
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
    const { rollout: before, choice } = this.stored.record ?? {};
    await this.stored.write(record);
    this.#reporter.announceMoves(app, choice, record.choice);
    const { revision, lastGood, attempt, halt, isFinished } = record.rollout;
    const fields = { app: this.#key, revision, lastGood };
    if (attempt !== before?.attempt) log.info(fields, halt ? "rollout undone" : "rollout started");
    if (isFinished && !before?.isFinished) log.info(fields, halt ? "rolled back" : "rollout complete");
    if (!halt?.cluster || before?.halt) return;
    const { failure = "" } = record;
    log.warn({ ...fields, cluster: halt.cluster, error: failure }, "rollout failed");
    events.warn(app, {
      reason: "RolloutFailed",
      message: `Revision ${revision} failed in ${halt.cluster}: ${failure}`,
    });
  }

  /** Every object of the app is planned again, so this is done only for a change. */
  #publish(app: FleetApp, isStalled: boolean) {
    const { record, revisions } = this.stored;
    const pins = { ...appPinsOf(record, revisions), isStalled };
    const gist = [
      isStalled,
      pins.rollout,
      record?.clusters,
      [...revisions.keys()],
      pins.chosen && [...pins.chosen],
      !app.spec?.placement,
    ];
    if (jsonEqual(gist, this.#published)) return;
    this.#published = gist;
    this.#parts.appStore.set(this.#key, pins);
  }

  /** Leaves the app's copies alone, unless their pins are known. */
  #block(problem: Problem) {
    if (!this.#published) this.#parts.appStore.set(this.#key, { problem });
  }
}

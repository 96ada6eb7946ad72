import { annotationOf, type FleetApp, type Problem } from "@fedkit/federation-core/api";
import {
  advanceRollout,
  advanceUninstall,
  appPinsOf,
  choiceFor,
  endpointFault,
  placementTermsOf,
  remainsOf,
  requestedUndo,
  standingOf,
  targetOf,
  underTerms,
  uninstallReasons,
  usableStrategy,
  withApprovals,
  withGrants,
  withLayers,
  withNewValues,
  withRemains,
  withRequestedRetry,
  withReturnTo,
  withoutUninstall,
  withSourced,
  withTurnNoted,
  type AppStrategy,
  type RolloutRecord,
  type RolloutReport,
  type Standing,
  type Uninstall,
} from "@fedkit/federation-core/apps";
import { withSourceOf } from "@fedkit/federation-core/view";
import { ApiError, KubeError, LimitError, jsonEqual, type Stored } from "@fedkit/kube-client";
import { valuesProblemOf } from "../../fleet/secret-sources.js";
import { AppProbes } from "../checks/app-probes.js";
import { CheckRunner } from "../checks/check-runner.js";
import type { AppObject } from "./app-objects.js";
import type { AppParts } from "./app-parts.js";
import { AppReporter } from "./app-reporter.js";
import { Chooser, type Chosen } from "./chooser.js";
import { Notary } from "./notary.js";
import { followRestored, withRestored } from "./restored.js";
import { Reviser, lagRecheckMs, type Revised } from "./reviser.js";
import { StoredRollout } from "./stored-rollout.js";
import { firstProblemAmong, surveyOf } from "./survey.js";

/** No event tells when the cause in a copy's pods has been found, or an old failure has begun to count. */
const unhealthyRecheckMs = 2000;

/** A refusal, a limit or a damaged Secret is worth a status. A conflict or a lost connection passes by itself. */
const isWorthTelling = (error: unknown): error is KubeError =>
  error instanceof ApiError
    ? [403, 413, 422].includes(error.code)
    : error instanceof LimitError || error?.constructor === KubeError;

/** An object would enter a revision without the values that `apply` has stored for it. */
const lackOfValues = ({ object }: AppObject) =>
  object.metadata.deletionTimestamp ? undefined : valuesProblemOf(object);

/** Runs one app: makes its revisions, stores its clusters and pins, and only then hands them to the claim loops. */
export class AppLoop {
  /** From `lapseOf`, the copies that have been unhealthy since the last look. */
  readonly lapsed = new Set<string>();
  /** How long the last look at every copy took. */
  lookMs = 0;
  readonly stored: StoredRollout;
  readonly #parts: AppParts;
  readonly #key: string;
  readonly #reviser: Reviser;
  readonly #notary: Notary;
  readonly #chooser: Chooser;
  readonly #reporter: AppReporter;
  readonly #probes: AppProbes;
  readonly #checkRunner: CheckRunner;
  /** Turns the steady clock into dates, so that a jump of the wall clock shortens no soak. */
  readonly #epochMs: number;
  #timers: RolloutReport["plan"]["timers"] = [];
  #published: unknown;
  #standing: Standing | undefined;

  constructor(parts: AppParts, key: string) {
    const { clock } = parts.context;
    this.#parts = parts;
    this.#key = key;
    this.stored = new StoredRollout(parts, key);
    this.#reviser = new Reviser({ ...parts, stored: this.stored });
    this.#notary = new Notary(parts, this.stored);
    this.#chooser = new Chooser(parts);
    this.#reporter = new AppReporter(parts);
    this.#epochMs = clock.date() - clock.now();
    this.#checkRunner = new CheckRunner(parts.measurer);
    this.#probes = new AppProbes(parts.measurer, key, () => this.#epochMs + clock.now());
  }

  /** Resolves with how soon to look again if nothing changes. */
  async reconcile(app: Stored<FleetApp>): Promise<number> {
    this.#standing = undefined;
    try {
      await this.stored.read();
      const [uninstall, { record }] = [annotationOf(app, "uninstall"), this.stored];
      if (uninstall) return await this.#uninstall(app, uninstall);
      if (record) await this.stored.write(await this.#notary.receive(app, withoutUninstall(record)));
      return await this.#advance(app);
    } catch (error) {
      if (!isWorthTelling(error)) throw error;
      const outage = {
        reason: "StorageFailed",
        message: `Its revisions can't be read or kept: ${error.message}`,
      };
      if (!this.#published) this.#parts.appStore.set(this.#key, { problem: outage });
      await this.#reporter.report(app, { outage });
      throw error;
    } finally {
      this.#parts.neighbourhood.note(app, this.#standing);
    }
  }

  /** Time that is not watched counts for no soak. */
  forgetTimers(): void {
    this.#timers = [];
    this.#probes.follow();
    this.#probes.prune();
    this.#checkRunner.stop();
  }

  async #advance(app: Stored<FleetApp>): Promise<number> {
    const { context, objects } = this.#parts;
    const asked = await this.#withRequests(app);
    if (asked) await this.#store(app, withLayers(asked, this.stored.revisions));

    await this.#noteSources();

    const own = usableStrategy(app);
    const hindrance = own.fault ?? objects.firstHidden(this.stored.revisions);
    const lack = firstProblemAmong(objects.onHost(this.#key), lackOfValues);
    const revised: Revised =
      (hindrance ?? lack) ? { record: this.stored.record, unrevised: lack } : await this.#reviser.revise(app);
    if (revised.fault) return this.#standStill(app, revised.fault, revised);
    const { record, unrevised, recheckInMs = Infinity } = await this.#withApprovals(app, revised);
    // Whatever reads the stages reads them from `ruled`, since the app's own may await an approval.
    const ruled = own.fault ? app : underTerms(app, record);
    const { strategy, fault } = ruled === app ? own : usableStrategy(ruled);
    const obstacle = fault ?? hindrance;
    followRestored(objects, app, this.stored);
    const startedAtMs = context.clock.now();
    const looked =
      record && this.#look(ruled, record, { strategy, obstacle, isReplaced: unrevised !== undefined });
    const { report, placement, recheckInMs: chooseInMs = Infinity } = looked ?? {};
    this.lookMs = context.clock.now() - startedAtMs;
    this.lapsed.clear();
    this.#timers = report?.plan.timers ?? [];

    if (looked)
      await this.#store(app, withNewValues(looked.record, this.stored.revisions, this.#parts.view.clusters));
    const { deadlineMs = Infinity } = strategy;
    this.#probes.follow({ app: ruled, probes: report?.plan.probes ?? [], deadlineMs, lookMs: this.lookMs });
    this.#standing = report && !fault ? standingOf(report, unrevised !== undefined) : undefined;
    const isStalled = !unrevised && ["Failed", "RolledBack"].includes(report?.plan.phase ?? "");
    const { reviews, recheckInMs: reviewInMs } = await this.#notary.review(app);
    const checkRun = this.#checkRunner.answer(app, fault ? undefined : report?.clusters);
    const refusal = endpointFault(ruled, report?.record, context.settings.current);
    // Status goes first, so that no member is seen ahead of it.
    const reportInMs = await this.#reporter
      .report(app, { report, placement, reviews, unrevised, fault: fault ?? refusal, checkRun })
      .finally(() => this.#publish(app, isStalled));
    if (reportInMs === Infinity) this.#probes.prune();
    const isUnhealthy = report?.clusters.some(({ health }) => health === "Unhealthy" || health === "Pending");
    const dueInMs = (report?.plan.recheckAtMs ?? Infinity) - this.#epochMs - context.clock.now();
    return Math.min(
      recheckInMs,
      chooseInMs,
      reviewInMs,
      reportInMs,
      dueInMs,
      isUnhealthy ? unhealthyRecheckMs : Infinity,
    );
  }

  /** Runs the delete hooks in place of any rollout. Status names the request, so that its sender can wait for it. */
  async #uninstall(app: Stored<FleetApp>, request: Uninstall): Promise<number> {
    const { members, view, objects } = this.#parts;
    const { record, revisions } = this.stored;
    this.forgetTimers();
    followRestored(objects, app, this.stored);
    const parts = { members, view, revisions, obstacle: undefined, lapsed: this.lapsed };
    const survey = record && surveyOf(objects.of(this.#key), record, parts);
    const { record: next, problem } = advanceUninstall(request, record, revisions, survey);
    if (next) await this.stored.write(next);
    const finding = problem.reason === uninstallReasons.failed ? { fault: problem } : { outage: problem };
    const reportInMs = await this.#reporter
      .report(app, { ...finding, retryId: request.id })
      .finally(() => this.#publish(app, false));
    return Math.min(reportInMs, problem.reason === uninstallReasons.running ? unhealthyRecheckMs : Infinity);
  }

  async #noteSources() {
    const { objects, view } = this.#parts;
    const { record, revisions } = this.stored;
    const entries = objects
      .onHost(this.#key)
      .flatMap(({ key, entry, source }) => withSourceOf(view, { type: source.caches.type, key }, entry));
    if (record) await this.stored.write(withSourced(record, revisions, entries));
  }

  /** For an app that has lost its record, which may yet be restored. */
  async #standStill(app: Stored<FleetApp>, fault: Problem, { retryId, recheckInMs = Infinity }: Revised) {
    this.stored.doubt();
    this.forgetTimers();
    if (this.#published !== fault) this.#parts.appStore.set(this.#key, { problem: fault });
    this.#published = fault;
    return Math.min(recheckInMs, await this.#reporter.report(app, { fault, retryId }));
  }

  /** An approval counts only if the host still has what was approved. It comes by another watch than the objects do. */
  async #withApprovals(app: Stored<FleetApp>, revised: Revised): Promise<Revised> {
    if (!revised.record || revised.unrevised) return revised;
    const record = await this.#notary.attribute(app, revised.record);
    const look = { app, revisions: this.stored.revisions, nowMs: this.#parts.context.clock.date() };
    const approved = withApprovals(record, look);
    if (approved === record) return { ...revised, record };
    const isCurrent = await this.#reviser.confirm(app, this.#parts.objects.onHost(this.#key));
    return isCurrent ? { ...revised, record: approved } : { ...revised, record, recheckInMs: lagRecheckMs };
  }

  /** The next pins and clusters, going by every copy. */
  #look(
    app: FleetApp,
    stored: RolloutRecord,
    {
      strategy,
      obstacle,
      isReplaced,
    }: { strategy: AppStrategy; obstacle: Problem | undefined; isReplaced: boolean },
  ): Chosen & { report: RolloutReport } {
    const { context, members, view, objects: all } = this.#parts;
    const { revisions } = this.stored;
    const deleted = all.onHost(this.#key).filter(({ object }) => object.metadata.deletionTimestamp);
    const remains = deleted.flatMap(({ entry, object }) => remainsOf(entry, object) ?? []);
    const record = withLayers(withRestored(withRemains(stored, remains), all, revisions), revisions);
    const survey = surveyOf(all.of(this.#key), record, {
      members,
      view,
      revisions,
      obstacle,
      lapsed: this.lapsed,
    });
    const nowMs = this.#epochMs + context.clock.now();
    const report = advanceRollout({
      app,
      strategy,
      revisions,
      record,
      survey,
      isReplaced,
      isHeld: endpointFault(app, record, context.settings.current) !== undefined,
      nowMs,
      timers: this.#timers,
      measured: this.#probes.take(),
      dateMs: context.clock.date(),
      freezes: view.settings.freezes,
      neighbours: this.#parts.neighbourhood.around(this.#key),
    });
    const chosen = this.#chooser.choose({
      app,
      revisions,
      survey,
      report,
      isIncomplete: obstacle !== undefined,
    });
    // While the stages are not known, neither is whose turn it is.
    if (obstacle && usableStrategy(app).fault) return { report, ...chosen };
    const granted = withGrants(chosen.record, survey, {
      strategy,
      isIncomplete: obstacle !== undefined,
      nowMs,
    });
    const recheckInMs = Math.min(chosen.recheckInMs, granted.recheckAtMs - nowMs);
    return { report, ...chosen, record: granted.record, recheckInMs };
  }

  /** The record after an undo or a retry, if one is asked for. */
  async #withRequests(app: FleetApp): Promise<RolloutRecord | undefined> {
    const { record } = this.stored;
    if (!record) return undefined;
    const wanted = requestedUndo(app, record);
    const revision = wanted === undefined ? undefined : await this.stored.revision(wanted);
    const next = revision
      ? withRestored(
          withReturnTo(record, revision.number),
          this.#parts.objects,
          this.stored.revisions,
          revision,
        )
      : withRequestedRetry(app, record);
    if (next === record) return undefined;
    return withTurnNoted(record, next, revision?.number, this.#parts.context.clock.date());
  }

  async #store(app: Stored<FleetApp>, record: RolloutRecord) {
    const { log, events } = this.#parts.context;
    const { record: stored, revisions } = this.stored;
    const before = stored?.rollout;
    await this.stored.write(record);
    const [from, to] = [stored, record].map((each) => {
      const target = each && revisions.get(targetOf(each));
      const settled = each && revisions.get(each.rollout.lastGood);
      return (target && choiceFor(each, target)) ?? (settled && choiceFor(each, settled));
    });
    this.#reporter.announceMoves(app, from, to);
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
    followRestored(this.#parts.objects, app, this.stored);
    const gist = [
      isStalled,
      pins.rollout,
      [...pins.layers],
      pins.grants ?? null,
      pins.equipped ?? null,
      record?.sourced ?? null,
      [...pins.memberIds],
      placementTermsOf(pins),
      [...revisions.values()].map(({ values }) => values),
      typeof pins.chosen === "object" && [...pins.chosen],
      !record?.formerPlacements,
      !app.spec?.placement,
    ];
    if (jsonEqual(gist, this.#published)) return;
    this.#published = gist;
    this.#parts.appStore.set(this.#key, pins);
  }
}

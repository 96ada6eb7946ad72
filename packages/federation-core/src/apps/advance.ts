import { lastStageName, planRollout, type Timer } from "@fedkit/rollout-planner";
import { annotationOf } from "../api/annotations.js";
import { isSuspended } from "../api/metadata.js";
import type { Problem } from "../api/problem.js";
import type { RolloutReport } from "./app-findings.js";
import { choiceFor, choicesIn } from "./record/choices.js";
import { freezesOf } from "./gates/closures.js";
import { blockerFinder, type Standing } from "./gates/dependencies.js";
import { gateFindings, type GateInput } from "./gates/findings.js";
import { isMember } from "./choosing/choice.js";
import { withAddedClusters, withHistory } from "./record/history.js";
import { inCondition, progressReader, type ClusterProgress } from "./progress/cluster-progress.js";
import { isEligibleUnder, isPlacedBy, type AppSurvey, type SurveyedCluster } from "./progress/survey.js";
import { lostStages, untestedStages } from "./progress/untested.js";
import { targetOf, withLayers, type ClusterRecord, type RolloutRecord } from "./record/record.js";
import { hookStateOf } from "./record/hook-state.js";
import { describeEntry } from "./revisions/content.js";
import { withStopped } from "./record/layers.js";
import { clustersWithRelease, withTakeovers } from "./record/helm-release.js";
import { approvedStages, exemptionsOf, independentlyApproved } from "./record/requests.js";
import { changesBetween, changesOnReturn } from "./revisions/changes.js";
import { hasOwnValuesFor, type Revisions } from "./revisions/revision.js";

interface AdvanceInput extends GateInput {
  record: RolloutRecord;
  revisions: Revisions;
  /** Taken under the record's layers. */
  survey: AppSurvey;
  /** Whether the objects say something else than the latest revision, which then goes no further. */
  isReplaced: boolean;
  /** Whether something else keeps the revision from going further. */
  isHeld?: boolean | undefined;
  timers: readonly Timer[];
  /** By a steady clock. */
  nowMs: number;
}

type Participant = SurveyedCluster & ClusterProgress & { stage: string; blocker: Problem | undefined };

const graceMs = 60_000;
const nowhere: Problem = { reason: "NoClusters", message: "No cluster is selected for any of its objects" };
const empty = { ...nowhere, message: "No object is left in it, so the FleetApp can be deleted" };

/** A member that was built anew under its old name has none of the app, and so installs it afresh. */
function withoutRebuilt(record: RolloutRecord, { sites }: AppSurvey): RolloutRecord {
  const ids = new Map(sites.map(({ name, memberId }) => [name, memberId]));
  const clusters = record.clusters.filter(
    ({ name, memberId }) => !memberId || memberId === (ids.get(name) ?? memberId),
  );
  if (clusters.length === record.clusters.length) return record;
  const pins = record.rollout.pins.filter(({ cluster }) => clusters.some(({ name }) => name === cluster));
  return { ...record, clusters, rollout: { ...record.rollout, pins } };
}

/**
 * Which clusters take part, and which of the new ones come with the latest revision. A new cluster waits for edits that
 * are under way, since its own values may be among them. One that replaces another never does.
 */
function admitNewcomers({ record, revisions, survey, isReplaced }: AdvanceInput) {
  const [latest, lastGood] = [revisions.get(record.rollout.revision), revisions.get(record.rollout.lastGood)];
  const isFailover = lastGood && choiceFor(record, lastGood)?.clusters.some((entry) => !isMember(entry));
  const pinned = new Set(record.clusters.map(({ name }) => name));
  const isNew = ({ name }: SurveyedCluster) => !pinned.has(name) && !isFailover;
  const isUnsettled = isReplaced || (survey.isStale && latest !== lastGood);
  const isAdded = (site: SurveyedCluster) =>
    latest &&
    lastGood &&
    survey.objects.some((object) => isEligibleUnder(latest.number, object, site.name)) &&
    hasOwnValuesFor(site, latest, lastGood);
  /** It would be given a copy only to lose it again. */
  const isBeingLeft = ({ name }: SurveyedCluster) =>
    latest &&
    !record.rollout.halt &&
    survey.objects.some(
      (object) =>
        latest.entries.has(object.entry.id) &&
        isEligibleUnder(record.rollout.lastGood, object, name) &&
        !isEligibleUnder(latest.number, object, name),
    );
  const waits = (site: SurveyedCluster) =>
    isNew(site) && (isUnsettled || (isBeingLeft(site) && !isAdded(site)));
  const sites = survey.sites.filter((site) => site.role && !waits(site));
  const added = sites.filter((site) => isNew(site) && isAdded(site));
  return { sites, added: added.map(({ name }) => name) };
}

/** Notes in each cluster's record what this look has shown of it. */
function withFindings(
  record: RolloutRecord,
  seen: readonly Participant[],
  survey: AppSurvey,
  overdueMs: ReadonlyMap<string, number>,
) {
  const [found, pins] = [
    new Map(seen.map((each) => [each.name, each])),
    new Map(record.rollout.pins.map((pin) => [pin.cluster, pin])),
  ];
  function noted(stored: ClusterRecord): ClusterRecord {
    const [cluster, pin, [top, ...beneath]] = [found.get(stored.name), pins.get(stored.name), stored.layers];
    if (!cluster || !top) return stored;
    const { name, ailments: now, isWritten, isUnchanged, memberId = stored.memberId } = cluster;
    const isAdmitted = pin?.cause === "Stage" && pin.revision !== top.revision && !isUnchanged;
    const known = stored.ailments ?? (isAdmitted ? now : undefined);
    const ailments = known && {
      sick: [...known.sick, ...known.unseen.filter((id) => now?.sick.includes(id))],
      unseen: known.unseen.filter((id) => now?.unseen.includes(id) ?? true),
    };
    const isEmpty = survey.isStale
      ? top.isEmpty
      : !survey.objects.some((each) => isPlacedBy(top.revision, each, name));
    // A hook keeps a cluster from going back only until the deadline. The next one then gets a little time of its own.
    const isOverdue = (overdueMs.get(name) ?? -1) >= graceMs * (top.stopped?.length ?? 0);
    const { failed = [], awaited = [] } = cluster.runs ?? {};
    const next = withStopped(top, isOverdue ? [...failed, ...awaited] : failed);
    return {
      ...stored,
      memberId,
      layers:
        next === top && (isEmpty || undefined) === top.isEmpty
          ? stored.layers
          : [{ ...next, isEmpty: isEmpty || undefined }, ...beneath],
      written: isWritten ? top.revision : stored.written,
      ailments: record.rollout.isFinished ? undefined : ailments,
    };
  }
  return { ...record, clusters: record.clusters.map(noted) };
}

/** A stage that a release leaves on purpose is not one that has lost its clusters. */
function usedStagesOf(input: AdvanceInput, next: RolloutRecord, clusters: readonly Participant[]) {
  const { record, survey } = input;
  const { lastGood } = next.rollout;
  if (survey.isStale) return record.usedStages;
  const running = clusters.filter(({ name }) =>
    survey.objects.some((object) => isPlacedBy(lastGood, object, name)),
  );
  const kept = lastGood === record.rollout.lastGood ? (record.usedStages ?? []) : lostStages(input);
  return [...new Set([...kept, ...running.map(({ stage }) => stage)])].sort();
}

/** A sentence for each hook that a cluster has gone back without. */
function unfinishedHooks({ clusters }: RolloutRecord, revisions: Revisions): string[] {
  return clusters.flatMap(({ name, layers: [top] }) => {
    const revision = top?.occasion === "return" ? revisions.get(top.revision) : undefined;
    if (!top || !revision) return [];
    return (top.stopped ?? [])
      .flatMap((id) => (hookStateOf(id, revision, top).hasActed ? (revision.entries.get(id) ?? []) : []))
      .map((entry) => `The rollback hook ${describeEntry(entry)} did not succeed in ${name}`);
  });
}

/** The record after one look at the fleet, with new pins and steps, and all that status has to say of it. */
export function advanceRollout(given: AdvanceInput): RolloutReport {
  const input = { ...given, record: withoutRebuilt(given.record, given.survey) };
  const { app, strategy, record, revisions, survey, isReplaced, timers, nowMs, dateMs } = input;
  const { sites, added } = admitNewcomers(input);
  const progressIn = progressReader(survey, record, revisions);
  const leaving = (name: string): ClusterProgress => ({
    ...inCondition({ health: "Healthy" }),
    revision: record.clusters.find((each) => each.name === name)?.layers[0]?.revision,
    isIdle: true,
    isUnchanged: true,
  });
  const blockerIn = blockerFinder(app, input.neighbours);
  const pinned = new Set(record.rollout.pins.map(({ cluster }) => cluster));
  const isFirstInstall = !record.history.some(({ result }) => result === "Complete");
  const clusters = sites.map((site): Participant => {
    const blocker =
      site.role === "placed" ? blockerIn(site.name, isFirstInstall || pinned.has(site.name)) : undefined;
    const progress = site.role === "placed" ? progressIn(site) : leaving(site.name);
    return { ...site, stage: strategy.stageOf(site.labels), blocker, ...progress };
  });
  const isPlaced = survey.isStale || survey.sites.some(({ role }) => role === "placed");
  const obstacle = survey.obstacle ?? (isPlaced ? undefined : survey.objects.length > 0 ? nowhere : empty);
  const isUnchosen = choicesIn(record, revisions).get(record.rollout.revision) === "unknown";
  const untested = untestedStages(input);

  const plan = planRollout({
    strategy,
    clusters: clusters.map((each) => ({
      ...each,
      isIdle: each.isIdle || each.isDrained,
      isBlocked: each.blocker !== undefined,
    })),
    timers,
    nowMs,
    rollout: record.rollout,
    approved: approvedStages(record),
    approvedIndependently: independentlyApproved(record),
    untested: [...untested.keys()],
    ...exemptionsOf(record, [...strategy.stages.map(({ name }) => name), lastStageName]),
    readings: input.measured.map(({ reading }) => reading),
    freezes: freezesOf(input.freezes),
    dateMs,
    isHeld:
      input.isHeld === true ||
      isReplaced ||
      survey.isStale ||
      isUnchosen ||
      added.length > 0 ||
      annotationOf(app, "paused"),
    isPaused: isSuspended(app) || obstacle !== undefined,
  });
  const { halt } = plan.rollout;
  const blamed = record.rollout.halt ? undefined : clusters.find(({ name }) => name === halt?.cluster);
  const { gates, checks, warnings, failure: failedCheck } = gateFindings(plan, clusters, input);
  const failure = halt && (blamed ? (failedCheck ?? blamed.message) : record.failure);
  const pins = new Map(plan.rollout.pins.map(({ cluster, revision }) => [cluster, revision]));
  const namesWhere = (holds: (each: Participant) => unknown) =>
    new Set(clusters.filter(holds).map(({ name }) => name));
  const { deadlineMs = Infinity } = strategy;
  const overdueMs = new Map(
    plan.timers.map(({ cluster, unhealthyMs }) => [cluster, unhealthyMs - deadlineMs]),
  );
  const found = withFindings({ ...record, rollout: plan.rollout, failure }, clusters, survey, overdueMs);
  const planned = survey.isStale ? found : withTakeovers(app, found);
  const layered = withLayers(planned, revisions, {
    finishedStep: namesWhere(({ hasFinishedStep }) => hasFinishedStep && halt?.action !== "Pause"),
    unchanged: namesWhere(({ isUnchanged }) => isUnchanged),
    withRelease: clustersWithRelease(app, planned),
  });
  const next = {
    ...(added.length > 0 ? withAddedClusters(layered, added) : layered),
    usedStages: usedStagesOf(input, layered, clusters),
    equipped:
      app.spec?.dependsOn?.length && !isFirstInstall
        ? survey.sites.flatMap(({ name }) => (pins.has(name) || !blockerIn(name, false) ? name : []))
        : undefined,
  };

  const isStopped = isSuspended(app) || obstacle?.reason === "Suspended";
  const [target, origin] =
    targetOf(next) === next.rollout.revision
      ? (["revision", "lastGood"] as const)
      : (["lastGood", "revision"] as const);
  const [from, to] = [revisions.get(next.rollout[origin]), revisions.get(next.rollout[target])];
  const writtenIn = new Map(next.clusters.map(({ name, written }) => [name, written]));
  const changesOf = target === "revision" ? changesBetween : changesOnReturn;
  return {
    record: withHistory(next, app.spec?.revisionHistoryLimit),
    plan,
    clusters: clusters.flatMap(({ name, role, stage, overall, outage, revision: seen }) => {
      // It counts as healthy only so that nothing waits for it.
      if (role === "leaving" && outage) return [];
      const pin = pins.get(name);
      if (pin === undefined)
        return { name, stage, revision: 0, health: "Pending", message: gates.get(name)?.message, ...outage };
      const written = writtenIn.get(name) ?? pin;
      const isOwed = (isStopped || outage) && written !== pin;
      const at = {
        name,
        stage,
        ...(isOwed ? { revision: written, pinnedRevision: pin } : { revision: pin }),
      };
      if (outage) return { ...at, ...outage };
      return seen === pin ? { ...at, ...overall } : { ...at, health: "Pending" };
    }),
    causes: new Map(clusters.map(({ name, message }) => [name, message])),
    idle: namesWhere(({ isIdle }) => isIdle),
    unchanged: namesWhere(({ isUnchanged }) => isUnchanged),
    matched: new Set(survey.sites.map(({ labels }) => strategy.stageOf(labels))),
    untested,
    gates,
    checks,
    changes: from && to && from !== to ? changesOf(from, to) : [],
    obstacle,
    flaw: survey.flaw,
    leftovers: [...warnings, ...(survey.leftovers ?? []), ...unfinishedHooks(next, revisions)],
  };
}

/** What the apps that depend on this one go by. */
export function standingOf({ plan, clusters, unchanged }: RolloutReport, isReplaced: boolean): Standing {
  const { revision, halt } = plan.rollout;
  return {
    revision: isReplaced ? undefined : revision,
    isHalted: halt !== undefined && !isReplaced,
    clusters: new Map(
      clusters.map(({ name, health, revision }) => [
        name,
        { health, revision, isUnchanged: !halt && unchanged.has(name) },
      ]),
    ),
  };
}

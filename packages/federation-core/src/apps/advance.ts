import { planRollout, type Timer } from "@fedkit/rollout-planner";
import type { Problem } from "../api/problem.js";
import { isSuspended } from "../api/metadata.js";
import type { FleetApp } from "../api/resources/app.js";
import type { ClusterLabels } from "../api/resources/joined-cluster.js";
import type { RolloutReport } from "./app-status.js";
import { progressReader, type ClusterProgress, type SurveyedObject } from "./cluster-progress.js";
import { appPinsOf } from "./pinned-copies.js";
import { approvedStages, withApprovals, withHistory, withLayers, type RolloutRecord } from "./record.js";
import type { Revisions } from "./revisions/revision.js";
import type { AppStrategy } from "./strategy.js";

/** One joined cluster, as it concerns one app. */
export interface SurveyedCluster extends ClusterLabels {
  /** "leaving" is for one that only has copies to lose. It keeps its pin, in case their removal is called off. */
  role: "placed" | "leaving" | undefined;
  /** Why nothing can be written to it. */
  outage?: { health: "Unreachable" | "Suspended"; message: string } | undefined;
  hasLapsed: boolean;
}

/** What is seen of an app's objects and their clusters. */
export interface AppSurvey extends Pick<RolloutReport, "obstacle" | "flaw"> {
  sites: readonly SurveyedCluster[];
  objects: readonly SurveyedObject[];
}

interface AdvanceInput {
  app: FleetApp;
  strategy: AppStrategy;
  record: RolloutRecord;
  revisions: Revisions;
  /** Taken under the record's layers. */
  survey: AppSurvey;
  timers: readonly Timer[];
  nowMs: number;
}

const nowhere: Problem = { reason: "NoClusters", message: "No cluster is selected for any of its objects" };

/** The record after one look at the fleet, with new pins and steps, and all that status has to say of it. */
export function advanceRollout({
  app,
  strategy,
  record: given,
  revisions,
  survey,
  timers,
  nowMs,
}: AdvanceInput): RolloutReport {
  const record = withApprovals(app, given);
  const pins = appPinsOf(record, revisions);
  const progressIn = progressReader(survey.objects, pins);
  function observe({ name, role, outage }: SurveyedCluster): ClusterProgress {
    if (role === "placed")
      return outage ? { health: "Unreachable", message: outage.message } : progressIn(name);
    return { health: "Healthy", revision: pins.layers.get(name)?.[0]?.revision, isIdle: true };
  }
  const clusters = survey.sites
    .filter(({ role }) => role)
    .map((site) => ({ ...site, stage: strategy.stageOf(site.labels), ...observe(site) }));
  const obstacle = survey.obstacle ?? (clusters.some(({ role }) => role === "placed") ? undefined : nowhere);

  const plan = planRollout({
    strategy,
    clusters,
    timers,
    nowMs,
    rollout: record.rollout,
    approved: approvedStages(record),
    isPaused: isSuspended(app) || obstacle !== undefined,
  });
  const { halt } = plan.rollout;
  const blamed = record.rollout.halt ? undefined : clusters.find(({ name }) => name === halt?.cluster);
  const failure = halt && (blamed ? blamed.message : record.failure);
  const goingOn = clusters.filter(({ hasFinishedStep }) => hasFinishedStep && halt?.action !== "Pause");
  const next = withLayers(
    { ...record, rollout: plan.rollout, failure },
    revisions,
    goingOn.map(({ name }) => name),
  );
  return {
    record: withHistory(next, app.spec?.revisionHistoryLimit),
    plan,
    clusters: clusters.flatMap(({ name, role, stage, health, message, outage, revision }, index) => {
      // It counts as healthy only so that nothing waits for it.
      if (role === "leaving" && outage) return [];
      const hasMoved = health !== "Unreachable" && revision !== plan.rollout.pins[index]?.revision;
      if (hasMoved) return { name, stage, health: "Pending" };
      return { name, stage, health: health === "Unreachable" ? (outage?.health ?? health) : health, message };
    }),
    idle: new Set(clusters.flatMap(({ name, isIdle }) => (isIdle ? name : []))),
    matched: new Set(survey.sites.map(({ labels }) => strategy.stageOf(labels))),
    obstacle,
    flaw: survey.flaw,
  };
}

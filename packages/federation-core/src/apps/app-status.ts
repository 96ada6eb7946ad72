import { jsonEqual } from "@fedkit/kube-client/offline";
import { annotationOf } from "../api/annotations.js";
import { longestMessage } from "../api/problem.js";
import type { AppStatus, FleetApp } from "../api/resources/app.js";
import { withCondition } from "../api/resources/conditions.js";
import { heldSettingsWarnings } from "./audit/approvals.js";
import { actionsAt } from "./audit/log.js";
import { listedChecks } from "./gates/check-status.js";
import { rolloutIdOf } from "./record/record.js";
import { stageStatuses } from "./stage-status.js";
import type { AppFindings, RolloutReport } from "./app-findings.js";
import { verdictOf } from "./verdict.js";

const mostChanges = 100;

interface AppStatusInput extends AppFindings {
  app: FleetApp;
  /** About its endpoints. */
  warnings?: readonly string[] | undefined;
  nowMs: number;
}

function rolloutStatus(report: RolloutReport, { app, placement, reviews }: AppStatusInput): AppStatus {
  const { record, clusters, changes, leftovers = [] } = report;
  const stages = stageStatuses(report, record);
  const warnings = [
    ...heldSettingsWarnings(app, reviews),
    ...stages.flatMap(({ name, message }) => (message ? `Stage ${name}: ${message}` : [])),
    ...(placement?.warnings ?? []),
    ...leftovers.slice(0, mostChanges),
  ];
  const rollout = rolloutIdOf(record);
  const checks = listedChecks((app.status?.rollout === rollout && app.status.checks) || [], report.checks);
  const listed = changes
    .slice(0, mostChanges)
    .map(({ action, kind, namespace, name }) => ({ action, kind, namespace, name }));
  return {
    revision: record.rollout.revision,
    lastGoodRevision: record.rollout.lastGood,
    rollout,
    stages,
    checks: checks.length > 0 ? checks : undefined,
    clusters: clusters.map(({ message, ...cluster }) => ({
      ...cluster,
      message: message?.slice(0, longestMessage / 2),
    })),
    placement: placement?.status,
    history: record.history.map(({ revision, createdAt, objects, restartOf, result, wasGood }) => ({
      revision,
      createdAt,
      objects,
      restartOf,
      result,
      wasGood,
      actions: actionsAt(record, revision),
    })),
    ...reviews,
    changes: listed.length > 0 ? listed : undefined,
    warnings: warnings.length > 0 ? warnings : undefined,
  };
}

/** An app's next status. It equals the present one when there is nothing new to say. */
export function planAppStatus(input: AppStatusInput): AppStatus {
  const { app, report, fault, outage } = input;
  const { generation: observedGeneration } = app.metadata;
  const { phase, problem, condition } = verdictOf(input);
  const words = problem && { reason: problem.reason, message: problem.message.slice(0, longestMessage) };
  // As kstatus has it, the other two are there only while they are true.
  const wanted = [
    { type: "Ready", status: problem ? "False" : "True", ...words },
    ...(condition ? [{ type: condition, status: "True", ...words }] : []),
  ];
  const conditions = wanted.flatMap((next) =>
    withCondition(
      app.status?.conditions?.filter(({ type }) => type === next.type),
      next,
      input,
    ),
  );
  const progress = report ? rolloutStatus(report, input) : (fault ?? outage) && app.status;
  const warnings = [...new Set([...(progress?.warnings ?? []), ...(input.warnings ?? [])])];
  return {
    ...progress,
    ...(warnings.length > 0 && { warnings }),
    // The stored choice stands while the spec can't be read.
    ...(fault && { placement: app.status?.placement }),
    ...(input.retryId && { rollout: input.retryId }),
    observedGeneration,
    phase,
    paused: annotationOf(app, "paused") || undefined,
    conditions: conditions.map((each) => ({ ...each, observedGeneration })),
  };
}

/** Whether two statuses differ only in the clusters' health, in measurements and in wording, so that the newer one can wait. */
export function isMereHealthChange(previous: AppStatus | undefined, next: AppStatus): boolean {
  const gist = ({ conditions, clusters, checks, ...rest }: AppStatus = {}) => [
    rest,
    conditions?.map(({ type, status, reason }) => [type, status, reason]),
    clusters?.map(({ name, revision }) => [name, revision]),
  ];
  return jsonEqual(gist(previous), gist(next));
}

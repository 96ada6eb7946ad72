import { jsonEqual } from "@fedkit/kube-client/offline";
import { annotationOf } from "../api/annotations.js";
import { listSome } from "../api/lists.js";
import { isSuspended } from "../api/metadata.js";
import { longestMessage, type Problem } from "../api/problem.js";
import type { AppCluster, AppStatus, FleetApp } from "../api/resources/app.js";
import { withCondition } from "../api/resources/conditions.js";
import { describeReview, heldSettingsWarnings, type Reviews } from "./audit/approvals.js";
import { actionsAt } from "./audit/log.js";
import type { ChoiceReport } from "./choosing/explain-choice.js";
import { describeCheck, listedChecks } from "./gates/check-status.js";
import type { AppSurvey } from "./progress/survey.js";
import { rolloutIdOf, type RolloutRecord } from "./record/record.js";
import type { EntryChange } from "./revisions/changes.js";
import { stageStatuses, type StageFindings } from "./stage-status.js";

/** A rollout as it has just been planned. */
export interface RolloutReport extends StageFindings, Pick<AppSurvey, "obstacle" | "flaw" | "leftovers"> {
  record: RolloutRecord;
  clusters: readonly AppCluster[];
  /** By cluster, what the rollout waits for there. It leaves out what was sick before. */
  causes: ReadonlyMap<string, string | undefined>;
  /** By cluster, what keeps its update or install from starting. */
  gates: ReadonlyMap<string, Problem>;
  /** The clusters that run nothing that could show a revision to work. */
  idle: ReadonlySet<string>;
  /** What the rollout changes, or else what its rollback does. */
  changes: readonly EntryChange[];
}

const mostChanges = 100;

export interface AppFindings {
  /** Absent before the first revision, and while the record can't be had. */
  report?: RolloutReport | undefined;
  /** Present if the app has a placement, and has chosen. */
  placement?: ChoiceReport | undefined;
  reviews?: Reviews | undefined;
  /** Why the objects as they are have no revision yet. */
  unrevised?: Problem | undefined;
  /** What only a person can put right. */
  fault?: Problem | undefined;
  /** What a retry must name, while the app has no record, or the uninstall that the status is about. */
  retryId?: string | undefined;
  /** Why no rollout goes on just now, as when the record can't be read or stored. */
  outage?: Problem | undefined;
}

interface AppStatusInput extends AppFindings {
  app: FleetApp;
  /** About its endpoints. */
  warnings?: readonly string[] | undefined;
  nowMs: number;
}

interface AppVerdict {
  phase: string;
  problem?: Problem | undefined;
  /** Which of kstatus's conditions is true. */
  condition?: "Reconciling" | "Stalled" | undefined;
}

const progressing = (reason: string, message: string, phase = "Progressing"): AppVerdict => ({
  phase,
  problem: { reason, message },
  condition: "Reconciling",
});
const stalled = (phase: string, problem: Problem): AppVerdict => ({ phase, problem, condition: "Stalled" });

function causesIn(clusters: RolloutReport["clusters"]): string {
  const [first, ...others] = clusters;
  const more = others.length > 0 ? `; and ${others.length} more` : "";
  return first ? `${first.name}: ${first.message ?? `It is ${first.health.toLowerCase()}`}${more}` : "";
}

function awaitedIn({ plan: { wait }, clusters, causes }: RolloutReport): string {
  const awaited = clusters.filter(({ name }) => wait?.clusters.includes(name));
  return causesIn(awaited.map((each) => ({ ...each, message: causes.get(each.name) ?? each.message })));
}

function haltVerdict(report: RolloutReport): AppVerdict | undefined {
  const { failure = "" } = report.record;
  const { rollout, phase, wait } = report.plan;
  const { halt, revision, lastGood } = rollout;
  if (!halt) return undefined;
  const how = halt.reason === "DeadlineExceeded" ? "did not turn healthy within the deadline" : "failed";
  const what =
    halt.reason === "Undone" ? "was undone" : `${how} in ${halt.cluster ?? ""} (stage ${halt.stage ?? ""})`;
  const why = halt.reason === "Undone" ? "" : `. ${failure}`;
  const reason = halt.reason === "Failed" ? "CopyFailed" : halt.reason;
  const saying = (now: string) => `Revision ${revision} ${what}, and ${now}${why}`;
  if (halt.action === "Pause") return stalled(phase, { reason, message: saying("the rollout is paused") });
  if (!wait) return stalled(phase, { reason, message: saying(`the fleet is back on revision ${lastGood}`) });
  const awaited = `Revision ${lastGood} is not healthy yet in ${awaitedIn(report)}`;
  return phase === "Failed"
    ? stalled(phase, { reason: "RollbackStuck", message: `${awaited}. ${saying("its rollback is stuck")}` })
    : progressing("RollingBack", `${saying(`the fleet is going back to revision ${lastGood}`)}. ${awaited}`);
}

function waitVerdict(report: RolloutReport, { review }: Reviews = {}): AppVerdict | undefined {
  const { plan, obstacle, untested } = report;
  const { wait, phase, rollout } = plan;
  if (!wait) return undefined;
  const subject = `Revision ${rollout.revision}${wait.stage ? ` in stage ${wait.stage}` : ""}`;
  const causes = awaitedIn(report);
  if (phase === "Failed")
    return stalled(phase, { reason: "CopyFailed", message: `${subject} has failed. ${causes}` });
  if (obstacle) return progressing(obstacle.reason, `${subject} waits. ${obstacle.message}`);
  if (
    wait.for === "Approval" &&
    review &&
    plan.stages.find(({ name }) => name === wait.stage)?.independentApproval
  )
    return progressing(review.reason ?? phase, `${subject} waits for ${describeReview(review)}`, phase);
  if (wait.for === "Approval") return progressing(phase, `${subject} waits for an approval`, phase);
  if (wait.for === "Test") {
    const message = `${subject} waits for a person, since the stage can't try it. ${untested.get(wait.stage ?? "") ?? ""}`;
    return progressing("StageUntested", message, phase);
  }
  if (wait.for === "Resume" || wait.for === "Clusters")
    return progressing("Updating", `${subject} is being planned`);
  const gate = report.gates.get(wait.clusters[0] ?? "");
  if (gate && ["Window", "Freeze", "Dependencies"].includes(wait.for))
    return progressing(
      gate.reason,
      `${subject} waits to start in ${listSome(wait.clusters)}. ${gate.message}`,
    );
  const doubts = listedChecks([], report.checks).filter(
    ({ cluster, result }) => result !== "Good" && wait.clusters.includes(cluster),
  );
  const doubt = doubts[0] ? `. ${describeCheck(doubts[0])}` : "";
  if (wait.for === "Data") {
    const silent = doubts.find(({ result }) => result !== "Bad");
    const message = `${subject} waits for a person, since a check has had no result until the deadline${silent ? `. ${describeCheck(silent)}` : ""}`;
    return progressing("CheckUnknown", message, phase);
  }
  if (wait.for === "Checks") return progressing("Checking", `${subject} waits for its checks${doubt}`);
  if (wait.for === "Soak") return progressing("Soaking", `${subject} is soaking${doubt}`);
  if (wait.for === "Reachability")
    return progressing("ClusterNotReady", `${subject} waits for ${listSome(wait.clusters)}. ${causes}`);
  return progressing("Updating", `${subject} is not healthy yet. ${causes}`);
}

/** A complete rollout stays complete, but the app is ready only while every cluster is well at its revision. */
function restingVerdict({
  plan: { rollout, phase },
  clusters,
  gates,
  obstacle,
  flaw,
}: RolloutReport): AppVerdict {
  const failed = clusters.filter(({ health }) => health === "Failed");
  if (failed.length > 0) return stalled(phase, { reason: "CopyFailed", message: causesIn(failed) });
  if (obstacle) return { phase, problem: obstacle };
  const unwell = clusters.filter(({ health }) => health !== "Healthy");
  if (unwell.length > 0) return progressing("Unhealthy", causesIn(unwell), phase);
  const behind = rollout.pins
    .filter(({ revision }) => revision !== rollout.revision)
    .map(({ cluster }) => cluster);
  const gate = gates.get(behind[0] ?? "");
  return behind.length > 0
    ? progressing(
        gate?.reason ?? "Updating",
        `Still to catch up: ${listSome(behind)}${gate ? `. ${gate.message}` : ""}`,
        phase,
      )
    : { phase, problem: flaw };
}

/** An app that is not where its placement wants it is not ready, however well its copies are. */
function withPlacement(verdict: AppVerdict, problem: Problem | undefined): AppVerdict {
  const { phase, problem: own } = verdict;
  if (!problem) return verdict;
  if (!own || own.reason === "NoClusters") return progressing(problem.reason, problem.message, phase);
  return { ...verdict, problem: { ...own, message: `${own.message}. ${problem.message}` } };
}

/** A pause keeps an app from being ready only while some cluster waits for it to end. */
function pauseVerdict(app: FleetApp, { plan, clusters, obstacle }: RolloutReport): AppVerdict | undefined {
  const { revision, pins } = plan.rollout;
  const isBehind =
    pins.some((pin) => pin.revision !== revision) && !clusters.some(({ health }) => health === "Failed");
  if (!annotationOf(app, "paused") || obstacle || !(plan.wait ? plan.wait.for === "Resume" : isBehind))
    return undefined;
  const { name = "", namespace = "" } = app.metadata;
  const sick = causesIn(clusters.filter((each) => each.revision === revision && each.health === "Unhealthy"));
  const message = `Revision ${revision} goes no further while the app is paused. ${sick && `It is not healthy in ${sick}. `}Let it go on with "fedkit rollout resume ${name} -n ${namespace}"`;
  return progressing("Paused", message, plan.wait ? "Paused" : plan.phase);
}

const unchosen = { reason: "Choosing", message: "Its clusters have not been chosen yet" };

function verdictOf({
  app,
  report,
  placement,
  reviews,
  unrevised,
  fault,
  outage,
}: AppStatusInput): AppVerdict {
  if (fault) return stalled("Failed", fault);
  if (outage) return progressing(outage.reason, outage.message);
  if (isSuspended(app))
    return {
      phase: "Suspended",
      problem: { reason: "Suspended", message: "It is suspended, so no copy is written" },
    };
  // Only a new edit ends this, so nothing should wait for it.
  if (unrevised?.reason === "OverrideMoved") return stalled("Failed", unrevised);
  if (unrevised) return progressing(unrevised.reason, unrevised.message);
  if (!report) return progressing("NoObjects", "No federated object names it in the label fedkit.io/app");
  const verdict =
    haltVerdict(report) ??
    pauseVerdict(app, report) ??
    waitVerdict(report, reviews) ??
    restingVerdict(report);
  const isChoosing = app.spec?.placement && !report.plan.rollout.halt;
  return withPlacement(verdict, placement ? placement.problem : isChoosing ? unchosen : undefined);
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

import { jsonEqual } from "@fedkit/kube-client/offline";
import type { RolloutPlan } from "@fedkit/rollout-planner";
import { listSome } from "../api/lists.js";
import { isSuspended } from "../api/metadata.js";
import { longestMessage, type Problem } from "../api/problem.js";
import type { AppCluster, AppStatus, FleetApp } from "../api/resources/app.js";
import { withCondition } from "../api/resources/conditions.js";
import type { ChoiceReport } from "./choosing/explain-choice.js";
import { approvedStages, rolloutIdOf, type RolloutRecord } from "./record.js";
import { stageStatuses } from "./stage-status.js";

/** A rollout as it has just been planned. */
export interface RolloutReport {
  record: RolloutRecord;
  plan: RolloutPlan<number>;
  clusters: readonly Omit<AppCluster, "revision">[];
  /** The clusters that run nothing that could show a revision to work. */
  idle?: ReadonlySet<string> | undefined;
  /** The stages that some joined cluster falls in. */
  matched: ReadonlySet<string>;
  /** What stops every stage, such as an object that is suspended. */
  obstacle?: Problem | undefined;
  /** What is amiss without stopping a rollout, such as a removal that is held. */
  flaw?: Problem | undefined;
}

export interface AppFindings {
  /** Absent before the first revision, and while the record can't be had. */
  report?: RolloutReport | undefined;
  /** Present if the app has a placement, and has chosen. */
  placement?: ChoiceReport | undefined;
  /** Why the objects as they are have no revision yet. */
  unrevised?: Problem | undefined;
  /** What only a person can put right. */
  fault?: Problem | undefined;
  /** Why the record can't be read or stored just now. */
  outage?: Problem | undefined;
}

interface AppStatusInput extends AppFindings {
  app: FleetApp;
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

function haltVerdict({
  record: { failure = "" },
  plan: { rollout, phase },
}: RolloutReport): AppVerdict | undefined {
  const { halt, revision, lastGood } = rollout;
  if (!halt) return undefined;
  const how = halt.reason === "DeadlineExceeded" ? "did not turn healthy within the deadline" : "failed";
  const what =
    halt.reason === "Undone" ? "was undone" : `${how} in ${halt.cluster ?? ""} (stage ${halt.stage ?? ""})`;
  const now =
    halt.action === "Pause"
      ? "the rollout is paused"
      : `the fleet is ${phase === "RolledBack" ? "back on" : "going back to"} revision ${lastGood}`;
  const message = `Revision ${revision} ${what}, and ${now}${halt.reason === "Undone" ? "" : `. ${failure}`}`;
  const reason = halt.reason === "Failed" ? "CopyFailed" : halt.reason;
  return phase === "Progressing" ? progressing("RollingBack", message) : stalled(phase, { reason, message });
}

function waitVerdict({
  plan: { wait, phase, rollout },
  clusters,
  obstacle,
}: RolloutReport): AppVerdict | undefined {
  if (!wait) return undefined;
  const subject = `Revision ${rollout.revision}${wait.stage ? ` in stage ${wait.stage}` : ""}`;
  const causes = causesIn(clusters.filter(({ name }) => wait.clusters.includes(name)));
  if (phase === "Failed")
    return stalled(phase, { reason: "CopyFailed", message: `${subject} has failed. ${causes}` });
  if (obstacle) return progressing(obstacle.reason, `${subject} waits. ${obstacle.message}`);
  if (wait.for === "Approval") return progressing(phase, `${subject} waits for an approval`, phase);
  if (wait.for === "Soak") return progressing("Soaking", `${subject} is soaking`);
  if (wait.for === "Reachability")
    return progressing("ClusterNotReady", `${subject} waits for ${listSome(wait.clusters)}. ${causes}`);
  return progressing("Updating", `${subject} is not healthy yet. ${causes}`);
}

/** A complete rollout stays complete, but the app is ready only while every cluster is well at its revision. */
function restingVerdict({ plan: { rollout, phase }, clusters, obstacle, flaw }: RolloutReport): AppVerdict {
  const failed = clusters.filter(({ health }) => health === "Failed");
  if (failed.length > 0) return stalled(phase, { reason: "CopyFailed", message: causesIn(failed) });
  if (obstacle) return { phase, problem: obstacle };
  const unwell = clusters.filter(({ health }) => health !== "Healthy");
  if (unwell.length > 0) return progressing("Unhealthy", causesIn(unwell), phase);
  const behind = rollout.pins
    .filter(({ revision }) => revision !== rollout.revision)
    .map(({ cluster }) => cluster);
  return behind.length > 0
    ? progressing("Updating", `Still to catch up: ${listSome(behind)}`, phase)
    : { phase, problem: flaw };
}

/** An app that is not where its placement wants it is not ready, however well its copies are. */
function withPlacement(verdict: AppVerdict, problem: Problem | undefined): AppVerdict {
  const { phase, problem: own } = verdict;
  if (!problem) return verdict;
  if (!own || own.reason === "NoClusters") return progressing(problem.reason, problem.message, phase);
  return { ...verdict, problem: { ...own, message: `${own.message}. ${problem.message}` } };
}

const unchosen = { reason: "Choosing", message: "Its clusters have not been chosen yet" };

function verdictOf({ app, report, placement, unrevised, fault, outage }: AppStatusInput): AppVerdict {
  if (fault) return stalled("Failed", fault);
  if (outage) return progressing(outage.reason, outage.message);
  if (isSuspended(app))
    return {
      phase: "Suspended",
      problem: { reason: "Suspended", message: "It is suspended, so no copy is written" },
    };
  if (unrevised) return progressing(unrevised.reason, unrevised.message);
  if (!report) return progressing("NoObjects", "No federated object names it in the label fedkit.io/app");
  const verdict = haltVerdict(report) ?? waitVerdict(report) ?? restingVerdict(report);
  return withPlacement(verdict, placement ? placement.problem : app.spec?.placement && unchosen);
}

function rolloutStatus(
  { record, plan, clusters, matched }: RolloutReport,
  placement: ChoiceReport | undefined,
): AppStatus {
  const pins = new Map(record.rollout.pins.map(({ cluster, revision }) => [cluster, revision]));
  const stages = stageStatuses(plan, approvedStages(record), matched);
  const warnings = [
    ...stages.flatMap(({ name, message }) => (message ? `Stage ${name}: ${message}` : [])),
    ...(placement?.warnings ?? []),
  ];
  return {
    revision: record.rollout.revision,
    lastGoodRevision: record.rollout.lastGood,
    rollout: rolloutIdOf(record),
    stages,
    clusters: clusters.map(({ message, ...cluster }) => ({
      ...cluster,
      revision: pins.get(cluster.name) ?? 0,
      message: message?.slice(0, longestMessage / 2),
    })),
    placement: placement?.status,
    history: record.history.map(({ digest, parts, ...item }) => item),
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
  return {
    ...(report ? rolloutStatus(report, input.placement) : (fault ?? outage) && app.status),
    // The stored choice stands while the spec can't be read.
    ...(fault && { placement: app.status?.placement }),
    observedGeneration,
    phase,
    conditions: conditions.map((each) => ({ ...each, observedGeneration })),
  };
}

/** Whether two statuses differ only in the clusters' health and in wording, so that the newer one can wait. */
export function isMereHealthChange(previous: AppStatus | undefined, next: AppStatus): boolean {
  const gist = ({ conditions, clusters, ...rest }: AppStatus = {}) => [
    rest,
    conditions?.map(({ type, status, reason }) => [type, status, reason]),
    clusters?.map(({ name, revision }) => [name, revision]),
  ];
  return jsonEqual(gist(previous), gist(next));
}

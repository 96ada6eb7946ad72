// An app's phase, and the one reason why it is not ready.
import { annotationOf } from "../api/annotations.js";
import { listSome } from "../api/lists.js";
import { isSuspended } from "../api/metadata.js";
import type { Problem } from "../api/problem.js";
import type { FleetApp } from "../api/resources/app.js";
import { describeReview, type Reviews } from "./audit/approvals.js";
import { commandFor } from "./audit/signatures.js";
import { describeCheck, listedChecks } from "./gates/check-status.js";
import { haltReasonOf } from "./record/record.js";
import type { AppFindings, RolloutReport } from "./app-findings.js";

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
  const reason = haltReasonOf(halt);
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
  const sick = causesIn(clusters.filter((each) => each.revision === revision && each.health === "Unhealthy"));
  const message = `Revision ${revision} goes no further while the app is paused. ${sick && `It is not healthy in ${sick}. `}Let it go on with ${commandFor(app, "resume")}`;
  return progressing("Paused", message, plan.wait ? "Paused" : plan.phase);
}

const unchosen = { reason: "Choosing", message: "Its clusters have not been chosen yet" };

export function verdictOf({
  app,
  report,
  placement,
  reviews,
  unrevised,
  fault,
  outage,
}: AppFindings & { app: FleetApp }): AppVerdict {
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

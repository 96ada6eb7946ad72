import { timestamp } from "@fedkit/kube-client/offline";
import type { RolloutPlan, StagePlan } from "@fedkit/rollout-planner";
import type { CheckStatus } from "../api/gates/check.js";
import type { AppStage } from "../api/resources/app.js";
import type { RolloutRecord } from "./record/record.js";
import { approvedStages, independentlyApproved } from "./record/requests.js";

export interface StageFindings {
  plan: RolloutPlan<number>;
  /** The stages that some joined cluster falls in. */
  matched: ReadonlySet<string>;
  /** The clusters that the rollout changes nothing in. */
  unchanged: ReadonlySet<string>;
  /** By stage, why it can't try the revision. */
  untested: ReadonlyMap<string, string>;
  checks: readonly CheckStatus[];
}

const waitingStates: Partial<Record<string, string>> = {
  Approval: "AwaitingApproval",
  Soak: "Soaking",
  Test: "Untested",
  Checks: "Checking",
  Data: "Untested",
  Window: "AwaitingWindow",
  Freeze: "AwaitingWindow",
  Dependencies: "AwaitingDependencies",
};

function stateOf({ name, clusters }: StagePlan, { rollout, wait, stages }: StageFindings["plan"]): string {
  if (rollout.halt?.stage === name) return "Failed";
  const pass = rollout.passed.find(({ stage }) => stage === name);
  if (pass) return pass.provedNothing && stages.at(-1)?.name !== name ? "Skipped" : "Passed";
  if (rollout.halt?.reason === "Undone" || rollout.revision === rollout.lastGood) return "Skipped";
  const hasBegun = () =>
    rollout.pins.some((pin) => pin.revision === rollout.revision && clusters.includes(pin.cluster));
  if (wait?.for === "Resume" && hasBegun()) return "Held";
  return wait?.stage === name ? (waitingStates[wait.for] ?? "Updating") : "Waiting";
}

function remarkOn({ name, clusters }: StagePlan, { plan, matched, unchanged, untested }: StageFindings) {
  const pass = plan.rollout.passed.find(({ stage }) => stage === name);
  const lack = pass ? undefined : untested.get(name);
  if (lack ?? !matched.has(name)) return lack ?? "It matches no cluster";
  const isSkipped = clusters.every((cluster) => unchanged.has(cluster));
  const isLast = plan.stages.at(-1)?.name === name;
  return pass?.provedNothing && !isSkipped && !isLast
    ? "It has not tried the change, so the next stage inherits its soak and checks"
    : undefined;
}

export function stageStatuses(findings: StageFindings, record: RolloutRecord): AppStage[] {
  const { plan } = findings;
  return plan.stages.map((stage) => {
    const { name, soakMs, approval, independentApproval } = stage;
    const approved = independentApproval ? independentlyApproved(record) : approvedStages(record);
    const untilMs = plan.wait?.stage === name && plan.wait.for === "Soak" ? plan.wait.untilMs : undefined;
    const openings = plan.gates.flatMap((gate) =>
      stage.clusters.includes(gate.cluster) ? (gate.untilMs ?? []) : [],
    );
    return {
      name,
      state: stateOf(stage, plan),
      soakSeconds: soakMs > 0 ? Math.ceil(soakMs / 1000) : undefined,
      soakEndsAt: untilMs === undefined ? undefined : timestamp(untilMs + 999),
      opensAt: openings.length > 0 ? timestamp(Math.min(...openings)) : undefined,
      approval: approval ? (approved.includes(name) ? "Given" : "Required") : undefined,
      independentApproval,
      message: remarkOn(stage, findings),
    };
  });
}

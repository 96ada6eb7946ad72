import { timestamp } from "@fedkit/kube-client/offline";
import type { RolloutPlan, StagePlan } from "@fedkit/rollout-planner";
import type { AppStage } from "../api/resources/app.js";

type Plan = RolloutPlan<number>;

function stateOf({ name }: StagePlan, { rollout, wait }: Plan): string {
  if (rollout.halt?.stage === name) return "Failed";
  if (rollout.passed.some(({ stage }) => stage === name)) return "Passed";
  if (rollout.halt?.reason === "Undone" || rollout.revision === rollout.lastGood) return "Skipped";
  if (wait?.stage !== name) return "Waiting";
  return wait.for === "Approval" ? "AwaitingApproval" : wait.for === "Soak" ? "Soaking" : "Updating";
}

function remarkOn({ name, clusters }: StagePlan, { rollout, stages }: Plan, matched: ReadonlySet<string>) {
  const isLast = stages.at(-1)?.name === name;
  const inherits = (what: string) => (isLast ? "" : `, so the next stage inherits its ${what}`);
  if (!matched.has(name)) return `It matches no cluster${inherits("soak and approval")}`;
  if (clusters.length === 0)
    return `The app is placed in none of its clusters${inherits("soak and approval")}`;
  return rollout.passed.some(({ stage, provedNothing }) => stage === name && provedNothing)
    ? `It has proved nothing, since no replicas of the change ran there${inherits("soak")}`
    : undefined;
}

/** `matched` are the stages that some joined cluster falls in. */
export function stageStatuses(
  plan: Plan,
  approved: readonly string[],
  matched: ReadonlySet<string>,
): AppStage[] {
  return plan.stages.map((stage) => {
    const { name, soakMs, approval } = stage;
    const untilMs = plan.wait?.stage === name ? plan.wait.untilMs : undefined;
    return {
      name,
      state: stateOf(stage, plan),
      soakSeconds: soakMs > 0 ? Math.ceil(soakMs / 1000) : undefined,
      soakEndsAt: untilMs === undefined ? undefined : timestamp(untilMs + 999),
      approval: approval ? (approved.includes(name) ? "Given" : "Required") : undefined,
      message: remarkOn(stage, plan, matched),
    };
  });
}

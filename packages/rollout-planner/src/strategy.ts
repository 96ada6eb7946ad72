import { checkChecks, type Check } from "./checks.js";
import { checkWindows, type Window } from "./windows.js";
import { check, checkAtLeast, checkDistinct, checkNamed, isObject } from "./input.js";

export interface Stage {
  name: string;
  /** How long all its clusters must be healthy without a break. Default 0. */
  soakMs?: number | undefined;
  /** How many of its clusters may be updating at once. Default: all. */
  maxConcurrency?: number | undefined;
  /** How many unreachable clusters it may pass without. Default 0. */
  maxUnreachable?: number | undefined;
  /** Whether it waits for an approval before it starts. */
  approval?: boolean | undefined;
  /** Whether it waits for an approval that is listed in `approvedIndependently`. */
  independentApproval?: boolean | undefined;
  /** What must measure good in each cluster that it updates. */
  checks?: readonly Check[] | undefined;
  /** When it may start to update a cluster. Default: at any time. */
  windows?: readonly Window[] | undefined;
}

export interface Strategy {
  stages: readonly Stage[];
  /** How long a cluster may take to turn healthy, and a check to give a result. Default: for ever. */
  deadlineMs?: number | undefined;
  /** Default "Rollback". */
  onFailure?: "Rollback" | "Pause" | undefined;
}

/** The stage of the clusters that belong to no other. It comes last. */
export const lastStageName = "(others)";

export function checkStrategy(strategy: Strategy): void {
  check(isObject(strategy), "strategy", "an object");
  const { stages, deadlineMs, onFailure = "Rollback" } = strategy;
  checkNamed(stages, "strategy.stages");
  check(["Rollback", "Pause"].includes(onFailure), "onFailure", '"Rollback" or "Pause"');
  checkDistinct([...stages.map(({ name }) => name), lastStageName], "stages");
  checkAtLeast(1, deadlineMs, "deadlineMs");
  for (const [index, stage] of stages.entries()) {
    const { soakMs, maxConcurrency, maxUnreachable, checks = [], windows = [] } = stage;
    checkChecks(checks, `stages[${index}].checks`);
    checkWindows(windows, `stages[${index}].windows`);
    checkAtLeast(0, soakMs, `stages[${index}].soakMs`);
    checkAtLeast(1, maxConcurrency, `stages[${index}].maxConcurrency`);
    checkAtLeast(0, maxUnreachable, `stages[${index}].maxUnreachable`);
  }
}

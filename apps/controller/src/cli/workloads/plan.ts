import { plan, type Plan } from "@fedkit/federation-client/admin";
import type { Command } from "commander";
import { printWarnings } from "../../terminal/output.js";
import { formatPlan } from "../../terminal/plan-view.js";
import { readingCommand } from "../flags/host.js";
import { openProposal, withProposalOptions, type ProposalFlags } from "../flags/manifest-flags.js";
import { outputOption } from "../flags/output-flag.js";

/** As `kubectl diff`: 0 for no difference, 1 for some, and more for an error. What is unknown may differ. */
function exitCodeFor({ host, clusters, rollouts = [] }: Plan): number {
  const changes = clusters.flatMap((cluster) => cluster.changes);
  const unfinished = rollouts.filter(
    ({ start, message, moves = [] }) => start !== "None" || moves.length > 0 || message,
  );
  return changes.some(({ action }) => action === "fail")
    ? 2
    : Number(host.length + changes.length + unfinished.length > 0);
}

export function planCommand(program: Command, signal: AbortSignal): void {
  withProposalOptions(readingCommand(program, "plan"))
    .description(
      "Show what \"fedkit apply\" would change in each cluster. The command writes nothing. It exits with 0 if nothing would change, and with 2 if a member would refuse a write. It exits with 1 if something would change, if an affected member can't be asked, or if an app's rollout is not complete.",
    )
    .addOption(outputOption())
    .action(async (flags: ProposalFlags) => {
      const { host, options, reporter } = await openProposal(flags, signal);
      const result = await plan(host, options);
      reporter.show(result, formatPlan);
      printWarnings(result);
      process.exitCode = exitCodeFor(result);
    });
}

import { RefusalError, apply } from "@fedkit/federation-client/admin";
import type { Command } from "commander";
import { plain, print, printWarnings } from "../../terminal/output.js";
import { describeNewCopies } from "../../terminal/plan-view.js";
import { progressPrinter } from "../../terminal/progress.js";
import { formatRolloutPreview } from "../../terminal/rollout-view.js";
import { hostCommand } from "../flags/host.js";
import { openProposal, withProposalOptions, type ProposalFlags } from "../flags/manifest-flags.js";
import { decide, type ReviewFlags } from "../flags/review.js";
import { timeoutOption } from "../flags/time-limit.js";

interface Flags extends ProposalFlags, ReviewFlags {
  wait?: boolean;
  message?: string;
  commit?: string;
}

export function applyCommand(program: Command, signal: AbortSignal): void {
  withProposalOptions(hostCommand(program, "apply"))
    .description(
      "Send ordinary manifests to the members. The command checks the manifests against each member, enables the types that they need, and stores them on the host as federated objects. It exits with 2 if a member would refuse an object, or has its own object that would be overwritten.",
    )
    .option(
      "--wait",
      "Show progress until every object is ready, and fail as soon as a copy or a rollout fails.",
    )
    .addOption(timeoutOption("Fail if --wait takes longer than this. The default is 5m."))
    .option(
      "-y, --yes",
      "Don't ask for confirmation, even if data would be deleted from a member, the app would leave a cluster, or the policy is left out.",
    )
    .option(
      "--force",
      "Store the objects on the host even if a member would refuse some of them, or a copy would wait for --adopt. The exit code is still 2.",
    )
    .option("--message <text>", "Show this text beside your name in the history of each app that changes.")
    .option("--commit <id>", "Show this source commit in the history of each app that changes.")
    .action(async (flags: Flags) => {
      const { host, options, reporter } = await openProposal(flags, signal);
      const told = new Set<string>();
      const result = await apply(host, {
        ...options,
        message: flags.message,
        commit: flags.commit,
        review(review) {
          for (const warning of [...review.warnings, ...review.concerns.map(({ message }) => message)])
            told.add(warning);
          return decide(review, flags, signal);
        },
        onChange: (change) => reporter.change(change),
      });
      printWarnings({ warnings: result.warnings.filter((warning) => !told.has(warning)) });
      for (const line of describeNewCopies(result.newCopies)) reporter.did(line);
      for (const rollout of result.rollouts) print(formatRolloutPreview(rollout));
      if (!flags.wait || flags.dryRun) {
        const [first, ...others] = result.unchecked;
        const more = others.length > 0 ? ` and ${others.length} more` : "";
        if (first) print(plain(`${first}${more} could not be checked in advance. --wait tells how it goes.`));
      }
      reporter.done();
      if (result.takeovers.length > 0 && !flags.adopt)
        throw new RefusalError("Some copies wait until you pass --adopt, as shown above.", result.takeovers);
      if (result.refusals.length > 0)
        throw new RefusalError("Some of the input will not arrive, as shown above.", result.refusals);
      if (!flags.wait || flags.dryRun) return;
      await result.waitUntilReady({ timeoutMs: flags.timeout, onProgress: progressPrinter() });
      print("Everything is ready.");
    });
}

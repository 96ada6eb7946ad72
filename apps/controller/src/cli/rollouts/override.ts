import { overrideRollout, signRollout, type RevisionChange } from "@fedkit/federation-client/admin";
import { keyOf } from "@fedkit/kube-client";
import type { Command } from "commander";
import { print } from "../../terminal/output.js";
import { formatChanges } from "../../terminal/plan-view.js";
import { revisionNumber } from "../flags/flag-values.js";
import type { HostFlags } from "../flags/host.js";
import { openApp, requestCommand } from "./app-commands.js";

type Flags = HostFlags & { stage?: string; revision?: number; freeze?: boolean };

const revisionOption = [
  "--revision <number>",
  "Go ahead only if this is the revision that is being rolled out.",
  revisionNumber,
] as const;

export function overrideCommands(rollout: Command, signal: AbortSignal): void {
  requestCommand(rollout, "override")
    .description(
      "Let the stage that waits for a window update its clusters now. The override holds for this rollout alone, and the app's history shows it.",
    )
    .option("--stage <name>", "Override the windows of this stage, even if its turn has not come yet.")
    .option("--freeze", "Also lift a freeze for the stage. You need the right to update the KubeFedConfig.")
    .option(...revisionOption)
    .action(async (name: string, flags: Flags) => {
      const { host, query, reporter } = await openApp(name, flags, signal);
      const { stage, revision, freeze } = flags;
      const result = await overrideRollout(host, { ...query, stage, revision, freeze });
      const subject = `Revision ${result.revision} of app ${keyOf(query)}`;
      const when = freeze ? "at any time, even during a freeze" : "outside its windows";
      reporter.conclude(`${subject} ${reporter.is} free to update stage ${result.stage} ${when}.`, result);
    });

  requestCommand(rollout, "sign")
    .description(
      "Put your name to an app's pending changes whose author is unknown, such as an edit with kubectl, Helm or Flux. Someone else can then approve a stage that has independentApproval.",
    )
    .option(...revisionOption)
    .action(async (name: string, flags: Flags) => {
      const { host, query, reporter } = await openApp(name, flags, signal);
      const result = await signRollout(host, { ...query, revision: flags.revision });
      if (result.objects.length > 0)
        print(formatChanges(result.objects.map((each) => ({ ...each, diff: [] }) as RevisionChange)));
      const what = [result.revision && `revision ${result.revision}`, result.settings && "the held settings"];
      const subject = `${what.filter(Boolean).join(" and ")} of app ${keyOf(query)}`;
      reporter.conclude(`Your name ${reporter.is} on ${subject}, so someone else has to approve.`, result);
    });
}

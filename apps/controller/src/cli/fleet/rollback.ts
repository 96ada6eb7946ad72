import { rollback } from "@fedkit/federation-client/admin";
import { catching } from "@fedkit/federation-core/api";
import { InputError } from "@fedkit/kube-client";
import { Option, type Command } from "commander";
import { plain, print, printWarnings } from "../../terminal/output.js";
import { connect, hostCommand, openHost, type HostFlags } from "../flags/host.js";

const undoAdvice = 'To take back a release, use "fedkit rollout undo APP".';

export function rollbackCommand(program: Command, signal: AbortSignal): void {
  hostCommand(program, "rollback")
    .allowExcessArguments()
    .alias("return-to-kubefed")
    .description(
      `Prepare the host for going back to KubeFed v0.10. KubeFed renews no token, so each member with renewed tokens gets a permanent one. ${undoAdvice}`,
    )
    .option("-y, --yes", "Go ahead even though KubeFed would treat some objects differently.")
    .addOption(new Option("-n, --namespace <name>").hideHelp())
    .action(async (flags: HostFlags, { args }: Command) => {
      if (args.length > 0 || flags.namespace)
        throw new InputError(`This command takes the whole host back to KubeFed, and no name. ${undoAdvice}`);
      const { host, options, reporter } = await openHost(flags, signal);
      const accessTo = (context: string) =>
        connect(flags.kubeconfig, context, signal).catch(catching(InputError, () => undefined));
      const result = await rollback(host, { ...options, accessTo, acceptDifferences: flags.yes });
      const blockers = result.differences.filter(({ isBlocking }) => isBlocking);
      for (const { kind, key, effect } of blockers.length > 0 ? blockers : result.differences)
        print(plain(`${kind} ${key}: ${effect}.`));
      if (blockers.length > 0) {
        throw new InputError(
          `Going back to KubeFed would release what is listed, so nothing was changed. Finish each rollout or revert its edit, end each suspension, and settle each held removal. ${undoAdvice}`,
        );
      }
      if (!result.prepared && !flags.dryRun) {
        printWarnings(result);
        throw new InputError(
          `KubeFed would treat the listed objects differently, so nothing was changed. Pass --yes to accept that. ${undoAdvice}`,
        );
      }
      reporter.changes(result);
      for (const name of result.permanentTokens)
        print(
          plain(
            `Cluster ${name} ${flags.dryRun ? "would get" : "now has"} a token that never expires, since KubeFed renews none.`,
          ),
        );
      if (!flags.dryRun) print("The host is ready for KubeFed.");
      reporter.done();
    });
}

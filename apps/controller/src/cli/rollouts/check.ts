import { tryChecks } from "@fedkit/federation-client/admin";
import type { Command } from "commander";
import { formatCheckReport } from "../../terminal/check-view.js";
import { printWarnings } from "../../terminal/output.js";
import type { HostFlags } from "../flags/host.js";
import { timeoutOption } from "../flags/time-limit.js";
import { openApp, reportCommand } from "./app-commands.js";

export function checkCommand(rollout: Command, signal: AbortSignal): void {
  reportCommand(rollout, "check")
    .description(
      "Try an app's checks now, in each cluster of their stages. The controller takes one measurement of each, which no rollout goes by. The exit code is 1 if one is not good.",
    )
    .option("--check <name>", "Try only the checks of this name.")
    .option("--cluster <name>", "Try the checks only in this cluster.")
    .addOption(
      timeoutOption(
        "Fail if the measurements take longer than this. By default each has only its own limit.",
      ),
    )
    .action(async (name: string, flags: HostFlags & { check?: string; cluster?: string }) => {
      const { host, query, reporter } = await openApp(name, flags, signal);
      const report = await tryChecks(host, { ...query, check: flags.check, cluster: flags.cluster });
      reporter.show(report, () => formatCheckReport(report));
      printWarnings(report);
      if (!report.isGood) process.exitCode = 1;
    });
}

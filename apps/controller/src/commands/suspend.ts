import { resume, suspend, type ClusterPlan, type SuspendResult } from "@fedkit/federation-client/admin";
import { InputError } from "@fedkit/kube-client";
import type { Command } from "commander";
import { confirm } from "../cli/confirm.js";
import { durationMs, typeAndName } from "../cli/flag-values.js";
import { namespacedCommand, openHost, type HostFlags } from "../cli/host.js";
import { plain, print, printWarnings } from "../cli/output.js";
import { formatClusterPlans } from "../cli/plan-view.js";

const subjects = '"cluster NAME", "namespace NAME", "app NAME" or an object, as in "deployment web -n shop"';

async function open(first: string, second: string | undefined, flags: HostFlags, signal: AbortSignal) {
  const { type, name } = typeAndName(first, second);
  if (!type || !name) throw new InputError(`Name ${subjects}.`);
  const { host, options, namespace } = await openHost(flags, signal);
  return { host, options: { ...options, type, name, namespace } };
}

function printResult(result: SuspendResult, flags: HostFlags, state: string, unchanged: string) {
  const isChanged = result.changes.some(({ action }) => action === "updated");
  print(
    plain(`${result.subject} ${isChanged ? `${flags.dryRun ? "would be" : "is"} ${state}` : unchanged}.`),
  );
  printWarnings(result);
}

export function suspendCommands(program: Command, signal: AbortSignal): void {
  namespacedCommand(program, "suspend <type> [name]")
    .allowExcessArguments(false)
    .description(`Stop every write to the copies of ${subjects}`)
    .option(
      "--timeout <duration>",
      "how long to wait for the controller to confirm (default: 30s)",
      durationMs,
    )
    .action(async (first: string, second: string | undefined, flags: HostFlags & { timeout?: number }) => {
      const { host, options } = await open(first, second, flags, signal);
      const result = await suspend(host, { ...options, timeoutMs: flags.timeout });
      printResult(result, flags, "suspended", "is suspended already");
    });

  namespacedCommand(program, "resume <type> [name]")
    .allowExcessArguments(false)
    .description("Show what the controller will change in the members, and then end a suspension")
    .option("-y, --yes", "don't ask, even before undoing a change by hand")
    .action(async (first: string, second: string | undefined, flags: HostFlags & { yes?: boolean }) => {
      const { host, options } = await open(first, second, flags, signal);
      const review = (clusters: ClusterPlan[]) => {
        print(clusters.length > 0 ? `${formatClusterPlans(clusters)}\n` : "No copy will change.");
        const changes = clusters.flatMap((cluster) => cluster.changes);
        return (
          changes.every(({ action }) => action === "hold" || action === "suspended") || confirm(flags, signal)
        );
      };
      printResult(await resume(host, { ...options, review }), flags, "resumed", "is not suspended");
    });
}

import { resume, suspend, type ClusterPlan, type SuspendResult } from "@fedkit/federation-client/admin";
import { InputError } from "@fedkit/kube-client";
import type { Command } from "commander";
import { confirm } from "../../terminal/confirm.js";
import { print } from "../../terminal/output.js";
import { formatClusterPlans } from "../../terminal/plan-view.js";
import { typeAndName } from "../flags/flag-values.js";
import { namespacedCommand, openHost, type HostFlags } from "../flags/host.js";
import type { Reporter } from "../flags/reporter.js";
import { timeoutOption } from "../flags/time-limit.js";

const subjects = '"cluster NAME", "namespace NAME", "app NAME" or an object, as in "deployment web -n shop"';

async function open(
  first: string,
  second: string | undefined,
  flags: HostFlags,
  signal: AbortSignal,
  hint = "",
) {
  const { type, name } = typeAndName(first, second);
  if (!type || !name) throw new InputError(`Name ${subjects}.${hint}`);
  const { host, options, namespace, reporter } = await openHost(flags, signal);
  return { host, reporter, options: { ...options, type, name, namespace } };
}

function conclude(reporter: Reporter, result: SuspendResult, state: string, unchanged: string) {
  const isChanged = result.changes.some(({ action }) => action === "updated");
  reporter.conclude(`${result.subject} ${isChanged ? `${reporter.is} ${state}` : unchanged}.`, result);
}

export function suspendCommands(program: Command, signal: AbortSignal): void {
  namespacedCommand(program, "suspend <type> [name]")
    .description(
      `Stop the controller from writing to some copies, so that you can change them by hand. Name ${subjects}.`,
    )
    .addOption(
      timeoutOption("Wait this long for the controller to confirm the suspension. The default is 30s."),
    )
    .action(async (first: string, second: string | undefined, flags: HostFlags) => {
      const { host, options, reporter } = await open(first, second, flags, signal);
      const result = await suspend(host, { ...options, timeoutMs: flags.timeout });
      conclude(reporter, result, "suspended", "is suspended already");
    });

  namespacedCommand(program, "resume <type> [name]")
    .description(
      'End a suspension. Name what you suspended, as you did for "fedkit suspend". The command first shows what the controller will change in the members, and asks you.',
    )
    .option(
      "-y, --yes",
      "Don't ask for confirmation, even if the controller will undo a change that was made by hand.",
    )
    .action(async (first: string, second: string | undefined, flags: HostFlags) => {
      const hint = ` To end the pause of an app's rollouts, run "fedkit rollout resume APP".`;
      const { host, options, reporter } = await open(first, second, flags, signal, hint);
      const review = (clusters: ClusterPlan[]) => {
        print(clusters.length > 0 ? `${formatClusterPlans(clusters)}\n` : "No copy will change.");
        const changes = clusters.flatMap((cluster) => cluster.changes);
        return (
          changes.every(({ action }) => action === "hold" || action === "suspended") || confirm(flags, signal)
        );
      };
      conclude(reporter, await resume(host, { ...options, review }), "resumed", "is not suspended");
    });
}

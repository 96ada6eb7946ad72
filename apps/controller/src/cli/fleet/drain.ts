import { drain, undrain, type DrainResult, type Workload } from "@fedkit/federation-client/admin";
import type { Command } from "commander";
import { plain, print, printWarnings } from "../../terminal/output.js";
import { printHeld } from "../../terminal/removals-view.js";
import { hostCommand, openHost, type HostFlags } from "../flags/host.js";
import { timeoutOption } from "../flags/time-limit.js";

const describe = ({ kind, key, replicas, suspended }: Workload) =>
  plain(`${kind} ${key}: ${replicas} left${suspended ? " until it is resumed" : ""}`);

/** Prints a line whenever a workload's count changes, which reads as well in a log as on a terminal. */
function countPrinter(): (workloads: Workload[]) => void {
  const shown = new Map<string, number>();
  return (workloads) => {
    for (const workload of workloads) {
      const id = `${workload.kind} ${workload.key}`;
      if ((shown.get(id) ?? 0) !== workload.replicas) print(describe(workload));
      shown.set(id, workload.replicas);
    }
  };
}

function printRemains(cluster: string, { workloads, pinned, apps = [] }: DrainResult) {
  const lines = [
    ...workloads
      .filter(({ state }) => state === "stranded")
      .map((left) => `${describe(left)}, with nowhere to go`),
    ...apps
      .filter(({ state }) => state === "stranded")
      .map(({ key }) => plain(`App ${key}: no other cluster can take its place`)),
    ...pinned.map(({ kind, key }) => plain(`${kind} ${key}: pinned, since no preference governs it`)),
  ];
  if (lines.length > 0) print(`Staying in ${cluster}:\n  ${lines.join("\n  ")}`);
}

export function drainCommands(program: Command, signal: AbortSignal): void {
  hostCommand(program, "drain <cluster>")
    .description(
      "Move work off a member. This moves the replicas that a ReplicaSchedulingPreference divides, and the apps that choose their own clusters. The member gives them up only as their replacements become ready. The command then lists whatever could not move, and the copies whose removal waits for an approval.",
    )
    .addOption(
      timeoutOption(
        "Fail if the move takes longer than this. The member stays drained even then. The default is 10m.",
      ),
    )
    .action(async (clusterName: string, flags: HostFlags) => {
      const { host, options, reporter } = await openHost(flags, signal);
      const onProgress = countPrinter();
      const result = await drain(host, { ...options, clusterName, timeoutMs: flags.timeout, onProgress });
      print(`Cluster ${clusterName} ${reporter.is} drained.`);
      printRemains(clusterName, result);
      printHeld(result.held);
      printWarnings(result);
      reporter.done();
    });

  hostCommand(program, "undrain <cluster>")
    .description("Let a drained member take replicas and apps again.")
    .action(async (clusterName: string, flags: HostFlags) => {
      const { host, options, reporter } = await openHost(flags, signal);
      await undrain(host, { ...options, clusterName });
      print(`Cluster ${clusterName} ${reporter.is} eligible for replicas.`);
      reporter.done();
    });
}

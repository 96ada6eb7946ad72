import type { Placement } from "@fedkit/federation-client";
import { removeTeam, setTeam } from "@fedkit/federation-client/admin";
import type { Labels } from "@fedkit/kube-client";
import { Option, type Command } from "commander";
import { labelList } from "../cli/flag-values.js";
import { hostCommand, openHost, type HostFlags } from "../cli/host.js";

interface Flags extends HostFlags {
  serviceAccount?: string;
  clusterRole?: string;
  clusters?: string;
  clusterSelector?: Labels;
}

function placementFrom({ clusters, clusterSelector }: Flags): Placement | undefined {
  if (clusterSelector) return { clusterSelector: { matchLabels: clusterSelector } };
  const names = clusters?.split(",").map((name) => name.trim());
  return names && { clusters: names.filter(Boolean).map((name) => ({ name })) };
}

export function teamCommands(program: Command, signal: AbortSignal): void {
  const team = program
    .command("team")
    .description("Limit what the objects in a team's namespace may do in the members.");

  hostCommand(team, "set <namespace>")
    .allowExcessArguments(false)
    .description(
      "Federate a namespace for a team, and set its limits. If you repeat the command, the limits that you leave out stay as they are.",
    )
    .option(
      "--service-account <name>",
      "Make the controller write the team's copies as this service account of the namespace, so that each member's RBAC decides what is allowed.",
    )
    .option(
      "--cluster-role <name>",
      "In each member, give the service account the rights of this ClusterRole within the namespace.",
    )
    .option("--clusters <name,...>", "Let the team use only these clusters.")
    .addOption(
      new Option(
        "--cluster-selector <key=value,...>",
        "Let the team use only the clusters that have these labels. An empty value allows every cluster.",
      )
        .argParser(labelList)
        .conflicts("clusters"),
    )
    .action(async (namespace: string, flags: Flags) => {
      const { host, options, reporter } = await openHost(flags, signal);
      const { serviceAccount, clusterRole } = flags;
      const limits = { namespace, serviceAccount, clusterRole, placement: placementFrom(flags) };
      reporter.changes(await setTeam(host, { ...options, ...limits }));
      reporter.done();
    });

  hostCommand(team, "remove <namespace>")
    .allowExcessArguments(false)
    .description(
      "Remove a namespace's limits. The controller then writes the namespace's copies with its own rights, including any copies that the members had refused the team.",
    )
    .action(async (namespace: string, flags: HostFlags) => {
      const { host, options, reporter } = await openHost(flags, signal);
      reporter.changes(await removeTeam(host, { ...options, namespace }));
      reporter.done();
    });
}

import { removeTeam, setTeam, type UnacceptedObject } from "@fedkit/federation-client/admin";
import type { Placement } from "@fedkit/federation-core/api";
import { keyOf, type Labels } from "@fedkit/kube-client";
import { Option, type Command } from "commander";
import { confirm } from "../../terminal/confirm.js";
import { plain, print } from "../../terminal/output.js";
import { commaList, labelList } from "../flags/flag-values.js";
import { hostCommand, openHost, type HostFlags } from "../flags/host.js";

interface Flags extends HostFlags {
  serviceAccount?: string;
  clusterRole?: string;
  clusters?: string;
  clusterSelector?: Labels;
}

const yesOption = [
  "-y, --yes",
  "Go ahead even if the controller would then use its own rights for objects that the members have not accepted from the team.",
] as const;

function confirmer(flags: Flags, signal: AbortSignal) {
  return (objects: UnacceptedObject[]) => {
    print(
      "The members have not accepted these from the team. The controller would write them with its own rights:",
    );
    for (const object of objects) print(`  ${plain(`${object.kind} ${keyOf(object)}: ${object.reason}`)}`);
    return confirm(flags, signal);
  };
}

function placementFrom({ clusters, clusterSelector }: Flags): Placement | undefined {
  if (clusterSelector) return { clusterSelector: { matchLabels: clusterSelector } };
  return clusters === undefined ? undefined : { clusters: commaList(clusters).map((name) => ({ name })) };
}

export function teamCommands(program: Command, signal: AbortSignal): void {
  const team = program
    .command("team")
    .description("Limit what the objects in a team's namespace may do in the members.");

  hostCommand(team, "set <namespace>")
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
    .option(...yesOption)
    .action(async (namespace: string, flags: Flags) => {
      const { host, options, reporter } = await openHost(flags, signal);
      const { serviceAccount, clusterRole } = flags;
      const limits = { namespace, serviceAccount, clusterRole, placement: placementFrom(flags) };
      reporter.changes(await setTeam(host, { ...options, ...limits, confirm: confirmer(flags, signal) }));
      reporter.done();
    });

  hostCommand(team, "remove <namespace>")
    .description(
      "Remove a namespace's limits. The controller then writes the namespace's copies with its own rights. If the members have not accepted some of the team's objects, the command lists them and asks first.",
    )
    .option(...yesOption)
    .action(async (namespace: string, flags: Flags) => {
      const { host, options, reporter } = await openHost(flags, signal);
      reporter.changes(await removeTeam(host, { ...options, namespace, confirm: confirmer(flags, signal) }));
      reporter.done();
    });
}

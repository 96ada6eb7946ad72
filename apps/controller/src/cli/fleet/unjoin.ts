import { FederationClient } from "@fedkit/federation-client";
import { unjoin, type LeftCopy } from "@fedkit/federation-client/admin";
import { annotationOf, catching, hasAgent } from "@fedkit/federation-core/api";
import { InputError, loadKubeConfig, type Labels } from "@fedkit/kube-client";
import type { Command } from "commander";
import { ask } from "../../terminal/confirm.js";
import { print, printWarnings } from "../../terminal/output.js";
import { printCopies } from "../../terminal/removals-view.js";
import { connect, openHost } from "../flags/host.js";
import { memberCommand, type MemberFlags } from "./join.js";

interface Flags extends MemberFlags {
  force?: boolean;
  deleteCopies?: boolean;
}

async function confirmHeld(held: readonly LeftCopy[], { yes = false, dryRun }: Flags, signal: AbortSignal) {
  if (yes || dryRun || !process.stdin.isTTY) return yes;
  printCopies("Deleting these copies may lose data", held);
  return ask(signal);
}

function printFates(
  cluster: string,
  copies: readonly LeftCopy[],
  { dryRun, deleteCopies, yes, isUnreached }: Flags & { isUnreached: boolean },
) {
  const how = `repeat this with --delete-copies${isUnreached && !dryRun ? " and a context for the member" : ""}`;
  const titles: Record<LeftCopy["state"], string> = {
    deleted: `These copies ${dryRun ? "would be" : "were"} deleted from ${cluster}`,
    released: `These objects were ${cluster}'s own, and stay without fedkit's label`,
    held: `These copies stay in ${cluster}, since deleting them may lose data. ${yes ? "Delete them by hand if you are sure" : "To delete them too, repeat this with --yes"}`,
    stays: `These copies stay in ${cluster}${deleteCopies ? "" : `. To delete them, ${how}`}`,
  };
  for (const [state, title] of Object.entries(titles))
    printCopies(
      title,
      copies.filter((copy) => copy.state === state),
    );
}

/** Placement by label depends on them, and they go with the KubeFedCluster. */
function printLabels(labels: Labels) {
  const list = Object.entries(labels).map(([key, value]) => `${key}=${value}`);
  if (list.length > 0) print(`To join it again with the same labels, pass --labels ${list.join(",")}`);
}

export function unjoinCommand(program: Command, signal: AbortSignal): void {
  memberCommand(program, "unjoin")
    .description(
      'Remove a member from the fleet. The command deletes what "fedkit join" created, and prints the member\'s labels so that you can join it again. It lists the copies, which stay in the member unless you pass --delete-copies.',
    )
    .option(
      "--delete-copies",
      "Delete the copies from the member too. Those that the deletion guard holds, such as volume claims, stay unless you confirm.",
    )
    .option("-y, --yes", "With --delete-copies, delete even the copies that the deletion guard holds.")
    .option(
      "--force",
      "Remove the member from the host even if the member can't be reached. If it comes back, repeat the command to delete fedkit's service account there.",
    )
    .action(async (clusterName: string, flags: Flags) => {
      const { force, deleteCopies } = flags;
      const { host, options, reporter } = await openHost(flags, signal);
      const federation = new FederationClient(host, options);
      const cluster = await federation.clusters.find(federation.systemRef(clusterName), { signal });
      const withAgent = cluster !== undefined && hasAgent(cluster);
      const context = flags.clusterContext ?? clusterName;
      // An agent's access must end at once, so nothing waits here for its member to answer.
      const connecting = withAgent
        ? loadKubeConfig({ path: flags.kubeconfig, context })
        : connect(flags.kubeconfig, context, signal);
      const member = await connecting.catch(
        catching(InputError, (cause) => {
          if (withAgent && !flags.clusterContext) return undefined;
          // An import has made nothing in the member.
          if (annotationOf(cluster, "source")) return undefined;
          const message = cluster
            ? `${cause.message} If the member is lost, pass --force.`
            : `No cluster "${clusterName}" is joined, and "fedkit status" lists those that are. ${cause.message}`;
          if (!force) throw new InputError(message, { cause });
          printWarnings({ warnings: [cause.message] });
          return undefined;
        }),
      );
      const hostClusterName = flags.hostClusterName ?? host.currentContext;
      const result = await unjoin(host, {
        ...options,
        clusterName,
        member,
        hostClusterName,
        force,
        deleteCopies,
        confirm: (held) => confirmHeld(held, flags, signal),
        onUnregistered: printLabels,
      });
      reporter.changes(result);
      const isUnreached = withAgent && !result.changes.some((change) => change.cluster);
      printFates(clusterName, result.copies, { ...flags, isUnreached });
      reporter.done({ member: isUnreached ? undefined : member });
    });
}

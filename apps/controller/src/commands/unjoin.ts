import { FederationClient, annotations } from "@fedkit/federation-client";
import { unjoin } from "@fedkit/federation-client/admin";
import { InputError, type Labels } from "@fedkit/kube-client";
import type { Command } from "commander";
import { connect, openHost } from "../cli/host.js";
import { print, printWarnings } from "../cli/output.js";
import { memberCommand, type MemberFlags } from "./join.js";

/** Placement by label depends on them, and they go with the KubeFedCluster. */
function printLabels(labels: Labels) {
  const list = Object.entries(labels).map(([key, value]) => `${key}=${value}`);
  if (list.length > 0) print(`To join it again with the same labels, pass --labels ${list.join(",")}`);
}

export function unjoinCommand(program: Command, signal: AbortSignal): void {
  memberCommand(program, "unjoin")
    .description(
      'Remove a member from the fleet. The command deletes what "fedkit join" created, and prints the member\'s labels so that you can join it again. The copies stay in the member.',
    )
    .option(
      "--force",
      "Remove the member from the host even if the member can't be reached. If it comes back, repeat the command to delete fedkit's service account there.",
    )
    .action(async (clusterName: string, flags: MemberFlags & { force?: boolean }) => {
      const { force } = flags;
      const { host, options, reporter } = await openHost(flags, signal);
      const member = await connect(flags.kubeconfig, flags.clusterContext ?? clusterName, signal).catch(
        async (cause: unknown) => {
          if (!(cause instanceof InputError)) throw cause;
          const federation = new FederationClient(host, options);
          const cluster = await federation.clusters.find(federation.systemRef(clusterName), { signal });
          // An import has made nothing in the member.
          if (cluster?.metadata.annotations?.[annotations.source]) return undefined;
          if (!force)
            throw new InputError(`${cause.message} If the member is lost, pass --force.`, { cause });
          printWarnings({ warnings: [cause.message] });
          return undefined;
        },
      );
      const hostClusterName = flags.hostClusterName ?? host.currentContext;
      const result = await unjoin(host, {
        ...options,
        clusterName,
        member,
        hostClusterName,
        force,
        onUnregistered: printLabels,
      });
      reporter.changes(result);
      reporter.done({ member });
    });
}

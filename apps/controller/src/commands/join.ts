import { join, type JoinOptions } from "@fedkit/federation-client/admin";
import type { Command } from "commander";
import { labelList } from "../cli/flag-values.js";
import { connect, hostCommand, openHost, type HostFlags } from "../cli/host.js";
import { printChanges, printWarnings } from "../cli/output.js";

export interface MemberFlags extends HostFlags {
  clusterContext?: string;
  hostClusterName?: string;
}

type JoinFlags = MemberFlags &
  Pick<
    JoinOptions,
    "secretName" | "errorOnExisting" | "clusterRole" | "rotateToken" | "labels" | "takeOver"
  > & { label?: JoinOptions["labels"] };

export function memberCommand(program: Command, name: string): Command {
  return hostCommand(program, `${name} <cluster>`)
    .option("--cluster-context <name>", "the member's context (default: the cluster's name)")
    .option("--host-cluster-name <name>", "names the member's service account (default: the host's context)");
}

export function joinCommand(program: Command, signal: AbortSignal): void {
  memberCommand(program, "join")
    .description("Register a member with the host")
    .option("--secret-name <name>", "the host's Secret for the member's token")
    .option(
      "--error-on-existing",
      "refuse a cluster that is already joined; =false overwrites it, even with another address",
    )
    .option("--cluster-role <name>", "a ClusterRole in the member, to bind in place of admin rights")
    .option("--rotate-token", "issue a new token and revoke the old one")
    .option(
      "--labels <key=value,...>",
      "labels for the KubeFedCluster, added to those that it has",
      labelList,
    )
    .option("--label <key=value>", "one such label; can be repeated", labelList)
    .option("--take-over", "take the place of the member's first host, which is gone for good")
    .action(async (clusterName: string, flags: JoinFlags) => {
      const { host, options } = await openHost(flags, signal);
      const result = await join(host, {
        ...options,
        clusterName,
        member: await connect(flags.kubeconfig, flags.clusterContext ?? clusterName, signal),
        hostClusterName: flags.hostClusterName ?? host.currentContext,
        secretName: flags.secretName,
        errorOnExisting: flags.errorOnExisting,
        clusterRole: flags.clusterRole,
        rotateToken: flags.rotateToken,
        labels: { ...flags.labels, ...flags.label },
        takeOver: flags.takeOver,
      });
      (flags.dryRun ? printChanges : printWarnings)(result);
    });
}

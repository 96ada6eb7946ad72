import { disable } from "@fedkit/federation-client/admin";
import { InputError, keyOf } from "@fedkit/kube-client";
import type { Command } from "commander";
import { describeChange } from "../../terminal/change-view.js";
import { print, printWarnings } from "../../terminal/output.js";
import { kubefedctlCommand, openHost, type HostFlags } from "../flags/host.js";

interface Flags extends HostFlags {
  deleteCrd?: boolean;
  releaseFinalizers?: boolean;
  version?: string;
  federatedGroup?: string;
}

export function disableCommand(program: Command, signal: AbortSignal): void {
  kubefedctlCommand(program, "disable <type>")
    .description(
      "Stop propagating a type, by deleting its FederatedTypeConfig. The type's federated objects and their copies stay. You can't delete those federated objects until you enable the type again or pass --release-finalizers.",
    )
    .option(
      "--delete-crd",
      "Also delete the CRD of the federated type. The type must have no federated objects left.",
    )
    .option(
      "--release-finalizers",
      "Remove fedkit's finalizer from the type's federated objects, so that you can delete them while the type is disabled.",
    )
    .option(
      "--version <version>",
      "Look the type up in this API version. Use this only if its FederatedTypeConfig is already deleted.",
    )
    .option(
      "--federated-group <group>",
      "Look for the federated type in this API group. Use this only if the FederatedTypeConfig is already deleted. The default is types.kubefed.io.",
    )
    .action(async (name: string, flags: Flags) => {
      const { deleteCrd, releaseFinalizers, version: targetVersion, federatedGroup } = flags;
      if ((targetVersion ?? federatedGroup) && !deleteCrd && !releaseFinalizers) {
        throw new InputError("--version and --federated-group go with --delete-crd or --release-finalizers.");
      }
      const { host, options, reporter } = await openHost(flags, signal);
      const choice = { name, targetVersion, federatedGroup, deleteCrd, releaseFinalizers };
      const result = await disable(host, { ...options, ...choice, onProgress: print });
      for (const change of result.changes) {
        // Scripts match on kubefedctl's form of these lines.
        const deleted = `${change.type.kind.toLowerCase()} "${keyOf(change)}" deleted`;
        reporter.did(change.action === "deleted" ? deleted : describeChange(change));
      }
      printWarnings(result);
      reporter.done({ toStderr: true });
    });
}

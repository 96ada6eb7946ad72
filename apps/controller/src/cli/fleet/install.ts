import { install } from "@fedkit/federation-client/admin";
import { readConfigFile } from "@fedkit/federation-client/internal";
import type { Scope } from "@fedkit/federation-core/api";
import { Option, type Command } from "commander";
import { print } from "../../terminal/output.js";
import { guardIsOff } from "../../terminal/removals-view.js";
import { hostCommand, openHost, type HostFlags } from "../flags/host.js";

interface Flags extends HostFlags {
  scope?: Scope;
  kubefedConfig?: string;
  takeOver?: boolean;
  deletionGuard?: boolean;
}

export function installCommand(program: Command, signal: AbortSignal): void {
  hostCommand(program, "install")
    .description(
      "Make a cluster a host, or upgrade a host. The command creates or upgrades the CRDs, the system namespace, the KubeFedConfig, the default federated types and the roles for teams. It does not start the controller.",
    )
    .addOption(
      new Option(
        "--scope <scope>",
        "Choose what a new installation manages. Cluster, the default, covers every namespace. Namespaced covers only the system namespace. You can't change the scope later.",
      ).choices(["Cluster", "Namespaced"]),
    )
    .option(
      "--kubefed-config <file>",
      "Give a host that has no KubeFedConfig the one in this file. Without this option, a KubeFedConfig that was deleted is restored from fedkit's copy of it.",
    )
    .option(
      "--take-over",
      "Take over a host from KubeFed. This deletes KubeFed's webhook configurations, and makes its Helm release safe to uninstall.",
    )
    .option(
      "--deletion-guard",
      "Turn the deletion guard back on. It is on by default, and --deletion-guard=false turns it off, so that the controller deletes and overwrites as KubeFed did.",
    )
    .action(async (flags: Flags) => {
      const { host, options, reporter } = await openHost(flags, signal);
      const { scope, takeOver, deletionGuard } = flags;
      const config = flags.kubefedConfig ? await readConfigFile(flags.kubefedConfig) : undefined;
      const result = await install(host, { ...options, config, scope, takeOver, deletionGuard });
      reporter.changes(result);
      if (!result.deletionGuard) print(guardIsOff);
      reporter.done();
    });
}

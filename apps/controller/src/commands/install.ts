import type { Scope } from "@fedkit/federation-client";
import { install } from "@fedkit/federation-client/admin";
import { Option, type Command } from "commander";
import { hostCommand, openHost, type HostFlags } from "../cli/host.js";
import { print, printChanges } from "../cli/output.js";
import { guardIsOff } from "../cli/removals-view.js";

export function installCommand(program: Command, signal: AbortSignal): void {
  hostCommand(program, "install")
    .allowExcessArguments(false)
    .description("Make a cluster a host, or upgrade one: CRDs, system namespace, config and default types")
    .addOption(
      new Option("--scope <scope>", "what a new control plane manages (default: Cluster)").choices([
        "Cluster",
        "Namespaced",
      ]),
    )
    .option(
      "--take-over",
      "delete KubeFed's webhook configurations, and make its Helm release safe to uninstall",
    )
    .option(
      "--deletion-guard",
      "hold each removal from a member that may be an accident, until it is approved",
    )
    .action(async (flags: HostFlags & { scope?: Scope; takeOver?: boolean; deletionGuard?: boolean }) => {
      const { host, options } = await openHost(flags, signal);
      const { scope, takeOver, deletionGuard } = flags;
      const result = await install(host, { ...options, scope, takeOver, deletionGuard });
      printChanges(result);
      if (!result.deletionGuard) print(guardIsOff);
    });
}

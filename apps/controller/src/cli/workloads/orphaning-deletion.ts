import { orphaning } from "@fedkit/federation-client/admin";
import type { Command } from "commander";
import { plain, print, printWarnings } from "../../terminal/output.js";
import { kubefedctlCommand, namespaceOption, openHost, type HostFlags } from "../flags/host.js";

const actions = [
  {
    action: "enable",
    enabled: true,
    description: "Keep a federated object's copies in the members when the object is deleted.",
  },
  {
    action: "disable",
    enabled: false,
    description:
      "Delete a federated object's copies when the object is deleted. This is the default for every object.",
  },
  {
    action: "status",
    enabled: undefined,
    description:
      "Print Enabled if a federated object's copies would be kept, and Disabled if they would be deleted.",
  },
];

export function orphaningCommand(program: Command, signal: AbortSignal): void {
  const parent = program
    .command("orphaning-deletion")
    .description("Choose whether copies stay in the members after their federated object is deleted.");
  for (const { action, enabled, description } of actions) {
    kubefedctlCommand(parent, `${action} <federated-type> <name>`)
      .option(...namespaceOption)
      .description(description)
      .action(async (type: string, name: string, flags: HostFlags) => {
        const { host, namespace, reporter } = await openHost(flags, signal);
        const result = await orphaning(host, {
          type,
          name,
          namespace,
          enabled,
          dryRun: flags.dryRun,
          signal,
        });
        printWarnings(result);
        if (enabled === undefined) {
          print(result.enabled ? "Enabled" : "Disabled");
          return;
        }
        const fate = `${flags.dryRun ? "would" : "will"} ${enabled ? "stay" : "go"}`;
        print(plain(`The copies of ${result.subject} ${fate} when it is deleted.`));
        reporter.done();
      });
  }
}

import { enable, typeManifests, type TypeChoice } from "@fedkit/federation-client/admin";
import { readEnableDirective } from "@fedkit/federation-client/internal";
import { InputError } from "@fedkit/kube-client";
import type { Command } from "commander";
import { printDocuments } from "../../terminal/output.js";
import { kubefedctlCommand, openHost, type HostFlags } from "../flags/host.js";
import { yamlOption } from "../flags/output-flag.js";

interface Flags extends HostFlags {
  version?: string;
  federatedGroup?: string;
  federatedVersion?: string;
  filename?: string;
}

async function choiceOf(
  name: string | undefined,
  { filename, version, federatedGroup, federatedVersion }: Flags,
): Promise<TypeChoice> {
  if (filename) return readEnableDirective(filename);
  if (!name) throw new InputError('Name a type, as in "fedkit enable statefulsets", or a file with -f.');
  return { name, targetVersion: version, federatedGroup, federatedVersion };
}

export function enableCommand(program: Command, signal: AbortSignal): void {
  kubefedctlCommand(program, "enable [type]")
    .description(
      'Let fedkit propagate another type of object. Name the type as you would for kubectl, such as "statefulsets". The command creates the CRD of the federated type and a FederatedTypeConfig on the host.',
    )
    .option(
      "--version <version>",
      "Write the copies in this API version. The default is the host's preferred version.",
    )
    .option(
      "--federated-group <group>",
      "Put the federated type in this API group. The default is types.kubefed.io.",
    )
    .option(
      "--federated-version <version>",
      "Give the federated type this API version. The default is v1beta1.",
    )
    .option(
      "-f, --filename <file>",
      "Read the type, its version, and the federated group and version from this file, which holds a KubeFed EnableTypeDirective.",
    )
    .addOption(yamlOption("Print the FederatedTypeConfig and the CRD instead of creating them."))
    .action(async (name: string | undefined, flags: Flags) => {
      const choice = await choiceOf(name, flags);
      const { host, options, reporter } = await openHost(flags, signal);
      if (flags.output) {
        const { typeConfig, crd } = await typeManifests(host, choice, options);
        printDocuments([typeConfig, crd]);
        return;
      }
      // kubefedctl said "updated" of whatever existed, and scripts match on that.
      const { changes, warnings } = await enable(host, choice, options);
      reporter.changes({
        warnings,
        changes: changes.map((change) =>
          change.action === "unchanged" ? { ...change, action: "updated" } : change,
        ),
      });
      reporter.done({ toStderr: true });
    });
}

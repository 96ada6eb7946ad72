import { convertFromHost, federate } from "@fedkit/federation-client/admin";
import { federateManifests, withPrerequisites } from "@fedkit/federation-client/plan";
import { InputError } from "@fedkit/kube-client";
import { Option, type Command } from "commander";
import { namespacedCommand, openHost, type HostFlags } from "../cli/host.js";
import { namesInput, readInput, withInputOptions, type InputFlags } from "../cli/manifest-flags.js";
import { printChanges, printDocuments, printWarnings } from "../cli/output.js";

interface Flags extends HostFlags, InputFlags {
  output?: "yaml";
  enableType?: boolean;
  complete?: boolean;
  contents?: boolean;
  skipApiResources?: string[];
}

const commaList = (text: string, earlier: string[] = []) => [
  ...earlier,
  ...text
    .split(",")
    .map((name) => name.trim())
    .filter(Boolean),
];

async function printConverted(flags: Flags) {
  const { manifests, policy } = await readInput(flags);
  const { complete, namespace, kubefedNamespace: systemNamespace } = flags;
  const converted = federateManifests(manifests, {
    policy,
    namespace: namespace ?? (complete ? "default" : undefined),
  });
  printDocuments(
    complete
      ? withPrerequisites(converted.objects, { manifests, namespace, systemNamespace })
      : converted.objects,
  );
  printWarnings(converted);
}

async function run(type: string | undefined, name: string | undefined, flags: Flags, signal: AbortSignal) {
  if (namesInput(flags)) {
    if (type)
      throw new InputError(`${flags.filename ? "-f" : "-k"} takes no type or name. Give one or the other.`);
    await printConverted(flags);
    return;
  }
  if (flags.policy) throw new InputError("--policy goes with -f or -k.");
  if (flags.complete) throw new InputError("--complete goes with -f or -k.");
  if (!type || !name)
    throw new InputError('Name an object, as in "fedkit federate deployment web", or a file with -f.');
  if (flags.output && flags.enableType)
    throw new InputError("-o writes nothing, so it can't go with --enable-type.");

  const { host, options, namespace } = await openHost(flags, signal);
  const { contents, skipApiResources: skip, enableType: enableTypes } = flags;
  const source = { ...options, type, name, namespace, contents, skip, enableTypes };
  if (flags.output) {
    const converted = await convertFromHost(host, source);
    printDocuments(converted.items.map(({ object }) => object));
    printWarnings(converted);
  } else printChanges(await federate(host, source));
}

export function federateCommand(program: Command, signal: AbortSignal): void {
  withInputOptions(namespacedCommand(program, "federate [type] [name]"))
    .description(
      "Make federated objects from one on the host, or with -f or -k print those of manifests, which needs no cluster",
    )
    .addOption(new Option("-o, --output <format>", "print them, and write nothing").choices(["yaml"]))
    .option("--complete", "with -f or -k, also print the namespaces and types that the host needs")
    .option("-t, --enable-type", "first enable the types that are not enabled")
    .option("-c, --contents", "for a namespace, also federate what is in it")
    .option("-s, --skip-api-resources <list>", "types or groups to leave out of the contents", commaList)
    .action((type: string | undefined, name: string | undefined, flags: Flags) =>
      run(type, name, flags, signal),
    );
}

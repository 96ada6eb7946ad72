import { fstatSync } from "node:fs";
import { convertFromHost, federate, renderInput } from "@fedkit/federation-client/admin";
import { itemsAt } from "@fedkit/federation-core/api";
import { federateManifests, slideWarnings, withPrerequisites } from "@fedkit/federation-core/manifests";
import { InputError, valueAt, type KubeObject } from "@fedkit/kube-client";
import type { Command } from "commander";
import { printDocuments, printWarnings } from "../../terminal/output.js";
import { commaList } from "../flags/flag-values.js";
import { kubefedctlCommand, openHost, type HostFlags } from "../flags/host.js";
import { namesInput, readInput, withInputOptions, type InputFlags } from "../flags/manifest-flags.js";
import { yamlOption } from "../flags/output-flag.js";

interface Flags extends HostFlags, InputFlags {
  name?: string;
  enableType?: boolean;
  complete?: boolean;
  plainSecrets?: boolean;
  contents?: boolean;
  skipApiResources?: string[];
}

/** A file is what gets committed. A pipe leads to kubectl, or to a tool that encrypts. */
function printObjects(objects: readonly KubeObject[], { plainSecrets }: Flags) {
  const hasData = (secret: unknown) =>
    ["data", "stringData"].some((field) => Object.keys(valueAt(secret, field) ?? {}).length > 0);
  const patchesIn = (spec: unknown) =>
    ["variants", "overrides", "overrideRules"]
      .flatMap((list) => itemsAt(spec, list))
      .flatMap((entry) => itemsAt(entry, "clusterOverrides"));
  const hasValues = ({ kind, spec }: KubeObject) =>
    kind === "FederatedSecret" &&
    (hasData(valueAt(spec, "template")) ||
      patchesIn(spec).some(({ path, value }) => value && /^\/(data|stringData)\b/.test(String(path))));
  const secret = plainSecrets ? undefined : objects.find(hasValues);
  if (secret && fstatSync(process.stdout.fd).isFile())
    throw new InputError(
      `This would write the values of Secret "${secret.metadata.name ?? ""}" to a file, unencrypted. Leave Secrets out, pipe the output into a tool that encrypts it, or pass --plain-secrets.`,
    );
  printDocuments(objects);
}

async function printConverted(flags: Flags, signal: AbortSignal) {
  const { complete, name, namespace, kubefedNamespace: systemNamespace } = flags;
  const { manifests, ...input } = await renderInput({ ...(await readInput(flags)), name, namespace, signal });
  const converted = federateManifests(manifests, {
    ...input,
    namespace: namespace ?? (complete ? "default" : undefined),
  });
  const warnings = [...converted.warnings, ...slideWarnings(converted.objects)];
  const onWarning = (text: string) => warnings.push(text);
  printObjects(
    complete
      ? withPrerequisites(converted.objects, { manifests, namespace, systemNamespace, onWarning })
      : converted.objects,
    flags,
  );
  printWarnings({ warnings });
}

async function run(type: string | undefined, name: string | undefined, flags: Flags, signal: AbortSignal) {
  if (namesInput(flags)) {
    const flag = flags.filename ? "-f" : flags.kustomize ? "-k" : flags.chart ? "--chart" : "--policy";
    if (type) throw new InputError(`${flag} takes no type or name. Give one or the other.`);
    await printConverted(flags, signal);
    return;
  }
  if (flags.complete) throw new InputError("--complete goes with -f or -k.");
  if (!type || !name)
    throw new InputError('Name an object, as in "fedkit federate deployment web", or a file with -f.');
  if (flags.output && flags.enableType)
    throw new InputError("-o writes nothing, so it can't go with --enable-type.");

  const { host, options, namespace, reporter } = await openHost(flags, signal);
  const { contents, skipApiResources: skip, enableType: enableTypes } = flags;
  const source = { ...options, type, name, namespace, contents, skip, enableTypes };
  if (flags.output) {
    const converted = await convertFromHost(host, source);
    printObjects(
      converted.items.map(({ object }) => object),
      flags,
    );
    printWarnings(converted);
    return;
  }
  reporter.changes(await federate(host, source));
  reporter.done();
}

export function federateCommand(program: Command, signal: AbortSignal): void {
  withInputOptions(kubefedctlCommand(program, "federate [type] [name]"))
    .description(
      "Convert ordinary objects into federated objects. Given a type and a name, the command reads that object from the host, and creates a federated object that is placed in every member. Given -f, -k, --chart or a policy with inputs, it prints the federated objects for the manifests, and needs no cluster. It leaves out values that a cluster allocated, such as a cluster IP or a Job's selector, and warns if you may have written such a value yourself.",
    )
    .option(
      "-n, --namespace <name>",
      "Read the object from this namespace of the host. The default is the context's namespace, or else \"default\". With -f or -k, put the policy's app in this namespace, and with --complete also the objects that name no namespace.",
    )
    .option(
      "--name <name>",
      "Give this name to a chart's release, and to an app that the policy does not name.",
    )
    .addOption(yamlOption("Print the federated objects instead of creating them."))
    .option(
      "--complete",
      "With -f or -k, also print the namespaces and the types that the objects need on the host.",
    )
    .option("--plain-secrets", "Print the values of Secrets even if standard output is a file.")
    .option("-t, --enable-type", "First enable any type that is not enabled yet.")
    .option(
      "-c, --contents",
      "When you federate a namespace, also federate the objects in it. Objects that a controller or Kubernetes itself made are skipped.",
    )
    .option(
      "-s, --skip-api-resources <list>",
      "With --contents, skip these types or API groups. Separate them with commas.",
      commaList,
    )
    .action((type: string | undefined, name: string | undefined, flags: Flags) =>
      run(type, name, flags, signal),
    );
}

import { approveRemovals, heldRemovals, keepCopies } from "@fedkit/federation-client/admin";
import { InputError } from "@fedkit/kube-client";
import { Option, type Command } from "commander";
import { confirm } from "../../terminal/confirm.js";
import { print, printWarnings } from "../../terminal/output.js";
import { countRemovals, formatRemovals } from "../../terminal/removals-view.js";
import { typeAndName } from "../flags/flag-values.js";
import { hostCommand, openHost, readingCommand, type HostFlags } from "../flags/host.js";
import { outputOption } from "../flags/output-flag.js";

interface Flags extends HostFlags {
  cluster?: string;
  all?: boolean;
}

type Arguments = [type: string | undefined, name: string | undefined, flags: Flags];

function selecting(command: Command): Command {
  return command.option(
    "-n, --namespace <name>",
    'Choose only the removals in this namespace. If you name a type, the default is the context\'s namespace, or else "default". Otherwise the default is every namespace.',
  );
}

function settling(removals: Command, name: string): Command {
  return selecting(hostCommand(removals, `${name} [type] [name]`))
    .addOption(new Option("--all", "Choose every held removal.").conflicts(["namespace", "cluster"]))
    .option("-y, --yes", "Don't ask for confirmation.");
}

async function find([first, second, flags]: Arguments, signal: AbortSignal) {
  const { type, name } = typeAndName(first, second);
  // An unset variable in a script must not widen the choice.
  if ([type, name, flags.namespace, flags.cluster].includes(""))
    throw new InputError("A type, name, namespace or cluster can't be empty.");
  const { host, options, reporter, namespace: fallback } = await openHost(flags, signal);
  const namespace = type === undefined ? flags.namespace : fallback;
  const found = await heldRemovals(host, { ...options, type, name, namespace, cluster: flags.cluster });
  return { host, options, reporter, found };
}

/** Lists the chosen removals and asks. Resolves with nothing if there are none. */
async function choose(args: Arguments, signal: AbortSignal, { onlyDeleted = false } = {}) {
  const [type, , flags] = args;
  const isNarrowed = [type, flags.namespace, flags.cluster].some((given) => given !== undefined);
  if (isNarrowed === (flags.all ?? false))
    throw new InputError("Choose the removals by cluster, namespace or object, or else pass --all.");
  const { host, options, reporter, found } = await find(args, signal);
  const removals = found.removals.filter(({ isDeleted }) => isDeleted || !onlyDeleted);
  if (removals.length === 0 && found.removals.length > 0)
    throw new InputError("Nobody deleted these objects. To keep their copies, put the cause right.");
  print(formatRemovals(removals));
  printWarnings(found);
  if (removals.length === 0) return undefined;
  if (!(await confirm(flags, signal))) throw new InputError("Nothing was changed.");
  return { host, options, reporter, removals };
}

export function removalsCommands(program: Command, signal: AbortSignal): void {
  const removals = program
    .command("removals")
    .description("List, approve or cancel the removals of copies that are waiting for an approval.");
  const inCluster = ["--cluster <name>", "Choose only the removals from this member."] as const;

  // The options belong to the subcommands, so that none can be given before "approve" and then be passed over.
  selecting(readingCommand(removals, "list [type] [name]", { isDefault: true }))
    .description('List the held removals by cause and cluster. "fedkit removals" alone does the same.')
    .option(...inCluster)
    .addOption(outputOption())
    .action(async (...args: Arguments) => {
      const { found, reporter } = await find(args, signal);
      reporter.show(found, () => formatRemovals(found.removals));
      printWarnings(found);
    });

  settling(removals, "approve")
    .description(
      "Let the controller delete copies whose removal is held. Choose them by cluster, namespace or object, or pass --all. The command lists them, asks you, and approves only the removals that it listed.",
    )
    .option(...inCluster)
    .action(async (...args: Arguments) => {
      const chosen = await choose(args, signal);
      if (!chosen) return;
      await approveRemovals(chosen.host, chosen.removals, chosen.options);
      print(
        `\n${chosen.options.dryRun ? "Would approve" : "Approved"} ${countRemovals(chosen.removals.length)}.`,
      );
      chosen.reporter.done();
    });

  settling(removals, "keep")
    .description(
      "Keep the copies of deleted federated objects. They stay in every member, and fedkit no longer manages them. Choose them by namespace or object, or pass --all.",
    )
    .action(async (...args: Arguments) => {
      const chosen = await choose(args, signal, { onlyDeleted: true });
      if (!chosen) return;
      await keepCopies(chosen.host, chosen.removals, chosen.options);
      const verb = chosen.options.dryRun ? "would stay" : "stay";
      print(
        `\nThese copies ${verb}, and fedkit no longer manages them. To manage them again, apply their objects.`,
      );
      chosen.reporter.done();
    });
}

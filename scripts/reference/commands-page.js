import { allOf, code, linkTo, oneOf, table } from "./markdown.js";

const introduction = `# Commands

This page lists every \`fedkit\` command and flag. \`fedkit COMMAND --help\` prints the same text, and \`fedkit --version\` prints the version. The [glossary](../glossary.md) explains terms such as host, member and copy.

You can safely repeat a command that changes the host. When a command fails, it prints one line for each problem and exits with 255. \`plan\` and \`apply\` exit with 2 instead if a member refuses what they would send.

Write a duration with a unit, such as \`30s\` or \`5m\`. Scripts that were written for KubeFed keep working: you can write \`_\` instead of \`-\` in a flag's name, turn a switch off with \`=false\`, and pass the flags of Kubernetes's logging library, klog. Of klog's flags, only the controller's \`-v\` has an effect.`;

/** These are described once, wherever they mean what they do for `install`. */
const commonFlags = ["--kubeconfig", "--host-cluster-context", "--kubefed-namespace", "--dry-run", "--help"];

/** Each page of the manual, with the commands that it explains. */
const topics = {
  "[Members](../members.md)": ["join", "unjoin"],
  "[Manifests](../manifests.md)": ["plan", "apply", "delete"],
  "[Health](../health.md)": ["status"],
  "[Apps and rollouts](../rollouts.md)": ["rollout"],
  "[Choosing clusters](../placement.md)": ["rebalance"],
  "[Suspending and the deletion guard](../safety.md)": ["suspend", "resume", "removals"],
  "[Teams](../teams.md)": ["team"],
  "[Propagation](../propagation.md)": ["enable", "orphaning-deletion"],
  "[GitOps](../gitops.md)": ["federate"],
  "[Helm](../helm.md)": ["post-render", "helm-plugin"],
  "[Scheduling](../scheduling.md)": ["drain", "undrain"],
  "[Migrating from KubeFed](../migrating-from-kubefed.md)": ["rollback"],
  "[Deployment](../deployment.md)": ["install", "controller"],
  "[Monitoring](../monitoring.md)": ["controller"],
};

const pathOf = (command) => (command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name());
const optionsOf = (command) => command.createHelp().visibleOptions(command);
const subcommandsOf = (command) =>
  command.commands.filter((each) => command.createHelp().visibleCommands(command).includes(each));

/** Help text is plain, so its flags and its quoted commands and values are marked as code here. */
const withCode = (text) =>
  text.replace(/"([^"]*)"|(?<![\w-])(--?[a-z][\w-]*(?:=\w+)?|\$\w+|~[\w/.]*\w)/gi, (_, quoted, word) =>
    code(quoted ?? word),
  );

function flagRow({ flags, description, argChoices, defaultValue }) {
  const [first, ...rest] = withCode(description).split(/(?<=\.) /);
  const sentences = [
    first,
    argChoices && `The value must be ${oneOf(argChoices.map(code))}.`,
    defaultValue !== undefined && `The default is ${code(defaultValue)}.`,
    ...rest,
  ];
  return [code(flags), sentences.filter(Boolean).join(" ")];
}

const flagTable = (options) => table(["Flag", "Meaning"], options.map(flagRow));

function furtherReading(command) {
  const pages = Object.keys(topics).filter((page) =>
    topics[page].some((name) => pathOf(command) === `fedkit ${name}`),
  );
  return pages.length > 0 && `See ${allOf(pages)}.`;
}

function sectionsOf(command, common, report) {
  const path = pathOf(command);
  const options = optionsOf(command);
  if (!command.description()) report(`The command "${path}" has no description.`);
  for (const { flags } of options.filter(({ description }) => !description))
    report(`The flag ${flags} of "${path}" has no description.`);

  const isCommon = (option) => common.some((each) => flagRow(each).join() === flagRow(option).join());
  const shared = options
    .filter(isCommon)
    .map(({ short, long }) => code([short, long].filter(Boolean).join(", ")));
  const sentences = [
    withCode(command.description()),
    ...command.aliases().map((alias) => `You can also run this command as ${code(`fedkit ${alias}`)}.`),
    furtherReading(command),
  ];
  return [
    `${"#".repeat(path.split(" ").length)} ${path}`,
    `\`\`\`text\n${path} ${command.usage()}\n\`\`\``,
    sentences.filter(Boolean).join(" "),
    flagTable(options.filter((option) => !isCommon(option))),
    `${linkTo("Common flags")}: ${shared.join(", ")}`,
    ...subcommandsOf(command).flatMap((subcommand) => sectionsOf(subcommand, common, report)),
  ];
}

/** Returns the page's blocks, and reports each command or flag that has no description. */
export function commandsPage({ program: { buildProgram }, cli }, report) {
  const program = buildProgram(cli.commands, new AbortController().signal);
  const commands = subcommandsOf(program);
  const install = commands.find((command) => command.name() === "install");
  const common = optionsOf(install).filter(({ long }) => commonFlags.includes(long));
  const overview = commands.map((command) => [
    linkTo(pathOf(command), code(command.name())),
    withCode(program.createHelp().subcommandDescription(command)),
  ]);
  return [
    introduction,
    table(["Command", "Purpose"], overview),
    "## Common flags",
    "Many commands share these flags. The last line of each section says which of them the command takes.",
    flagTable(common),
    ...commands.flatMap((command) => sectionsOf(command, common, report)),
  ];
}

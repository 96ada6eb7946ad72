import { Option, type Command } from "commander";

const klogValues = [
  "vmodule",
  "log-dir",
  "log-file",
  "log-file-max-size",
  "log-backtrace-at",
  "log-flush-frequency",
  "stderrthreshold",
];
const klogSwitches = [
  "logtostderr",
  "alsologtostderr",
  "add-dir-header",
  "skip-headers",
  "skip-log-headers",
  "one-output",
];
const goBooleans = new Map([
  ...["1", "t", "true"].map((text) => [text, true] as const),
  ...["0", "f", "false"].map((text) => [text, false] as const),
]);

/** Gives every command klog's flags, which only `-v` heeds, and every switch a way to be turned off. */
export function acceptGoFlags(command: Command): void {
  command.commands.forEach(acceptGoFlags);
  if (command.commands.length > 0) return;
  const hidden = (flags: string) => command.addOption(new Option(flags).hideHelp());
  if (!findOption(command, "--v")) hidden("-v, --v <level>");
  for (const name of klogValues) hidden(`--${name} <value>`);
  for (const name of klogSwitches) hidden(`--${name}`);
  for (const { long = "" } of command.options.filter((option) => option.isBoolean()))
    hidden(`--no-${long.slice(2)}`);
}

function findOption(command: Command, flag: string): Option | undefined {
  return command.options.find(({ long, short }) => long === flag || short === flag);
}

function leavesOf(command: Command): Command[] {
  return command.commands.length > 0 ? command.commands.flatMap(leavesOf) : [command];
}

/** Rewrites what Go programs accept: `_` for `-`, `--switch=false`, `-n=value`, and flags ahead of the command. */
export function normalizeArguments(program: Command, args: readonly string[]): string[] {
  const path: string[] = [];
  const rest: string[] = [];
  let command = program;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    if (arg === "--") return [...path, ...rest, ...args.slice(index)];
    const [, name, value] = /^(--?[a-zA-Z][^=]*)(?:=(.*))?$/s.exec(arg) ?? [];
    if (name === undefined) {
      const subcommand = command.commands.find((candidate) =>
        [candidate.name(), ...candidate.aliases()].includes(arg),
      );
      (command.commands.length > 0 ? path : rest).push(arg);
      command = subcommand ?? command;
      continue;
    }

    const flag = name.startsWith("--") ? name.replaceAll("_", "-") : name;
    const option = leavesOf(command)
      .map((leaf) => findOption(leaf, flag))
      .find(Boolean);
    const isOn = goBooleans.get(value?.toLowerCase() ?? "true");
    if (option?.required)
      rest.push(flag, ...(value === undefined ? args.slice(++index, index + 1) : [value]));
    else if (option?.long && isOn !== undefined) rest.push(isOn ? flag : `--no-${option.long.slice(2)}`);
    else rest.push(arg);
  }
  return [...path, ...rest];
}

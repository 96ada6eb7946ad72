import { setMaxListeners } from "node:events";
import { ConnectionError, KubeError, messageOf } from "@fedkit/kube-client";
import { CancelledError, WaitTimeoutError } from "@fedkit/wait-utils";
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { acceptGoFlags, normalizeArguments } from "./flags/go-flags.js";
import { printError } from "../terminal/output.js";

type AddCommand = (program: Command, signal: AbortSignal) => void;

/** kubefedctl's, which scripts test for. */
const failureCode = 255;
const interruptedCode = 130;

/** The first Ctrl-C or SIGTERM asks the command to wind up. A second one ends the process. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => controller.abort(name));
  setMaxListeners(0, controller.signal);
  return controller.signal;
}

const firstSentenceOf = (command: Command) => command.description().replace(/(?<=\.) .*/s, "");

/** The reference in docs/reference/commands.md is generated from this. */
export function buildProgram(commands: readonly AddCommand[], signal: AbortSignal): Command {
  const program = new Command("fedkit")
    .description("Run workloads across many Kubernetes clusters.")
    .version(manifest.version, "--version", "Print the version number.")
    .helpOption("-h, --help", "Show this help.")
    .helpCommand("help [command]", "Show the help of a command.")
    .configureHelp({ subcommandDescription: firstSentenceOf, minWidthToWrap: 30 })
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (text) => printError(text.replace(/^error: /, "")) });
  for (const add of commands) add(program, signal);
  acceptGoFlags(program);
  return program;
}

/** An error that the user can act on, and so needs no stack trace. */
export interface Failure {
  lines: readonly string[];
  code?: number;
}

function commonFailure(error: unknown): Failure | undefined {
  if (!(error instanceof KubeError || error instanceof WaitTimeoutError)) return undefined;
  const advice = error instanceof ConnectionError ? ". Run the command again once the cluster answers." : "";
  return { lines: [messageOf(error) + advice] };
}

/** Resolves with the exit code. `explain` knows the errors that are particular to these commands. */
export async function runCli(
  commands: readonly AddCommand[],
  args: readonly string[],
  explain?: (error: unknown) => Failure | undefined,
): Promise<number> {
  const program = buildProgram(commands, interruption());
  // A reader such as `head` may leave early.
  process.stdout.on("error", () => undefined);
  try {
    await program.parseAsync(normalizeArguments(program, args), { from: "user" });
    return Number(process.exitCode ?? 0);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : failureCode;
    if (error instanceof CancelledError) return interruptedCode;
    const failure = explain?.(error) ?? commonFailure(error);
    if (!failure) throw error;
    for (const line of failure.lines) printError(line);
    return failure.code ?? failureCode;
  }
}

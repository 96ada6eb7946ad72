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
/** A member would refuse a write. "plan" exits with the same. */
const refusalCode = 2;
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

/** Resolves with the exit code. */
export async function runCli(commands: readonly AddCommand[], args: readonly string[]): Promise<number> {
  const program = buildProgram(commands, interruption());
  // A reader such as `head` may leave early.
  process.stdout.on("error", () => undefined);
  try {
    await program.parseAsync(normalizeArguments(program, args), { from: "user" });
    return Number(process.exitCode ?? 0);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : failureCode;
    if (error instanceof CancelledError) return interruptedCode;
    // Loaded only now, since the agent does without these packages.
    const { RefusalError } = await import("@fedkit/federation-client/admin");
    const { InputProblems } = await import("@fedkit/federation-core/api");
    const { MissingBinariesError } = await import("@fedkit/local-clusters");
    if (![KubeError, WaitTimeoutError, MissingBinariesError].some((expected) => error instanceof expected))
      throw error;
    const advice =
      error instanceof ConnectionError ? ". Run the command again once the cluster answers." : "";
    for (const line of error instanceof InputProblems ? error.problems : [messageOf(error) + advice])
      printError(line);
    return error instanceof RefusalError ? refusalCode : failureCode;
  }
}

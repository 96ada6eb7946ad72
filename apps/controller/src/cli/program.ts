import { setMaxListeners } from "node:events";
import { RefusalError } from "@fedkit/federation-client/admin";
import { InputProblems } from "@fedkit/federation-core/api";
import { ConnectionError, KubeError, messageOf } from "@fedkit/kube-client";
import { MissingBinariesError } from "@fedkit/local-clusters";
import { CancelledError, WaitTimeoutError } from "@fedkit/wait-utils";
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { applyCommand } from "../commands/apply.js";
import { controllerCommand } from "../commands/controller.js";
import { deleteCommand } from "../commands/delete.js";
import { demoCommand } from "../commands/demo.js";
import { disableCommand } from "../commands/disable.js";
import { drainCommands } from "../commands/drain.js";
import { enableCommand } from "../commands/enable.js";
import { federateCommand } from "../commands/federate.js";
import { helmCommands } from "../commands/helm.js";
import { installCommand } from "../commands/install.js";
import { joinCommand } from "../commands/join.js";
import { orphaningCommand } from "../commands/orphaning-deletion.js";
import { planCommand } from "../commands/plan.js";
import { removalsCommands } from "../commands/removals.js";
import { rollbackCommand } from "../commands/rollback.js";
import { rolloutCommands } from "../commands/rollout.js";
import { statusCommand } from "../commands/status.js";
import { suspendCommands } from "../commands/suspend.js";
import { teamCommands } from "../commands/team.js";
import { unjoinCommand } from "../commands/unjoin.js";
import { versionCommand } from "../commands/version.js";
import { acceptGoFlags, normalizeArguments } from "./go-flags.js";
import { printError } from "./output.js";

const commands = [
  installCommand,
  joinCommand,
  unjoinCommand,
  planCommand,
  applyCommand,
  deleteCommand,
  statusCommand,
  rolloutCommands,
  suspendCommands,
  removalsCommands,
  teamCommands,
  enableCommand,
  disableCommand,
  federateCommand,
  helmCommands,
  orphaningCommand,
  drainCommands,
  rollbackCommand,
  controllerCommand,
  demoCommand,
  versionCommand,
];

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
export function buildProgram(signal: AbortSignal): Command {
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
export async function runCli(args: readonly string[]): Promise<number> {
  const program = buildProgram(interruption());
  // A reader such as `head` may leave early.
  process.stdout.on("error", () => undefined);
  try {
    await program.parseAsync(normalizeArguments(program, args), { from: "user" });
    return Number(process.exitCode ?? 0);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : failureCode;
    if (error instanceof CancelledError) return interruptedCode;
    if (![KubeError, WaitTimeoutError, MissingBinariesError].some((expected) => error instanceof expected))
      throw error;
    const advice =
      error instanceof ConnectionError ? ". Run the command again once the cluster answers." : "";
    for (const line of error instanceof InputProblems ? error.problems : [messageOf(error) + advice])
      printError(line);
    return error instanceof RefusalError ? refusalCode : failureCode;
  }
}

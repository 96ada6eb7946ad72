import { setMaxListeners } from "node:events";
import { RefusalError } from "@fedkit/federation-client/admin";
import { InputProblems } from "@fedkit/federation-core/api";
import { ConnectionError, KubeError, messageOf } from "@fedkit/kube-client";
import { MissingBinariesError } from "@fedkit/local-clusters";
import { CancelledError, WaitTimeoutError } from "@fedkit/wait-utils";
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { applyCommand } from "./workloads/apply.js";
import { controllerCommand } from "./fleet/controller.js";
import { deleteCommand } from "./workloads/delete.js";
import { demoCommand } from "./fleet/demo.js";
import { disableCommand } from "./fleet/disable.js";
import { drainCommands } from "./fleet/drain.js";
import { enableCommand } from "./fleet/enable.js";
import { federateCommand } from "./workloads/federate.js";
import { helmCommands } from "./workloads/helm.js";
import { installCommand } from "./fleet/install.js";
import { joinCommand } from "./fleet/join.js";
import { orphaningCommand } from "./workloads/orphaning-deletion.js";
import { planCommand } from "./workloads/plan.js";
import { removalsCommands } from "./workloads/removals.js";
import { rollbackCommand } from "./fleet/rollback.js";
import { rolloutCommands } from "./rollouts/rollout.js";
import { statusCommand } from "./workloads/status.js";
import { suspendCommands } from "./workloads/suspend.js";
import { teamCommands } from "./fleet/team.js";
import { unjoinCommand } from "./fleet/unjoin.js";
import { versionCommand } from "./fleet/version.js";
import { acceptGoFlags, normalizeArguments } from "./flags/go-flags.js";
import { printError } from "../terminal/output.js";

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

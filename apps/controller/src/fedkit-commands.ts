// The entry of the bundle that has every command. It also runs by itself.
import { RefusalError } from "@fedkit/federation-client/admin";
import { InputProblems } from "@fedkit/federation-core/api";
import { MissingBinariesError } from "@fedkit/local-clusters";
import { commands } from "./cli/commands.js";
import { runCli, type Failure } from "./cli/program.js";

/** A member would refuse a write. "plan" exits with the same. */
const refusalCode = 2;

function explain(error: unknown): Failure | undefined {
  if (error instanceof InputProblems) return { lines: error.problems };
  if (error instanceof RefusalError) return { lines: [error.message], code: refusalCode };
  return error instanceof MissingBinariesError ? { lines: [error.message] } : undefined;
}

process.exitCode = await runCli(commands, process.argv.slice(2), explain);

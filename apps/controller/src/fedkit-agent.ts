// The entry of the agent's own bundle.
import { agentCommand } from "./cli/agent.js";
import { runCli } from "./cli/program.js";

process.exitCode = await runCli([agentCommand], process.argv.slice(2));

#!/usr/bin/env node
import { runCli } from "./cli/program.js";

const args = process.argv.slice(2);
// An agent runs in every member, and the other commands' code would take more memory than all its work.
const commands =
  args[0] === "agent"
    ? [(await import("./cli/agent.js")).agentCommand]
    : (await import("./cli/commands.js")).commands;
process.exitCode = await runCli(commands, args);

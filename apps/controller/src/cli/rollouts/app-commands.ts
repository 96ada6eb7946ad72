// What the commands about one app have in common.
import type { Command } from "commander";
import {
  namespaceOption,
  namespacedCommand,
  openHost,
  readingCommand,
  type HostFlags,
} from "../flags/host.js";
import { outputOption } from "../flags/output-flag.js";
import { timeoutOption } from "../flags/time-limit.js";

export async function openApp(name: string, flags: HostFlags & { message?: string }, signal: AbortSignal) {
  const { host, options, namespace, reporter } = await openHost(flags, signal);
  return {
    host,
    reporter,
    query: { ...options, name, namespace, timeoutMs: flags.timeout, message: flags.message },
  };
}

export function reportCommand(rollout: Command, name: string): Command {
  return readingCommand(rollout, `${name} <app>`)
    .option(...namespaceOption)
    .addOption(outputOption());
}

export function requestCommand(rollout: Command, name: string): Command {
  return namespacedCommand(rollout, `${name} <app>`)
    .option("--message <text>", "Show this text beside your name in the app's history.")
    .addOption(
      timeoutOption("Wait this long for the controller to confirm the request. The default is 30s."),
    );
}

import { deleteApplied } from "@fedkit/federation-client/admin";
import type { Command } from "commander";
import { durationMs } from "../cli/flag-values.js";
import { namespacedCommand, openHost, type HostFlags } from "../cli/host.js";
import { namesInput, readInput, withInputOptions, type InputFlags } from "../cli/manifest-flags.js";
import { describeChange, print } from "../cli/output.js";
import { progressPrinter } from "../cli/progress.js";
import { decide, type ReviewFlags } from "../cli/review.js";

interface Flags extends HostFlags, InputFlags, ReviewFlags {
  name?: string;
  ignoreNotFound?: boolean;
  wait?: boolean;
  timeout?: number;
}

export function deleteCommand(program: Command, signal: AbortSignal): void {
  withInputOptions(namespacedCommand(program, "delete"))
    .allowExcessArguments(false)
    .description("Delete what apply made of these manifests, or a whole set, from every cluster")
    .option("--name <set>", "the set to delete; with -f, the set that the objects must be in")
    .option("--ignore-not-found", "succeed even if there is nothing to delete")
    .option("--wait", "wait until the copies are gone, which is the default")
    .option("--timeout <duration>", "how long to wait for each step (default: 5m)", durationMs)
    .option("-y, --yes", "don't ask, even before deleting data from a member")
    .action(async (flags: Flags) => {
      const input = namesInput(flags) ? await readInput(flags) : {};
      const { host, options, namespace } = await openHost(flags, signal);
      const { name, ignoreNotFound, wait, timeout: timeoutMs } = flags;
      await deleteApplied(host, {
        ...options,
        ...input,
        namespace,
        name,
        ignoreNotFound,
        wait,
        timeoutMs,
        review: (review) => decide(review, flags, signal),
        onChange: (change) => print(describeChange(change)),
        onProgress: progressPrinter(),
      });
    });
}

import { StalledError } from "@fedkit/federation-client";
import {
  approveRollout,
  approveSettings,
  diffRevisions,
  rebalance,
  retryRollout,
  rolloutStatus,
  undoRollout,
  watchRollout,
  type AppReport,
} from "@fedkit/federation-client/admin";
import { InputError, keyOf } from "@fedkit/kube-client";
import { InvalidArgumentError, Option, type Command } from "commander";
import { formatHistory } from "../../terminal/history-view.js";
import { plain, print, printWarnings } from "../../terminal/output.js";
import { formatChanges } from "../../terminal/plan-view.js";
import { formatMoves, formatRollout } from "../../terminal/rollout-view.js";
import { revisionNumber } from "../flags/flag-values.js";
import type { HostFlags } from "../flags/host.js";
import { timeoutOption, watchWithin } from "../flags/time-limit.js";
import { openApp, reportCommand, requestCommand } from "./app-commands.js";
import { checkCommand } from "./check.js";
import { everydayCommands } from "./everyday.js";
import { overrideCommands } from "./override.js";

export async function showApp(name: string, flags: HostFlags, signal: AbortSignal) {
  const { host, query, reporter } = await openApp(name, flags, signal);
  const show = (report: AppReport) => {
    reporter.show(report, () => formatRollout(report, Date.now()));
    printWarnings({ warnings: report.warnings.map((warning) => `${warning}.`) });
  };
  if (!flags.watch) {
    show(await rolloutStatus(host, query));
    return;
  }
  const watch = (limit: AbortSignal) => watchRollout(host, { ...query, signal: limit });
  for await (const report of watchWithin(flags.timeout, signal, watch)) {
    show(report);
    if (report.ready) return;
    if (report.failed)
      throw new StalledError([{ kind: "App", key: keyOf(report), message: report.reason ?? "" }]);
  }
  throw new InputError(`Not ready after ${(flags.timeout ?? 0) / 1000} s.`);
}

function revisionPair(text: string): { from: number; to: number } {
  const [from, to, ...more] = text.split(/\.\.|,/).map(revisionNumber);
  if (!from || !to || more.length > 0) throw new InvalidArgumentError("Give two revisions, such as 2..3.");
  return { from, to };
}

async function showHistory(
  name: string,
  flags: HostFlags & { diff?: { from: number; to: number } },
  signal: AbortSignal,
) {
  const { host, query, reporter } = await openApp(name, flags, signal);
  if (!flags.diff) {
    const report = await rolloutStatus(host, query);
    reporter.show(report.history ?? [], () =>
      report.history ? formatHistory(report) : plain(`App ${keyOf(report)} has no revision yet.`),
    );
    return;
  }
  const changes = await diffRevisions(host, { ...query, ...flags.diff });
  reporter.show(changes, () => formatChanges(changes) || "They are the same.");
}

export function rolloutCommands(program: Command, signal: AbortSignal): void {
  const rollout = program
    .command("rollout")
    .description("List and follow rollouts, approve, pause, undo or retry one, or restart an app's pods.");

  reportCommand(rollout, "status")
    .description("Show an app's stages and clusters, and what its rollout is waiting for.")
    .option(
      "-w, --watch",
      "Print the status again at each change until the app is ready, and fail if the rollout fails.",
    )
    .addOption(timeoutOption("Fail if --watch takes longer than this. By default there is no limit."))
    .action((name: string, flags: HostFlags) => showApp(name, flags, signal));

  checkCommand(rollout, signal);

  reportCommand(rollout, "history")
    .description("List an app's revisions and who did what, or compare two revisions.")
    .option(
      "--diff <from..to>",
      "Show the differences between two revisions, such as 3..4. The values of Secrets are masked. You need the right to read the Secrets in the system namespace that store the revisions.",
      revisionPair,
    )
    .action((name: string, flags: HostFlags) => showHistory(name, flags, signal));

  requestCommand(rollout, "approve")
    .description(
      "Approve the stage whose turn has come. The stage starts as soon as the stages before it are healthy.",
    )
    .option(
      "--stage <name>",
      "Approve this stage, even if its turn has not come yet. If the stage can't try the revision, go on without it.",
    )
    .option(
      "--keep-tests",
      "Fail if the stage that --stage names can't try the revision, in place of going on without it.",
    )
    .option(
      "--revision <number>",
      "Approve only if this is the revision that is being rolled out.",
      revisionNumber,
    )
    .addOption(
      new Option(
        "--settings <id>",
        "Approve the held rollout settings that have this ID, in place of a stage. The app's status shows the ID and what they weaken.",
      ).conflicts(["stage", "revision"]),
    )
    .action(
      async (
        name: string,
        flags: HostFlags & { stage?: string; revision?: number; keepTests?: boolean; settings?: string },
      ) => {
        const { host, query, reporter } = await openApp(name, flags, signal);
        if (flags.settings !== undefined) {
          const { weakenings, ...result } = await approveSettings(host, { ...query, id: flags.settings });
          reporter.conclude(
            `The change to the settings of app ${keyOf(query)} ${reporter.is} approved. ${weakenings.join(". ")}.`,
            result,
          );
          return;
        }
        const { stage, revision, keepTests } = flags;
        const result = await approveRollout(host, { ...query, stage, revision, keepTests });
        const subject = `Revision ${result.revision} of app ${keyOf(query)}`;
        reporter.conclude(`${subject} ${reporter.is} approved for stage ${result.stage}.`, result);
      },
    );

  requestCommand(rollout, "undo")
    .description(
      "Return every cluster to an earlier revision of an app at once, and list what that changes. The federated objects on the host keep your edit, so correct or revert them afterwards.",
    )
    .option(
      "--to-revision <number>",
      "Return to this revision, which must have passed every stage. The default is the last good revision, or the good revision before it if the latest rollout is complete.",
      revisionNumber,
    )
    .action(async (name: string, flags: HostFlags & { toRevision?: number }) => {
      const { host, query, reporter } = await openApp(name, flags, signal);
      const { revision, reverts, ...result } = await undoRollout(host, {
        ...query,
        toRevision: flags.toRevision,
      });
      if (reverts.length > 0) print(formatChanges(reverts));
      const state =
        result.changes.length > 0
          ? `${reporter.is} going back to revision ${revision}`
          : `is on revision ${revision} already`;
      reporter.conclude(`App ${keyOf(query)} ${state}.`, result);
    });

  requestCommand(rollout, "retry")
    .description("Start a failed or undone rollout again from its first stage.")
    .action(async (name: string, flags: HostFlags) => {
      const { host, query, reporter } = await openApp(name, flags, signal);
      const result = await retryRollout(host, query);
      const subject = `Revision ${result.revision} of app ${keyOf(query)}`;
      reporter.conclude(`${subject} ${reporter.is} rolling out again.`, result);
    });

  overrideCommands(rollout, signal);
  everydayCommands(rollout, signal);

  requestCommand(program, "rebalance")
    .description(
      "Make an app choose its clusters again, as if it were new. The app leaves a cluster only once it is healthy in the new clusters.",
    )
    .action(async (name: string, flags: HostFlags) => {
      const { host, query, reporter } = await openApp(name, flags, signal);
      const { moves, warnings } = await rebalance(host, query);
      const state = moves.length > 0 ? `${reporter.is} changing its clusters:` : "stays where it is.";
      print([plain(`App ${keyOf(query)} ${state}`), ...formatMoves(moves)].join("\n"));
      printWarnings({ warnings });
      reporter.done();
    });
}

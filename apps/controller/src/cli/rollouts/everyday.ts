import {
  listRollouts,
  pauseRollout,
  restartRollout,
  resumeRollout,
  type AdminResult,
} from "@fedkit/federation-client/admin";
import { describeObject, listSome } from "@fedkit/federation-core/api";
import { InputError, keyOf } from "@fedkit/kube-client";
import { Option, type Command } from "commander";
import { print, printWarnings } from "../../terminal/output.js";
import { formatRolloutList } from "../../terminal/rollout-list.js";
import { formatRolloutPreview } from "../../terminal/rollout-view.js";
import { namespaceOption, openHost, readingCommand, type HostFlags } from "../flags/host.js";
import { outputOption } from "../flags/output-flag.js";
import { openApp, requestCommand } from "./app-commands.js";

const isChanged = ({ changes }: AdminResult) => changes.some(({ action }) => action === "updated");

export function everydayCommands(rollout: Command, signal: AbortSignal): void {
  readingCommand(rollout, "list")
    .description("List the apps, with the stage that each rollout has come to and what it is waiting for.")
    .option(...namespaceOption)
    .addOption(new Option("-A, --all-namespaces", "List the apps of every namespace."))
    .addOption(outputOption())
    .action(async (flags: HostFlags & { allNamespaces?: boolean }) => {
      const { host, options, namespace: own, reporter } = await openHost(flags, signal);
      const namespace = flags.allNamespaces ? undefined : own;
      const list = await listRollouts(host, { ...options, namespace });
      reporter.show(list, () => formatRolloutList(list, namespace));
      printWarnings(list);
    });

  requestCommand(rollout, "pause")
    .description(
      'Keep any further cluster from starting to update, to this revision or a later one. Repairs, scaling, failover and rollbacks go on, which "fedkit suspend" would stop too.',
    )
    .action(async (name: string, flags: HostFlags) => {
      const { host, query, reporter } = await openApp(name, flags, signal);
      const result = await pauseRollout(host, query);
      const state = isChanged(result) ? `${reporter.is} paused` : "is paused already";
      const command = `fedkit rollout resume ${name} -n ${query.namespace}`;
      reporter.conclude(
        `App ${keyOf(query)} ${state}. No further cluster starts to update until "${command}".`,
        result,
      );
    });

  requestCommand(rollout, "resume")
    .description('End the pause of an app\'s rollouts. To end a suspension, use "fedkit resume".')
    .allowExcessArguments()
    .action(async (name: string, flags: HostFlags, { args }: Command) => {
      if (args.length > 1 || name.includes("/"))
        throw new InputError(
          `Give only the app's name. To end a suspension, run "fedkit resume ${args.join(" ")}".`,
        );
      const { host, query, reporter } = await openApp(name, flags, signal);
      const result = await resumeRollout(host, query);
      const state = isChanged(result) ? `${reporter.is} no longer paused` : "is not paused";
      reporter.conclude(`App ${keyOf(query)} ${state}.`, result);
    });

  requestCommand(rollout, "restart")
    .description(
      "Restart an app's pods stage by stage, as a new revision. The command changes no federated object and runs no hook. It refuses while a change to the app has yet to pass every stage.",
    )
    .action(async (name: string, flags: HostFlags) => {
      const { host, query, reporter } = await openApp(name, flags, signal);
      const { revision, workloads, preview, ...result } = await restartRollout(host, query);
      if (preview) print(formatRolloutPreview(preview));
      const names = listSome(workloads.map(({ kind, ...metadata }) => describeObject({ kind, metadata })));
      const as = revision ? `, as revision ${revision}` : "";
      reporter.conclude(`App ${keyOf(query)} ${reporter.is} restarting the pods of ${names}${as}.`, result);
    });
}

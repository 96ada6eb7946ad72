import { StalledError } from "@fedkit/federation-client";
import {
  status,
  watchStatus,
  type ObjectReport,
  type StatusQuery,
  type StatusReport,
} from "@fedkit/federation-client/admin";
import { InputError, keyOf } from "@fedkit/kube-client";
import { Option, type Command } from "commander";
import { printWarnings } from "../../terminal/output.js";
import { formatStatus } from "../../terminal/status-view.js";
import { typeAndName } from "../flags/flag-values.js";
import { openHost, readingCommand, type HostFlags } from "../flags/host.js";
import { outputOption } from "../flags/output-flag.js";
import { timeoutOption, watchWithin } from "../flags/time-limit.js";
import { showApp } from "../rollouts/rollout.js";

interface Flags extends HostFlags {
  allNamespaces?: boolean;
  cluster?: string;
  name?: string;
  wait?: boolean;
}

const defaultWaitMs = 300_000;

function failureIn(object: ObjectReport): StalledError["failures"] {
  const { kind, failed, reason = "", message = reason } = object;
  return failed ? [{ kind, key: keyOf(object), message }] : [];
}

async function run(target: Pick<StatusQuery, "type" | "name">, flags: Flags, signal: AbortSignal) {
  const timeout = flags.timeout ?? (flags.wait ? defaultWaitMs : undefined);
  if (/^(fleet)?apps?$/i.test(target.type ?? "")) {
    if (!target.name) throw new InputError('Name the app. "fedkit rollout list -A" lists them.');
    return showApp(target.name, { ...flags, timeout, watch: flags.watch ?? flags.wait }, signal);
  }
  const { host, options, namespace: fallback, reporter } = await openHost(flags, signal);
  const { cluster, name: set } = flags;
  const isInOneNamespace = target.type !== undefined || set !== undefined;
  const namespace = flags.allNamespaces ? undefined : isInOneNamespace ? fallback : flags.namespace;
  const ownNamespace = flags.allNamespaces ? undefined : fallback;
  const query = { ...options, ...target, namespace, ownNamespace, cluster, set };
  const show = (report: StatusReport) => {
    reporter.show(report, () => formatStatus(report, query));
    printWarnings(report);
  };
  if (!flags.watch && !flags.wait) {
    show(await status(host, query));
    return;
  }

  const watch = (limit: AbortSignal) => watchStatus(host, { ...query, signal: limit });
  let last: StatusReport | undefined;
  for await (last of watchWithin(timeout, signal, watch)) {
    if (flags.watch) show(last);
    if (flags.wait && (last.ready || last.failed)) break;
  }
  if (last && !flags.watch) show(last);
  const waited = `${(timeout ?? 0) / 1000} s`;
  if (!last) throw new InputError(`The host gave no status within ${waited}.`);
  if (flags.wait && last.failed) throw new StalledError(last.objects.flatMap(failureIn));
  if (flags.wait && !last.ready) throw new InputError(`Not ready after ${waited}.`);
}

export function statusCommand(program: Command, signal: AbortSignal): void {
  readingCommand(program, "status [type] [name]")
    .description(
      'Show what is ready, and why the rest is not. Without arguments, the command shows the members and every object that is not ready. Name a type to see its objects, add a name to see one object in each cluster, or run "fedkit status app NAME" to see an app.',
    )
    .option(
      "-n, --namespace <name>",
      'Show only this namespace. If you name a type or a set, the default is the context\'s namespace, or else "default". Otherwise the default is every namespace.',
    )
    .option("-A, --all-namespaces", "Look in every namespace.")
    .option("--cluster <name>", "Show every object that this member should have a copy of.")
    .addOption(
      new Option(
        "--name <set>",
        'Show the set that "fedkit apply --name" made in the namespace in -n, with a column for each cluster.',
      ).conflicts("allNamespaces"),
    )
    .addOption(outputOption("tables"))
    .option("-w, --watch", "Print the status again at each change.")
    .option(
      "--wait",
      "Wait until everything shown is ready, and fail as soon as a copy fails. Without this flag, objects that are not ready don't make the command fail.",
    )
    .addOption(
      timeoutOption(
        "Stop --watch, or fail --wait, after this long. The default is 5m for --wait, and no limit for --watch.",
      ),
    )
    .action((first: string | undefined, second: string | undefined, flags: Flags) =>
      run(typeAndName(first, second), flags, signal),
    );
}

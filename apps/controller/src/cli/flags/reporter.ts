import type { AdminResult, Change } from "@fedkit/federation-client/admin";
import type { KubeConfig } from "@kubernetes/client-node";
import { describeChange } from "../../terminal/change-view.js";
import { plain, print, printData, printWarnings } from "../../terminal/output.js";

export interface ReportFlags {
  dryRun?: boolean;
  output?: "json" | "yaml";
  watch?: boolean;
}

interface Closing {
  /** The context of a member that the command has worked in too. */
  member?: KubeConfig | undefined;
  /** For a command whose standard output must stay as kubefedctl's. */
  toStderr?: boolean;
}

function describeContext(config: KubeConfig): string {
  // An address can contain a password.
  const server = config.getCurrentCluster()?.server.replace(/^(\w+:\/\/)?.*@/s, "$1") ?? "";
  return `context "${config.currentContext}", ${server}`;
}

/** Tells the user what a command did, in which clusters, and whether it was a dry run. */
export class Reporter {
  readonly #host: string;
  readonly #flags: ReportFlags;

  constructor(host: KubeConfig, flags: ReportFlags) {
    this.#host = `the host (${describeContext(host)})`;
    this.#flags = flags;
  }

  /** The verb for what the command has brought about. */
  get is(): string {
    return this.#flags.dryRun ? "would be" : "is";
  }

  /** A line that says that something was written. A dry run marks it as kubectl does. */
  did(text: string): void {
    print(plain(text) + (this.#flags.dryRun ? " (dry run)" : ""));
  }

  change(change: Change): void {
    this.did(describeChange(change));
  }

  /** Each change, and then the warnings. */
  changes(result: AdminResult): void {
    for (const change of result.changes) this.change(change);
    printWarnings(result);
  }

  /** The last line of a command that writes. */
  done({ member, toStderr }: Closing = {}): void {
    const where = `on ${this.#host}${member ? ` and in the member (${describeContext(member)})` : ""}`;
    const line = plain(
      this.#flags.dryRun ? `This was a dry run ${where}. Nothing was changed.` : `Done ${where}.`,
    );
    if (toStderr) process.stderr.write(`${line}\n`);
    else print(line);
  }

  /** Ends a command whose result is one sentence. */
  conclude(sentence: string, result: Pick<AdminResult, "warnings">): void {
    print(plain(sentence));
    printWarnings(result);
    this.done();
  }

  /** Prints a report in the format of `-o`, or else as text for people that says where it comes from. */
  show<Report extends object>(report: Report, format: (report: Report) => string): void {
    const { output, watch } = this.#flags;
    if (output) printData(report, output);
    else print(`${format(report)}\n\n${plain(`Read from ${this.#host}.`)}${watch ? "\n" : ""}`);
  }
}

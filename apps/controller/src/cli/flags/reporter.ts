import type { AdminResult, Change } from "@fedkit/federation-client/admin";
import type { KubeConfig } from "@kubernetes/client-node";
import { describeChange, plain, print, printWarnings } from "../../terminal/output.js";

interface Closing {
  /** The context of a member that the command has worked in too. */
  member?: KubeConfig | undefined;
  /** For a command whose standard output must stay as kubefedctl's. */
  toStderr?: boolean;
}

function describeContext(config: KubeConfig): string {
  // An address can hold a password.
  const server = config.getCurrentCluster()?.server.replace(/^(\w+:\/\/)?.*@/s, "$1") ?? "";
  return `context "${config.currentContext}", ${server}`;
}

/** Tells the user what a command did, in which clusters, and whether it was a dry run. */
export class Reporter {
  readonly #host: string;
  readonly #isDryRun: boolean;

  constructor(host: KubeConfig, { dryRun = false }: { dryRun?: boolean }) {
    this.#host = `the host (${describeContext(host)})`;
    this.#isDryRun = dryRun;
  }

  /** A line that says that something was written. A dry run marks it as kubectl does. */
  did(text: string): void {
    print(plain(text) + (this.#isDryRun ? " (dry run)" : ""));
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
      this.#isDryRun ? `This was a dry run ${where}. Nothing was changed.` : `Done ${where}.`,
    );
    if (toStderr) process.stderr.write(`${line}\n`);
    else print(line);
  }

  /** Prints a report that is meant for people, and where it comes from. */
  show(text: string, { isRepeated = false }: { isRepeated?: boolean | undefined } = {}): void {
    print(`${text}\n\n${plain(`Read from ${this.#host}.`)}${isRepeated ? "\n" : ""}`);
  }
}

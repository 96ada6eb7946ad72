import { createInterface } from "node:readline/promises";
import { InputError } from "@fedkit/kube-client";

export async function ask(signal: AbortSignal): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once("close", () => resolve("")));
  const answer = await Promise.race([
    terminal.question("Go ahead? [y/N] ", { signal }).catch(() => ""),
    closed,
  ]);
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

export const unconfirmed = () => new InputError("Nothing was changed. Pass --yes to go ahead.");

/** A person is asked, and a script has to pass `--yes`. */
export async function confirm(
  flags: { yes?: boolean; dryRun?: boolean },
  signal: AbortSignal,
): Promise<boolean> {
  if (flags.yes || flags.dryRun) return true;
  if (!process.stdin.isTTY) throw unconfirmed();
  return ask(signal);
}

import { createInterface } from "node:readline/promises";
import { RefusalError, describeRefusal, type Deletion, type Review } from "@fedkit/federation-client/admin";
import { InputError, keyOf } from "@fedkit/kube-client";
import { printError, printWarnings } from "./output.js";

export interface ReviewFlags {
  yes?: boolean;
  force?: boolean;
  dryRun?: boolean;
  filename?: string[];
}

function printDeletions(deletions: readonly Deletion[]) {
  const clusters = new Map<string, Deletion[]>();
  // What holds data comes last, next to the question.
  for (const deletion of deletions.toSorted((a, b) => Number(a.holdsData) - Number(b.holdsData))) {
    const copy = `${deletion.kind} ${keyOf(deletion)}`;
    clusters.set(copy, [...(clusters.get(copy) ?? []), deletion]);
  }
  for (const [copy, each] of clusters) {
    const more = each[0]?.holdsData ? ", with all that it holds" : "";
    printError(`This deletes ${copy} from ${each.map(({ cluster }) => cluster).join(", ")}${more}.`);
  }
}

async function ask(signal: AbortSignal): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once("close", () => resolve("")));
  const answer = await Promise.race([
    terminal.question("Go ahead? [y/N] ", { signal }).catch(() => ""),
    closed,
  ]);
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

/**
 * Shows the review and decides. A person is asked about anything doubtful. A script is stopped only by a refusal, by
 * the loss of data, or by a placement that would take an object out of every cluster.
 */
export async function decide(review: Review, flags: ReviewFlags, signal: AbortSignal): Promise<boolean> {
  const { refusals, deletions, concerns, warnings } = review;
  printWarnings({ warnings: [...warnings, ...concerns.map(({ message }) => message)] });
  printDeletions(deletions);
  for (const refusal of refusals) printError(describeRefusal(refusal));
  if (flags.dryRun) return true;

  const canAsk = process.stdin.isTTY && !flags.filename?.includes("-") && !flags.yes;
  if (refusals.length > 0 && !flags.force) {
    if (canAsk) return ask(signal);
    throw new RefusalError(
      "Nothing was applied. Correct the input, or pass --force to store it as it is.",
      refusals,
    );
  }
  if (flags.yes || deletions.length + concerns.length === 0) return true;
  if (canAsk) return ask(signal);
  if (deletions.some(({ holdsData }) => holdsData) || concerns.some(({ deletesCopies }) => deletesCopies))
    throw new InputError("Nothing was changed. Pass --yes to go ahead.");
  return true;
}

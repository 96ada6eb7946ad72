import { RefusalError, describeRefusal, type Deletion, type Review } from "@fedkit/federation-client/admin";
import { keyOf } from "@fedkit/kube-client";
import { ask, unconfirmed } from "./confirm.js";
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
    const approval = each.some(({ isHeld }) => isHeld) ? " Going ahead approves that." : "";
    printError(
      `This deletes ${copy} from ${each.map(({ cluster }) => cluster).join(", ")}${more}.${approval}`,
    );
  }
}

/**
 * Shows the review and decides. A person is asked about anything doubtful. A script is stopped only by a refusal, by
 * the loss of data, by a removal that needs approval, by a placement that would take an object out of every cluster,
 * or by the pruning of an app.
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
  if (
    deletions.some(({ holdsData, isHeld }) => holdsData || isHeld) ||
    concerns.some(({ deletesCopies, reason }) => deletesCopies === true || reason === "AppPruned")
  )
    throw unconfirmed();
  return true;
}

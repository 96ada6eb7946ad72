import { RefusalError, type Deletion, type Review, type Takeover } from "@fedkit/federation-client/admin";
import { describeRefusal, needsConfirming } from "@fedkit/federation-client/internal";
import { groupBy } from "@fedkit/federation-core/api";
import { keyOf } from "@fedkit/kube-client";
import { ask, unconfirmed } from "../../terminal/confirm.js";
import { printError, printWarnings } from "../../terminal/output.js";
import { contentLines, diffLines } from "../../terminal/plan-view.js";
import type { HostFlags } from "./host.js";

export interface ReviewFlags extends Pick<HostFlags, "yes" | "dryRun"> {
  force?: boolean;
  adopt?: boolean;
  filename?: string[];
}

function printIndented(lines: readonly string[]) {
  for (const line of lines) process.stderr.write(`${line}\n`);
}

function printDeletions(deletions: readonly Deletion[]) {
  // What holds data comes last, next to the question.
  const ordered = deletions.toSorted((a, b) => Number(a.holdsData) - Number(b.holdsData));
  for (const [copy, each] of groupBy(ordered, (deletion) => `${deletion.kind} ${keyOf(deletion)}`)) {
    const more = each[0]?.holdsData ? ", with all that it holds" : "";
    const remarks = [...new Set(each.flatMap(({ message }) => (message ? ` ${message}.` : [])))].join("");
    const approval = each.some(({ isHeld }) => isHeld) ? " Going ahead approves that." : "";
    printError(
      `This deletes ${copy} from ${each.map(({ cluster }) => cluster).join(", ")}${more}.${remarks}${approval}`,
    );
    printIndented(contentLines([...new Set(each.flatMap(({ contents = [] }) => contents))]));
  }
}

export function printTakeovers(takeovers: readonly Takeover[], { adopt }: Pick<ReviewFlags, "adopt">): void {
  for (const { cluster, kind, diff = [], changes, ...ref } of takeovers) {
    const object = `${kind} ${keyOf(ref)}`;
    printError(
      adopt
        ? `This takes over ${cluster}'s own ${object}, and will ${changes}.`
        : `${cluster} has its own ${object}, and taking it over would ${changes}.`,
    );
    printIndented(diffLines(diff));
  }
}

/**
 * Shows the review and decides. A person is asked about anything doubtful. A script is stopped only by a refusal, a
 * takeover, the loss of data, a removal that needs approval, or a concern that needs confirming.
 */
export async function decide(review: Review, flags: ReviewFlags, signal: AbortSignal): Promise<boolean> {
  const { refusals, takeovers, deletions, concerns, warnings } = review;
  printWarnings({ warnings: [...warnings, ...concerns.map(({ message }) => message)] });
  printDeletions(deletions);
  printTakeovers(takeovers, flags);
  for (const refusal of refusals) printError(describeRefusal(refusal));
  if (flags.dryRun) return true;

  if (takeovers.length > 0 && !flags.adopt && !flags.force)
    throw new RefusalError(
      "Nothing was applied. Make the input match what the members have, or pass --adopt to overwrite that.",
      takeovers,
    );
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
  if (deletions.some(({ holdsData, isHeld }) => holdsData || isHeld) || concerns.some(needsConfirming))
    throw unconfirmed();
  return true;
}

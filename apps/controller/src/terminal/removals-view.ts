import type { HeldRemoval, LeftCopy } from "@fedkit/federation-client/admin";
import { keyOf } from "@fedkit/kube-client";
import { plain, print } from "./output.js";
import { contentLines } from "./plan-view.js";

export const guardIsOff = 'The deletion guard is off. "fedkit install --deletion-guard" turns it on.';

export const countRemovals = (count: number) => `${count} ${count === 1 ? "removal" : "removals"}`;

type ListedCopy = Omit<LeftCopy, "state">;

const copyLines = (copy: ListedCopy, indent: string) => [
  indent + plain(`${copy.kind} ${keyOf(copy)}${copy.message ? `: ${copy.message}` : ""}`),
  ...contentLines(copy.contents),
];

/** It prints nothing if there are none. */
export function printCopies(title: string, copies: readonly ListedCopy[]): void {
  if (copies.length > 0)
    print([`${plain(title)}:`, ...copies.flatMap((copy) => copyLines(copy, "  "))].join("\n"));
}

export function printHeld(copies: readonly ListedCopy[]): void {
  printCopies('These copies stay until you approve their removal with "fedkit removals approve"', copies);
}

/** Takes them as `heldRemovals` orders them: by cause, and then by cluster. */
export function formatRemovals(removals: readonly HeldRemoval[]): string {
  if (removals.length === 0) return "No removal is held.";
  const lines = removals.flatMap((removal, index) => {
    const { cause, why, cluster } = removal;
    const previous = removals[index - 1];
    const isNewCause = cause !== previous?.cause;
    return [
      ...(isNewCause ? ["", `${why} (${cause}):`] : []),
      ...(isNewCause || cluster !== previous.cluster ? [`  Cluster ${plain(cluster)}`] : []),
      ...copyLines(removal, "    "),
    ];
  });
  return lines.slice(1).join("\n");
}

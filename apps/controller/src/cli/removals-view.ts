import type { HeldRemoval } from "@fedkit/federation-client/admin";
import { keyOf } from "@fedkit/kube-client";
import { plain } from "./output.js";
import { contentLines } from "./plan-view.js";

export const guardIsOff = 'The deletion guard is off. "fedkit install --deletion-guard" turns it on.';

export const countRemovals = (count: number) => `${count} ${count === 1 ? "removal" : "removals"}`;

/** Takes them as `heldRemovals` orders them: by cause, and then by cluster. */
export function formatRemovals(removals: readonly HeldRemoval[]): string {
  if (removals.length === 0) return "No removal is held.";
  const lines = removals.flatMap((removal, index) => {
    const { cause, why, cluster, kind, message, contents } = removal;
    const previous = removals[index - 1];
    const isNewCause = cause !== previous?.cause;
    return [
      ...(isNewCause ? ["", `${why} (${cause}):`] : []),
      ...(isNewCause || cluster !== previous.cluster ? [`  Cluster ${plain(cluster)}`] : []),
      `    ${plain(`${kind} ${keyOf(removal)}${message ? `: ${message}` : ""}`)}`,
      ...contentLines(contents),
    ];
  });
  return lines.slice(1).join("\n");
}

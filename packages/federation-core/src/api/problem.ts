export interface Problem {
  reason: string;
  message: string;
}

export const longestMessage = 1024;

export type MessagesByReason = Record<string, string | false | undefined>;

/** A reason that has no message is no problem. */
export const asProblems = (findings: MessagesByReason): Problem[] =>
  Object.entries(findings).flatMap(([reason, message]) => (message ? { reason, message } : []));

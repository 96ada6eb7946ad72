import { checkArguments, type Shape } from "@fedkit/wait-utils/arguments";

const shared = { "dryRun?": "boolean", "namespace?": "string", "signal?": "AbortSignal" } as const;

/** Checks the options that every admin function has, and those that `own` lists. */
export function checkOptions(options: unknown, own: Record<string, Shape> = {}): void {
  checkArguments({ options }, { options: { ...shared, ...own } });
}

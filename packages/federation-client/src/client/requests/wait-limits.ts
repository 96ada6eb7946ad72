import type { WaitOptions } from "@fedkit/wait-utils";

export type WaitLimits = Pick<WaitOptions, "signal" | "timeoutMs" | "intervalMs">;

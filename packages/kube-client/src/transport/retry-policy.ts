import type { Reply } from "./exchange.js";

const maxRefusedTries = 10;
const maxDroppedTries = 4;
const maxPauseMs = 60_000;
const droppedConnectionCodes = new Set(["ECONNRESET", "EPIPE", "UND_ERR_SOCKET"]);

/** How long to wait before the next try, after a 429 or a 5xx with `Retry-After`. `undefined` means give up. */
export function pauseAfterRefusal({ statusCode, headers }: Reply, attempt: number): number | undefined {
  if (attempt >= maxRefusedTries) return undefined;
  const askedMs = retryAfterMs(String(headers["retry-after"]));
  if (statusCode === 429) return askedMs ?? 1000;
  return statusCode >= 500 ? askedMs : undefined;
}

/** Whether a request failed because its connection was closed under it. */
export function wasDropped(error: unknown): boolean {
  return droppedConnectionCodes.has((error as NodeJS.ErrnoException).code ?? "");
}

/** Likewise when no reply came. Only a read is repeated, and only if its connection was dropped, as idle ones are. */
export function pauseAfterFailure(error: unknown, method: string, attempt: number): number | undefined {
  return wasDropped(error) && method === "GET" && attempt < maxDroppedTries ? (attempt - 1) * 100 : undefined;
}

/** The header holds seconds or a date. */
function retryAfterMs(header: string): number | undefined {
  const pauseMs = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(pauseMs) ? undefined : Math.min(maxPauseMs, Math.max(0, pauseMs));
}

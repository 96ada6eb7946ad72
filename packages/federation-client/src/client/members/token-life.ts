import { claimsOf } from "./token-claims.js";

/** The rest of a token's life is how long the controller or the member may be away. */
const renewedAfter = 1 / 4;

/** The life that the member granted, which can be less than was asked for. */
export function lifeMsOf(token: string): number | undefined {
  const { issuedAtMs, expiresAtMs } = claimsOf(token);
  return issuedAtMs === undefined || expiresAtMs === undefined ? undefined : expiresAtMs - issuedAtMs;
}

/** The outage that a token of this life survives, whenever it begins. */
export const longestOutageMs = (lifeMs: number): number => lifeMs * (1 - renewedAfter);

/** How old a token is at `dateMs`, if that clock agrees with the member's. */
export const ageMsOf = (token: string, dateMs: number): number => dateMs - (claimsOf(token).issuedAtMs ?? 0);

/** A negative age shows a wrong clock, so the token may be of any age. One that never expires is due too. */
export function isDue(token: string, ageMs: number): boolean {
  return ageMs < 0 || ageMs >= (lifeMsOf(token) ?? 0) * renewedAfter;
}

export const defaultTokenTtlMs = 30 * 24 * 3_600_000;

import type { CredentialStatus } from "@fedkit/federation-core/api";
import { defaultTokenTtlMs, longestOutageMs } from "../../client/members/token-life.js";

const hourMs = 3_600_000;
/** With a shorter life, an outage over a holiday can cut a member off. */
const comfortableLifeMs = 7 * 24 * hourMs;

/** Rounded down, as it is a promise. */
function inWords(ms: number): string {
  return ms >= 2 * hourMs ? `${Math.floor(ms / hourMs)} hours` : `${Math.floor(ms / 60_000)} minutes`;
}

/** The risk in a member's credential and the cure, as sentences that name no member. */
export function adviceOnCredential({ kind, lifeSeconds = Infinity }: Partial<CredentialStatus> = {}):
  string | undefined {
  if (kind === "PermanentToken")
    return `The token never expires. "fedkit join NAME --token-ttl ${defaultTokenTtlMs / hourMs}h" revokes it, and stores one that expires and is renewed.`;
  const lifeMs = lifeSeconds * 1000;
  if (lifeMs >= comfortableLifeMs) return undefined;
  return `A token lasts ${inWords(lifeMs)}, so an outage of the controller, the host or the member may last ${inWords(longestOutageMs(lifeMs))}. After a longer one you may have to repeat "fedkit join". To avoid that, join with --credential-provider or --client-certificate, or with --token-ttl 0 for a token that never expires.`;
}

import { InputError } from "../errors/errors.js";

/** An address with no scheme is https. `what` names it in the error. */
export function parseAddress(text: string, what: string, schemes: string[]): URL {
  const full = text.includes("://") ? text : `https://${text}`;
  const url = URL.canParse(full) ? new URL(full) : undefined;
  if (url && schemes.includes(url.protocol.slice(0, -1))) return url;
  // A URL can hold a password.
  throw new InputError(
    `${what} "${text.replace(/^(\w+:\/\/)?.*@/s, "$1")}" is not a valid ${schemes.join(" or ")} URL. Correct it.`,
  );
}

/** Without the brackets of an IPv6 address. */
export const hostOf = ({ hostname }: URL): string => hostname.replace(/^\[|\]$/g, "");

export const portOf = ({ port, protocol }: URL): number => Number(port || (protocol === "http:" ? 80 : 443));

import { parseDuration } from "@fedkit/federation-core/api";
import type { Labels } from "@fedkit/kube-client";
import { InvalidArgumentError } from "commander";

export function positiveNumber(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError("Give a number above 0.");
  return Number(text);
}

export function revisionNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text))
    throw new InvalidArgumentError("Give the number of a revision, such as 3.");
  return Number(text);
}

export function durationMs(text: string): number {
  const parsed = parseDuration(text);
  if (!parsed) throw new InvalidArgumentError("Give a duration such as 30s or 5m.");
  return parsed;
}

export const durationOrZeroMs = (text: string): number => (/^0[smh]?$/.test(text) ? 0 : durationMs(text));

export const repeated = (text: string, earlier: readonly string[] = []): string[] => [...earlier, text];

/** Adds `a,b` to the items of the flag's earlier uses. */
export function commaList(text: string, earlier: readonly string[] = []): string[] {
  const items = text.split(",").map((item) => item.trim());
  return [...earlier, ...items.filter(Boolean)];
}

/** Adds `a=b,c=d` to the labels of the flag's earlier uses. */
export function labelList(text: string, earlier: Labels = {}): Labels {
  const pairs = commaList(text).map((item) => {
    const at = item.indexOf("=");
    if (at < 0) throw new InvalidArgumentError("Give labels as key=value, separated by commas.");
    return [item.slice(0, at), item.slice(at + 1)] as const;
  });
  return { ...earlier, ...Object.fromEntries(pairs) };
}

/** kubectl takes an object as TYPE NAME or as TYPE/NAME. */
export function typeAndName(first: string | undefined, second: string | undefined) {
  const [type, name = second] = first?.split(/\/(.*)/s) ?? [];
  return { type, name };
}

import { styleText } from "node:util";
import type { AdminResult } from "@fedkit/federation-client/admin";
import { formatYaml, stringifyJson } from "@fedkit/kube-client";

export type Colour = "green" | "red" | "yellow";

/** Servers and files supply much of what is printed, and a terminal would obey their control characters. */
export function withoutControls(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, "?");
}

/** As `withoutControls`, on one line. */
export function plain(text: string): string {
  return withoutControls(text.replace(/\s*[\r\n]\s*/g, " ")).trim();
}

export function colour(text: string, name: Colour | undefined): string {
  const isWanted = process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  return name && isWanted ? styleText(name, text) : text;
}

export function print(text = ""): void {
  process.stdout.write(`${text}\n`);
}

export function printError(message: string): void {
  process.stderr.write(`fedkit: ${plain(message)}\n`);
}

export function printWarnings({ warnings }: Pick<AdminResult, "warnings">): void {
  for (const warning of warnings) printError(`warning: ${warning}`);
}

export function printDocuments(documents: readonly object[]): void {
  for (const document of documents) process.stdout.write(`---\n${formatYaml(document)}`);
}

/** For reports, not objects: the control characters that a format would pass on are replaced. */
export function printData(report: object, format: "json" | "yaml"): void {
  const cleaned = JSON.parse(stringifyJson(report), (_, value: unknown) =>
    typeof value === "string" ? withoutControls(value) : value,
  ) as object;
  if (format === "json") print(stringifyJson(cleaned, 2));
  else printDocuments([cleaned]);
}

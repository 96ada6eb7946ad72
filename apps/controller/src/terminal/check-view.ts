import type { CheckReport } from "@fedkit/federation-client/admin";
import { colour, plain, type Colour } from "./output.js";

const colours: Partial<Record<string, Colour>> = { Good: "green", Bad: "red" };

/** A paragraph for each measurement, since a query is too long for a table. */
export function formatCheckReport({ results, measured, good }: CheckReport): string {
  const paragraphs = results.map(({ name, stage, cluster, result, query, value, message }) => {
    const heading = plain(`Check ${name} in ${cluster} (stage ${stage}):`);
    const details = Object.entries({ "Asked:": query, "Value:": value, "Cause:": message }).flatMap(
      ([label, text]) =>
        text
          ?.trim()
          .split(/\r?\n/)
          .map((line, index) => `  ${(index ? "" : label).padEnd(7)}${plain(line)}`) ?? [],
    );
    return [`${heading} ${colour(plain(result), colours[result] ?? "yellow")}`, ...details].join("\n");
  });
  return [...paragraphs, `Good measurements: ${good} of ${measured}.`].join("\n\n");
}

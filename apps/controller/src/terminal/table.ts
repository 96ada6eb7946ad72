import Table from "cli-table3";
import { colour, plain, type Colour } from "./output.js";

/** `undefined` is shown as a dash, and `null` as nothing. */
export type Cell = string | number | undefined | null | { text: string; colour: Colour };

const noLines = Object.fromEntries(
  ["top", "bottom"]
    .flatMap((edge) => [edge, `${edge}-mid`, `${edge}-left`, `${edge}-right`])
    .concat(["left", "right", "mid"].flatMap((edge) => [edge, `${edge}-mid`]))
    .map((name) => [name, ""]),
);

export function paint(cell: Cell): string {
  return cell && typeof cell === "object" ? colour(plain(cell.text), cell.colour) : plain(String(cell ?? ""));
}

/** Aligned as kubectl's, one line a row. A column with nothing in it is left out. */
export function formatTable(rows: Record<string, Cell>[]): string {
  const head = Object.keys(rows[0] ?? {}).filter((name) => rows.some((row) => paint(row[name])));
  const table = new Table({
    head: head.map(plain),
    chars: { ...noLines, middle: "  " },
    style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
  });
  for (const row of rows) table.push(head.map((name) => paint(row[name]) || (row[name] === null ? "" : "-")));
  return table.toString().replace(/ +$/gm, "");
}

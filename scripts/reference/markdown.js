export const code = (text) => `\`${text}\``;

/** Links to a heading of the same page. */
export const linkTo = (heading, text = heading) =>
  `[${text}](#${heading.toLowerCase().replaceAll(" ", "-")})`;

export const allOf = (items) => new Intl.ListFormat("en-GB").format(items);
export const oneOf = (items) => new Intl.ListFormat("en-GB", { type: "disjunction" }).format(items);

/** A `|` would end a table's cell, and a `<` outside code would open an HTML tag. */
const escaped = (cell) => cell.replace(/(`[^`]*`)|</g, (_, span) => span ?? "&lt;").replaceAll("|", "\\|");

/** A table without rows is left out. */
export function table(header, rows) {
  if (rows.length === 0) return "";
  const line = (cells) => `| ${cells.map(escaped).join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n");
}

/** How many letters must be added, dropped or changed. */
export function editDistance(one: string, other: string): number {
  let row = Array.from({ length: other.length + 1 }, (_, index) => index);
  for (const letter of one) {
    const above = row;
    row = [];
    for (const [at, cost] of above.entries()) {
      const changing = (above[at - 1] ?? Infinity) + Number(letter !== other[at - 1]);
      row.push(Math.min(cost + 1, (row[at - 1] ?? Infinity) + 1, changing));
    }
  }
  return row.at(-1) ?? 0;
}

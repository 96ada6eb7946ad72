/** One item for each key: the last that has it, in the place of the first. */
export function uniqueBy<Item>(items: readonly Item[], keyFor: (item: Item) => unknown): Item[] {
  return [...new Map(items.map((item) => [keyFor(item), item])).values()];
}

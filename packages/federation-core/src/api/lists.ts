export const compareText = (a = "", b = "") => (a < b ? -1 : Number(a > b));

export const byName = (a: { name: string }, b: { name: string }) => compareText(a.name, b.name);

/** As `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyFor: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyFor(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** One item for each key: the last that has it, in the place of the first. */
export function uniqueBy<Item>(items: readonly Item[], keyFor: (item: Item) => unknown): Item[] {
  return [...new Map(items.map((item) => [keyFor(item), item])).values()];
}

/** The first item for each key. */
export function firstOfEach<Item>(items: readonly Item[], keyFor: (item: Item) => unknown): Item[] {
  return [...groupBy(items, keyFor).values()].flatMap((group) => group.slice(0, 1));
}

/** The first few, and how many more there are. */
export function listSome(names: readonly string[]): string {
  return names.slice(0, 5).join(", ") + (names.length > 5 ? ` and ${names.length - 5} more` : "");
}

/** The part of a map whose keys pass the test. */
export function pickKeys<Value>(map: Record<string, Value> | undefined, keeps: (key: string) => boolean) {
  return Object.fromEntries(Object.entries(map ?? {}).filter(([key]) => keeps(key)));
}

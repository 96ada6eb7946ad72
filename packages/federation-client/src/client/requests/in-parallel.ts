import pMap from "p-map";

/** Maps a few items at a time. After a failure it starts no more, and rejects once the running ones have ended. */
export function inParallel<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const started: Promise<Result>[] = [];
  const start = (item: Item, index: number) => (started[index] = work(item));
  return pMap(items, start, { concurrency: 16 }).finally(() => Promise.allSettled(started));
}

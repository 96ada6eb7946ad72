import { excessOf, withExcess } from "./excess.js";
import { heapSizeOf } from "./heap-size.js";
import { valueAt } from "../json/json.js";
import type { ObjectLike, Stored } from "../objects/objects.js";

export const largeObjectBytes = 256 * 1024;
/** kubectl's annotation repeats the whole object, so labels and annotations must shrink too. */
const [essentialKeysBytes, otherKeysBytes] = [32 * 1024, 2 * 1024];

type Entry = [key: string, value: string];

function smallestOf(entries: Entry[], maxBytes: number): Entry[] {
  let room = maxBytes;
  return entries
    .map((entry) => ({ entry, bytes: heapSizeOf(entry) }))
    .sort((a, b) => a.bytes - b.bytes)
    .filter(({ bytes }) => (room -= bytes) >= 0)
    .map(({ entry }) => entry);
}

function thinned(map: Record<string, string>, essentialKeys: RegExp): Record<string, string> {
  const entries = Object.entries(map);
  const essential = entries.filter(([key]) => essentialKeys.test(key));
  const others = entries.filter(([key]) => !essentialKeys.test(key));
  return Object.fromEntries([
    ...smallestOf(essential, essentialKeysBytes),
    ...smallestOf(others, otherKeysBytes),
  ]);
}

/** Keeps the metadata and the status, where they are small. With `essentialKeys`, few other keys stay. */
export function cutDown<T extends ObjectLike>(
  whole: Stored<T>,
  excess: string,
  essentialKeys?: RegExp,
): Stored<T> {
  const { apiVersion, kind } = whole;
  const { managedFields, ...fields } = whole.metadata;
  for (const name of ["labels", "annotations"] as const) {
    const map = fields[name];
    if (map && essentialKeys) fields[name] = thinned(map, essentialKeys);
  }
  const isSmall = (value: unknown) => value !== undefined && heapSizeOf(value) <= largeObjectBytes;
  const metadata = Object.fromEntries(Object.entries(fields).filter(([, value]) => isSmall(value)));
  const status = valueAt(whole, "status");
  return withExcess(
    { apiVersion, kind, metadata, ...(isSmall(status) && { status }) } as unknown as Stored<T>,
    excessOf(whole) ?? excess,
  );
}

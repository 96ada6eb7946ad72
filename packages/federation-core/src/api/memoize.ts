/** The map's value for the key. If there is none, `make` gives it one. */
export function entryIn<Key, Value>(
  map: Pick<Map<Key, Value>, "has" | "get"> & { set(key: Key, value: Value): unknown },
  key: Key,
  make: (key: Key) => Value,
): Value {
  if (!map.has(key)) map.set(key, make(key));
  return map.get(key) as Value;
}

/** Calls `compute` once for each key. */
export function memoize<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => entryIn(known, key, compute);
}

/**
 * Makes `value` use the parts of `model` that it equals, in place, and returns it. The copies of one object differ
 * little, so a hundred of them then take little more memory than their metadata.
 */
export function shareEqual<T>(value: T, model: unknown): T {
  if (typeof value !== "object" || typeof model !== "object" || value === null || model === null)
    return value === model ? (model as T) : value;
  if (value === model || Array.isArray(value) !== Array.isArray(model)) return value;
  const [fields, known] = [value as Record<string, unknown>, model as Record<string, unknown>];
  const keys = Object.keys(fields);
  let equal = 0;
  for (const key of keys)
    if (Object.hasOwn(known, key) && (fields[key] = shareEqual(fields[key], known[key])) === known[key])
      equal++;
  return equal === keys.length && equal === Object.keys(known).length ? (model as T) : value;
}

import { parseExactly, stringifyExactly } from "./json-exact.js";

export type JsonObject = Record<string, unknown>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A number long enough to pass 2^53. A match inside a string only costs time. */
const longNumber = /(?:^|[:,[])\s*-?\d{16}/;

/** Spelt out, this lets the engine skip ahead, and rules most text out ten times faster than `longNumber`. */
const sixteenDigits = new RegExp("\\d".repeat(16));

/** As `JSON.parse`, but integers beyond 2^53 become `bigint`. */
export function parseJson(text: string): unknown {
  return sixteenDigits.test(text) && longNumber.test(text) ? parseExactly(text) : JSON.parse(text);
}

/** As `JSON.stringify`, but a `bigint` is written as a number, and no value is too deep. */
export function stringifyJson(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(value, null, indent);
  } catch {
    return stringifyExactly(value, indent);
  }
}

/** A deep copy of JSON data, several times faster than `structuredClone`. */
export function cloneJson<T>(value: T): T {
  if (Array.isArray(value)) return value.map(cloneJson) as T;
  if (!isJsonObject(value)) return value;
  // A spread, unlike assignment to a new key, takes `__proto__` for an ordinary one.
  const copy: JsonObject = { ...value };
  for (const key of Object.keys(copy)) copy[key] = cloneJson(copy[key]);
  return copy as T;
}

/** Deep equality that ignores key order and `undefined` fields. */
export function jsonEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => jsonEqual(item, b[index]));
  }
  if (!isJsonObject(a) || !isJsonObject(b)) return false;
  const keysOf = (object: JsonObject) => Object.keys(object).filter((key) => object[key] !== undefined);
  const keys = keysOf(a);
  return (
    keys.length === keysOf(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && jsonEqual(a[key], b[key]))
  );
}

/** The value under a path of own keys, or `undefined` if any step is missing. */
export function valueAt(root: unknown, ...path: readonly string[]): unknown {
  return path.reduce(
    (node, key) => (isJsonObject(node) && Object.hasOwn(node, key) ? node[key] : undefined),
    root,
  );
}

/** The value that the text holds, or the text itself if it is not JSON. */
export function jsonOrText(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}

// zod or zod/mini would make a process that imports this package take nearly twice as long to start: see the
// benchmark's scenario `plumbing`.

/**
 * What an argument must be. `[shape]` is an array of that shape, and `[]` is any array. An object lists the fields that matter, and a `?`
 * at the end of a field's name lets the field be missing.
 */
export type Shape =
  | "string"
  | "number"
  | "boolean"
  | "function"
  | "AbortSignal"
  | readonly [Shape?]
  | { readonly [field: string]: Shape };

const isList = (shape: Shape): shape is readonly [Shape?] => Array.isArray(shape);

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Promise);

/** The value itself is never shown, since it could be a credential. */
function kindOf(value: unknown): string {
  if (value === undefined || value === null || Number.isNaN(value)) return String(value);
  if (Array.isArray(value)) return "an array";
  if (value instanceof Promise) return "a promise";
  return typeof value === "object" ? "an object" : `a ${typeof value}`;
}

/** `path` leads from the value that was checked to the part that is wrong. */
interface Mismatch {
  path: string;
  value: unknown;
  wanted: string;
}

const within = (step: string, mismatch: Mismatch): Mismatch => ({ ...mismatch, path: step + mismatch.path });

/** Callers are on hot paths, so no text is built unless something is wrong. */
function mismatchOf(value: unknown, shape: Shape): Mismatch | undefined {
  if (shape === "AbortSignal")
    return isObject(value) && "aborted" in value ? undefined : { path: "", value, wanted: "an AbortSignal" };
  if (typeof shape === "string")
    return typeof value === shape && !Number.isNaN(value)
      ? undefined
      : { path: "", value, wanted: `a ${shape}` };
  if (isList(shape))
    return Array.isArray(value) ? mismatchInItems(value, shape[0]) : { path: "", value, wanted: "an array" };
  return isObject(value) ? mismatchInFields(value, shape) : { path: "", value, wanted: "an object" };
}

function mismatchInItems(items: unknown[], shape: Shape | undefined) {
  for (let index = 0; shape && index < items.length; index++) {
    const mismatch = mismatchOf(items[index], shape);
    if (mismatch) return within(`[${index}]`, mismatch);
  }
  return undefined;
}

function mismatchInFields(values: Record<string, unknown>, shapes: Record<string, Shape>) {
  for (const key in shapes) {
    const isOptional = key.endsWith("?");
    const field = isOptional ? key.slice(0, -1) : key;
    const value = values[field];
    if (isOptional && (value === undefined || value === null)) continue;
    const mismatch = mismatchOf(value, shapes[key] as Shape);
    if (mismatch) return within(`.${field}`, mismatch);
  }
  return undefined;
}

/**
 * Throws a `TypeError` that names the first argument of the wrong type, for callers who have no type checker.
 * For example: `checkArguments({ ref, options }, { ref: { name: "string" }, "options?": {} })`.
 */
export function checkArguments(values: Record<string, unknown>, shapes: Record<string, Shape>): void {
  const mismatch = mismatchInFields(values, shapes);
  if (!mismatch) return;
  const { path, value, wanted } = mismatch;
  const advice = value instanceof Promise && wanted !== "a function" ? " Await it first." : "";
  throw new TypeError(
    `The argument "${path.slice(1)}" must be ${wanted}, but it is ${kindOf(value)}.${advice}`,
  );
}

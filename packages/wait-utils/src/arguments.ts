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

/** The value itself is never shown, since it could be a credential. */
function kindOf(value: unknown): string {
  if (value === undefined || value === null || Number.isNaN(value)) return String(value);
  if (Array.isArray(value)) return "an array";
  if (value instanceof Promise) return "a promise";
  return typeof value === "object" ? "an object" : `a ${typeof value}`;
}

function problemOf(name: string, value: unknown, shape: Shape): string | undefined {
  const mismatch = (wanted: string) =>
    `The argument "${name}" must be ${wanted}, but it is ${kindOf(value)}.` +
    (value instanceof Promise && shape !== "function" ? " Await it first." : "");

  if (shape === "AbortSignal")
    return kindOf(value) === "an object" && "aborted" in Object(value)
      ? undefined
      : mismatch("an AbortSignal");
  if (typeof shape === "string")
    return typeof value === shape && !Number.isNaN(value) ? undefined : mismatch(`a ${shape}`);
  if (isList(shape)) {
    if (!Array.isArray(value)) return mismatch("an array");
    const [each] = shape;
    return each && value.map((item, index) => problemOf(`${name}[${index}]`, item, each)).find(Boolean);
  }
  if (kindOf(value) !== "an object") return mismatch("an object");
  return problemInFields(`${name}.`, value as Record<string, unknown>, shape);
}

function problemInFields(prefix: string, values: Record<string, unknown>, shapes: Record<string, Shape>) {
  for (const [key, shape] of Object.entries(shapes)) {
    const isOptional = key.endsWith("?");
    const field = isOptional ? key.slice(0, -1) : key;
    const value = values[field];
    if (isOptional && (value === undefined || value === null)) continue;
    const problem = problemOf(prefix + field, value, shape);
    if (problem) return problem;
  }
  return undefined;
}

/**
 * Throws a `TypeError` that names the first argument of the wrong type, for callers who have no type checker.
 * For example: `checkArguments({ ref, options }, { ref: { name: "string" }, "options?": {} })`.
 */
export function checkArguments(values: Record<string, unknown>, shapes: Record<string, Shape>): void {
  const problem = problemInFields("", values, shapes);
  if (problem) throw new TypeError(problem);
}

/** A symbol survives a spread, and is never written as JSON. */
const excess = Symbol.for("fedkit.excess");

/**
 * Why an object arrived cut down to its `apiVersion`, `kind`, `metadata` and perhaps `status`, as a sentence that
 * quotes none of its values. `undefined` for a whole object. A spread keeps the mark, but `structuredClone` does not.
 */
export function excessOf(object: object): string | undefined {
  return (object as { [excess]?: string })[excess];
}

export function withExcess<T extends object>(object: T, sentence: string): T {
  return { ...object, [excess]: sentence };
}

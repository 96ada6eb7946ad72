/** The input can't be planned. The message names the field. */
export class RolloutInputError extends Error {
  override readonly name = "RolloutInputError";
}

export function check(isMet: boolean, field: string, wanted: string): void {
  if (!isMet) throw new RolloutInputError(`${field} must be ${wanted}`);
}

export const isObject = (value: unknown): boolean => typeof value === "object" && value !== null;

export function checkAtLeast(least: number, value: number | undefined, field: string): void {
  if (value === undefined) return;
  check(typeof value === "number", field, "a number");
  check(value >= least, field, `at least ${least}, not ${value}`);
}

export function checkNamed(items: readonly { name: string }[], field: string): void {
  const isNamed = (item: unknown) => isObject(item) && typeof (item as { name: unknown }).name === "string";
  check(Array.isArray(items) && items.every(isNamed), field, "a list of objects that each have a name");
}

export function checkDistinct(names: readonly string[], what: string): void {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name)) throw new RolloutInputError(`Two ${what} have the name "${name}"`);
    seen.add(name);
  }
}

import { InputError } from "../errors/errors.js";
import { isJsonObject, jsonEqual, valueAt } from "../json/json.js";
import type { Stored } from "../objects/objects.js";

function contains(whole: unknown, part: object): boolean {
  if (typeof whole !== "object" || whole === null) return false;
  return whole === part || Object.values(whole).some((value) => contains(value, part));
}

/** The object after an edit, which may either change its argument or return a new object. */
export async function edited<T>(stored: Stored<T>, edit: (object: Stored<T>) => unknown): Promise<Stored<T>> {
  const draft = structuredClone(stored);
  const result = await edit(draft);
  // An assignment such as `({ spec }) => (spec.placement = {})` returns a part of the draft.
  if (!isJsonObject(result) || contains(draft, result)) return draft;

  const { name, namespace, resourceVersion } = stored.metadata;
  if (valueAt(result, "metadata", "name") === name && (result.kind ?? stored.kind) === stored.kind) {
    const metadata = { ...(namespace && { namespace }), resourceVersion, ...(result.metadata as object) };
    return { ...result, metadata } as Stored<T>;
  }
  if (!jsonEqual(draft, stored)) return draft;
  throw new InputError(
    `The argument "edit" returned something other than ${stored.kind} "${name}". Return the whole object with its metadata, or change it in place.`,
  );
}

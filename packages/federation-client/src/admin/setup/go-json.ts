// Other projects' files are read by Go's encoding/json, so people spell their keys in every way that it accepts.
import { isJsonObject, valueAt } from "@fedkit/kube-client";
import type * as z from "@fedkit/federation-core/zod";

/** What a schema says under its `optional`, `nullable` and `transform`. */
function definitionOf(schema: unknown): unknown {
  const definition = (schema as z.ZodType | undefined)?.def;
  const inner = valueAt(definition, "innerType") ?? valueAt(definition, "in");
  return inner ? definitionOf(inner) : definition;
}

const folded = (key: string) => key.toLowerCase().toUpperCase();

/**
 * `value` with its fields named as in `schema`, whatever their case. Where two keys name one field, the later wins and
 * structs are merged. The keys of maps and of free-form values stay as they are.
 */
export function withKeysOf(schema: unknown, value: unknown, earlier?: unknown): unknown {
  const definition = definitionOf(schema);
  const [shape, element] = [valueAt(definition, "shape"), valueAt(definition, "element")];
  // Go leaves a string or a flag as it was.
  if (value === null && typeof earlier !== "object") return earlier ?? null;
  if (Array.isArray(value)) return value.map((item) => withKeysOf(element, item));
  if (!isJsonObject(value) || !isJsonObject(shape)) return value;
  const fields = new Map(Object.entries<unknown>(isJsonObject(earlier) ? earlier : {}));
  for (const [key, item] of Object.entries(value)) {
    const name = Object.keys(shape).find((field) => folded(field) === folded(key)) ?? key;
    fields.set(name, withKeysOf(valueAt(shape, name), item, fields.get(name)));
  }
  return Object.fromEntries(fields);
}

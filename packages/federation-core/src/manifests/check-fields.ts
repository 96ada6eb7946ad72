import { isJsonObject } from "@fedkit/kube-client/offline";
import type { FieldType } from "./known-kind.js";

type FieldFinding =
  | { fault: "wrongType"; path: string; expected: string; found: string; advice?: string | undefined }
  | { fault: "unknownField"; path: string; suggestion: string | undefined };

const isText = (value: unknown) => typeof value === "string";
const isNumber = (value: unknown) => typeof value === "number" || typeof value === "bigint";
const isWhole = (value: unknown) => typeof value === "bigint" || Number.isInteger(value);
const isInt32 = (value: unknown) => isWhole(value) && Number(value) >= -(2 ** 31) && Number(value) < 2 ** 31;

const rules: Record<FieldType["type"], { expected: string; accepts: (value: unknown) => boolean }> = {
  any: { expected: "anything", accepts: () => true },
  string: { expected: "text", accepts: isText },
  boolean: { expected: "true or false", accepts: (value) => typeof value === "boolean" },
  int32: { expected: "a whole number", accepts: isInt32 },
  integer: { expected: "a whole number", accepts: isWhole },
  number: { expected: "a number", accepts: isNumber },
  intOrString: { expected: "a whole number or text", accepts: (value) => isWhole(value) || isText(value) },
  quantity: { expected: "a quantity", accepts: (value) => isNumber(value) || isText(value) },
  list: { expected: "a list", accepts: Array.isArray },
  map: { expected: "a map", accepts: isJsonObject },
  struct: { expected: "a map", accepts: isJsonObject },
};

function describeValue(value: unknown, { type }: FieldType): string {
  if (isText(value)) return "text";
  if (typeof value === "boolean") return "a boolean";
  if (!isNumber(value)) return Array.isArray(value) ? "a list" : "a map";
  if (!isWhole(value)) return "a fraction";
  return type === "int32" ? "a number beyond 32 bits" : "a number";
}

function adviceFor(value: unknown, { type }: FieldType): string | undefined {
  if (type === "string" && typeof value !== "object") return "Put it in quotes.";
  if (!isText(value)) return undefined;
  const unquoted = /^(true|false)$/i.test(value)
    ? true
    : /^-?\d+(\.\d+)?$/.test(value)
      ? Number(value)
      : value;
  return rules[type].accepts(unquoted) ? "Remove its quotes." : undefined;
}

function pathTo(parent: string, key: string): string {
  if (!/^[\w$-]+$/.test(key)) return `${parent}[${JSON.stringify(key)}]`;
  return parent ? `${parent}.${key}` : key;
}

/** The places where `value` departs from `schema`. No finding holds a value. A server takes `null` for absent. */
export function* checkFields(value: unknown, schema: FieldType, path = ""): Generator<FieldFinding> {
  if (value === null || value === undefined) return;
  const { expected, accepts } = rules[schema.type];
  if (!accepts(value)) {
    const [found, advice] = [describeValue(value, schema), adviceFor(value, schema)];
    yield { fault: "wrongType", path, expected, found, advice };
  } else if (schema.type === "list") {
    for (const [index, item] of (value as unknown[]).entries())
      yield* checkFields(item, schema.items, `${path}[${index}]`);
  } else if (schema.type === "map") {
    for (const [key, item] of Object.entries(value))
      yield* checkFields(item, schema.values, pathTo(path, key));
  } else if (schema.type === "struct") {
    for (const [key, item] of Object.entries(value)) {
      const field = schema.fields.get(key);
      if (field) yield* checkFields(item, field, pathTo(path, key));
      else if (!schema.keepsUnknownFields && item !== undefined) {
        const suggestion = [...schema.fields.keys()].find((name) => name.toLowerCase() === key.toLowerCase());
        yield { fault: "unknownField", path: pathTo(path, key), suggestion };
      }
    }
  }
}

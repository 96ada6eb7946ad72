// Turns a JSON schema into a tree of its fields.
import { code, oneOf } from "./markdown.js";

/** Kubernetes defines the fields of a label selector, so the reference does not repeat them. */
const isSelector = ({ properties = {} }) => Object.keys(properties).join() === "matchLabels,matchExpressions";

const mapValuesOf = ({ additionalProperties: values }) => (values?.type ? values : undefined);

/** zod gives every integer the bounds of JavaScript's own integers. */
const realBound = (bound) => (Math.abs(bound) === Number.MAX_SAFE_INTEGER ? undefined : bound);

function rangeOf(least, most, unit = "") {
  if (least !== undefined && most !== undefined) return ` (${least} to ${most}${unit})`;
  if (least !== undefined) return ` (${least} or more${unit})`;
  return most === undefined ? "" : ` (up to ${most}${unit})`;
}

function typeOf(schema, patternNames) {
  const { type, format, pattern, items, anyOf } = schema;
  const nameOf = (inner) => typeOf(inner, patternNames);
  if (schema.enum) return oneOf(schema.enum.filter(Boolean).map(code));
  if (anyOf) return oneOf(anyOf.map(nameOf));
  if (isSelector(schema)) return "label selector";
  if (mapValuesOf(schema)) return `map of ${nameOf(mapValuesOf(schema))}`;
  if (type === "array")
    return `list of ${nameOf(items)}${rangeOf(schema.minItems, schema.maxItems, " items")}`;
  if (type === "integer") return `integer${rangeOf(realBound(schema.minimum), realBound(schema.maximum))}`;
  return patternNames.get(pattern) ?? { "date-time": "time", byte: "base64" }[format] ?? type ?? "any value";
}

/** The object that holds a field's own fields, which for a list or a map is each of its entries. */
function contentsOf(schema, path) {
  if (schema.items) return contentsOf(schema.items, `${path}[]`);
  return mapValuesOf(schema) ? contentsOf(mapValuesOf(schema), `${path}.NAME`) : { schema, path };
}

/** Returns each field as `{ name, path, type, description, isRequired, fields }`. */
export function fieldsOf(parent, patternNames, parentPath = "") {
  if (isSelector(parent)) return [];
  return Object.entries(parent.properties ?? {}).map(([name, schema]) => {
    const path = parentPath ? `${parentPath}.${name}` : name;
    const contents = contentsOf(schema, path);
    return {
      name,
      path,
      type: typeOf(schema, patternNames),
      description: schema.description,
      isRequired: parent.required?.includes(name) ?? false,
      fields: fieldsOf(contents.schema, patternNames, contents.path),
    };
  });
}

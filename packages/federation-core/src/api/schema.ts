import { InputError, type JsonSchema, type ObjectMeta } from "@fedkit/kube-client/offline";
import * as z from "zod";
import { durationPattern } from "./duration.js";

/** The type of a whole object, given the schema of its own fields. */
export type ObjectOf<Fields extends z.ZodType> = z.infer<Fields> & {
  apiVersion?: string;
  kind?: string;
  metadata: ObjectMeta;
};

/** An optional field that KubeFed's own CRDs lack. */
export function ours<Schema extends z.ZodType>(schema: Schema, description: string) {
  return schema.optional().describe(`${description} (fedkit only)`);
}

/** CEL rules for the API server, by the message that each gives. */
export function celRules(rules: Record<string, string>) {
  return { "x-kubernetes-validations": Object.entries(rules).map(([message, rule]) => ({ message, rule })) };
}

/** A list in which no two `items`, such as "stages", have the same name. */
export function withDistinctNames<List extends z.ZodType<{ name: string }[] | undefined>>(
  list: List,
  items: string,
  description: string,
) {
  const message = `two ${items} have the same name`;
  return list
    .refine((all) => !all || new Set(all.map(({ name }) => name)).size === all.length, message)
    .meta({ description, ...celRules({ [message]: "self.all(a, self.exists_one(b, a.name == b.name))" }) });
}

export const keepsUnknownFields = { "x-kubernetes-preserve-unknown-fields": true };
export const anyObject = z.record(z.string(), z.unknown()).meta(keepsUnknownFields);
export const int32 = z.int().meta({ format: "int32" });
export const int64 = z.int().meta({ format: "int64" });
export const dateTime = z.string().meta({ format: "date-time" });
export const toggle = z.enum(["Enabled", "Disabled"]);
export const scope = z.enum(["Cluster", "Namespaced"]);
export const updateStrategy = z.enum(["Replace", "ServerSideApply"]);
export type UpdateStrategy = z.infer<typeof updateStrategy>;
export type Scope = z.infer<typeof scope>;

/** Refuses a field that it does not know. In a CRD it keeps that field, so that the controller can name it. */
export const strict = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.strictObject(shape).meta(keepsUnknownFields);

export const strictSelector = strict({
  matchLabels: z.record(z.string(), z.string()).optional(),
  matchExpressions: z
    .array(
      strict({
        key: z.string(),
        operator: z.enum(["In", "NotIn", "Exists", "DoesNotExist"]),
        values: z.array(z.string()).optional(),
      }),
    )
    .optional(),
});

const needsUnit = "must be a duration with a unit, such as 10m";
export const durationText = z.string(needsUnit).max(32).regex(durationPattern, needsUnit);

const label = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
const subdomain = `${label}(\\.${label})*`;
const lowerCaseName = (longest: number, pattern: string, marks: string) =>
  z
    .string()
    .max(longest)
    .regex(RegExp(`^${pattern}$`), `must be lower-case letters, digits and ${marks}`);
export const dnsLabel = lowerCaseName(63, label, '"-"');
export const dnsSubdomain = lowerCaseName(253, subdomain, '"-" or "."');
export const apiGroup = lowerCaseName(253, `(${subdomain})?`, '"-" or "."');

/** The structural schema that a CRD takes. */
export function toOpenApi(schema: z.ZodType): JsonSchema {
  const converted = z.toJSONSchema(schema, {
    target: "openapi-3.0",
    io: "input",
    override({ jsonSchema: node }) {
      if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
      if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
      if (node["x-kubernetes-preserve-unknown-fields"]) delete node.additionalProperties;
      delete node.propertyNames;
      // The server drops an empty map, and the stored CRD would then never equal ours.
      if (node.properties && Object.keys(node.properties).length === 0) delete node.properties;
    },
  });
  return { ...converted } as JsonSchema;
}

/** Throws an `InputError` that names each wrong field of `what`. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  what: string,
): z.infer<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) =>
    [path.join("."), message].filter(Boolean).join(": "),
  );
  throw new InputError(`${what} is not valid: ${problems.join("; ")}.`);
}

export const selector = z.object({
  matchLabels: z.record(z.string(), z.string()).optional(),
  matchExpressions: z
    .array(z.object({ key: z.string(), operator: z.string(), values: z.array(z.string()).optional() }))
    .optional(),
});

/** A field that may be absent or null, and is `undefined` in both cases. */
export const orAbsent = <Schema extends z.ZodType>(schema: Schema) =>
  schema.nullish().transform((value) => value ?? undefined);

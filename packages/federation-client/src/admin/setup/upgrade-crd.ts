import { uniqueBy } from "@fedkit/federation-core/api";
import type { CrdVersion, CustomResourceDefinition, JsonSchema } from "@fedkit/kube-client";

/** The stored items in their order, each replaced by ours of the same key, then the rest of ours. */
function union<T>(
  stored: readonly T[] = [],
  ours: readonly T[] = [],
  keyOf: (item: T) => unknown,
): T[] | undefined {
  const items = uniqueBy([...stored, ...ours], keyOf);
  return items.length > 0 ? items : undefined;
}

function mergeSchema(stored: JsonSchema | undefined, ours: JsonSchema): JsonSchema {
  if (!stored) return ours;
  const rulesOf = (schema: JsonSchema) =>
    schema["x-kubernetes-validations"] as { message?: string; rule: string }[] | undefined;
  const merged: JsonSchema = {
    ...stored,
    ...ours,
    required: stored.required,
    description: stored.description ?? ours.description,
    "x-kubernetes-validations": union(rulesOf(stored), rulesOf(ours), ({ message, rule }) => message ?? rule),
  };
  if (ours.properties) {
    const fields = Object.entries(ours.properties).map(
      ([name, field]) => [name, mergeSchema(stored.properties?.[name], field)] as const,
    );
    merged.properties = { ...stored.properties, ...Object.fromEntries(fields) };
  }
  if (ours.items) merged.items = mergeSchema(stored.items, ours.items);
  if (typeof ours.additionalProperties === "object" && typeof stored.additionalProperties === "object") {
    merged.additionalProperties = mergeSchema(stored.additionalProperties, ours.additionalProperties);
  }
  return merged;
}

function mergeVersion(stored: CrdVersion, ours: CrdVersion): CrdVersion {
  return {
    ...stored,
    schema: ours.schema && {
      openAPIV3Schema: mergeSchema(stored.schema?.openAPIV3Schema, ours.schema.openAPIV3Schema),
    },
    subresources: ours.subresources ? { ...ours.subresources, ...stored.subresources } : stored.subresources,
    additionalPrinterColumns: union(
      stored.additionalPrinterColumns,
      ours.additionalPrinterColumns,
      ({ name }) => name,
    ),
  };
}

/** The stored CRD with our fields, rules, subresources and columns added. Nothing is taken away. */
export function upgradeCrd(
  stored: CustomResourceDefinition,
  ours: CustomResourceDefinition,
): CustomResourceDefinition {
  const ourVersions = ours.spec.versions.map((version) => {
    const existing = stored.spec.versions.find(({ name }) => name === version.name);
    return existing ? mergeVersion(existing, version) : { ...version, storage: false };
  });
  const versions = union(stored.spec.versions, ourVersions, ({ name }) => name) ?? [];
  const shortNames = union(stored.spec.names.shortNames, ours.spec.names.shortNames, String);
  return { ...stored, spec: { ...stored.spec, names: { ...stored.spec.names, shortNames }, versions } };
}

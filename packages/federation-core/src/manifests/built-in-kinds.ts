import { parseApiVersion, type ResourceType } from "@fedkit/kube-client/offline";
import { bareType } from "../api/resource-types.js";
import table from "./built-in-kinds.json" with { type: "json" };
import { scalarTypes, type FieldType, type KnownKind } from "./known-kind.js";

/** The Kubernetes release that the table was made from, such as `1.34`. */
export const builtInRelease: string = table.kubernetes;

const structs: Partial<Record<string, string>> = table.structs;
const parsedStructs = new Map<string, FieldType>();

const pairsIn = (entries: string[]) => entries.map((entry) => entry.split(":") as [string, string]);

/** Reads the table's notation: a scalar, `[]T` for a list, `{}T` for a map, or the name of a struct. */
export function builtInFieldType(notation: string): FieldType {
  if (notation.startsWith("[]")) return { type: "list", items: builtInFieldType(notation.slice(2)) };
  if (notation.startsWith("{}")) return { type: "map", values: builtInFieldType(notation.slice(2)) };
  const text = structs[notation];
  if (text === undefined) return { type: scalarTypes.find((type) => type === notation) ?? "any" };
  const parsed = parsedStructs.get(notation);
  if (parsed) return parsed;

  const fields = new Map<string, FieldType>();
  const struct = { type: "struct", fields, keepsUnknownFields: false } as const;
  // Stored before its fields are read, since they may lead back to it.
  parsedStructs.set(notation, struct);
  for (const [name, type] of pairsIn(text.split(" "))) fields.set(name, builtInFieldType(type));
  return struct;
}

/** Every kind of that release, alpha and beta ones included. The core group comes first. */
export const builtInKinds: readonly KnownKind[] = table.kinds.map((entry) => {
  const structsByVersion = new Map(pairsIn(entry.versions));
  return {
    ...entry,
    versions: [...structsByVersion.keys()],
    schemaOf(version) {
      const struct = structsByVersion.get(version);
      return struct === undefined ? undefined : builtInFieldType(struct);
    },
  };
});

/** The type of one of Kubernetes's own kinds. Any version is accepted, since all share a plural and a scope. */
export function builtInTypeOf(apiVersion: string, kind: string): ResourceType | undefined {
  const { group, version } = parseApiVersion(apiVersion) ?? {};
  const known = builtInKinds.find((each) => each.group === group && each.kind === kind);
  return known && version ? bareType({ ...known, version }) : undefined;
}

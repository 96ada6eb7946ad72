import type { ResourceType } from "@fedkit/kube-client/offline";

export const scalarTypes = [
  "any",
  "string",
  "boolean",
  "int32",
  "integer",
  "number",
  "intOrString",
  "quantity",
] as const;

/** What an API server accepts in a field. A struct may contain itself. */
export type FieldType =
  | { type: (typeof scalarTypes)[number] }
  | { type: "list"; items: FieldType }
  | { type: "map"; values: FieldType }
  | { type: "struct"; fields: ReadonlyMap<string, FieldType>; keepsUnknownFields: boolean };

/** A kind that is known without a server: one of Kubernetes's own, or one that a CRD describes. */
export interface KnownKind extends Omit<ResourceType, "version"> {
  shortNames: readonly string[];
  /** The served versions, with the preferred one first. */
  versions: readonly string[];
  /** Whether it has every verb that propagation needs. */
  isFederable: boolean;
  /** The type of a whole object, or `undefined` if the version is not served. */
  schemaOf(version: string): FieldType | undefined;
}

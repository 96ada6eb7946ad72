// Lists what may be shown of a Secret. A list of what may not would miss a misspelt or misindented field.
import { serverSetMetadata } from "../api/metadata.js";

/** kubectl's annotation repeats the whole object. */
export const lastApplied = "kubectl.kubernetes.io/last-applied-configuration";

/** Annotations are not among them: tools record whole objects there, old values included, in any encoding. */
const metadataFields = new Set([
  "name",
  "generateName",
  "namespace",
  "labels",
  "finalizers",
  "ownerReferences",
  ...serverSetMetadata,
]);

export const isPublicField = (field: string, value: unknown): boolean =>
  ["apiVersion", "kind", "type"].includes(field) && typeof value === "string";

export const isPublicMetadata = (field: string): boolean => metadataFields.has(field);

/** fedkit's and KubeFed's own annotations hold names and settings. */
export const isPublicAnnotation = (key: string): boolean => /^(fedkit|kubefed)\.io\//.test(key);

import type { KubeObject, ObjectMeta } from "@fedkit/kube-client/offline";
import type * as z from "zod";

export function noteOn(object: { metadata: ObjectMeta } | undefined, key: string): string | undefined {
  return object?.metadata.annotations?.[key];
}

/** The JSON in an annotation. `undefined` if it is missing or does not fit the schema. */
export function readNote<Schema extends z.ZodType>(
  object: { metadata: ObjectMeta },
  key: string,
  schema: Schema,
): z.infer<Schema> | undefined {
  const text = noteOn(object, key);
  try {
    return text === undefined ? undefined : schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** Sets annotations, and removes those given as `undefined`. If nothing changes, it is the same object. */
export function withNotes<T extends { metadata: ObjectMeta }>(
  object: T,
  notes: Record<string, string | undefined>,
): T {
  if (Object.entries(notes).every(([key, value]) => noteOn(object, key) === value)) return object;
  const kept = Object.entries({ ...object.metadata.annotations, ...notes }).filter(
    ([, value]) => value !== undefined,
  );
  return { ...object, metadata: { ...object.metadata, annotations: Object.fromEntries(kept) } };
}

export function annotated<T extends KubeObject>(object: T, marks: Record<string, string>): T {
  return {
    ...object,
    metadata: { ...object.metadata, annotations: { ...object.metadata.annotations, ...marks } },
  };
}

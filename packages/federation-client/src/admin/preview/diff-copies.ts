import {
  isPublicField,
  isPublicMetadata,
  lastApplied,
  rulesFor,
  withoutServerFields,
} from "@fedkit/federation-core/render";
import {
  formatYaml,
  isJsonObject,
  jsonEqual,
  valueAt,
  type JsonObject,
  type KubeObject,
  type ResourceType,
} from "@fedkit/kube-client";
import { structuredPatch } from "diff/lib/patch/create.js";

/** Without what servers and we keep for ourselves. kubectl's annotation repeats the object, a Secret's data included. */
function shown({ status, metadata, ...body }: KubeObject): JsonObject {
  const { annotations, ...rest } = withoutServerFields(metadata);
  const kept = Object.entries(annotations ?? {}).filter(
    ([key]) => key !== lastApplied && !key.startsWith("fedkit.io/"),
  );
  // The entries of a misindented string or list would spell it out.
  const malformed = !isJsonObject(annotations ?? {}) && { annotations };
  return {
    ...body,
    metadata: { ...rest, ...(kept.length > 0 && { annotations: Object.fromEntries(kept) }), ...malformed },
  };
}

function mapFields(object: JsonObject, change: (key: string, value: unknown) => unknown): JsonObject {
  const given = Object.entries(object).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([key, value]) => [key, change(key, value)]));
}

/** A value that differs from the other object's is marked with `side`, so that the diff shows the change. */
function masked(object: JsonObject, other: JsonObject, maps: readonly string[], side: string): JsonObject {
  const mask = (value: unknown, counterpart: unknown) =>
    counterpart === undefined || jsonEqual(value, counterpart) ? "***" : `*** (${side})`;
  return mapFields(object, (field, value) => {
    if (isPublicField(field, value)) return value;
    const isMetadata = field === "metadata";
    if (!isJsonObject(value) || !(isMetadata || maps.includes(field)))
      return mask(value, valueAt(other, field));
    return mapFields(value, (key, item) => {
      if (isMetadata && isPublicMetadata(key)) return item;
      if (!isMetadata || key !== "annotations" || !isJsonObject(item))
        return mask(item, valueAt(other, field, key));
      return mapFields(item, (name, text) => mask(text, valueAt(other, field, key, name)));
    });
  });
}

/** The lines of a unified diff, with secret values masked. Empty if the two are the same. */
export function diffCopies(
  type: Pick<ResourceType, "kind" | "group">,
  before: KubeObject | undefined,
  after: KubeObject,
): string[] {
  const { secretMaps } = rulesFor(type);
  const [old, next] = [before && shown(before), shown(after)];
  if (jsonEqual(old, next)) return [];
  const textOf = (object: JsonObject, other: JsonObject | undefined, side: string) =>
    formatYaml(secretMaps ? masked(object, other ?? {}, secretMaps, side) : object);
  const oldText = old ? textOf(old, next, "before") : "";
  const newText = textOf(next, old, "after");
  const patch = structuredPatch("", "", oldText, newText, "", "", { context: 3, maxEditLength: 5000 });
  if (!patch) return ["@@ too many changes to show @@"];
  return patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines,
  ]);
}

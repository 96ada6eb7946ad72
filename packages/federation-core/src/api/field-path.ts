import { isJsonObject, valueAt, type JsonObject } from "@fedkit/kube-client/offline";
import { RenderError } from "./failure.js";

/** The way to a field. A step is a key, or picks the item of that name from a list. */
export type FieldPath = readonly (string | { name: string })[];

export function itemsAt(root: unknown, ...path: string[]): JsonObject[] {
  const list = valueAt(root, ...path);
  return Array.isArray(list) ? list.filter(isJsonObject) : [];
}

export function fieldAt(root: unknown, path: FieldPath): unknown {
  return path.reduce<unknown>(
    (node, step) =>
      typeof step === "string" ? valueAt(node, step) : itemsAt(node).find(({ name }) => name === step.name),
    root,
  );
}

/** Creates missing parents, but no list item. Throws a `RenderError` if something else is in the way. */
export function setField(root: JsonObject, path: FieldPath, value: unknown): void {
  const [parentPath, key] = [path.slice(0, -1), path.at(-1)];
  if (typeof key !== "string") return;
  if ((fieldAt(root, parentPath) ?? undefined) === undefined) setField(root, parentPath, {});
  const parent = fieldAt(root, parentPath);
  if (isJsonObject(parent)) parent[key] = structuredClone(value);
  else if (parent !== undefined) {
    const named = parentPath.map((step) => (typeof step === "string" ? step : step.name)).join(".");
    throw new RenderError("FieldRetentionFailed", `The template's ${named} is not an object`);
  }
}

export function removeField(root: JsonObject, path: FieldPath): void {
  const [parent, key] = [fieldAt(root, path.slice(0, -1)), path.at(-1)];
  if (isJsonObject(parent) && typeof key === "string") Reflect.deleteProperty(parent, key);
}

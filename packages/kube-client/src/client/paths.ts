import { InputError } from "../errors/errors.js";
import type { ResourceType } from "../objects/objects.js";

/** Escaping is not enough: an API server decodes a path before it splits it. */
function segment(text: string): string {
  if (text === "" || text === "." || text === ".." || /[/%]/.test(text)) {
    throw new InputError(`${JSON.stringify(text)} can't be a Kubernetes name`);
  }
  return encodeURIComponent(text);
}

export function groupVersionPath({ group, version }: { group: string; version: string }): string {
  return group ? `/apis/${segment(group)}/${segment(version)}` : `/api/${segment(version)}`;
}

/** With no namespace, a namespaced type's path covers every namespace. */
export function collectionPath(type: ResourceType, namespace: string | undefined): string {
  const scope = type.namespaced && namespace !== undefined ? `/namespaces/${segment(namespace)}` : "";
  return `${groupVersionPath(type)}${scope}/${segment(type.plural)}`;
}

export function objectPath(
  type: ResourceType,
  { namespace, name }: { namespace?: string | undefined; name?: string | undefined },
  subresource?: string,
): string {
  if (type.namespaced && !namespace) throw new InputError(`${type.kind} "${name ?? ""}" needs a namespace`);
  return `${collectionPath(type, namespace)}/${segment(name ?? "")}${subresource ? `/${segment(subresource)}` : ""}`;
}

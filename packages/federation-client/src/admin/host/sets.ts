import {
  annotationOf,
  dnsLabel,
  fleetApps,
  kubefedTypes,
  setLabel,
  validate,
} from "@fedkit/federation-core/api";
import { keyOf, type KubeObject, type ResourceType, type Stored } from "@fedkit/kube-client";
import { inParallel } from "../../client/requests/in-parallel.js";
import { managedNamespace } from "./admin-client.js";
import type { Host } from "./host.js";
import { listVisible } from "./visible-objects.js";

/** A set belongs to the namespace that it was applied in, so that staging and production can share a name. */
export interface SetName {
  name: string;
  namespace: string;
}

export function setNamedIn({ name, namespace = "default" }: Partial<SetName>): SetName | undefined {
  return name === undefined
    ? undefined
    : { name: validate(dnsLabel, name, `The set name "${name}"`), namespace };
}

/** The set that made the object, as `namespace/name`. A hand-made clone has another name, and is in none. */
export function setOf(object: KubeObject): string | undefined {
  const madeBy = annotationOf(object, "madeBy");
  return madeBy?.object === keyOf({ name: "", ...object.metadata }) ? madeBy.set : undefined;
}

export const isInSet = (object: KubeObject, set: SetName) => setOf(object) === keyOf(set);

export const outsideIsHidden = ({ namespace }: SetName) =>
  `You may not list every namespace, so the set's objects outside "${namespace}" are left out.`;
export const typeIsHidden = ({ plural }: ResourceType) => `You may not list ${plural}, so they are left out.`;

/** The set's federated objects, preferences and apps, in any namespace. What the user may not list adds to `warnings`. */
export async function membersOf(
  { federation, catalog, settings }: Host,
  set: SetName,
  warnings: string[],
): Promise<{ type: ResourceType; stored: Stored }[]> {
  const { signal } = federation;
  const namespace = managedNamespace(federation, settings.scope);
  const selection = { namespace, own: [set.namespace], labelSelector: `${setLabel}=${set.name}`, signal };
  const types = [
    kubefedTypes.preferences,
    fleetApps,
    ...catalog.enabled.map(({ federated }) => federated),
  ].filter(({ namespaced }) => namespaced || !namespace);
  const gaps = new Set<string>();
  const lists = await inParallel(types, async (type) => {
    const { objects, hidden } = await listVisible(federation.host, type, selection);
    // Someone who may not list apps has made none.
    if (hidden && type !== fleetApps) gaps.add(hidden === "all" ? typeIsHidden(type) : outsideIsHidden(set));
    return objects.filter((stored) => isInSet(stored, set)).map((stored) => ({ type, stored }));
  });
  warnings.push(...[...gaps].sort());
  return lists.flat();
}

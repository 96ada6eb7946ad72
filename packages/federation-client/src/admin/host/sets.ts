import {
  annotations,
  dnsLabel,
  fleetApps,
  kubefedTypes,
  setLabel,
  validate,
} from "@fedkit/federation-core/api";
import { keyOf, type KubeObject, type ResourceType, type Stored } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import type { Host } from "./host.js";
import { inParallel } from "../../client/requests/in-parallel.js";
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

/** It names the object too, so that a hand-made clone is not taken for a member. */
export const setMarkOf = (set: SetName, { metadata: { namespace, name = "" } }: KubeObject) =>
  `${keyOf(set)} ${keyOf({ namespace, name })}`;

export const isInSet = (object: KubeObject, set: SetName) =>
  object.metadata.annotations?.[annotations.madeBy] === setMarkOf(set, object);

/** The set that made the object, as `namespace/name`. */
export function setOf(object: KubeObject): string | undefined {
  const [set, key] = object.metadata.annotations?.[annotations.madeBy]?.split(" ") ?? [];
  return key === keyOf({ name: "", ...object.metadata }) ? set : undefined;
}

export const outsideIsHidden = ({ namespace }: SetName) =>
  `You may not list every namespace, so the set's objects outside "${namespace}" are left out.`;
export const typeIsHidden = ({ plural }: ResourceType) => `You may not list ${plural}, so they are left out.`;

/** The set's federated objects, preferences and apps, in any namespace. What the user may not list adds to `warnings`. */
export async function membersOf(
  { federation, catalog, settings }: Host,
  set: SetName,
  warnings: string[],
  { signal }: Cancellable,
): Promise<{ type: ResourceType; stored: Stored }[]> {
  const namespace = settings.scope === "Namespaced" ? federation.systemNamespace : undefined;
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

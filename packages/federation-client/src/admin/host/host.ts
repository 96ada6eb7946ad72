import { dnsLabel, kubefedTypes, validate, type Settings } from "@fedkit/federation-core/api";
import { belongsToHost } from "@fedkit/federation-core/manifests";
import { InputError, type KubeObject, type ResourceType } from "@fedkit/kube-client";
import type { AdminClient } from "./admin-client.js";
import { Catalog } from "./catalog.js";
import type { Edit } from "./edit.js";
import { visibleSettings } from "./hidden-fleet.js";

/** What a host is set to do, and which types it has. */
export interface Host {
  federation: AdminClient;
  settings: Settings;
  catalog: Catalog;
  /** Marks settings that are only assumed, since the user may not read them. */
  isHidden: boolean;
}

export const isControlPlanes = ({ group }: ResourceType) => group === kubefedTypes.clusters.group;

export async function readHost(
  federation: AdminClient,
  manifests: readonly KubeObject[] = [],
): Promise<Host> {
  const visible = await visibleSettings(federation, { signal: federation.signal });
  return { federation, ...visible, catalog: await Catalog.read(federation, manifests) };
}

/** The object with its namespace, if its type has one. Throws an `InputError` for a type that the host lacks. */
export function locate({ federation, catalog }: Host, source: KubeObject, usual = "default"): KubeObject {
  const { kind = "", metadata } = source;
  const type = catalog.typeOf(source);
  const home = kind === "FederatedNamespace" ? metadata.name : usual;
  const fallback = isControlPlanes(type) ? federation.systemNamespace : home;
  const namespace = type.namespaced ? [metadata.namespace, fallback].find(Boolean) : undefined;
  if (namespace) validate(dnsLabel, namespace, `Namespace "${namespace}"`);
  const isFederated = belongsToHost(source) && kind.startsWith("Federated") && !isControlPlanes(type);
  if (isFederated && !catalog.federatedTypeOf(source))
    throw new InputError(`${kind} is not enabled. Run "fedkit enable" for its type.`);
  return { ...source, metadata: { ...metadata, namespace } };
}

/** A host, and what is about to change on it. */
export interface EditedHost extends Host {
  edits: Edit[];
}

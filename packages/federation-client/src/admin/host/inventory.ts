import {
  resolveTypeConfig,
  type FederatedObject,
  type FederatedType,
  type ReplicaSchedulingPreference,
  type SchedulingPaths,
  type Settings,
} from "@fedkit/federation-core/api";
import { schedulingPathsOf } from "@fedkit/federation-core/scheduling";
import { keyOf, unlessNotFound, type Stored } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import { managedNamespace, type AdminClient } from "./admin-client.js";

export interface InventoryItem {
  object: Stored<FederatedObject>;
  type: FederatedType;
  /** Present if a preference governs the object. */
  scheduled?: { preference: Stored<ReplicaSchedulingPreference>; paths: SchedulingPaths } | undefined;
}

/** The federated objects of every type that this control plane has a type config for. */
export async function takeInventory(
  federation: AdminClient,
  { scope, scheduler }: Settings,
  { signal = federation.signal, onlySchedulable = false }: Cancellable & { onlySchedulable?: boolean } = {},
): Promise<InventoryItem[]> {
  const { systemNamespace } = federation;
  const selection = { namespace: managedNamespace(federation, scope), signal };
  const preferences = scheduler.enabled ? await federation.preferences.list(selection) : [];
  const byTarget = new Map(
    preferences.map((each) => [`${each.spec?.targetKind ?? ""} ${keyOf(each.metadata)}`, each]),
  );

  const items: InventoryItem[] = [];
  for (const config of await federation.typeConfigs.list({ namespace: systemNamespace, signal })) {
    const type = resolveTypeConfig(config);
    const paths = schedulingPathsOf(config, scheduler.mode);
    if ((onlySchedulable && !paths) || (scope === "Namespaced" && !type.target.namespaced)) continue;
    for (const object of (await unlessNotFound(federation.resource(type).list(selection))) ?? []) {
      const preference = byTarget.get(`${object.kind} ${keyOf(object.metadata)}`);
      const isScheduled = preference && paths && !object.metadata.deletionTimestamp;
      items.push({ object, type, scheduled: isScheduled ? { preference, paths } : undefined });
    }
  }
  return items;
}

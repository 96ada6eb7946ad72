import {
  resolveTypeConfig,
  type FederatedObject,
  type FederatedType,
  type ReplicaSchedulingPreference,
  type SchedulingPaths,
  type Settings,
} from "@fedkit/federation-core/api";
import { schedulingPathsOf } from "@fedkit/federation-core/scheduling";
import {
  keyOf,
  unlessNotFound,
  type KubeClient,
  type KubeObject,
  type ListOptions,
  type ObjectLike,
  type Stored,
} from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import { inParallel } from "../../client/requests/in-parallel.js";
import { allowManyListeners } from "../../client/requests/listener-limit.js";
import { managedNamespace, type AdminClient } from "./admin-client.js";
import type { Found } from "./selection.js";

export interface InventoryItem extends Found {
  /** Present if a preference governs the object. */
  scheduled?: { preference: Stored<ReplicaSchedulingPreference>; paths: SchedulingPaths } | undefined;
}

/**
 * The federated objects of these types, or their copies. A type that is not served has none, and a namespace has none
 * of a type whose copies are cluster-scoped.
 */
export async function listAcross<T extends ObjectLike = KubeObject>(
  client: KubeClient,
  types: readonly FederatedType[],
  side: "federated" | "target",
  selection: ListOptions,
): Promise<{ type: FederatedType; object: Stored<T> }[]> {
  allowManyListeners(selection.signal);
  const possible = types.filter(({ target }) => target.namespaced || !selection.namespace);
  const lists = await inParallel(possible, async (type) => {
    const objects = (await unlessNotFound(client.resource<T>(type[side]).list(selection))) ?? [];
    return objects.map((object) => ({ type, object }));
  });
  return lists.flat();
}

/** The federated objects of every type that this control plane has a type config for. */
export async function takeInventory(
  federation: AdminClient,
  { scope, scheduler }: Settings,
  { signal = federation.signal, onlySchedulable = false }: Cancellable & { onlySchedulable?: boolean } = {},
): Promise<InventoryItem[]> {
  const { host, typeConfigs, systemNamespace } = federation;
  const selection = { namespace: managedNamespace(federation, scope), signal };
  const preferences = scheduler.enabled ? await federation.preferences.list(selection) : [];
  const byTarget = new Map(
    preferences.map((each) => [`${each.spec?.targetKind ?? ""} ${keyOf(each.metadata)}`, each]),
  );

  const configs = await typeConfigs.list({ namespace: systemNamespace, signal });
  const pathsByType = new Map(
    configs.map((config) => [resolveTypeConfig(config), schedulingPathsOf(config, scheduler.mode)]),
  );
  const types = [...pathsByType.keys()].filter((type) => !onlySchedulable || pathsByType.get(type));

  return (await listAcross<FederatedObject>(host, types, "federated", selection)).map(({ type, object }) => {
    const preference = byTarget.get(`${object.kind} ${keyOf(object.metadata)}`);
    const paths = pathsByType.get(type);
    const isScheduled = preference && paths && !object.metadata.deletionTimestamp;
    return { object, type, scheduled: isScheduled ? { preference, paths } : undefined };
  });
}

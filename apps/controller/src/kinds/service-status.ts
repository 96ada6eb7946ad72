import type { FederatedServiceStatus } from "@fedkit/federation-core/api";
import { isJsonObject, type ResourceType } from "@fedkit/kube-client";
import type { KindParts } from "../fleet/kind-hooks.js";
import { watchedNamespace } from "../runtime/context.js";
import { startQueue } from "../runtime/queue.js";
import { Watch } from "../runtime/watch.js";

/** Keeps a FederatedServiceStatus beside each FederatedService, with an entry for each ready member. */
export async function keepServiceStatus(
  { tasks, context, caches }: KindParts,
  statusType: ResourceType,
): Promise<void> {
  const resource = context.federation.host.resource<FederatedServiceStatus>(statusType);
  const statuses = new Watch(tasks, context, resource, { namespace: watchedNamespace(context) });
  context.hostReads.expect(tasks, statuses);
  await Promise.all([statuses.listed(), caches.objects.listed()]);

  async function reconcile(key: string) {
    const service = caches.objects.get(key);
    if (!service || service.metadata.deletionTimestamp) return;
    const stored = statuses.get(key);
    const entries = caches.copies
      .clusters()
      .sort()
      .flatMap((clusterName) => {
        if (!caches.copies.cacheIn(clusterName)?.synced) {
          return stored?.clusterStatus?.filter((entry) => entry.clusterName === clusterName) ?? [];
        }
        const status = caches.copies.get(clusterName, key)?.status;
        return [{ clusterName, status: isJsonObject(status) ? status : {} }];
      });

    const { apiVersion, kind } = service;
    const { name, namespace, uid } = service.metadata;
    const metadata = {
      ...stored?.metadata,
      name,
      namespace,
      ownerReferences: [{ apiVersion, kind, name, uid }],
    };
    const wanted = { ...stored, metadata, clusterStatus: entries.length > 0 ? entries : undefined };
    // Where the CRD prunes a field, the write changes nothing and so causes no further event.
    await statuses.store(wanted, stored, tasks);
  }

  const name = statusType.kind.toLowerCase();
  const queue = startQueue(tasks, context, {
    name,
    concurrency: () => context.settings.current.statusConcurrency,
    handle: reconcile,
  });
  const addAll = () => caches.objects.objects.forEach((_, key) => queue.add(key));
  for (const topic of [caches.objects.changes, statuses.changes, caches.copies.changes]) {
    topic.subscribe(tasks, ({ key }: { key: string }) => queue.add(key));
  }
  caches.copies.stateChanges.subscribe(tasks, addAll);
  addAll();
}

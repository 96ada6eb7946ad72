import { memoize } from "@fedkit/federation-core/api";
import {
  WatchCache,
  keyOf,
  type ListOptions,
  type ObjectLike,
  type ObjectRef,
  type ResourceClient,
  type Stored,
} from "@fedkit/kube-client";
import { childController, type Cancellable } from "@fedkit/wait-utils";
import { allowManyListeners } from "../../client/requests/listener-limit.js";

export type Lister = <T extends ObjectLike>(
  resource: ResourceClient<T>,
  selection: Pick<ListOptions, "namespace" | "fieldSelector" | "labelSelector">,
) => Promise<Stored<T>[]>;

/** As `childController`, for a signal that a request or a watch of every type may listen to at once. */
export function readingController(parent: AbortSignal | undefined): AbortController {
  allowManyListeners(parent);
  const controller = childController(parent);
  allowManyListeners(controller.signal);
  return controller;
}

export function directLister({ signal }: Cancellable): Lister {
  return (resource, selection) => resource.list({ ...selection, signal });
}

/** Answers a repeated list from a watch, so that following a large fleet costs the host little. */
export function watchingLister(signal: AbortSignal): Lister {
  const caches = new Map<string, unknown>();
  return async <T extends ObjectLike>(resource: ResourceClient<T>, selection: Parameters<Lister>[1]) => {
    const key = JSON.stringify([resource.type, selection]);
    const cache = (caches.get(key) as WatchCache<T> | undefined) ?? new WatchCache(resource, selection);
    if (!caches.has(key)) void cache.run({ signal });
    caches.set(key, cache);
    await cache.whenSettled({ signal });
    if (cache.error) throw cache.error;
    return [...cache.objects.values()];
  };
}

/** Returns a function that finds an object in the list of its namespace, which it asks for once. */
export function finderOver<T>(
  listIn: (namespace: string | undefined) => Promise<Stored<T>[] | undefined>,
  namespaceFor = (ref: ObjectRef) => ref.namespace,
) {
  const indexOf = memoize(async (namespace: string | undefined) => {
    const objects = await listIn(namespace);
    return new Map(objects?.map((object) => [keyOf(object.metadata), object]));
  });
  return async (ref: ObjectRef) => (await indexOf(namespaceFor(ref))).get(keyOf(ref));
}

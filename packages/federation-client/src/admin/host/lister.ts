import { WatchCache, type ObjectLike, type ResourceClient, type Stored } from "@fedkit/kube-client";
import { childController, type Cancellable } from "@fedkit/wait-utils";
import { allowManyListeners } from "../../client/requests/listener-limit.js";

interface Selection {
  namespace?: string | undefined;
  fieldSelector?: string | undefined;
  labelSelector?: string | undefined;
}

export type Lister = <T extends ObjectLike>(
  resource: ResourceClient<T>,
  selection: Selection,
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
  return async <T extends ObjectLike>(resource: ResourceClient<T>, selection: Selection) => {
    const key = JSON.stringify([resource.type, selection]);
    const cache = (caches.get(key) as WatchCache<T> | undefined) ?? new WatchCache(resource, selection);
    if (!caches.has(key)) void cache.run({ signal });
    caches.set(key, cache);
    await cache.whenSettled({ signal });
    if (cache.error) throw cache.error;
    return [...cache.objects.values()];
  };
}

import {
  appOf,
  type FederatedObject,
  type FleetApp,
  type PlacementStatus,
} from "@fedkit/federation-core/api";
import { keyOf, unlessNotFound, type Stored } from "@fedkit/kube-client";
import type { FederationClient } from "../../client/federation-client.js";
import { unlessForbidden } from "../../client/requests/forbidden.js";
import type { Lister } from "./lister.js";

/** None if the host has no such kind, or the user may not list it. */
export async function listApps(
  { apps }: FederationClient,
  list: Lister,
  namespace: string | undefined,
): Promise<Stored<FleetApp>[]> {
  return (await unlessForbidden(unlessNotFound(list(apps, { namespace })))) ?? [];
}

/** Returns a function that gives the placement in the status of an object's app. It lists each namespace once. */
export function appPlacementFinder(federation: FederationClient, list: Lister) {
  const lists = new Map<string, Promise<Stored<FleetApp>[]>>();
  return async (object: FederatedObject): Promise<PlacementStatus | undefined> => {
    const ref = appOf(object);
    if (!ref?.namespace) return undefined;
    const apps = lists.get(ref.namespace) ?? listApps(federation, list, ref.namespace);
    lists.set(ref.namespace, apps);
    return (await apps).find(({ metadata }) => keyOf(metadata) === keyOf(ref))?.status?.placement;
  };
}

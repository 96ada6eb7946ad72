import {
  appOf,
  type FederatedObject,
  type FleetApp,
  type PlacementStatus,
} from "@fedkit/federation-core/api";
import { InputError, keyOf, unlessNotFound, type Stored } from "@fedkit/kube-client";
import type { FederationClient } from "../../client/federation-client.js";
import { unlessForbidden } from "../../client/requests/forbidden.js";
import type { AdminOptions } from "./changes.js";
import { checkOptions } from "./check-options.js";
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

export interface AppQuery extends AdminOptions {
  name: string;
  /** Default `default`. */
  namespace?: string | undefined;
}

export async function readApp({ apps }: FederationClient, query: AppQuery) {
  checkOptions(query, { name: "string" });
  const { name, namespace = "default", signal } = query;
  const app = await apps.find({ namespace, name }, { signal });
  if (!app) throw appNotFound(keyOf({ namespace, name }));
  return app;
}

export const appNotFound = (key: string) =>
  new InputError(`There is no app ${key}. Check -n, or list them with "kubectl get fleetapps -A".`);

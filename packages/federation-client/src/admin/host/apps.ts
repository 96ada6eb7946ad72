import { appOf, type FederatedObject, type FleetApp } from "@fedkit/federation-core/api";
import { InputError, keyOf, type Connectable, type Stored } from "@fedkit/kube-client";
import type { FederationClient } from "../../client/federation-client.js";
import { ifVisible } from "../../client/requests/forbidden.js";
import { AdminClient, checkOptions } from "./admin-client.js";
import type { AdminOptions } from "./changes.js";
import { finderOver, type Lister } from "./lister.js";

/** None if the host has no such kind, or the user may not list it. */
export async function listApps(
  { apps }: FederationClient,
  list: Lister,
  namespace: string | undefined,
): Promise<Stored<FleetApp>[]> {
  return (await ifVisible(list(apps, { namespace }))) ?? [];
}

/** Returns a function that finds an object's app. It lists each namespace once. */
export function appFinder(federation: FederationClient, list: Lister) {
  const find = finderOver((namespace) => listApps(federation, list, namespace));
  return async (object: FederatedObject): Promise<Stored<FleetApp> | undefined> => {
    const ref = appOf(object);
    return ref?.namespace ? find(ref) : undefined;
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

/** How a call that is about one app begins. `subject` names the app in messages. */
export async function openApp(host: Connectable, query: AppQuery) {
  const federation = new AdminClient(host, query);
  const app = await readApp(federation, query);
  return { federation, app, subject: `App ${keyOf(app.metadata)}` };
}

export const appNotFound = (key: string) =>
  new InputError(`There is no app ${key}. Check -n, or list them with "fedkit rollout list -A".`);

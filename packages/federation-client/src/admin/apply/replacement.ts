// Whether what a command has stored is still what the host has, so that its wait passes on nobody else's change.
import { fleetApps, type FederatedObject, type FleetApp } from "@fedkit/federation-core/api";
import { jsonEqual, type Stored } from "@fedkit/kube-client";

/** The part of a spec that only an author changes. The scheduler writes the placement and the field at `replicasPath`. */
function authoredIn(object: Stored<object>, replicasPath: string | undefined): unknown {
  // An app's settings say how its release goes out, and are no part of it.
  if (object.kind === fleetApps.kind) return (object as FleetApp).spec?.input;
  const { spec } = object as FederatedObject;
  if (replicasPath === undefined) return spec;
  const { placement, overrides = [], ...rest } = spec;
  const patches = overrides.flatMap(({ clusterName = "", clusterOverrides = [] }) => {
    const own = clusterOverrides.filter(({ path }) => path !== replicasPath);
    return own.length > 0 ? [[clusterName, own] as const] : [];
  });
  return [rest, Object.fromEntries(patches)];
}

/**
 * What has become of an object as a command left it, unless that still stands. `replicasPath` is for an object that
 * the scheduler governs. An object that is deleted and made again with the same content still stands.
 */
export function replacementOf(
  ours: Stored<object>,
  now: Stored<object> | undefined,
  replicasPath?: string,
): string | undefined {
  if (!now || now.metadata.deletionTimestamp) return "It was deleted after this apply";
  const isUntouched =
    now.metadata.uid === ours.metadata.uid && now.metadata.generation === ours.metadata.generation;
  return isUntouched || jsonEqual(authoredIn(ours, replicasPath), authoredIn(now, replicasPath))
    ? undefined
    : "It was replaced by a later change";
}

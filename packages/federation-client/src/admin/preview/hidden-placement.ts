// Where objects go, for a user who may not see the clusters' labels. It errs towards more clusters and no removal.
import { selectsEveryCluster, withAnnotations, type FederatedObject } from "@fedkit/federation-core/api";
import { preferenceFor, type FleetView } from "@fedkit/federation-core/view";
import { jsonEqual } from "@fedkit/kube-client";
import { clustersReportedBy } from "../host/hidden-fleet.js";

const everywhere = { clusterSelector: {} };

/** Every cluster that the object names or has a copy in. */
export function clustersMentionedBy(object: FederatedObject): string[] {
  const { placement, overrides = [] } = object.spec;
  return [
    ...clustersReportedBy(object),
    ...(placement?.clusters ?? []).map(({ name }) => name),
    ...overrides.flatMap(({ clusterName }) => clusterName ?? []),
  ];
}

/** Whether labels decide which of the object's copies an edit removes. */
export function mayNarrow(
  { spec: { placement } }: FederatedObject,
  stored: FederatedObject | undefined,
): boolean {
  if (!stored || placement?.clusters || !placement?.clusterSelector || selectsEveryCluster(placement))
    return false;
  return !jsonEqual(placement, stored.spec.placement) && clustersReportedBy(stored).length > 0;
}

/** The object with a placement that needs no labels. A selector that stays the same still selects what it has. */
function withoutSelector(object: FederatedObject, stored: FederatedObject | undefined): FederatedObject {
  const { placement } = object.spec;
  if (placement?.clusters || !placement?.clusterSelector) return object;
  const names = stored && jsonEqual(placement, stored.spec.placement) ? clustersReportedBy(stored) : [];
  const guess = names.length > 0 ? { clusters: names.map((name) => ({ name })) } : everywhere;
  return { ...object, spec: { ...object.spec, placement: guess } };
}

/** Stands in for a FederatedNamespace that can't be read. */
export const anyNamespace = (name: string): FederatedObject => ({
  metadata: { namespace: name, name },
  spec: { placement: everywhere },
});

/** The view with placements that need no labels. `before` has the objects as they are stored. */
export function guessedView(view: FleetView, before: FleetView): FleetView {
  return {
    ...view,
    object(key) {
      const object = view.object(key);
      if (!object) return undefined;
      // Until the scheduler has named its clusters, a scheduled object may go to any.
      const awaitsSplit = !object.spec.placement?.clusters && preferenceFor(view, key);
      return awaitsSplit
        ? { ...object, spec: { ...object.spec, placement: everywhere } }
        : withoutSelector(object, before.object(key));
    },
    namespace(name) {
      const namespace = view.namespace(name);
      // Its team is taken to be there, though it can't be seen.
      return namespace && withAnnotations(withoutSelector(namespace, namespace), { team: undefined });
    },
    // No split can be foreseen, so no autoscaler is shown as waiting for one.
    preference: () => undefined,
  };
}

// Where objects go, for a user who may not see the clusters' labels. It errs towards more clusters and no removal.
import { selectsEveryCluster, withAnnotations, type FederatedObject } from "@fedkit/federation-core/api";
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

/** As `withoutSelector`. Until the scheduler has named its clusters, a scheduled object may go to any. */
export function guessedObject(
  object: FederatedObject,
  stored: FederatedObject | undefined,
  isScheduled: boolean,
): FederatedObject {
  const awaitsSplit = isScheduled && !object.spec.placement?.clusters;
  return awaitsSplit
    ? { ...object, spec: { ...object.spec, placement: everywhere } }
    : withoutSelector(object, stored);
}

/** As `withoutSelector`. Its team is taken to be there, though it can't be seen. */
export function guessedNamespace(namespace: FederatedObject): FederatedObject {
  return withAnnotations(withoutSelector(namespace, namespace), { team: undefined });
}

/** Stands in for a FederatedNamespace that can't be read. */
export const anyNamespace = (name: string): FederatedObject => ({
  metadata: { namespace: name, name },
  spec: { placement: everywhere },
});

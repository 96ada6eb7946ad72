// Which copies a host may remove. Kubernetes writes its times in one form and zone, so they compare as text.
import type { KubeObject } from "@fedkit/kube-client/offline";
import { annotationOf } from "../api/annotations.js";
import { isManaged } from "../api/metadata.js";
import type { FederatedObject } from "../api/resources/federated.js";
import { hostMarkOf, type JoinedCluster } from "../api/resources/joined-cluster.js";

const joinTimeOf = ({ object }: JoinedCluster) => object.metadata.creationTimestamp ?? "";
const later = (one = "", other = "") => (one > other ? one : other);

export function isOfAnotherHost(copy: KubeObject, hostMark: string | undefined): boolean {
  return isManaged(copy) && annotationOf(copy, "host") !== hostMark;
}

/**
 * The clusters that a stored object says may hold a copy. A cluster that was joined after it said so is another one
 * of the same name, and what it holds it has brought along. `recorded` are the clusters in the version record.
 */
export function claimedHolders(
  object: FederatedObject,
  clusters: readonly JoinedCluster[],
  recorded: readonly string[] = [],
): string[] {
  const stamp = annotationOf(object, "holdersJoined");
  // KubeFed kept no list of holders. Where there is a stamp, the list has taken in these names, and is newer.
  const reported = stamp ? [] : [...(object.status?.clusters ?? []).map(({ name }) => name), ...recorded];
  const named = new Set([...annotationOf(object, "holders"), ...reported]);
  const claimedAt = later(stamp, object.metadata.creationTimestamp);
  return clusters
    .filter((each) => named.has(each.name) && joinTimeOf(each) <= claimedAt)
    .map(({ name }) => name);
}

/** The stamp to store with these holders. It is needed only if one of them was joined after the object was made. */
export function holdersJoinedOf(
  { metadata }: FederatedObject,
  holders: readonly JoinedCluster[],
): string | undefined {
  const stored = annotationOf({ metadata }, "holdersJoined");
  const newest = holders.map(joinTimeOf).reduce((one, other) => later(one, other), "");
  return newest > later(stored, metadata.creationTimestamp) ? newest : stored;
}

/** Whether a copy is ours to remove even though no claim names its cluster: it was made since the cluster joined. */
export function isLeftover(copy: KubeObject, cluster: JoinedCluster): boolean {
  return (
    (copy.metadata.creationTimestamp ?? "") > joinTimeOf(cluster) &&
    !isOfAnotherHost(copy, hostMarkOf(cluster))
  );
}

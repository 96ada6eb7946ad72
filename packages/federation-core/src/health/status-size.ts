import { jsonEqual, stringifyJson } from "@fedkit/kube-client/offline";
import type { FederatedObject, FederatedStatus } from "../api/resources/federated.js";

/** etcd's default limit for one object, less room for what a server adds. */
const mostStoredBytes = 1.5 * 2 ** 20 - 2 ** 15;
const shortMessage = 100;
const leftOut = "Its remoteStatus is left out, since the object would be too large to store";

const sizeOf = (value: unknown) => Buffer.byteLength(stringifyJson(value));

/**
 * The status, cut down until the host can store it with the object. The largest `remoteStatus` goes first, and then
 * most of each message.
 */
export function fitStatus(
  object: FederatedObject,
  status: FederatedStatus,
  previous?: FederatedStatus,
): FederatedStatus {
  const fitted = cutToFit(object, status);
  // What is cut differs from what is stored every time, which would move a condition's time every time.
  const timeless = (each: FederatedStatus) => ({
    ...each,
    conditions: each.conditions?.map(({ lastUpdateTime, ...rest }) => rest),
  });
  return fitted !== status && previous && jsonEqual(timeless(fitted), timeless(previous)) ? previous : fitted;
}

function cutToFit({ status: stored, ...object }: FederatedObject, status: FederatedStatus): FederatedStatus {
  const { clusters = [], health = [] } = status;
  const isPlain =
    clusters.every((entry) => !entry.remoteStatus && !entry.message) &&
    health.every((entry) => !entry.message);
  if (isPlain) return status;
  let excess = sizeOf(object) + sizeOf(status) - mostStoredBytes;
  if (excess <= 0) return status;

  const cut = new Map(clusters.map((entry) => [entry.name, entry]));
  const largestFirst = clusters
    .filter(({ remoteStatus }) => remoteStatus)
    .map((entry) => ({ entry, size: sizeOf(entry) }))
    .sort((a, b) => b.size - a.size);
  for (const { entry, size } of largestFirst) {
    if (excess <= 0) break;
    const smaller = { ...entry, remoteStatus: undefined, message: entry.message ?? leftOut };
    cut.set(entry.name, smaller);
    excess -= size - sizeOf(smaller);
  }
  if (excess <= 0) return { ...status, clusters: [...cut.values()] };

  const shortened = <Entry extends { message?: string | undefined }>(entry: Entry) => ({
    ...entry,
    message: entry.message?.slice(0, shortMessage),
  });
  return {
    ...status,
    conditions: status.conditions?.map(shortened),
    clusters: [...cut.values()].map(shortened),
    health: status.health?.map(shortened),
  };
}

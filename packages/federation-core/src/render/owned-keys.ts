import type { KubeObject } from "@fedkit/kube-client/offline";
import { annotationOf, formatAnnotations } from "../api/annotations.js";
import { annotations } from "../api/names.js";

const trackedIn = { annotations: "ownedAnnotations", labels: "ownedLabels" } as const;
const trackingKeys: string[] = [
  annotations.ownedAnnotations,
  annotations.ownedKeys,
  annotations.ownedLabels,
  annotations.ownedPullSecrets,
];

/**
 * Treats `desired`'s labels or annotations as ours and merges them, in place, with those that the member added. Our
 * keys are listed on the copy, so that one we stop sending can be told from the member's.
 */
export function mergeOwned(
  field: "annotations" | "labels",
  desired: KubeObject,
  copy: KubeObject | undefined,
  withdrawn: readonly string[] = [],
): void {
  const { metadata } = desired;
  const ours = Object.entries(metadata[field] ?? {}).filter(([key]) => !trackingKeys.includes(key));
  const notTheirs = [...withdrawn, ...trackingKeys, ...annotationOf(copy, trackedIn[field])];
  const theirs = Object.entries(copy?.metadata[field] ?? {}).filter(([key]) => !notTheirs.includes(key));
  metadata[field] = Object.fromEntries([...theirs, ...ours]);
  if (ours.length === 0) return;
  const keys = ours.map(([key]) => key).sort();
  metadata.annotations = { ...metadata.annotations, ...formatAnnotations({ [trackedIn[field]]: keys }) };
}

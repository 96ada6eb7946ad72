import {
  annotationOf,
  annotations,
  appLabel,
  setLabel,
  withAnnotations,
  type FederatedObject,
} from "@fedkit/federation-core/api";
import { mergeOwned } from "@fedkit/federation-core/render";
import { assignedTo, withAssignments } from "@fedkit/federation-core/scheduling";
import { keyOf, type KubeObject, type Stored } from "@fedkit/kube-client";
import type { SetName } from "../../host/sets.js";

/** What an exported object may carry, and only the controller or an apply may set. */
const notTheAuthors: string[] = [
  annotations.holders,
  annotations.holdersJoined,
  annotations.selectedBy,
  annotations.heldRemovals,
  annotations.approvedRemovals,
  annotations.appSuspended,
  annotations.lastApp,
  annotations.needsPolicy,
  annotations.split,
  annotations.autoscaled,
  annotations.bounds,
  annotations.appliedTotal,
  annotations.runs,
  annotations.madeBy,
  annotations.applying,
  annotations.signatures,
  "kubectl.kubernetes.io/last-applied-configuration",
];

/**
 * The object to store: the author's spec, with whatever others have put in the stored one's metadata. It joins the set
 * `joins`, or else stays in the one that it is in.
 */
export function merged(
  wanted: KubeObject,
  stored: Stored | undefined,
  joins: SetName | undefined,
): KubeObject {
  const { apiVersion, kind, spec = stored?.spec, metadata } = wanted;
  const authored = Object.entries(metadata.annotations ?? {}).filter(([key]) => !notTheAuthors.includes(key));
  const { name, namespace } = metadata;
  const leavesLabels = !metadata.labels || Object.keys(metadata.labels).join() === appLabel;
  const labels = leavesLabels ? { ...stored?.metadata.labels, ...metadata.labels } : metadata.labels;
  // An object that keeps its app's label, as when the policy is forgotten, keeps the app's namespace too.
  const appNamespace = annotationOf(stored, "appNamespace");
  if (appNamespace && labels?.[appLabel] && !metadata.labels?.[appLabel])
    authored.push([annotations.appNamespace, appNamespace]);
  const next: KubeObject = {
    ...stored,
    apiVersion,
    kind,
    spec,
    metadata: { ...stored?.metadata, name, namespace, labels, annotations: Object.fromEntries(authored) },
  };
  mergeOwned("annotations", next, stored);
  const inSet = joins?.name ?? stored?.metadata.labels?.[setLabel];
  if (inSet) next.metadata.labels = { ...labels, [setLabel]: inSet };
  if (joins)
    next.metadata = withAnnotations(next, {
      madeBy: { set: keyOf(joins), object: keyOf({ namespace, name: name ?? "" }) },
    }).metadata;
  for (const field of ["labels", "annotations"] as const) {
    if (Object.keys(next.metadata[field] ?? {}).length === 0) next.metadata[field] = undefined;
  }
  return next;
}

/** Keeps the scheduler's placement and replicas, whose loss would delete or scale copies until it had looked again. */
export function keepingSplit(
  next: FederatedObject,
  stored: FederatedObject,
  replicasPath: string,
): FederatedObject {
  const { clusters } = stored.spec.placement ?? {};
  if (!clusters) return next;
  const split = new Map(clusters.map(({ name }) => [name, assignedTo(stored, name, replicasPath) ?? 0]));
  const placed = { ...next, spec: { ...next.spec, placement: { ...next.spec.placement, clusters } } };
  const spec = withAssignments(placed, split, replicasPath, "KubeFed");
  // Their order is part of a hash, so the same entries keep it.
  const position = (name: string | undefined) =>
    stored.spec.overrides?.findIndex(({ clusterName }) => clusterName === name) ?? 0;
  return {
    ...next,
    spec: {
      ...spec,
      overrides: spec.overrides?.toSorted((a, b) => position(a.clusterName) - position(b.clusterName)),
    },
  };
}

export function withoutApp(object: KubeObject): KubeObject {
  const { [appLabel]: app, ...labels } = object.metadata.labels ?? {};
  return withAnnotations(
    { ...object, metadata: { ...object.metadata, labels } },
    { appNamespace: undefined },
  );
}

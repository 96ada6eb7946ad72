import {
  annotationOf,
  isClusterReady,
  isSuspended,
  readyCondition,
  type ClusterEntry,
  type ClusterRoom,
  type CredentialStatus,
  type FederatedObject,
  type FederatedStatus,
  type JoinedCluster,
  type KubeFedCluster,
  type PlacementStatus,
} from "@fedkit/federation-core/api";
import { addressesIn } from "@fedkit/federation-core/health";
import { explainPlacement, selectClusters, type IntentInput } from "@fedkit/federation-core/placement";
import { copyNameOf } from "@fedkit/federation-core/render";
import type { Stored } from "@fedkit/kube-client";
import { isReady } from "../../client/federated-resource.js";
import { currentConditions, failureOf } from "../../client/stalled.js";

export interface ClusterReport {
  name: string;
  ready: boolean;
  version?: string | undefined;
  drained: boolean;
  suspended?: boolean | undefined;
  room?: ClusterRoom | undefined;
  credential?: CredentialStatus | undefined;
  /** What to do about a token that never expires, or one that survives only a short outage. */
  advice?: string | undefined;
  /** Marks a cluster that the user may not read, and which may well be ready. */
  unknown?: boolean | undefined;
  /** Why it is not ready. */
  message?: string | undefined;
}

export interface PlacementReport {
  name: string;
  placed: boolean;
  why: string;
  ready?: boolean | undefined;
  replicas?: number | undefined;
  readyReplicas?: number | undefined;
  addresses: string[];
  /** `Ready`, or else one word for what is wrong. Absent if the cluster neither holds a copy nor should. */
  state?: string | undefined;
  /** Whether the copy has failed in a way that waiting is unlikely to cure. */
  failed?: boolean | undefined;
  /** What is wrong, in the member's own words where it gave any. */
  message?: string | undefined;
}

export interface ObjectReport {
  kind: string;
  namespace?: string | undefined;
  /** The name of its copies. */
  name: string;
  /** The federated object's own name, if that differs. */
  federatedName?: string | undefined;
  ready: boolean;
  /** Whether a copy has failed in a way that waiting is unlikely to cure. */
  failed?: boolean | undefined;
  /** Whether the object itself is annotated as suspended. */
  suspended?: boolean | undefined;
  /** The clusters where the removal of its copy waits for an approval. */
  heldIn?: string[] | undefined;
  reason?: string | undefined;
  message?: string | undefined;
  summary?: FederatedStatus["summary"];
  /** What is amiss without making it unready. */
  warnings: string[];
  /** Every joined cluster, or the one that was asked for. Only a report on one object, set or cluster has them. */
  clusters?: PlacementReport[];
}

export function clusterProblem(cluster: KubeFedCluster): string | undefined {
  return isClusterReady(cluster)
    ? undefined
    : (readyCondition(cluster)?.message ?? "It has not been checked yet");
}

export const unreported = {
  reason: "Pending",
  message: "The controller has not reported on the latest change",
};

export function reportOn(object: Stored<FederatedObject>): ObjectReport {
  const { kind, metadata, status } = object;
  const conditions = currentConditions(object);
  const condition = conditions.find(({ type }) => type === "Ready");
  const { reason, message } = condition ?? unreported;
  const warnings = conditions
    .filter(
      ({ type, status }) =>
        !["Ready", "Stalled"].includes(type) && (type !== "Propagation" || status === "True"),
    )
    .flatMap((other) => other.message ?? [])
    .concat(annotationOf({ metadata }, "notCarried") ?? []);
  const name = copyNameOf(object);
  const heldIn = status?.clusters
    ?.filter((entry) => entry.status === "RemovalHeld")
    .map((entry) => entry.name);
  return {
    kind,
    namespace: metadata.namespace,
    name,
    ...(name !== metadata.name && { federatedName: metadata.name }),
    ready: condition?.status === "True",
    ...(failureOf(object) && { failed: true }),
    ...(isSuspended(object) && { suspended: true }),
    ...(heldIn?.length && { heldIn }),
    reason,
    message,
    summary: status?.summary,
    warnings,
  };
}

type PlacementInput = Omit<IntentInput, "clusters"> & {
  clusters: readonly JoinedCluster[];
  appPlacement?: PlacementStatus | undefined;
  /** Whether only the clusters' names are known. */
  isHidden?: boolean | undefined;
};
type CopyState = Pick<PlacementReport, "ready" | "state" | "message" | "failed">;

const pending: CopyState = { state: unreported.reason, message: unreported.message };

/** An entry's status, with the member's own words if it gave any. */
export const entryInWords = ({ status, message }: ClusterEntry) =>
  [status, message].filter(Boolean).join(": ");

/** The state of the copy in a cluster that should hold one. */
function stateOfCopy(
  { object, isHidden }: PlacementInput,
  { name, object: cluster }: JoinedCluster,
): CopyState {
  const { metadata, status } = object;
  const entry = status?.clusters?.find((each) => each.name === name);
  const clusterDown = !isHidden && clusterProblem(cluster);
  if (clusterDown) return { state: "ClusterNotReady", message: `ClusterNotReady: ${clusterDown}` };
  if (!entry || status?.observedGeneration !== metadata.generation) return pending;
  if (entry.status) return { state: entry.status, message: entryInWords(entry) };

  const health = status?.health?.find((each) => each.name === name);
  // KubeFed's CRDs prune each member's health, which leaves only the verdict on all of them.
  if (health?.ready ?? isReady(object)) return { state: "Ready", ready: true };
  if (!health)
    return { state: "Unknown", message: 'Some copy is not ready. After "fedkit install", status says which' };
  // The previous release's CRDs prune `failed`, and the condition then tells.
  const stalled = failureOf(object);
  const failed = stalled !== undefined && (health.failed ?? `; ${stalled}`.includes(`; ${name}: `));
  return {
    state: health.reason ?? (failed ? "Failed" : "NotReady"),
    message: health.message,
    ...(failed && { failed }),
  };
}

/** The state of a cluster that gets no copy: none, unless it still has one or is kept from getting one. */
function stateOfOutsider({ object, clusters }: PlacementInput, name: string, why: string): CopyState {
  const entry = object.status?.clusters?.find((each) => each.name === name);
  if (entry?.status) return { state: entry.status, message: entryInWords(entry) };
  if (entry) return pending;
  const reason = object.status?.conditions?.find(({ type }) => type === "Propagation")?.reason;
  const isKeptOut =
    reason === "NamespaceNotFederated" &&
    object.status?.observedGeneration === object.metadata.generation &&
    selectClusters(object.spec.placement, clusters).includes(name);
  return isKeptOut || annotationOf(object, "holders").includes(name)
    ? { state: reason ?? unreported.reason, message: why }
    : {};
}

/** Without the clusters' labels, the object's status is all that says where it goes. */
function reportedPlacement(
  { metadata, status }: FederatedObject,
  cluster: string,
): { placed: boolean; why: string } {
  const entry = status?.clusters?.find(({ name }) => name === cluster);
  const isLeaving = ["RemovalHeld", "WaitingForRemoval", "DeletionFailed", "DeletionTimedOut"].includes(
    entry?.status ?? "",
  );
  return { placed: entry !== undefined && !isLeaving && !metadata.deletionTimestamp, why: "Unknown" };
}

export function placementIn(
  cluster: JoinedCluster,
  input: PlacementInput,
  shares: readonly { name: string; message: string }[] = [],
): PlacementReport {
  const { name } = cluster;
  const { placed, why } = input.isHidden
    ? reportedPlacement(input.object, name)
    : explainPlacement(input, name);
  const share = placed ? shares.find((each) => each.name === name) : undefined;
  const { replicas, readyReplicas, addresses } =
    input.object.status?.health?.find((each) => each.name === name) ?? {};
  const copy = placed ? stateOfCopy(input, cluster) : stateOfOutsider(input, name, why);
  return {
    name,
    placed,
    why: share ? `${input.appPlacement ? `${why}. ` : ""}Scheduled: ${share.message}` : why,
    ready: placed ? false : undefined,
    replicas,
    readyReplicas,
    addresses: addressesIn(addresses),
    ...copy,
  };
}

/** The object as one cluster has it, whatever the others do. `undefined` if it does not concern that cluster. */
export function narrowedTo(report: ObjectReport, placement: PlacementReport): ObjectReport | undefined {
  const { state, ready = false, failed, message } = placement;
  if (!state) return undefined;
  return {
    ...report,
    ready,
    failed,
    reason: ready ? undefined : state,
    message,
    summary: undefined,
    heldIn: state === "RemovalHeld" ? [placement.name] : undefined,
    clusters: [placement],
  };
}

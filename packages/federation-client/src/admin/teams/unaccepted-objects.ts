// Only a member's refusal keeps a team from using the controller's rights, so the refusal must not end unnoticed.
import {
  asJoined,
  collecting,
  resolveTypeConfig,
  type ClusterLabels,
  type FederatedObject,
} from "@fedkit/federation-core/api";
import { selectClusters } from "@fedkit/federation-core/placement";
import { keyOf } from "@fedkit/kube-client";
import type { AdminClient } from "../host/admin-client.js";
import { listAcross } from "../host/inventory.js";
import { entryInWords } from "../reports/object-report.js";

/** A team's object that a member has refused, or has yet to be asked about. */
export interface UnacceptedObject {
  kind: string;
  namespace: string;
  name: string;
  reason: string;
}

export const describeUnaccepted = (object: UnacceptedObject): string =>
  `${object.kind} ${keyOf(object)}: ${object.reason}`;

/** These copies are on their way out, and no write of the team's is waiting behind them. */
const leaving = ["RemovalHeld", "WaitingForRemoval"];

/** Why the members are not known to have accepted the object as it is now. */
export function whyUnaccepted(
  { metadata, spec, status }: FederatedObject,
  clusters: readonly ClusterLabels[],
): string | undefined {
  const entries = status?.clusters ?? [];
  const open = entries.find((entry) => entry.status && !leaving.includes(entry.status));
  if (open) return `${open.name} says ${entryInWords(open)}`;
  if (metadata.deletionTimestamp) return undefined;
  if (status?.observedGeneration !== metadata.generation)
    return "No member has been asked about its last edit";
  const propagation = status?.conditions?.find(({ type }) => type === "Propagation");
  if (propagation?.status !== "True" && propagation?.reason !== "CheckClusters")
    return propagation?.message ?? propagation?.reason ?? "No member has been asked about it";
  const isPlaced = collecting([], () => selectClusters(spec.placement, clusters))?.length !== 0;
  return isPlaced && entries.every((entry) => entry.status) ? "No member has accepted it" : undefined;
}

export async function unacceptedObjects(
  federation: AdminClient,
  namespace: string,
): Promise<UnacceptedObject[]> {
  const { host, signal } = federation;
  const clusters = (await federation.listClusters()).map(asJoined);
  const types = (await federation.listTypeConfigs()).map(resolveTypeConfig);
  const objects = await listAcross<FederatedObject>(host, types, "federated", { namespace, signal });
  return objects.flatMap(({ object }) => {
    const reason = whyUnaccepted(object, clusters);
    return reason ? { kind: object.kind, namespace, name: object.metadata.name, reason } : [];
  });
}

import type { ObjectMeta } from "@fedkit/kube-client/offline";
import { isSuspended } from "../api/metadata.js";

/** Which object carries the annotation that stops the writes to a copy. */
export type Suspension = "object" | "app" | "namespace" | "cluster";

type Annotated = { metadata: ObjectMeta } | undefined;

/** Takes a federated object, its FleetApp, its FederatedNamespace and a KubeFedCluster. The narrowest suspension is named. */
export function suspensionOf(scopes: Partial<Record<Suspension, Annotated>>): Suspension | undefined {
  const { object, app, namespace, cluster } = scopes;
  if (object && isSuspended(object)) return "object";
  if (app && isSuspended(app)) return "app";
  if (namespace && isSuspended(namespace)) return "namespace";
  return cluster && isSuspended(cluster) ? "cluster" : undefined;
}

export function describeSuspension(suspension: Suspension): string {
  return `${{ object: "It", app: "Its app", namespace: "Its namespace", cluster: "The cluster" }[suspension]} is suspended`;
}

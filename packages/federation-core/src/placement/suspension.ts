import { annotationOf, type Annotated } from "../api/annotations.js";

/** The narrowest comes first. */
const suspensions = ["object", "app", "namespace", "cluster"] as const;

/** Which object carries the annotation that stops the writes to a copy. */
export type Suspension = (typeof suspensions)[number];

/** Takes a federated object, its FleetApp, its FederatedNamespace and a KubeFedCluster. The narrowest suspension is named. */
export function suspensionOf(scopes: Partial<Record<Suspension, Annotated>>): Suspension | undefined {
  return suspensions.find((scope) => annotationOf(scopes[scope], "suspended"));
}

export function describeSuspension(suspension: Suspension): string {
  return `${{ object: "It", app: "Its app", namespace: "Its namespace", cluster: "The cluster" }[suspension]} is suspended`;
}

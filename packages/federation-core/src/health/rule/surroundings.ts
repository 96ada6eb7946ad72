// What one look at a copy can't tell: whether anybody in its member is going to act on it.
import type { KubeObject, ResourceType } from "@fedkit/kube-client/offline";
import type { LoadBalancerIngress } from "../../api/resources/federated.js";

/** Something that other objects show. Most facts simply hold, and a Gateway's has its addresses. */
export type Fact = true | LoadBalancerIngress[];

export interface Surroundings {
  /** `undefined` if no witness shows it. */
  factOf(name: string): Fact | undefined;
  /** When the copy was made, by the clock that judges it. The default is its `creationTimestamp`. */
  createdAtMs?: number | undefined;
}

/** A type whose objects show facts. */
export interface Witness {
  /** The default is the copies' own type. */
  type?: ResourceType;
  factsIn(object: KubeObject): Record<string, Fact> | undefined;
  /** The facts that hold in a member that does not let fedkit list the type. */
  ifForbidden?: Record<string, Fact>;
  /** Whether what one member shows holds in all. */
  isFleetWide?: boolean;
}

export function createdAtMsOf(copy: KubeObject, surroundings: Surroundings | undefined): number | undefined {
  const time = surroundings?.createdAtMs ?? Date.parse(copy.metadata.creationTimestamp ?? "");
  return Number.isNaN(time) ? undefined : time;
}

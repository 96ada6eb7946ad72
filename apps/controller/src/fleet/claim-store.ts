import type { FederatedObject } from "@fedkit/federation-core/api";
import type { DesiredState, HostFacts, NamespaceAbsence } from "@fedkit/federation-core/view";
import type { Stored } from "@fedkit/kube-client";
import type { Priority } from "@fedkit/wait-utils";
import { KeyIndex } from "../runtime/key-index.js";
import { Topic } from "../runtime/topic.js";
import { isSameGeneration } from "./federated-objects.js";

/** A desired state that members may act on, since the object carries our finalizer and names its holders. */
export interface Claim {
  readonly object: Stored<FederatedObject>;
  readonly desired: DesiredState;
  /** By cluster. The number changes when that cluster's goal does, and an outcome counts only for the one it answers. */
  readonly goalIds: ReadonlyMap<string, number>;
  /** The clusters that may have a copy. Every one that is to have one is among them. */
  readonly holders: readonly string[];
  /** The claim says nothing about a cluster with a higher `joinNumber`, whatever its name. */
  readonly joins: number;
  readonly facts: ClaimFacts;
}

export interface ClaimChange {
  key: string;
  claim: Claim | undefined;
  previous: Claim | undefined;
  priority: Priority;
}

/** Whether the claim is for the object as the cache has it now. If not, another claim is on its way. */
export function isCurrent(claim: Claim, cached: Stored<FederatedObject> | undefined): boolean {
  return cached ? isSameGeneration(claim.object, cached) : claim.facts.hasLeftHost === true;
}

/** What the later stages see of the claims. */
export type Claims = Pick<ClaimStore, "get" | "keysIn" | "changes">;

export class ClaimStore {
  readonly changes = new Topic<ClaimChange>();
  readonly #claims = new Map<string, Claim>();
  readonly #byCluster = new KeyIndex();

  get(key: string): Claim | undefined {
    return this.#claims.get(key);
  }

  /** The keys whose claims have a goal for the cluster. */
  keysIn(cluster: string): Iterable<string> {
    return this.#byCluster.keys(cluster);
  }

  set(key: string, claim: Claim | undefined, priority: Priority): void {
    const previous = this.#claims.get(key);
    if (claim) this.#claims.set(key, claim);
    else this.#claims.delete(key);
    this.#byCluster.set(key, [...(claim?.goalIds.keys() ?? [])]);
    this.changes.publish({ key, claim, previous, priority });
  }
}

export interface ClaimFacts extends HostFacts {
  namespace: Stored<FederatedObject> | NamespaceAbsence;
  /** The UID of the host's own Namespace, if the object is a FederatedNamespace. */
  hostNamespaceUid: string | undefined;
}

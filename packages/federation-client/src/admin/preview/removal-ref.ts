import type { ObjectRef, ResourceType } from "@fedkit/kube-client";

/** Names one held removal. */
export interface RemovalRef {
  id: string;
  /** The copy's federated object. */
  federated: ObjectRef & { type: ResourceType; uid?: string | undefined };
}

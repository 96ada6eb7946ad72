import type { KubeObject, ObjectRef, ResourceType, Stored } from "@fedkit/kube-client";

/** One object on the host, before and after. `next` is absent if it is pruned. */
export interface Edit {
  type: ResourceType;
  ref: ObjectRef;
  stored?: Stored | undefined;
  next?: KubeObject | undefined;
  /** Makes `next` again from a newer stored object. */
  rebase?: (stored: Stored | undefined) => KubeObject;
}

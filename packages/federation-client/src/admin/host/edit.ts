import { qualifiedName } from "@fedkit/federation-core/api";
import type { KubeObject, ObjectRef, ResourceType, Stored } from "@fedkit/kube-client";

/** One object on the host, before and after. `next` is absent if it is pruned. */
export interface Edit {
  type: ResourceType;
  ref: ObjectRef;
  stored?: Stored | undefined;
  next?: KubeObject | undefined;
  /** Set if `stored` is being deleted, and only waits for its rollout or a resume. It goes at once, and `next` takes over its copies. */
  revives?: boolean | undefined;
  /** Makes `next` again from a newer stored object. */
  rebase?: (stored: Stored | undefined) => KubeObject;
}

export const isOfType = (type: ResourceType) => (edit: Edit) =>
  qualifiedName(edit.type) === qualifiedName(type);

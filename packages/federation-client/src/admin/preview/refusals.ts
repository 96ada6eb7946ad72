// A dry run asks the member as it is now, and the same input may be about to change that.
import type { FederatedType } from "@fedkit/federation-core/api";
import type { ApiError } from "@fedkit/kube-client";
import { isByAdmission } from "../../client/members/send-copy.js";
import { changeOf, type Edit } from "../host/edit.js";

/** Changing or deleting one of these can let in what is refused today. */
const gates =
  /^Federated(ResourceQuota|LimitRange|ValidatingAdmissionPolicy(Binding)?|(Validating|Mutating)WebhookConfiguration)$/;
/** A Pod is refused while one of these is missing. */
const podNeeds = /^Federated(ServiceAccount|PriorityClass|RuntimeClass|LimitRange|Namespace)$/;

export function changesDefinition(edits: readonly Edit[], { name }: FederatedType): boolean {
  return edits.some(
    (edit) =>
      edit.type.kind === "FederatedCustomResourceDefinition" &&
      edit.ref.name === name &&
      changeOf(edit).action !== "unchanged",
  );
}

/** The edit after which the member may well take the object that it refuses now. */
export function editThatMayCure(
  error: ApiError,
  type: FederatedType,
  namespace: string | undefined,
  edits: readonly Edit[],
): Edit | undefined {
  const isClash = isByAdmission(error) || error.message.includes("already allocated");
  return edits.find((edit) => {
    const { action } = changeOf(edit);
    const { kind } = edit.type;
    if (action === "deleted" && kind === type.federated.kind) return isClash;
    if (action === "unchanged" || !isByAdmission(error) || (edit.ref.namespace ?? namespace) !== namespace)
      return false;
    return (action !== "created" && gates.test(kind)) || (type.name === "pods" && podNeeds.test(kind));
  });
}

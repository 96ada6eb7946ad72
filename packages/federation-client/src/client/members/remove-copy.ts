import { managedLabel } from "@fedkit/federation-core/api";
import { recreationPolicyFor, type DraftWrite } from "@fedkit/federation-core/copies";
import type { Cleared } from "@fedkit/federation-core/safety";
import type { DeleteOptions, ResourceClient, Stored } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import { checkReplacement } from "./send-copy.js";

type ClearedRemoval = Cleared<Exclude<DraftWrite, { desired: unknown }>>;

/**
 * Deletes or releases a copy, as the guard has allowed. It rejects with a conflict unless the copy is still the one that
 * was judged, since it may have been labelled `kubefed.io/managed=false` meanwhile.
 */
export async function removeCopy(
  resource: ResourceClient,
  removal: ClearedRemoval,
  { metadata, ...body }: Stored,
  { preconditions: given, signal, ...options }: DeleteOptions & Cancellable,
): Promise<void> {
  const { uid, resourceVersion } = metadata;
  if (removal.action === "unlabel") {
    await resource.patch(
      metadata,
      { metadata: { resourceVersion, labels: { [managedLabel]: null } } },
      { signal },
    );
    return;
  }
  if (removal.action === "recreate") await checkReplacement(resource, removal.replacement, { signal });
  await resource.delete(metadata, {
    preconditions: { uid: given?.uid ?? uid, resourceVersion: given?.resourceVersion ?? resourceVersion },
    ...(removal.action === "recreate"
      ? { propagationPolicy: recreationPolicyFor({ metadata, ...body }) }
      : options),
    signal,
  });
}

import { isForbidden } from "@fedkit/federation-client/internal";
import { qualifiedName } from "@fedkit/federation-core/api";
import { customResourceDefinitions, discoverGroupVersion, type ResourceType } from "@fedkit/kube-client";
import { sleep, type Cancellable } from "@fedkit/wait-utils";
import type { Context } from "../runtime/context.js";

/** `createdAt` is unknown to a controller that may not read CRDs. */
export type CrdState = { isDeleted: true } | { isDeleted: false; createdAt: string | undefined };

/** A server takes a moment to show in discovery that a CRD is terminating. */
const discoveryLagMs = 1000;

/** The deletion of a federated type's CRD deletes every object of the type, which looks like so many wishes. */
export async function readCrdState(
  { federation, clock }: Context,
  type: ResourceType,
  { signal }: Cancellable,
): Promise<CrdState> {
  try {
    const crd = await federation.host
      .resource(customResourceDefinitions)
      .find({ name: qualifiedName(type) }, { signal });
    return !crd || crd.metadata.deletionTimestamp
      ? { isDeleted: true }
      : { isDeleted: false, createdAt: crd.metadata.creationTimestamp };
  } catch (error) {
    if (!isForbidden(error)) throw error;
  }
  await sleep(discoveryLagMs, { signal, clock });
  const served = await discoverGroupVersion(federation.host, type, { signal });
  const takesNewObjects = served.some(
    ({ plural, verbs }) => plural === type.plural && verbs.includes("create"),
  );
  return takesNewObjects ? { isDeleted: false, createdAt: undefined } : { isDeleted: true };
}

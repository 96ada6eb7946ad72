import { annotationOf, groupBy, withAnnotations, type AnnotationValues } from "@fedkit/federation-core/api";
import type { KubeObject } from "@fedkit/kube-client";
import { mayI } from "../../client/requests/forbidden.js";
import { inParallel } from "../../client/requests/in-parallel.js";
import type { AdminClient } from "../host/admin-client.js";
import type { AdminResult } from "../host/changes.js";
import { idOf } from "../host/edit.js";
import type { RemovalRef } from "../preview/removal-ref.js";
import { findHold } from "./hold-records.js";

/** Each federated object once, with its removals. */
export function byObject<Removal extends RemovalRef>(all: readonly Removal[]) {
  const groups = groupBy(all, ({ federated }) => `${idOf(federated.type, federated)} ${federated.uid ?? ""}`);
  return [...groups.values()].map((removals) => ({
    federated: (removals[0] as Removal).federated,
    removals,
  }));
}

/** The removals that the user may not approve, for want of the right to delete their federated objects. */
export async function forbiddenAmong<Removal extends RemovalRef>(
  { host, signal }: AdminClient,
  all: readonly Removal[],
): Promise<Removal[]> {
  const lists = await inParallel(byObject(all), async ({ federated: { type, ...ref }, removals }) =>
    (await mayI(host, "delete", type, { ...ref, signal })) ? [] : removals,
  );
  return lists.flat();
}

/**
 * Annotates each removal's federated object, and then its RemovalHold if it has one. The host can accept a write to an
 * object that it is already removing, but the controller stores the hold before it lets the object go.
 */
export async function annotateRemovals(
  federation: AdminClient,
  all: readonly RemovalRef[],
  annotationsFor: (stored: KubeObject, removals: readonly RemovalRef[]) => AnnotationValues,
): Promise<AdminResult> {
  const { changes, signal } = federation;
  await inParallel(byObject(all), async ({ federated, removals }) => {
    const annotate = <T extends KubeObject>(stored: T) =>
      withAnnotations(stored, annotationsFor(stored, removals));
    const isSame = ({ metadata }: KubeObject) => metadata.uid === (federated.uid ?? metadata.uid);
    await changes.edit(federation.host.resource(federated.type), federated, (stored) =>
      isSame(stored) ? annotate(stored) : stored,
    );
    const hold = await findHold(federation, federated, { signal });
    if (hold) await changes.edit(federation.removalHolds, hold.metadata, annotate);
  });
  return changes.result;
}

/** The controller drops an approval whose removal is no longer wanted for the same reason, so a late one does no harm. */
export function storeApprovals(
  federation: AdminClient,
  approved: readonly RemovalRef[],
): Promise<AdminResult> {
  const withIds = (stored: KubeObject, removals: readonly RemovalRef[]) => {
    const ids = new Set([...annotationOf(stored, "approvedRemovals"), ...removals.map(({ id }) => id)]);
    return { approvedRemovals: [...ids] };
  };
  return annotateRemovals(federation, approved, withIds);
}

// The two ways to end a hold whose cause will not be put right.
import { listSome, removalHolds } from "@fedkit/federation-core/api";
import { InputError, keyOf, type Connectable, type KubeObject } from "@fedkit/kube-client";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import { AdminClient } from "../host/admin-client.js";
import type { AdminOptions, AdminResult } from "../host/changes.js";
import type { RemovalRef } from "../preview/removal-ref.js";
import { annotateRemovals, byObject, forbiddenAmong, storeApprovals } from "./approvals.js";

const removalShape = { id: "string", federated: {} } as const;

/** Lets exactly these removals from `heldRemovals` happen, once. If the user may not approve one, none is approved. */
export async function approveRemovals(
  connection: Connectable,
  removals: readonly RemovalRef[],
  options: AdminOptions = {},
): Promise<AdminResult> {
  checkArguments({ removals }, { removals: [removalShape] });
  const federation = new AdminClient(connection, options);
  const forbidden = await forbiddenAmong(federation, removals);
  const names = byObject(forbidden).map(({ federated }) => `${federated.type.kind} ${keyOf(federated)}`);
  if (names.length > 0)
    throw new InputError(`Nothing was approved, since you may not delete ${listSome(names)}.`);
  return storeApprovals(federation, removals);
}

/**
 * Releases the copies of the deleted federated objects of these removals, which then stay in every cluster. An object
 * that is not deleted is left alone.
 */
export async function keepCopies(
  connection: Connectable,
  removals: readonly RemovalRef[],
  options: AdminOptions = {},
): Promise<AdminResult> {
  checkArguments({ removals }, { removals: [removalShape] });
  const orphaning = ({ kind, metadata }: KubeObject) =>
    metadata.deletionTimestamp || kind === removalHolds.kind ? { orphan: true } : {};
  return annotateRemovals(new AdminClient(connection, options), removals, orphaning);
}

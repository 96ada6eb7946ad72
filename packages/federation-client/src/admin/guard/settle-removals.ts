// The two ways to end a hold whose cause will not be put right.
import { InputError, keyOf, type Connectable } from "@fedkit/kube-client";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import { annotations } from "../../api/names.js";
import { annotated } from "../../plan/helm.js";
import { listSome } from "../../plan/list-some.js";
import { inParallel } from "../apply/in-parallel.js";
import { ChangeSet, type AdminOptions, type AdminResult } from "../changes.js";
import { openFederation } from "../open-federation.js";
import { byObject, forbiddenAmong, storeApprovals, type RemovalRef } from "./approvals.js";

const removalShape = { id: "string", federated: {} } as const;

/** Lets exactly these removals from `heldRemovals` happen, once. If the user may not approve one, none is approved. */
export async function approveRemovals(
  connection: Connectable,
  removals: readonly RemovalRef[],
  options: AdminOptions = {},
): Promise<AdminResult> {
  checkArguments({ removals }, { removals: [removalShape] });
  const { host } = openFederation(connection, options);
  const forbidden = await forbiddenAmong(host, removals, options);
  const names = byObject(forbidden).map(({ federated }) => `${federated.type.kind} ${keyOf(federated)}`);
  if (names.length > 0)
    throw new InputError(`Nothing was approved, since you may not delete ${listSome(names)}.`);
  return storeApprovals(host, removals, options);
}

/**
 * Orphans the deleted federated objects of these removals. The objects then go, and their copies stay in every cluster,
 * to be adopted when the objects are made again. An object that is not deleted is left alone.
 */
export async function keepCopies(
  connection: Connectable,
  removals: readonly RemovalRef[],
  options: AdminOptions = {},
): Promise<AdminResult> {
  checkArguments({ removals }, { removals: [removalShape] });
  const { host } = openFederation(connection, options);
  const changes = new ChangeSet(options);
  await inParallel(byObject(removals), ({ federated }) =>
    changes.edit(host.resource(federated.type), federated, (stored) =>
      stored.metadata.deletionTimestamp ? annotated(stored, { [annotations.orphan]: "true" }) : stored,
    ),
  );
  return changes.result;
}

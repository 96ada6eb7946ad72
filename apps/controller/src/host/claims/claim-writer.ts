// Stores a planned claim: on its object or, for what must outlive that, in a record.
import { appKeyOf, type Hold } from "@fedkit/federation-core/api";
import { holdersJoinedOf } from "@fedkit/federation-core/placement";
import { redactedError } from "@fedkit/federation-core/render";
import { guardAnnotations, policyAnnotations, stopOf } from "@fedkit/federation-core/safety";
import { isConflict, messageOf, unlessNotFound } from "@fedkit/kube-client";
import type { Claim } from "../../fleet/claim-store.js";
import type { MemberList } from "../../fleet/member-list.js";
import type { Confirmations } from "../../fleet/outcome-store.js";
import type { HoldRecords } from "../holds/hold-records.js";
import { claimPatch } from "./claim-patch.js";
import type { FactSources } from "./host-facts.js";
import {
  confirmPlannedInputs,
  decidesForGood,
  newRecipients,
  type StoredFleet,
} from "./lasting-decisions.js";

export interface WriterParts extends FactSources {
  members: MemberList;
  confirmations: Confirmations;
  storedFleet: StoredFleet;
  holdRecords: Pick<HoldRecords, "take" | "watch">;
}

/** By cluster. A member that is ready confirms its hold, and one that is away is taken to have its copy. */
function holdsOf({ caches, confirmations }: WriterParts, key: string, { desired, goalIds, holders }: Claim) {
  const holds = new Map<string, Hold>();
  for (const name of desired.guard ? holders : []) {
    const hold =
      caches.copies.cacheIn(name) !== undefined
        ? confirmations.holdIn(name, key, goalIds.get(name))
        : stopOf(desired.copies.get(name))?.hold;
    if (hold) holds.set(name, hold);
  }
  return holds;
}

/**
 * For an object that the host has removed without waiting for our finalizer. Resolves with whether there is nothing more
 * to do for it. Nobody can resume it, so a suspended copy is left behind.
 */
export async function letGo(parts: WriterParts, key: string, claim: Claim): Promise<boolean> {
  const holds = holdsOf(parts, key, claim);
  if (!claim.holders.every((name) => holds.has(name) || stopOf(claim.desired.copies.get(name)))) return false;
  if (holds.size > 0) await parts.holdRecords.take(parts.caches.type, claim.object, holds);
  return true;
}

/** False if the object has gone, which the cache may not show yet. A copy made now would be nobody's. */
export async function storeClaim(parts: WriterParts, key: string, claim: Claim): Promise<boolean> {
  const { tasks, context, caches, members, holdRecords } = parts;
  const { object, desired, holders, facts } = claim;
  const { intent, staging, isAppSuspended } = desired;
  const [{ clusters }, settings] = [members, context.settings.current];
  const holds = holdsOf(parts, key, claim);
  const isDeleted = object.metadata.deletionTimestamp !== undefined;
  // During a deletion, the list is worth storing only once no ready member is left to shorten it.
  const mayShortenList = (name: string) =>
    caches.copies.cacheIn(name) !== undefined &&
    !holds.has(name) &&
    !stopOf(desired.copies.get(name)) &&
    !staging?.lags.has(name);
  if (isDeleted ? holders.some(mayShortenList) : intent.goal === "ignore") return true;

  const isAllHeld = intent.goal === "delete" && holds.size > 0 && holds.size === holders.length;
  const isRecorded =
    isAllHeld && !staging?.keepsFinalizer && (await holdRecords.take(caches.type, object, holds));
  // While it is not known what is wanted, the guard's annotations stand.
  const guarding =
    intent.goal === "blocked" ? undefined : guardAnnotations(desired.guard, holders, [...holds.values()]);
  const annotations = {
    holdersJoined: holdersJoinedOf(
      object,
      holders.flatMap((name) => members.get(name) ?? []),
    ),
    ...(isAppSuspended !== undefined && { appSuspended: isAppSuspended }),
    ...((staging?.isRecorded ?? intent.goal === "propagate") && { lastApp: appKeyOf(object) || undefined }),
    ...policyAnnotations(object, facts.neededPolicy),
    ...guarding,
  };
  const patch = claimPatch(object, isRecorded ? [] : holders, annotations, staging?.keepsFinalizer);
  if (!patch) return true;
  const inputs = { clusters, namespace: facts.namespace, settings };
  const recipients = newRecipients(caches.type.target, object, desired);
  if (guarding && decidesForGood(object, claim)) await confirmPlannedInputs(parts, object, inputs);
  else if (recipients.length > 0) await confirmPlannedInputs(parts, object, inputs, recipients);
  try {
    const claimed = await unlessNotFound(
      caches.objects.resource.patch(object.metadata, patch, { signal: tasks.signal }),
    );
    if (!object.metadata.finalizers) context.burst.noteStep();
    if (claimed && !isDeleted) caches.objects.remember(claimed);
    return claimed !== undefined;
  } catch (cause) {
    const error = redactedError(cause, caches.type.federated, object);
    if (!isConflict(error))
      context.events.warn(object, { reason: "EnsureFinalizerError", message: messageOf(error) });
    throw error;
  }
}

// One hold, and how status words it.
import type { FederatedObject } from "../api/resources/federated.js";
import { listedIn } from "../api/metadata.js";
import { annotations } from "../api/names.js";
import { noteOn } from "../api/notes.js";
import { causeIn, describeCause, type RemovalCause } from "./causes.js";

/** A removal that waits for an approval. */
export interface Hold {
  /** What an approval must name. It is the same only for the same object, cluster and accident. */
  readonly id: string;
  readonly cause: RemovalCause;
  /**
   * Absent if the copy is held whatever it is. Otherwise the member has to show that something is at stake:
   * - "occupied": the Namespace has something in it, or is not known to be of fedkit's making.
   * - "valuable": fedkit did not create the copy, or a volume claim would go with it.
   * - "volumes": a volume would go with it. This is all that is asked while the guard is off.
   */
  readonly onlyIf?: "occupied" | "valuable" | "volumes";
}

export const describeHold = ({ cause, id }: Hold): string =>
  `${describeCause(cause)}, and the removal ${id} is not approved`;

/** The claim drops a holder and its spent approval at once, and status goes on naming the cluster for a moment. */
export function hasLostItsCopy(object: FederatedObject, cluster: string): boolean {
  const isClaimed = noteOn(object, annotations.selectedBy) !== undefined;
  return isClaimed && !listedIn(object, annotations.holders).includes(cluster);
}

/** The holds that the controller has reported, for a reader who lacks what it decides by. */
export function reportedHolds(object: FederatedObject): { cluster: string; hold: Hold }[] {
  const approved = listedIn(object, annotations.approvedRemovals);
  return (object.status?.clusters ?? []).flatMap(({ name, status, message = "" }) => {
    const [cause, id] = [causeIn(message), /, and the removal (\S+) is not approved/.exec(message)?.[1]];
    if (hasLostItsCopy(object, name)) return [];
    return status === "RemovalHeld" && cause && id && !approved.includes(id)
      ? { cluster: name, hold: { id, cause } }
      : [];
  });
}

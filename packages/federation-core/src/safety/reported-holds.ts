import { annotationOf, hasAnnotation } from "../api/annotations.js";
import { causeIn, type Hold } from "../api/hold.js";
import type { FederatedObject } from "../api/resources/federated.js";

/** The claim drops a holder and its spent approval at once, and status goes on naming the cluster for a moment. */
export function hasLostItsCopy(object: FederatedObject, cluster: string): boolean {
  const isClaimed = hasAnnotation(object, "selectedBy");
  return isClaimed && !annotationOf(object, "holders").includes(cluster);
}

/** The holds that the controller has reported, for a reader who lacks what it decides by. */
export function reportedHolds(object: FederatedObject): { cluster: string; hold: Hold }[] {
  const approved = annotationOf(object, "approvedRemovals");
  return (object.status?.clusters ?? []).flatMap(({ name, status, message = "" }) => {
    const [cause, id] = [causeIn(message), /, and the removal (\S+) is not approved/.exec(message)?.[1]];
    if (hasLostItsCopy(object, name)) return [];
    return status === "RemovalHeld" && cause && id && !approved.includes(id)
      ? { cluster: name, hold: { id, cause } }
      : [];
  });
}

// An edit overtakes a burst of new objects, and both overtake work that will probably change nothing.
import { haveSameAnnotation, type FederatedObject } from "@fedkit/federation-core/api";
import { scalesToZero } from "@fedkit/federation-core/render";
import type { CacheChange } from "@fedkit/kube-client";
import type { Priority } from "@fedkit/wait-utils";
import { isSameGeneration } from "./federated-objects.js";

/** These change the copies, and move no generation. */
const setByScheduler = ["autoscaled", "bounds"] as const;

export function priorityOf({ object, previous }: CacheChange<FederatedObject>): Priority {
  if (!object || !previous) return "normal";
  const isRescheduled =
    setByScheduler.some((name) => !haveSameAnnotation(object, previous, name)) ||
    scalesToZero(object) !== scalesToZero(previous);
  return isSameGeneration(object, previous) && !isRescheduled ? "background" : "urgent";
}

/** For many keys at once, as after a start. Status tells which objects have changed since they were last handled. */
export function priorityByStatus(object: FederatedObject | undefined): Priority {
  const { metadata, status } = object ?? {};
  if ((status?.observedGeneration ?? -1) < 0) return "normal";
  return status?.observedGeneration === metadata?.generation ? "background" : "urgent";
}

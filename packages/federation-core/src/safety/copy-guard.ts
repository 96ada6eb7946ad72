import type { FederatedType } from "../api/resources/federated-type.js";
import type { FederatedObject } from "../api/resources/federated.js";
import { listedIn } from "../api/metadata.js";
import { annotations } from "../api/names.js";
import type { DeletionGuard } from "../api/resources/settings.js";
import { guardsType } from "./holds.js";
import { agreementsOn } from "./takeover.js";

/** What the guard needs in order to judge the takeover or the recreation of a copy that is wanted. */
export interface CopyGuard {
  readonly isGuardedKind: boolean;
  readonly agreements: readonly string[];
  readonly approvals: readonly string[];
}

/** It goes by the object as it is now, whatever revision a cluster is pinned to. */
export function copyGuardOf(
  type: FederatedType,
  object: FederatedObject,
  guard: DeletionGuard | undefined,
): CopyGuard | undefined {
  return (
    guard && {
      isGuardedKind: guardsType(guard, type),
      agreements: agreementsOn(object),
      approvals: listedIn(object, annotations.approvedRemovals),
    }
  );
}

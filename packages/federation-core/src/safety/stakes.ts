// What would be lost with a copy, beyond what its template can make again.
import { valueAt, type KubeObject, type ObjectMeta, type ResourceType } from "@fedkit/kube-client/offline";
import { annotationOf } from "../api/annotations.js";
import type { Hold } from "../api/hold.js";
import { describeObject, isManaged } from "../api/metadata.js";
import { qualifiedName } from "../api/resource-types.js";
import { originOf } from "./origin.js";
import { claimsGoingWith, volumeRuleFor, type VolumeClaims } from "./volumes.js";

/** What a member has been asked about a copy. "unknown" is for what it would not tell. */
export interface Surroundings {
  claims?: VolumeClaims | "unknown" | undefined;
  /** What is in a Namespace, or the objects of a CRD. */
  contents?: readonly KubeObject[] | "unknown" | undefined;
}

/**
 * What becomes of one of fedkit's copies inside a Namespace or a CRD. A "going" one is about to pass the guard by
 * itself, and a "gone" one can be taken to have done so. An "unknown" one has yet to be planned, and may be suspended.
 */
export type Fate = "going" | "gone" | "suspended" | "unknown";

/** By `fateKeyOf`. A copy that has no entry stays. */
export type Fates = ReadonlyMap<string, Fate>;

export const fateKeyOf = (kind: string, metadata: ObjectMeta) => describeObject({ kind, metadata });

/** For a Namespace or a CRD, the test of whether a copy of some type would go with it. Other kinds contain none. */
export function containmentOf(container: ResourceType, name: string) {
  const rule = volumeRuleFor(container);
  if (rule === "defined") return (target: ResourceType) => qualifiedName(target) === name;
  if (rule !== "contained") return undefined;
  return (target: ResourceType, namespace: string | undefined) => target.namespaced && namespace === name;
}

/** Locks, the addresses of our own Services, and the binding that we make for a team. */
function isWorthless(object: KubeObject): boolean {
  if (object.kind === "Endpoints") return isManaged(object);
  return object.kind === "Lease" || (object.kind === "RoleBinding" && annotationOf(object, "team"));
}

function isOccupied(contents: readonly KubeObject[], fates: Fates | undefined): boolean {
  return contents.some(
    (object) =>
      !object.metadata.deletionTimestamp &&
      !isWorthless(object) &&
      !(isManaged(object) && fates?.get(fateKeyOf(object.kind ?? "", object.metadata)) === "gone"),
  );
}

/** Whether the hold's condition is met, or else what the member must be asked first. */
export function isAtStake(
  onlyIf: NonNullable<Hold["onlyIf"]>,
  {
    target,
    copy,
    fates,
    claims,
    contents,
  }: Surroundings & { target: ResourceType; copy: KubeObject; fates?: Fates | undefined },
): boolean | keyof Surroundings {
  if (onlyIf !== "volumes" && originOf(target, copy) !== "Created") return true;
  if (onlyIf === "occupied")
    return contents ? contents === "unknown" || isOccupied(contents, fates) : "contents";

  const rule = volumeRuleFor(target);
  if (rule === "itself" || rule === "bound")
    return onlyIf === "volumes" && (rule === "itself" || valueAt(copy, "spec", "claimRef") !== undefined);
  if (!claims) return "claims";
  // A role that hides the claims must not make every ConfigMap wait.
  return claims === "unknown" ? rule !== undefined : claimsGoingWith(target, copy, claims).length > 0;
}

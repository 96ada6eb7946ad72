// Which deletions lose a volume.
import {
  parseApiVersion,
  valueAt,
  type KubeObject,
  type OwnerReference,
  type ResourceType,
} from "@fedkit/kube-client/offline";
import { isCustomType } from "../api/resource-types.js";
import { rulesFor, type KindRules } from "../render/kinds.js";

/** The volume claims near a copy, and the objects that own them, directly or not. */
export interface VolumeClaims {
  claims: readonly KubeObject[];
  owners: readonly KubeObject[];
}

/** An operator may make its custom object the owner of the claims that it creates. */
export function volumeRuleFor(target: ResourceType): KindRules["volumes"] {
  return rulesFor(target).volumes ?? (isCustomType(target) ? "owned" : undefined);
}

/** The claims that Kubernetes would delete along with the copy. */
export function claimsGoingWith(
  target: ResourceType,
  copy: KubeObject,
  { claims, owners }: VolumeClaims,
): KubeObject[] {
  const rule = volumeRuleFor(target);
  if (rule === "contained") return [...claims];
  const isCopy = ({ uid, kind, apiVersion }: OwnerReference) =>
    rule === "defined"
      ? kind === valueAt(copy, "spec", "names", "kind") &&
        parseApiVersion(apiVersion)?.group === valueAt(copy, "spec", "group")
      : uid === copy.metadata.uid;
  const goes = (object: KubeObject, others: readonly KubeObject[]): boolean =>
    (object.metadata.ownerReferences ?? []).some((reference) => {
      const owner = others.find(({ metadata }) => metadata.uid === reference.uid);
      return (
        isCopy(reference) ||
        (owner !== undefined &&
          goes(
            owner,
            others.filter((each) => each !== owner),
          ))
      );
    });
  return claims.filter((claim) => goes(claim, owners));
}

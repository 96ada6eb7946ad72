// Which deletions lose a volume. With the deletion guard off, these are the only ones that can be held.
import { valueAt, type KubeObject, type ResourceType } from "@fedkit/kube-client";
import { isCustomType } from "../../api/resource-types.js";
import { rulesFor, type KindRules } from "../kinds.js";

/** An operator may make its custom object the owner of the claims that it creates. */
export function volumeRuleFor(target: ResourceType): KindRules["volumes"] {
  return rulesFor(target).volumes ?? (target.namespaced && isCustomType(target) ? "owned" : undefined);
}

/** Claims that are not known may exist. */
export function losesVolume(
  rule: NonNullable<KindRules["volumes"]>,
  copy: KubeObject,
  claims: readonly KubeObject[] | undefined,
): boolean {
  if (rule === "itself") return true;
  if (rule === "bound") return valueAt(copy, "spec", "claimRef") !== undefined;
  const goesWithCopy = ({ metadata: { ownerReferences = [] } }: KubeObject) =>
    rule === "contained" || ownerReferences.some(({ uid }) => uid === copy.metadata.uid);
  return claims?.some(goesWithCopy) ?? true;
}

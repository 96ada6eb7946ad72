// Which deletions lose a volume. With the deletion guard off, these are the only ones that can be held.
import {
  parseApiVersion,
  valueAt,
  type KubeObject,
  type OwnerReference,
  type ResourceType,
} from "@fedkit/kube-client/offline";
import { isCustomType } from "../../api/resource-types.js";
import { rulesFor, type KindRules } from "../kinds.js";

/** An operator may make its custom object the owner of the claims that it creates. */
export function volumeRuleFor(target: ResourceType): KindRules["volumes"] {
  return rulesFor(target).volumes ?? (isCustomType(target) ? "owned" : undefined);
}

/** Claims that are not known may exist. */
export function losesVolume(
  rule: NonNullable<KindRules["volumes"]>,
  copy: KubeObject,
  claims: readonly KubeObject[] | undefined,
): boolean {
  if (rule === "itself") return true;
  if (rule === "bound") return valueAt(copy, "spec", "claimRef") !== undefined;
  const goesWithCopy = ({ uid, kind, apiVersion }: OwnerReference) =>
    rule === "owned"
      ? uid === copy.metadata.uid
      : kind === valueAt(copy, "spec", "names", "kind") &&
        parseApiVersion(apiVersion)?.group === valueAt(copy, "spec", "group");
  return (
    claims?.some(({ metadata }) => rule === "contained" || metadata.ownerReferences?.some(goesWithCopy)) ??
    true
  );
}

import { claimsGoingWith, containmentOf, isContainer, originOf } from "@fedkit/federation-core/safety";
import { keyOf, type KubeObject, type ResourceType } from "@fedkit/kube-client";
import type { Inquiry } from "./inquiry.js";

/** What a person should know before approving the deletion of a copy. */
export interface Contents {
  /** What the deletion takes with it, each as `Kind/name`, or as `Kind/namespace/name` for a cluster-scoped copy's. */
  contents?: string[];
  message?: string | undefined;
}

/** For a Namespace that includes the claims which a controller made. */
export async function readStakes(
  inquiry: Inquiry,
  target: ResourceType,
  copy: KubeObject,
): Promise<Contents> {
  const found = containmentOf(target, "") ? await inquiry.contents(copy) : await inquiry.claims(copy);
  const objects = found === "unknown" ? [] : "claims" in found ? claimsGoingWith(target, copy, found) : found;
  const isLocal = target.namespaced || isContainer(target);
  const contents = objects.map(
    ({ kind = "", metadata: { namespace, name = "" } }) =>
      `${kind}/${isLocal ? name : keyOf({ namespace, name })}`,
  );
  const origin = originOf(target, copy);
  const remarks = [
    origin === "Adopted" && "It was there before fedkit took it over",
    origin === undefined && "It is not known whether fedkit created it",
    found === "unknown" && "What would go with it is unknown",
  ].filter(Boolean);
  return {
    ...((contents.length > 0 || isContainer(target)) && found !== "unknown" && { contents: contents.sort() }),
    ...(remarks.length > 0 && { message: remarks.join(". ") }),
  };
}

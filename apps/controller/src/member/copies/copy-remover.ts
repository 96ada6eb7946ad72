import type { Goal } from "@fedkit/federation-core/copies";
import { locateCopies } from "@fedkit/federation-core/render";
import { stopOf } from "@fedkit/federation-core/safety";
import type { Stored } from "@fedkit/kube-client";
import type { Claim } from "../../fleet/claim-store.js";
import type { Known } from "./copy-keeper.js";
import type { Convergence, CopyWriter } from "./copy-writer.js";
import type { MemberParts } from "./member-parts.js";

/** Deletes or releases one copy, unless that is held or suspended. It confirms an absence in either case. */
export async function withdrawCopy(
  { caches: { type }, member: { cluster }, kind, fates }: MemberParts,
  writer: CopyWriter,
  { object, facts }: Claim,
  desired: Goal<"absent">,
  { cached, isCalledOff }: Pick<Known, "cached" | "isCalledOff">,
): Promise<Convergence> {
  const ref = locateCopies(type, object);
  const observe = (copy: Stored | undefined) => ({
    cluster,
    copy,
    fates: fates.inside(type.target, ref.name, cluster),
    isHostNamespace: copy?.metadata.uid === facts.hostNamespaceUid,
    ...kind.recall?.(object, cluster),
  });
  if (!stopOf(desired)) kind.beforeRemoval?.(object, cluster);
  return writer.converge(ref, cached ?? "read", desired, observe, { isCalledOff });
}

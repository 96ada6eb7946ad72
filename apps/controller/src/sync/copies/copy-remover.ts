import {
  locateCopies,
  planStep,
  readVolumeClaims,
  type DesiredCopy,
} from "@fedkit/federation-client/internal";
import { KubeError, type Stored } from "@fedkit/kube-client";
import type { Claim } from "../claims/claim-store.js";
import type { KeeperParts, Known } from "./copy-keeper.js";
import type { CopyWriter, Result } from "./copy-writer.js";

/** Deletes or releases one copy, unless that is held or suspended. It confirms an absence in either case. */
export async function removeCopy(
  { caches: { type }, member, jobRuns }: KeeperParts,
  writer: CopyWriter,
  { object, facts }: Claim,
  desired: Extract<DesiredCopy, { goal: "absent" }>,
  { cached, isCalledOff }: Pick<Known, "cached" | "isCalledOff">,
): Promise<Result> {
  const { cluster, client, tasks } = member;
  const ref = locateCopies(type, object);
  let volumeClaims: Stored[] | undefined;
  try {
    volumeClaims = await readVolumeClaims(client, { hold: desired.hold, copy: ref }, tasks);
  } catch (error) {
    if (!(error instanceof KubeError)) throw error;
    return { outcome: { state: "failed", status: "RetrievalFailed", message: error.message }, wrote: false };
  }

  if (!desired.hold && !desired.suspension) jobRuns?.set(object, cluster, undefined);
  const decide = (copy: Stored | undefined) =>
    planStep(desired, {
      copy,
      volumeClaims,
      run: jobRuns?.get(object, cluster),
      isHostNamespace: copy?.metadata.uid === facts.hostNamespaceUid,
    });
  return writer.converge(ref, cached ?? "read", decide, { deleteOptions: desired.options, isCalledOff });
}

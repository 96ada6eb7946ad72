import { builtInTypes, type KubeClient, type ObjectRef, type Stored } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import type { Hold } from "../plan/guard/holds.js";

/** The claims that `planStep` needs in order to decide on a hold. For most holds there is nothing to ask. */
export async function readVolumeClaims(
  member: KubeClient,
  { hold, copy }: { hold: Hold | undefined; copy: ObjectRef },
  { signal }: Cancellable = {},
): Promise<Stored[] | undefined> {
  const rule = hold?.onlyForVolumes;
  if (!rule || rule === "itself" || rule === "bound") return undefined;
  const namespace = rule === "contained" ? copy.name : copy.namespace;
  return member.resource(builtInTypes.persistentVolumeClaims).list({ namespace, signal });
}

import type { KubeClient, ObjectRef, ResourceType } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import { listedIn } from "../../api/metadata.js";
import { annotations } from "../../api/names.js";
import { mayI } from "../../client/forbidden.js";
import { annotated } from "../../plan/helm.js";
import { idOf } from "../apply/host-edits.js";
import { inParallel } from "../apply/in-parallel.js";
import { ChangeSet, type AdminOptions, type AdminResult } from "../changes.js";

/** Names one held removal. */
export interface RemovalRef {
  id: string;
  /** The copy's federated object. */
  federated: ObjectRef & { type: ResourceType };
}

/** Each federated object once, with its removals. */
export function byObject<Removal extends RemovalRef>(removals: readonly Removal[]) {
  const groups = new Map<string, { federated: RemovalRef["federated"]; removals: Removal[] }>();
  for (const removal of removals) {
    const { federated } = removal;
    const key = idOf(federated.type, federated);
    const group = groups.get(key) ?? { federated, removals: [] };
    groups.set(key, group);
    group.removals.push(removal);
  }
  return [...groups.values()];
}

/** The removals that the user may not approve, for want of the right to delete their federated objects. */
export async function forbiddenAmong<Removal extends RemovalRef>(
  host: KubeClient,
  all: readonly Removal[],
  { signal }: Cancellable,
): Promise<Removal[]> {
  const lists = await inParallel(byObject(all), async ({ federated: { type, ...ref }, removals }) =>
    (await mayI(host, "delete", type, { ...ref, signal })) ? [] : removals,
  );
  return lists.flat();
}

/** The controller drops an approval whose removal is no longer wanted for the same reason, so a late one does no harm. */
export async function storeApprovals(
  host: KubeClient,
  approved: readonly RemovalRef[],
  options: AdminOptions,
): Promise<AdminResult> {
  const changes = new ChangeSet(options);
  await inParallel(byObject(approved), ({ federated, removals }) =>
    changes.edit(host.resource(federated.type), federated, (stored) => {
      const ids = new Set([
        ...listedIn(stored, annotations.approvedRemovals),
        ...removals.map(({ id }) => id),
      ]);
      return annotated(stored, { [annotations.approvedRemovals]: [...ids].join(",") });
    }),
  );
  return changes.result;
}

// The copies that stay in a member when it leaves the fleet, and their removal.
import {
  annotationOf,
  annotationPatch,
  appKeyOf,
  asJoined,
  awaitsAgent,
  controllerOf,
  isCustomType,
  isKept,
  isNamespaceType,
  isSuspended,
  managedLabel,
  resolveTypeConfig,
  type FederatedType,
  type KubeFedCluster,
} from "@fedkit/federation-core/api";
import type { Goal } from "@fedkit/federation-core/copies";
import {
  claimedHolders,
  isOfAnotherHost,
  isReservedNamespace,
  suspensionOf,
} from "@fedkit/federation-core/placement";
import { locateCopies } from "@fedkit/federation-core/render";
import { containmentOf, fateKeyOf, holdFor, originOf, type Fate } from "@fedkit/federation-core/safety";
import { keyOf, unlessNotFound, type KubeClient, type ObjectRef, type Stored } from "@fedkit/kube-client";
import { retryOnConflict } from "@fedkit/wait-utils";
import { Inquiry } from "../../client/members/inquiry.js";
import { isHostsOwn } from "../../client/members/member-access.js";
import { removeCopy } from "../../client/members/remove-copy.js";
import { readStakes, type Contents } from "../../client/members/stake-reader.js";
import { inParallel } from "../../client/requests/in-parallel.js";
import { managedNamespace, type AdminClient } from "../host/admin-client.js";
import { listApps } from "../host/apps.js";
import { listAcross, takeInventory } from "../host/inventory.js";
import { directLister } from "../host/lister.js";
import { checkCopiesUnused, type Leaving } from "./accounts/copies-in-use.js";

/** A copy in a cluster that has left the fleet. */
export interface LeftCopy extends ObjectRef, Contents {
  kind: string;
  /** A "released" one was the member's own, and has only lost fedkit's label. A "held" one stays for want of an approval. */
  state: "stays" | "deleted" | "released" | "held";
}

/** A copy that was found, with the goal that would remove it. */
interface FoundCopy {
  type: FederatedType;
  copy: Stored;
  goal: Goal<"absent">;
}

interface Departure extends Leaving {
  member: KubeClient;
}

export function leftCopyOf({ type, copy }: FoundCopy, state: LeftCopy["state"] = "stays"): LeftCopy {
  const { namespace, name } = copy.metadata;
  return { kind: type.target.kind, ...(namespace && { namespace }), name, state };
}

/** This host's copies in the member, of every enabled type. */
export async function findCopies(departure: Departure): Promise<FoundCopy[]> {
  const { federation, member, clusterName, cluster, hostMark } = departure;
  const { systemNamespace, signal } = federation;
  const settings = await federation.settings({ signal });
  const guard = settings.deletionGuard;
  const within = managedNamespace(federation, settings.scope);
  const [configs, inventory, apps] = await Promise.all([
    federation.listTypeConfigs(),
    takeInventory(federation, settings),
    listApps(federation, directLister({ signal }), within),
  ]);
  const objects = new Map(
    inventory.map(({ type, object }) => [`${type.name} ${keyOf(locateCopies(type, object))}`, object]),
  );

  function goalFor(type: FederatedType, { metadata }: Stored): FoundCopy["goal"] {
    const object = objects.get(`${type.name} ${keyOf(metadata)}`);
    const app = object && apps.find((each) => keyOf(each.metadata) === appKeyOf(object));
    const namespace = objects.get(`namespaces ${metadata.namespace ?? ""}`);
    const suspension = suspensionOf({ object, app, namespace, cluster });
    const removal = { id: clusterName, cause: "Unjoined" } as const;
    const hold = object && isKept(object) ? removal : holdFor(removal, { type, guard });
    return {
      goal: "absent",
      target: type.target,
      isGuarded: guard !== undefined,
      orphan: annotationOf(object, "createOnly"),
      options: {},
      hostMark,
      ...(hold && { hold }),
      ...(suspension && { suspension }),
    };
  }

  const selection = { namespace: within, labelSelector: `${managedLabel}=true`, signal };
  const copies = await listAcross(member, configs.map(resolveTypeConfig), "target", selection);
  return copies.flatMap(({ type, object: copy }) => {
    const { name, deletionTimestamp } = copy.metadata;
    if (deletionTimestamp || controllerOf(copy)) return [];
    if (isNamespaceType(type) && isReservedNamespace(name, systemNamespace)) return [];
    return isOfAnotherHost(copy, hostMark) ? [] : { type, copy, goal: goalFor(type, copy) };
  });
}

/** What the host says of a member that can't be asked. */
export async function claimedCopies(
  federation: AdminClient,
  cluster: KubeFedCluster | undefined,
): Promise<LeftCopy[]> {
  if (!cluster || awaitsAgent(cluster)) return [];
  const settings = await federation.settings({ signal: federation.signal });
  const inventory = await takeInventory(federation, settings);
  return inventory
    .filter(({ object }) => claimedHolders(object, [asJoined(cluster)]).length > 0)
    .map(({ type, object }) => ({ kind: type.target.kind, ...locateCopies(type, object), state: "stays" }));
}

/**
 * As `deleteCopies`, for a member that can be reached only while it is joined. The cluster is suspended meanwhile, or
 * the controller would make the copies again.
 */
export async function deleteCopiesFirst(
  leaving: Leaving & { cluster: Stored<KubeFedCluster> },
  confirm: Parameters<typeof deleteCopies>[2],
): Promise<LeftCopy[]> {
  const { federation, cluster, clusterName } = leaving;
  const { signal, dryRun, clusters } = federation;
  const departure = { member: await federation.reach(cluster, { signal }), ...leaving };
  await checkCopiesUnused(departure.member, leaving);
  const found = await findCopies(departure);
  if (dryRun || isSuspended(cluster)) return deleteCopies(departure, found, confirm);

  const suspend = (suspended: boolean) =>
    clusters.patch(cluster.metadata, { metadata: { annotations: annotationPatch({ suspended }) } });
  await suspend(true);
  try {
    // The controller's answer shows that it has caught up with the host.
    await federation.waitForCluster(clusterName, { signal });
    return await deleteCopies(departure, found, confirm);
  } catch (error) {
    await suspend(false);
    throw error;
  }
}

/** Custom objects go while their operator still runs, and what contains others goes last. */
const phaseOf = ({ type: { target } }: FoundCopy) =>
  containmentOf(target, "") ? 2 : Number(!isCustomType(target));

/** Deletes what the guard lets go. `confirm` is shown what it holds, and can approve that. */
export async function deleteCopies(
  { federation, member, clusterName }: Departure,
  all: readonly FoundCopy[],
  confirm: ((held: LeftCopy[]) => boolean | Promise<boolean>) | undefined,
): Promise<LeftCopy[]> {
  const { signal, dryRun } = federation;
  const results = new Map<FoundCopy, LeftCopy>();
  function fatesIn({ type, copy }: FoundCopy) {
    const contains = containmentOf(type.target, copy.metadata.name);
    const fates = new Map<string, Fate>();
    for (const each of all.filter((other) => contains?.(other.type.target, other.copy.metadata.namespace))) {
      const key = fateKeyOf(each.type.target.kind, each.copy.metadata);
      if (each.goal.suspension) fates.set(key, "suspended");
      else if (results.get(each)?.state === "deleted") fates.set(key, "gone");
    }
    return fates;
  }

  async function remove(found: FoundCopy, isApproved: boolean): Promise<LeftCopy> {
    const { type, goal } = found;
    const [resource, inquiry] = [member.resource(type.target), new Inquiry(member, type.target, { signal })];
    const copy = await resource.find(found.copy.metadata, { signal });
    if (!copy || copy.metadata.deletionTimestamp) return leftCopyOf(found, "deleted");
    const { hold, ...approved } = goal;
    // An approval of a whole list does not reach a Namespace that may be the member's own.
    const step = await inquiry.decide(isApproved && originOf(type.target, copy) ? approved : goal, {
      cluster: clusterName,
      copy,
      fates: fatesIn(found),
      isHostNamespace: await isHostsOwn(federation.host, type, copy, { signal }),
    });
    if (step.action === "delete" || step.action === "unlabel") {
      if (!dryRun)
        await unlessNotFound(removeCopy(resource, step, copy, { signal, propagationPolicy: "Background" }));
      return leftCopyOf(found, step.action === "delete" ? "deleted" : "released");
    }
    if (step.action !== "wait") return leftCopyOf(found);
    return step.hold
      ? { ...leftCopyOf(found, "held"), ...(await readStakes(inquiry, type.target, copy)) }
      : { ...leftCopyOf(found), message: step.message };
  }

  async function removeEach(batch: readonly FoundCopy[], isApproved: boolean) {
    for (const phase of [0, 1, 2])
      await inParallel(
        batch.filter((found) => phaseOf(found) === phase),
        async (found) => {
          results.set(found, await retryOnConflict(() => remove(found, isApproved), { signal }));
        },
      );
  }

  await removeEach(all, false);
  const held = [...results].filter(([, { state }]) => state === "held");
  if (held.length > 0 && (await confirm?.(held.map(([, copy]) => copy))))
    await removeEach(
      held.map(([found]) => found),
      true,
    );
  return all.flatMap((found) => results.get(found) ?? []);
}

import {
  describeCause,
  isClusterReady,
  isFederatedNamespace,
  qualifiedName,
  uniqueBy,
  unlessError,
  type FederatedType,
  type Hold,
  type KubeFedCluster,
  type RemovalCause,
} from "@fedkit/federation-core/api";
import { locateCopies } from "@fedkit/federation-core/render";
import {
  copyRefIn,
  holdIn,
  holdsIn,
  isDeliberate,
  namesType,
  reportedHolds,
  typeIn,
  volumeRuleFor,
} from "@fedkit/federation-core/safety";
import {
  InputError,
  KubeError,
  type Connectable,
  type ObjectRef,
  type ResourceType,
} from "@fedkit/kube-client";
import { Inquiry } from "../../client/members/inquiry.js";
import { readStakes, type Contents } from "../../client/members/stake-reader.js";
import { unlessForbidden } from "../../client/requests/forbidden.js";
import { inParallel } from "../../client/requests/in-parallel.js";
import { AdminClient } from "../host/admin-client.js";
import { directLister } from "../host/lister.js";
import { objectReader, resolveTypeName, type Found, type ObjectQuery } from "../host/selection.js";
import type { CopyRef } from "../preview/copy-change.js";
import { readDesiredStates } from "../preview/desired-states.js";
import type { RemovalRef } from "../preview/removal-ref.js";
import { listOpenHolds } from "./hold-records.js";

export interface RemovalQuery extends ObjectQuery {
  cluster?: string | undefined;
}

/** A copy that stays in its member until its removal is approved. */
export interface HeldRemoval extends RemovalRef, CopyRef, Contents {
  cause: RemovalCause;
  /** The cause in words. */
  why: string;
  /** Whether its federated object is deleted. */
  isDeleted: boolean;
}

interface Held {
  removal: HeldRemoval;
  target: ResourceType;
}

interface Subject {
  type: FederatedType;
  object: ObjectRef & { uid: string };
  copy: ObjectRef;
  isDeleted: boolean;
}

function heldCopy({ type, object, copy, isDeleted }: Subject, cluster: string, { id, cause }: Hold): Held {
  const { namespace, name, uid } = object;
  const federated = { type: type.federated, namespace, name, uid };
  const why = describeCause(cause);
  return {
    target: type.target,
    removal: { id, cause, why, isDeleted, cluster, kind: type.target.kind, ...copy, federated },
  };
}

function heldOn({ type, object }: Found, holds: ReturnType<typeof holdsIn>): Held[] {
  const { metadata } = object;
  const isDeleted = metadata.deletionTimestamp !== undefined;
  const subject = { type, object: metadata, copy: locateCopies(type, object), isDeleted };
  return holds.map(({ cluster, hold }) => heldCopy(subject, cluster, hold));
}

/** A Namespace comes before what is in it. */
const sortKey = ({ cause, cluster, kind, name, federated }: HeldRemoval) =>
  [cause, cluster, federated.namespace, isFederatedNamespace(federated.type) ? "" : kind, name].join(" ");

/** An accident can hold thousands of copies, and its cause says enough about most of them. */
const needsExplaining = ({ removal: { cause }, target }: Held) =>
  volumeRuleFor(target) !== undefined || isDeliberate(cause) || cause === "Recreated";

/** A member that can't be asked costs one timeout, and hides no removal. */
async function addStakes(federation: AdminClient, cluster: KubeFedCluster, held: readonly Held[]) {
  if (held.length === 0) return;
  const limits = { signal: federation.signal, timeoutMs: 10_000 };
  try {
    if (!isClusterReady(cluster)) throw new KubeError("the cluster is not ready");
    const member = await federation.member(cluster.metadata.name ?? "", limits);
    await member.text({ path: "/api", ...limits });
    await inParallel(held, async ({ removal, target }) => {
      const copy = await member.resource(target).find(removal, limits);
      if (copy) Object.assign(removal, await readStakes(new Inquiry(member, target, limits), target, copy));
    });
  } catch (error) {
    if (!(error instanceof KubeError)) throw error;
    for (const { removal, target } of held)
      if (volumeRuleFor(target) && !removal.contents)
        removal.message = `Its contents are unknown: ${error.message}`;
  }
}

async function decided(federation: AdminClient, query: RemovalQuery) {
  const { states, warnings } = await readDesiredStates(federation, query);
  return {
    warnings,
    held: states.flatMap((state) => heldOn(state, holdsIn(state.object, state.desired.copies))),
  };
}

/** For a user who may not read the clusters or the settings. */
async function reported(federation: AdminClient, query: RemovalQuery) {
  const { found, warnings } = await (await objectReader(federation, query, directLister(query))).read();
  return { warnings, held: found.flatMap((each) => heldOn(each, reportedHolds(each.object))) };
}

/** The holds of the objects that have left the host. */
async function recorded(federation: AdminClient, query: RemovalQuery): Promise<Held[]> {
  const { type: word, name, signal } = query;
  // The type may have been deleted too.
  const resolved = await unlessError(InputError, resolveTypeName(federation, query));
  const isNamed = (type: ResourceType) => !word || resolved === qualifiedName(type) || namesType(word, type);
  const chosen = (await listOpenHolds(federation, directLister(query), query.namespace)).filter(
    ({ spec: { object } }) => {
      // A name is enough for a kind that is in no namespace.
      const isAnywhere =
        query.namespace === undefined || (!object.target.namespaced && (name ?? (word && !object.namespace)));
      return (
        (isAnywhere || object.namespace === query.namespace) &&
        [object.target, object.federated].some(isNamed) &&
        [object.name, object.copyName].includes(name ?? object.name)
      );
    },
  );
  const lists = await inParallel(chosen, async (record) => {
    const { object, removals } = record.spec;
    // An object that is back has ended the hold, whether or not the controller has noticed.
    if (await unlessForbidden(federation.host.resource(object.federated).find(object, { signal }))) return [];
    const subject = { type: typeIn(record), object, copy: copyRefIn(record), isDeleted: true };
    return removals.map((removal) => heldCopy(subject, removal.cluster, holdIn(removal)));
  });
  return lists.flat();
}

/** What the deletion guard holds, by cause and cluster. It needs no controller, since it makes the same decision. */
export async function heldRemovals(
  host: Connectable,
  query: RemovalQuery = {},
): Promise<{ removals: HeldRemoval[]; warnings: string[] }> {
  const federation = new AdminClient(host, query);
  if (query.cluster !== undefined) await unlessForbidden(federation.cluster(query.cluster, query));
  // An object leaves the host only after its record is there, so this order misses none.
  const [onObjects] = await Promise.allSettled([
    unlessForbidden(decided(federation, query)).then((found) => found ?? reported(federation, query)),
  ]);
  const ofDeleted = await recorded(federation, query);
  if (
    onObjects.status === "rejected" &&
    (ofDeleted.length === 0 || !(onObjects.reason instanceof InputError))
  )
    throw onObjects.reason;
  const { held: ofPresent = [], warnings = [] } = onObjects.status === "fulfilled" ? onObjects.value : {};
  const keyOfHeld = ({ removal }: Held) => `${removal.federated.uid ?? ""} ${removal.id}`;
  const held = uniqueBy([...ofPresent, ...ofDeleted], keyOfHeld)
    .filter(({ removal: { cluster } }) => cluster === (query.cluster ?? cluster))
    .sort((a, b) => (sortKey(a.removal) < sortKey(b.removal) ? -1 : 1));

  const unexplained = held.filter(needsExplaining);

  const clusters = unexplained.length > 0 ? await unlessForbidden(federation.listClusters()) : [];
  await inParallel(clusters ?? [], (cluster) => {
    const own = unexplained.filter(({ removal }) => removal.cluster === cluster.metadata.name);
    return addStakes(federation, cluster, own);
  });
  return { removals: held.map(({ removal }) => removal), warnings };
}

import { KubeError, type Connectable, type ObjectRef } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import { isClusterReady, type KubeFedCluster } from "../../api/cluster.js";
import type { FederationClient } from "../../client/federation-client.js";
import { locateCopies } from "../../plan/copy-name.js";
import { describeCause, type RemovalCause } from "../../plan/guard/causes.js";
import { holdsIn } from "../../plan/guard/holds.js";
import { inParallel } from "../apply/in-parallel.js";
import { isFederatedNamespace } from "../apply/removals.js";
import { readDesiredStates, type ObjectQuery, type ObjectState } from "../desired-states.js";
import { contentsReader, type Contents } from "../namespace-contents.js";
import { openFederation } from "../open-federation.js";
import type { RemovalRef } from "./approvals.js";

export interface RemovalQuery extends ObjectQuery {
  cluster?: string | undefined;
}

/** A copy that stays in its member until its removal is approved. */
export interface HeldRemoval extends RemovalRef, ObjectRef, Contents {
  cluster: string;
  kind: string;
  cause: RemovalCause;
  /** The cause in words. */
  why: string;
  /** Whether its federated object is deleted, so that the cause can't be put right. */
  isDeleted: boolean;
}

function removalsOf({ type, object, desired }: ObjectState): HeldRemoval[] {
  const { namespace, name, deletionTimestamp } = object.metadata;
  return holdsIn(object, desired.copies).map(({ cluster, hold: { id, cause } }) => ({
    id,
    cause,
    why: describeCause(cause),
    isDeleted: deletionTimestamp !== undefined,
    cluster,
    kind: type.target.kind,
    ...locateCopies(type, object),
    federated: { type: type.federated, namespace, name },
  }));
}

/** A Namespace comes before what is in it. */
const sortKey = ({ cause, cluster, kind, name, federated }: HeldRemoval) =>
  [cause, cluster, federated.namespace, isFederatedNamespace(federated.type) ? "" : kind, name].join(" ");

/** A member that can't be asked costs one timeout, and hides no removal. */
async function addContents(
  federation: FederationClient,
  cluster: KubeFedCluster,
  namespaces: readonly HeldRemoval[],
  { signal }: Cancellable,
) {
  if (namespaces.length === 0) return;
  const limits = { signal, timeoutMs: 10_000 };
  try {
    if (!isClusterReady(cluster)) throw new KubeError("the cluster is not ready");
    const member = await federation.member(cluster.metadata.name ?? "", limits);
    await member.text({ path: "/api", ...limits });
    const read = contentsReader(member, limits);
    for (const removal of namespaces) Object.assign(removal, await read(removal.name));
  } catch (error) {
    if (!(error instanceof KubeError)) throw error;
    for (const removal of namespaces.filter(({ contents }) => !contents))
      removal.message = `Its contents are unknown: ${error.message}`;
  }
}

/** What the deletion guard holds, by cause and cluster. It needs no controller, since it makes the same decision. */
export async function heldRemovals(
  host: Connectable,
  query: RemovalQuery = {},
): Promise<{ removals: HeldRemoval[]; warnings: string[] }> {
  const federation = openFederation(host, query);
  if (query.cluster !== undefined) await federation.cluster(query.cluster, query);
  const { states, clusters, warnings } = await readDesiredStates(federation, query);
  const removals = states
    .flatMap(removalsOf)
    .filter(({ cluster }) => cluster === (query.cluster ?? cluster))
    .sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));

  await inParallel(clusters, ({ name, object }) => {
    const namespaces = removals.filter(
      ({ cluster, federated }) => cluster === name && isFederatedNamespace(federated.type),
    );
    return addContents(federation, object, namespaces, query);
  });
  return { removals, warnings };
}

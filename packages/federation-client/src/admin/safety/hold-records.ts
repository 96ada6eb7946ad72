// Reads and annotates the RemovalHolds. A team works on the notices in its own namespace.
import { uniqueBy, type RemovalHold } from "@fedkit/federation-core/api";
import { copyRefIn, holdNameOf, wishesFor } from "@fedkit/federation-core/safety";
import type { Stored } from "@fedkit/kube-client";
import { poll, type Cancellable } from "@fedkit/wait-utils";
import { ifVisible } from "../../client/requests/forbidden.js";
import { inParallel } from "../../client/requests/in-parallel.js";
import type { AdminClient } from "../host/admin-client.js";
import type { Edit } from "../host/edit.js";
import type { WaitingOptions } from "../host/follow-report.js";
import { directLister, type Lister } from "../host/lister.js";
import type { RemovalRef } from "../preview/removal-ref.js";

/** Every record, or else the notices in `namespace`, with only the removals that nobody has decided on. */
export async function listOpenHolds(
  { removalHolds, systemNamespace }: AdminClient,
  list: Lister,
  namespace: string | undefined,
): Promise<Stored<RemovalHold>[]> {
  const listIn = (within: string | undefined) => ifVisible(list(removalHolds, { namespace: within }));
  const lists = await Promise.all([...new Set([systemNamespace, namespace])].map(listIn));
  const ours = lists
    .flatMap((found) => found ?? [])
    .filter(({ spec: { object } }) => object.systemNamespace === systemNamespace);
  const byName = (isRecord: boolean) =>
    new Map(
      ours
        .filter(({ metadata }) => (metadata.namespace === systemNamespace) === isRecord)
        .map((each) => [each.metadata.name, each]),
    );
  const notices = byName(false);
  // Only someone who can't read the records goes by the notices.
  return [...(lists[0] ? byName(true) : notices)].flatMap(([name, record]) => {
    const { approved, isKept } = wishesFor(record, notices.get(name));
    const removals = record.spec.removals.filter(({ id }) => !isKept && !approved.includes(id));
    return removals.length > 0 ? { ...record, spec: { ...record.spec, removals } } : [];
  });
}

/** The record that a deleted object has left, or its notice if the user may not read that. */
export async function findHold(
  { removalHolds, systemNamespace }: AdminClient,
  { type, namespace, name, uid = "" }: RemovalRef["federated"],
  options: Cancellable,
): Promise<Stored<RemovalHold> | undefined> {
  for (const place of new Set([systemNamespace, namespace ?? systemNamespace])) {
    const ref = { namespace: place, name: holdNameOf(type.kind, { name, uid }) };
    const found = await ifVisible(removalHolds.get(ref, { signal: options.signal }));
    if (found) return found;
  }
  return undefined;
}

/** An approval can come just after its object has left the host, and the copies then outlast the object. */
export async function waitForRecordedRemovals(
  federation: AdminClient,
  approved: readonly RemovalRef[],
  { signal, timeoutMs = 300_000 }: WaitingOptions,
): Promise<void> {
  const isDone = async ({ id, federated }: RemovalRef) =>
    !(await findHold(federation, federated, { signal }))?.spec.removals.some((each) => each.id === id);
  await poll(async () => (await inParallel(approved, isDone)).every(Boolean), {
    description: "the copies to be removed",
    intervalMs: 250,
    timeoutMs,
    signal,
  });
}

/** The copies that these deletions have left behind. */
export async function stillHeld(federation: AdminClient, deletions: readonly Edit[]) {
  const deleted = new Set(deletions.map(({ stored }) => stored?.metadata.uid));
  const namespaces = new Set(deletions.map(({ ref }) => ref.namespace));
  const lists = await inParallel([...namespaces], (each) =>
    listOpenHolds(federation, directLister(federation), each),
  );
  return uniqueBy(lists.flat(), ({ spec }) => spec.object.uid)
    .filter(({ spec }) => deleted.has(spec.object.uid))
    .flatMap((record) => {
      const { object, removals } = record.spec;
      return removals.map(({ cluster }) => ({ cluster, kind: object.target.kind, ...copyRefIn(record) }));
    });
}

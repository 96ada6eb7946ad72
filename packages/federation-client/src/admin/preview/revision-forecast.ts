// The revision that the controller will make of an app's objects after some edits.
import { annotationOf, appKeyOf, memoize, type FleetApp } from "@fedkit/federation-core/api";
import {
  baselineFor,
  entryOf,
  isPrunedOnArrival,
  nextRevision,
  reusableItemFor,
  revisionsInUse,
  withBaseline,
  withSourced,
  withSources,
  withPresentValues,
  type Arrival,
  type Entry,
  type Revision,
} from "@fedkit/federation-core/apps";
import { isValuesName } from "@fedkit/federation-core/render";
import {
  objectAt,
  pathsOf,
  usableClusters,
  withPlacement,
  withSourceOf,
  type FleetView,
  type ObjectKey,
} from "@fedkit/federation-core/view";
import { jsonEqual, keyOf, refOf } from "@fedkit/kube-client";
import { isPropagated } from "../../client/federated-resource.js";
import { inParallel } from "../../client/requests/in-parallel.js";
import { RolloutStore } from "../../client/rollout-store.js";
import type { EditedHost } from "../host/host.js";
import type { Affected } from "./affected.js";

/** The fleet without the edits and with them. */
export type Views = Record<"before" | "after", FleetView>;

export function entryFor(view: FleetView, key: ObjectKey): Entry {
  const entry = entryOf(key.type, objectAt(view, key), pathsOf(view, key.type)?.replicasPath);
  return withPlacement(view, key, entry) ?? entry;
}

function isLiveIn(app: string, view: FleetView, key: ObjectKey): boolean {
  const object = view.object(key);
  return object !== undefined && appKeyOf(object) === app && !object.metadata.deletionTimestamp;
}

/** Whether the edits call for another revision, as far as the objects alone can tell. */
export function changesRelease(views: Views, app: string, objects: readonly Affected[]): boolean {
  const hasSource = (view: FleetView, key: ObjectKey) => {
    const { secretRef } = view.object(key)?.spec ?? {};
    return secretRef !== undefined && !isValuesName(secretRef.name);
  };
  return objects.some((each) => {
    // The source may have just the data that the object had.
    if (each.stored && !hasSource(views.before, each) && hasSource(views.after, each)) return false;
    const [before, after] = [views.before, views.after].map((view) => {
      const entry = isLiveIn(app, view, each) ? entryFor(view, each) : undefined;
      return [entry?.digest ?? null, entry?.placement ?? null];
    });
    return !jsonEqual(before, after);
  });
}

/** What runs of an object that enters the app is taken to be what its former app, or else the host, had of it. */
function arrivalsOf({ federation }: EditedHost, { before, after }: Views, entering: readonly Affected[]) {
  const finderFor = memoize((app: string) =>
    new RolloutStore(federation, refOf(app), federation).goodEntryFinder(),
  );
  return inParallel(entering, async (affected): Promise<Arrival> => {
    const { stored, holders } = affected;
    const [entry, former] = [entryFor(after, affected), annotationOf(stored, "lastApp")];
    const runs = stored && (former ?? isPropagated(stored));
    const inherited = runs
      ? ((former ? await finderFor(former)(entry.id) : undefined) ?? entryFor(before, affected))
      : undefined;
    const copies = runs ? holders.map((cluster) => ({ cluster, isCurrent: false })) : [];
    const isPruned = affected.object.metadata.deletionTimestamp !== undefined;
    return { entry, inherited, copies, usable: usableClusters(after, affected), isPruned };
  });
}

/** `record` has the baseline already, and `revisions` have `next`. An app with no objects and no record has no `next`. */
export async function forecastRevision(
  host: EditedHost,
  app: FleetApp,
  views: Views,
  objects: readonly Affected[],
) {
  const ref = { name: "", ...app.metadata };
  const store = new RolloutStore(host.federation, ref, host.federation);
  const read = (await store.readRecord())?.record;
  const revisions = new Map<number, Revision>();
  for (const number of read ? revisionsInUse(read) : []) {
    const revision = read && (await store.readRevision(read, number));
    if (revision) revisions.set(number, revision);
  }
  const sourced = objects.flatMap((each) => withSourceOf(views.after, each, entryFor(views.after, each)));
  const stored = read && withSourced(read, revisions, sourced);
  if (stored) for (const [number, each] of revisions) revisions.set(number, withSources(each, stored));

  const latest = revisions.get(stored?.rollout.revision ?? 0);
  const entries = new Map(latest?.entries);
  const entering: Affected[] = [];
  for (const each of objects) {
    const entry = entryFor(views.after, each);
    const isLive = isLiveIn(keyOf(ref), views.after, each);
    const isPruned =
      appKeyOf(each.object) === keyOf(ref) && isPrunedOnArrival(each.object, entry.id, revisions);
    if (isLive ? !entries.has(entry.id) : isPruned && each.holders.length > 0) entering.push(each);
    if (isLive) entries.set(entry.id, entry);
    else entries.delete(entry.id);
  }
  if (!stored && entries.size === 0) return { record: stored, revisions };

  const arrivals = await arrivalsOf(host, views, entering);
  const baseline = baselineFor({ entries }, arrivals, { record: stored, revisions });
  if (baseline) revisions.set(baseline.number, baseline);
  const record = baseline
    ? withBaseline(stored, baseline, { arrivals, revisions, parts: 1, nowMs: Date.now() })
    : stored;
  const { groups } = app.spec?.placement ?? {};
  const release = withPresentValues({ entries, groups }, record, views.after.clusters);
  const item = reusableItemFor(app, record, release);
  const next =
    (item && record && (revisions.get(item.revision) ?? (await store.readRevision(record, item.revision)))) ??
    nextRevision(release, { app, record, revisions, clusters: views.after.clusters, arrivals });
  return { record, revisions: revisions.set(next.number, next), next, isBaselineNew: baseline !== undefined };
}

// Which of an app's objects need a stand-in. Only an undo brings an object back: one that is merely missing from the
// host, as during a restore, is left alone.
import type { FleetApp } from "@fedkit/federation-core/api";
import {
  remainsIn,
  revisionsInUse,
  standInFor,
  type Revision,
  type Revisions,
  type RolloutRecord,
} from "@fedkit/federation-core/apps";
import { keyOf } from "@fedkit/kube-client";
import type { AppObjects } from "./app-objects.js";
import type { StoredRollout } from "./stored-rollout.js";

/** An object is restored until the host has it again, or no revision that is in use has it. */
export function withRestored(
  record: RolloutRecord,
  objects: AppObjects,
  revisions: Revisions,
  returnedTo?: Revision,
): RolloutRecord {
  const inUse = revisionsInUse(record).map((number) => revisions.get(number));
  const isDue = (id: string) => {
    const { object } = objects.find(id) ?? {};
    return (
      (!object || object.metadata.deletionTimestamp) && inUse.some((each) => each?.entries.has(id) ?? true)
    );
  };
  const restored = [...new Set([...(record.restored ?? []), ...(returnedTo?.entries.keys() ?? [])])].filter(
    isDue,
  );
  return { ...record, restored: restored.length > 0 ? restored : undefined };
}

/** Gives the app the stand-ins that its stored record lists. */
export function followRestored(
  objects: AppObjects,
  { metadata }: FleetApp,
  { record, revisions }: StoredRollout,
): void {
  if (!record) return;
  const ref = { name: "", ...metadata };
  const app = keyOf(ref);
  objects.standIns.set(app, record.restored ?? [], (id) => {
    const entry = [record.rollout.lastGood, ...revisions.keys()]
      .map((number) => revisions.get(number)?.entries.get(id))
      .find(Boolean);
    const type = objects.find(id)?.source.caches.type;
    return entry && type && { app, entry, object: standInFor(type, ref, entry, remainsIn(record, id)) };
  });
}

// In format 2, placement was in no revision and applied at once. So the placements that are found on the host at the
// upgrade are those of every stored revision.
import { jsonEqual } from "@fedkit/kube-client/offline";
import { rulesFor } from "../../render/kinds.js";
import type { RolloutRecord } from "./record.js";
import { configUsedBy } from "../revisions/config-use.js";
import type { Entry } from "../revisions/content.js";
import { placementIn, type PinnedPlacement } from "../revisions/placement.js";
import { byId, type Release, type Revision } from "../revisions/revision.js";

/** `present` has the app's objects on the host, even those that are being deleted. */
export function migrated(record: RolloutRecord, present: Release): RolloutRecord {
  const { choice, history, formerPlacements, ...rest } = record;
  if (formerPlacements ?? history.every(({ placementDigest }) => placementDigest)) return record;
  const placements = [...present.entries.values()].map(({ id, placement = {} }) => [id, placement] as const);
  return {
    ...rest,
    history: history.map((item) => ({ ...item, groups: present.groups })),
    choices: choice && present.groups && [choice],
    formerPlacements: Object.fromEntries(placements),
  };
}

/** An object that was pruned before the upgrade goes with a workload that uses it, or else where all the others go. */
function likelyPlacement(entry: Entry, entries: readonly Entry[]): PinnedPlacement {
  const known = entries.filter(({ placement }) => placement);
  const user = known.find((each) => configUsedBy(each).includes(entry.id));
  const isUniform = known.every(({ placement }) => jsonEqual(placement, known[0]?.placement));
  const model = user ?? (isUniform && !rulesFor(entry).secretMaps ? known[0] : undefined);
  const { preferred, total, ...placement }: PinnedPlacement = model?.placement ?? placementIn([]);
  return preferred?.find(({ clusters }) => clusters?.length) ?? placement;
}

/** A revision as it was read, with what its record says of its placement. */
export function withPlacements(revision: Revision, { history, formerPlacements }: RolloutRecord): Revision {
  const { groups, placementDigest } = history.find((item) => item.revision === revision.number) ?? {};
  if (placementDigest ?? !formerPlacements) return { ...revision, groups };
  const entries = [...revision.entries.values()].map((entry) => ({
    ...entry,
    placement: entry.placement ?? formerPlacements[entry.id],
  }));
  const placed = entries.map((entry) => ({
    ...entry,
    placement: entry.placement ?? likelyPlacement(entry, entries),
  }));
  return { ...revision, groups, entries: byId(placed) };
}

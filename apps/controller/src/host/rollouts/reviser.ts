import { annotationOf, type ClusterLabels, type FleetApp, type Problem } from "@fedkit/federation-core/api";
import {
  baselineFor,
  byId,
  checkInput,
  differFromCopies,
  describeEntry,
  digestOf,
  historyItemOf,
  isPrunedOnArrival,
  migrated,
  nextRevision,
  placementDigestOf,
  reusableItemFor,
  withBaseline,
  withPresentValues,
  withReturnTo,
  withRevision,
  withoutOldChoice,
  type AppFindings,
  type Arrival,
  type Release,
  type RolloutRecord,
} from "@fedkit/federation-core/apps";
import { slidesBetween } from "@fedkit/federation-core/manifests";
import { withPlacement } from "@fedkit/federation-core/view";
import { excessOf, keyOf, type Stored } from "@fedkit/kube-client";
import { watchedNamespace } from "../../runtime/context.js";
import type { AppObject } from "./app-objects.js";
import type { AppParts } from "./app-parts.js";
import { arrivalsOf, stillListing } from "./arrivals.js";
import type { StoredRollout } from "./stored-rollout.js";
import { firstProblemAmong } from "./survey.js";

/** How long an app's objects must stay as they are before they make a revision. */
const quietMs = 2000;
export const lagRecheckMs = 500;
/** Nothing reports that another app has made room, or that a record has been restored. */
const slowRecheckMs = 10_000;
const restless = {
  reason: "AwaitingRevision",
  message: "The app's objects have just changed, and become a revision once the edits stop",
};
const recordLost = {
  reason: "RecordLost",
  message:
    'Its Secrets in the system namespace are gone, and its objects differ from what the members run, so they may be a release that had failed. Restore the Secrets, revert the objects, or roll them out stage by stage with "fedkit rollout retry"',
};

export interface Revised extends Pick<AppFindings, "unrevised" | "fault" | "retryId"> {
  /** Not stored yet. */
  record: RolloutRecord | undefined;
  recheckInMs?: number;
}

const isLive = ({ object }: AppObject) => !object.metadata.deletionTimestamp;
const entriesOf = (objects: readonly AppObject[]) => objects.map(({ entry }) => entry);

/** What is left of an object that is cut down would be released as an empty one. */
function excessIn({ object }: AppObject): Problem | undefined {
  const message = excessOf(object);
  return message ? { reason: "TooLarge", message } : undefined;
}

/** `apply` refuses this before it stores anything, but Helm and GitOps tools don't. */
function slideIn(
  next: Release,
  before: Release | undefined,
  clusters: readonly ClusterLabels[],
): Problem | undefined {
  for (const entry of next.entries.values()) {
    const old = before?.entries.get(entry.id);
    const [slide] =
      old && old.digest !== entry.digest ? slidesBetween(old.content, entry.content, clusters) : [];
    if (slide) return { reason: "OverrideMoved", message: `${describeEntry(entry)}: ${slide}` };
  }
  return undefined;
}

/** Makes one app's objects a revision, once they have changed and then come to rest. */
export class Reviser {
  readonly #parts: AppParts & { stored: StoredRollout };
  #lastChange: { state: string; atMs: number } | undefined;
  /** What the members' answers came to. They are not asked at every look. */
  #setback: { state: string; untilMs: number; findings: Omit<Revised, "record"> } | undefined;
  #hasHadRevision = false;

  constructor(parts: AppParts & { stored: StoredRollout }) {
    this.#parts = parts;
  }

  async revise(app: Stored<FleetApp>): Promise<Revised> {
    const { context, objects, stored, view } = this.#parts;
    const { groups } = app.spec?.placement ?? {};
    this.#hasHadRevision ||= app.status?.revision !== undefined;
    const present = objects.onHost(keyOf(app.metadata));
    const named = present.flatMap((each) => {
      const entry = withPlacement(view, { type: each.source.caches.type, key: each.key }, each.entry);
      return entry ? { ...each, entry } : [];
    });
    if (named.length < present.length)
      return { record: stored.record, unrevised: restless, recheckInMs: lagRecheckMs };
    const live = named.filter(isLive);
    const cutDown = firstProblemAmong(live, excessIn);
    if (cutDown) return { record: stored.record, unrevised: cutDown };
    if (stored.record)
      await stored.write(migrated(stored.record, { entries: byId(entriesOf(named)), groups }));

    const { record, revisions } = stored;
    const release = withPresentValues({ entries: byId(entriesOf(live)), groups }, record, view.clusters);
    const { gap, seen: input } = checkInput(
      app,
      live.map(({ object }) => object),
      record?.input,
    );
    const content = `${digestOf(entriesOf(live)).slice(0, 6)}${placementDigestOf(release).slice(0, 6)}`;
    const state = JSON.stringify([content, release.values, gap?.message]);
    if (this.#lastChange?.state !== state) this.#lastChange = { state, atMs: context.clock.now() };
    if (gap) return { record, unrevised: gap };
    const { revision: latest = 0, lastGood = 0 } = record?.rollout ?? {};
    const isStored = reusableItemFor(app, record, release)?.revision === latest && revisions.has(latest);
    const pruned = named.filter(
      ({ key, object, entry, source }) =>
        isPrunedOnArrival(object, entry.id, revisions) &&
        view.holders({ type: source.caches.type, key }).length > 0,
    );
    if (record ? isStored && revisions.has(lastGood) && pruned.length === 0 : named.length === 0)
      return { record: record && { ...record, input } };

    const restlessMs = this.#lastChange.atMs + quietMs - context.clock.now();
    if (restlessMs > 0) return { record, unrevised: restless, recheckInMs: restlessMs };
    const retryId = `lost-${content}`;
    const isRetried = annotationOf(app, "retry").includes(retryId);
    const { untilMs = 0, findings } = this.#setback?.state === state && !isRetried ? this.#setback : {};
    if (untilMs > context.clock.now()) return { record, ...findings };
    const slide = historyItemOf(record, release)
      ? undefined
      : slideIn(release, revisions.get(latest), view.clusters);
    if (slide) return { record, unrevised: slide };
    if (!(await this.confirm(app, named))) return { record, unrevised: restless, recheckInMs: lagRecheckMs };
    const lack = stored.lackOfRoom(entriesOf(live));
    if (lack) return { record, unrevised: lack, recheckInMs: slowRecheckMs };

    const known = revisions.has(lastGood) ? (revisions.get(latest) ?? revisions.get(lastGood)) : undefined;
    const arrivals = await arrivalsOf(this.#parts, [
      ...live.filter(({ entry }) => !known?.entries.has(entry.id)),
      ...pruned,
    ]);
    if (arrivals === stillListing) return { record, unrevised: arrivals, recheckInMs: lagRecheckMs };
    if (!Array.isArray(arrivals)) return this.#setBack(state, { unrevised: arrivals });
    const wasItsOwn = ({ object, app: key }: AppObject) => annotationOf(object, "lastApp") === key;
    const isLost = !record && (this.#hasHadRevision || live.some(wasItsOwn));
    if (isLost && !isRetried && differFromCopies(arrivals, groups !== undefined))
      return this.#setBack(state, { fault: recordLost, retryId });
    return { record: { ...(await this.#start(app, release, arrivals)), input } };
  }

  /** Whether the host has the app and its objects just as they are known. The objects are read first, so that an apply which had begun by then shows in the app. */
  async confirm(app: Stored<FleetApp>, named: readonly AppObject[]): Promise<boolean> {
    const { tasks, context, objects } = this.#parts;
    const { signal } = tasks;
    if (!(await objects.confirm(named, app.metadata, { namespace: watchedNamespace(context), signal })))
      return false;
    const latest = await context.federation.apps.find(app.metadata, { signal });
    return latest?.metadata.resourceVersion === app.metadata.resourceVersion;
  }

  #setBack(state: string, problem: Omit<Revised, "record">): Revised {
    const { context, stored } = this.#parts;
    const findings = { ...problem, recheckInMs: slowRecheckMs };
    this.#setback = { state, untilMs: context.clock.now() + slowRecheckMs, findings };
    return { record: stored.record, ...findings };
  }

  /** Content that has been a revision before is that revision again. */
  async #start(
    app: Stored<FleetApp>,
    release: Release,
    arrivals: readonly Arrival[],
  ): Promise<RolloutRecord> {
    const { context, stored, view, objects } = this.#parts;
    const nowMs = context.clock.date();
    const baseline = baselineFor(release, arrivals, stored);
    const record = baseline
      ? withBaseline(stored.record, baseline, {
          arrivals,
          revisions: stored.revisions,
          parts: await stored.addRevision(baseline),
          nowMs,
        })
      : stored.record;
    const item = reusableItemFor(app, record, release);
    const known = item && (await stored.revision(item.revision, record));
    const terms = { app, record, revisions: stored.revisions, clusters: view.clusters, arrivals };
    const revision = known ?? nextRevision(release, terms);
    const parts = known ? item.parts : await stored.addRevision(revision);
    const started = withRevision(record, revision, { parts, nowMs });
    // An app that all its objects have left has no cluster to roll that out to.
    return objects.of(keyOf(app.metadata)).length === 0
      ? withReturnTo(started, revision.number)
      : withoutOldChoice(started, stored.revisions);
  }
}

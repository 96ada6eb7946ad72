import type { FleetApp, Problem } from "@fedkit/federation-core/api";
import {
  checkInput,
  digestOf,
  historyItemOf,
  nextRevision,
  withReturnTo,
  withRevision,
  writesNothing,
  type Entry,
  type RolloutRecord,
} from "@fedkit/federation-core/apps";
import { excessOf, keyOf, type Stored } from "@fedkit/kube-client";
import { watchedNamespace } from "../../runtime/context.js";
import type { AppObject } from "./app-objects.js";
import type { AppParts } from "./app-parts.js";
import type { StoredRollout } from "./stored-rollout.js";
import { firstProblemAmong } from "./survey.js";

/** How long an app's objects must stay as they are before they make a revision. */
const quietMs = 2000;
const lagRecheckMs = 500;
/** Nothing reports that another app has made room. */
const roomRecheckMs = 10_000;
const restless = {
  reason: "AwaitingRevision",
  message: "The app's objects have just changed, and become a revision once the edits stop",
};

export interface Revised {
  /** Not stored yet. */
  record: RolloutRecord | undefined;
  /** Why the objects as they are have no revision yet. */
  unrevised?: Problem;
  recheckInMs?: number;
}

const isLive = ({ object }: AppObject) => !object.metadata.deletionTimestamp;

/** What is left of an object that is cut down would be released as an empty one. */
function excessIn({ object }: AppObject): Problem | undefined {
  const message = excessOf(object);
  return message ? { reason: "TooLarge", message } : undefined;
}

/** Makes one app's objects a revision, once they have changed and then come to rest. */
export class Reviser {
  readonly #parts: AppParts & { stored: StoredRollout };
  #lastChange: { state: string; atMs: number } | undefined;

  constructor(parts: AppParts & { stored: StoredRollout }) {
    this.#parts = parts;
  }

  async revise(app: Stored<FleetApp>): Promise<Revised> {
    const { context, objects, stored } = this.#parts;
    const { record } = stored;
    const named = objects.of(keyOf(app.metadata));
    const live = named.filter(isLive);
    const cutDown = firstProblemAmong(live, excessIn);
    if (cutDown) return { record, unrevised: cutDown };
    const latest = record && stored.revisions.get(record.rollout.revision);
    const entries = live.map(({ entry }) => entry);
    const digest = digestOf(entries);
    const { gap, seen: input } = checkInput(
      app,
      live.map(({ object }) => object),
      record?.input,
    );

    const state = `${digest} ${gap?.message ?? ""}`;
    if (this.#lastChange?.state !== state) this.#lastChange = { state, atMs: context.clock.now() };
    if (gap) return { record, unrevised: gap };
    if (record ? digest === latest?.digest : named.length === 0)
      return { record: record && { ...record, input } };

    const restlessMs = this.#lastChange.atMs + quietMs - context.clock.now();
    if (restlessMs > 0) return { record, unrevised: restless, recheckInMs: restlessMs };
    if (!(await this.#confirm(app, named))) return { record, unrevised: restless, recheckInMs: lagRecheckMs };
    const lack = stored.lackOfRoom(entries);
    if (lack) return { record, unrevised: lack, recheckInMs: roomRecheckMs };

    const { revision, parts } = await this.#revisionOf(app, entries);
    const started = { ...withRevision(record, revision, { parts, nowMs: context.clock.date() }), input };
    const isAtOnce = record && latest && writesNothing(record, latest, revision, factsOf(named));
    return { record: isAtOnce ? withReturnTo(started, revision.number) : started };
  }

  /** The objects are read first, so that an apply which had begun by then shows in the app. */
  async #confirm(app: Stored<FleetApp>, named: readonly AppObject[]): Promise<boolean> {
    const { tasks, context, objects } = this.#parts;
    const { signal } = tasks;
    if (!(await objects.confirm(named, app.metadata, { namespace: watchedNamespace(context), signal })))
      return false;
    const latest = await context.federation.apps.find(app.metadata, { signal });
    return latest?.metadata.resourceVersion === app.metadata.resourceVersion;
  }

  /** Content that has been a revision before is that revision again. */
  async #revisionOf(app: FleetApp, entries: readonly Entry[]) {
    const { context, stored } = this.#parts;
    const { record } = stored;
    const item = historyItemOf(record, entries);
    const known = item && (await stored.revision(item.revision));
    if (known) return { revision: known, parts: item.parts };
    const revision = nextRevision(entries, {
      app,
      record,
      revisions: stored.revisions,
      nowMs: context.clock.date(),
    });
    return { revision, parts: await stored.addRevision(revision) };
  }
}

function factsOf(named: readonly AppObject[]): Parameters<typeof writesNothing>[3] {
  const byId = new Map(named.map((each) => [each.entry.id, each]));
  return {
    isDeleted: (id) => byId.get(id)?.object.metadata.deletionTimestamp !== undefined,
    isRunning(id) {
      const each = byId.get(id);
      return each?.source.probe?.isRunning(each.key, each.object) ?? false;
    },
  };
}

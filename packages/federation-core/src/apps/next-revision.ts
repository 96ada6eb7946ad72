import { jsonEqual } from "@fedkit/kube-client/offline";
import { annotationOf } from "../api/annotations.js";
import { pickKeys } from "../api/lists.js";
import type { FleetApp } from "../api/resources/app.js";
import type { ClusterLabels } from "../api/resources/joined-cluster.js";
import type { RolloutRecord } from "./record/record.js";
import { choiceFor } from "./record/choices.js";
import { historyItemOf, reusableItemFor } from "./record/history.js";
import { givenUnder } from "./record/layers.js";
import { carriedRestart, itemAt, restartTerms } from "./record/restarts.js";
import { withClusterValues } from "./record/values.js";
import { baselineOf, isInstall, type Arrival } from "./revisions/baseline.js";
import { configUsedBy, hasDataChanged, isRestartable, rollsPods } from "./revisions/config-use.js";
import type { Entry } from "./revisions/content.js";
import { actsAt, isHook, runsOnce } from "./revisions/order.js";
import {
  byId,
  digestOf,
  restartIn,
  type Release,
  type Revision,
  type Revisions,
} from "./revisions/revision.js";
import { isPlacedIn } from "./revisions/values.js";

interface RevisionTerms {
  app: FleetApp;
  record: RolloutRecord | undefined;
  revisions: Revisions;
  clusters: readonly ClusterLabels[];
  arrivals: readonly Arrival[];
}

/** Whether an upgrade leaves the copies that there are as they are. */
const isWrittenOnce = (entry: Entry | undefined) =>
  entry !== undefined &&
  (isHook(entry) ? !actsAt(entry, "upgrade") : annotationOf({ metadata: entry.content }, "createOnly"));

/** For a release that is not stored. If the history lists it, since its Secrets were lost, it keeps its number. */
export function nextRevision(release: Release, terms: RevisionTerms): Revision {
  const { app, record, revisions, clusters, arrivals } = terms;
  const arriving = new Set(arrivals.flatMap(({ entry, copies }) => (copies.length > 0 ? entry.id : [])));
  const { lastNumber = 0, rollout } = record ?? {};
  const item = reusableItemFor(app, record, release);
  const number = item?.revision ?? lastNumber + 1;
  const restarted = item ? undefined : revisions.get(historyItemOf(record, release)?.revision ?? 0);
  const { restartOf, restart } = restarted
    ? restartTerms(restarted, revisions, number)
    : (item ?? { restartOf: undefined, restart: carriedRestart(record) });
  const lastGood = revisions.get(rollout?.lastGood ?? 0);
  /** The mark of a restart that has yet to pass every stage, if that concerns the workload. */
  const owedBy = (entry: Entry) =>
    restart !== lastGood?.restart && lastGood?.entries.has(entry.id) && isRestartable(entry)
      ? (restart ?? 0)
      : 0;
  // The revisions that clusters run: the last good one, and then the latest.
  const earlier = [rollout?.lastGood, rollout?.revision].flatMap((each) => revisions.get(each ?? 0) ?? []);
  const { restartOnConfigChange = true } = app.spec?.rollout ?? {};

  /** A workload keeps the mark that it has with the same configuration, so that its pods don't roll for nothing. */
  function restartsOf(entry: Entry, known: readonly Revision[]): Pick<Entry, "restartedFor" | "restartedIn"> {
    if (!rollsPods(entry) || known.length === 0) return {};
    const used = restartOnConfigChange
      ? configUsedBy(entry).filter((id) => !isWrittenOnce(release.entries.get(id)))
      : [];
    const marks = clusters.map((cluster) => {
      const present = used.filter((id) => isPlacedIn(cluster, release.entries.get(id)));
      const alike = known.find(({ entries }) =>
        present.every((id) => !hasDataChanged(cluster, entries.get(id), release.entries.get(id))),
      );
      const old = alike?.entries.get(entry.id);
      if (old)
        return {
          cluster: cluster.name,
          revision: Math.max(restartIn(cluster.name, old) ?? 0, owedBy(entry)),
        };
      // The workload may have brought a mark along from another app.
      const taken = known.flatMap(
        ({ entries }) => restartIn(cluster.name, entries.get(entry.id) ?? entry) ?? [],
      );
      return { cluster: cluster.name, revision: Math.max(number, ...taken.map((mark) => mark + 1)) };
    });
    const kept = known[0]?.entries.get(entry.id);
    if (
      kept &&
      jsonEqual(
        marks,
        marks.map(({ cluster }) => ({ cluster, revision: restartIn(cluster, kept) ?? 0 })),
      )
    )
      return { restartedFor: kept.restartedFor, restartedIn: kept.restartedIn };
    const usual = marks[0]?.revision ?? 0;
    const others = marks.filter(({ revision }) => revision !== usual);
    return { restartedFor: usual || undefined, restartedIn: others.length > 0 ? others : undefined };
  }

  const given = record?.clusters.map(({ layers }) => givenUnder(layers[0], revisions)) ?? [];
  /** A cluster that joins during the rollout gets the last good revision's. */
  function earlierOf(entry: Entry): Entry["earlier"] {
    if (!isHook(entry) || actsAt(entry, "upgrade") || runsOnce(entry)) return undefined;
    const olds = [...revisions.values()].flatMap(({ entries }) => entries.get(entry.id) ?? []);
    const all = olds.flatMap(({ digest, content, earlier = {} }) => [
      [digest, content] as const,
      ...Object.entries(earlier),
    ]);
    const held = [...given.map((each) => each[entry.id]), earlier[0]?.entries.get(entry.id)?.digest];
    const kept = pickKeys(
      Object.fromEntries(all),
      (digest) => digest !== entry.digest && held.includes(digest),
    );
    return Object.keys(kept).length > 0 ? kept : undefined;
  }

  const entries = [...release.entries.values()].map((entry): Entry => {
    const known = earlier.filter(({ entries }) => entries.has(entry.id));
    const {
      addedAt,
      cameWithCopies = arriving.has(entry.id) || undefined,
      hasFirmMark = owedBy(entry) > 0 || undefined,
    } = known[0]?.entries.get(entry.id) ?? {};
    return {
      ...entry,
      addedAt,
      cameWithCopies,
      hasFirmMark,
      earlier: earlierOf(entry),
      ...restartsOf(entry, known),
    };
  });
  return { ...release, number, restartOf, restart, digest: digestOf(entries), entries: byId(entries) };
}

/** The last good revision, with what runs of the objects that enter the app. `undefined` if that is nothing new. */
export function baselineFor(
  release: Release,
  arrivals: readonly Arrival[],
  { record, revisions }: Pick<RevisionTerms, "record" | "revisions">,
): Revision | undefined {
  if (!record && isInstall(arrivals)) return undefined;
  const lastGood = revisions.get(record?.rollout.lastGood ?? 0);
  const chosen = record && lastGood?.groups && choiceFor(record, lastGood)?.clusters.map(({ name }) => name);
  const running = arrivals
    .filter(({ copies, isPruned }) => !lastGood || isPruned || copies.length > 0)
    .flatMap((each) => baselineOf(each, chosen) ?? []);
  const entries = new Map([...(lastGood?.entries ?? []), ...byId(running)]);
  const number = (record?.lastNumber ?? 0) + 1;
  const digest = digestOf([...entries.values()]);
  // A hook that no former app had is known to suit what runs only if the release changes nothing.
  if (digest !== digestOf([...release.entries.values()]))
    for (const { entry, isPruned } of arrivals)
      if (isHook(entry) && entries.get(entry.id) === entry && !isPruned)
        entries.set(entry.id, { ...entry, isUntried: true });
  const { restart } = itemAt(record, record?.rollout.lastGood) ?? {};
  const baseline = withClusterValues(
    { number, digest, entries, restart, groups: lastGood?.groups },
    lastGood?.values,
  );
  const isKnown =
    lastGood && (running.length === 0 || historyItemOf(record, baseline)?.revision === lastGood.number);
  return isKnown ? undefined : baseline;
}

import { appKeyOf, appOf, fleetApps, type ClusterLabels, type FleetApp } from "@fedkit/federation-core/api";
import {
  appPinsOf,
  entryOf,
  historyItemOf,
  missingApp,
  nextRevision,
  readStrategy,
  revisionsInUse,
  writesNothing,
  type AppStrategy,
  type Layer,
  type Revision,
  type RolloutRecord,
} from "@fedkit/federation-core/apps";
import { choiceOf, pathsOf, type FleetView } from "@fedkit/federation-core/view";
import { InputError, KubeError, keyOf, refOf, type ObjectRef, type Stored } from "@fedkit/kube-client";
import { planRollout, startRollout, type StagePlan } from "@fedkit/rollout-planner";
import { isPropagated } from "../../client/federated-resource.js";
import { isForbidden } from "../../client/requests/forbidden.js";
import { inParallel } from "../../client/requests/in-parallel.js";
import { RolloutStore } from "../../client/rollout-store.js";
import { isOfType } from "../host/edit.js";
import type { EditedHost } from "../host/host.js";
import { reportOnApp } from "../reports/app-report.js";
import type { Affected } from "./affected.js";
import { forecastChoice, type Move } from "./choice-forecast.js";

/** What some edits do to one app. */
export interface RolloutPreview extends ObjectRef {
  revision: number;
  /**
   * "Stages" starts a rollout. "AtOnce" is for a first revision, the last good one, or one that changes no copy.
   * "None" is for content that is the latest revision already.
   */
  start: "Stages" | "AtOnce" | "None";
  /** Those that it would pass through. */
  stages: StagePlan[];
  /** What the app says now, if nothing would start and its rollout is not complete. */
  message?: string | undefined;
  /** Present if the app has a placement. */
  moves?: Move[] | undefined;
}

export interface AppForecast {
  ref: ObjectRef;
  stored: Stored<FleetApp> | undefined;
  /** The app after the edits. */
  app: FleetApp | undefined;
  /** Its pins once its rollout is complete. If its revisions can't be read, only where it is now. */
  pins: ReturnType<FleetView["pins"]>;

  /** Whether the edits start a rollout. Absent if that is unknown. */
  starts?: boolean;
  /** Given the clusters that the edited objects are placed in. */
  preview?: (placed: ReadonlySet<string>) => RolloutPreview;
  /** Present if it has a placement. */
  moves?: Move[] | undefined;

  warnings?: string[] | undefined;
}

async function readRollout({ federation }: EditedHost, ref: ObjectRef) {
  const store = new RolloutStore(federation, ref, federation);
  const record = (await store.readRecord())?.record;
  const revisions = new Map<number, Revision>();
  const inUse = record ? revisionsInUse(record) : [];
  for (const item of record?.history.filter(({ revision }) => inUse.includes(revision)) ?? []) {
    const revision = await store.readRevision(item);
    if (revision) revisions.set(revision.number, revision);
  }
  return { store, record, revisions };
}

/** Whether the edits call for another revision, as far as the objects alone can tell. */
function changesContent(view: FleetView, key: string, objects: readonly Affected[]): boolean {
  return objects.some(({ type, stored, object }) => {
    const [before, after] = [stored, object].map((each) =>
      each && appKeyOf(each) === key && !each.metadata.deletionTimestamp
        ? entryOf(type, each, pathsOf(view, type)?.replicasPath).digest
        : undefined,
    );
    return before !== after;
  });
}

/** The app's entries after the edits, and which objects are deleted or already run as they are. */
function contentAfter(
  view: FleetView,
  key: string,
  latest: Revision | undefined,
  objects: readonly Affected[],
) {
  const entries = new Map(latest?.entries);
  const [deleted, running] = [new Set<string>(), new Set<string>()];
  for (const { type, stored, object } of objects) {
    const path = pathsOf(view, type)?.replicasPath;
    const entry = entryOf(type, object, path);
    entries.delete(entry.id);
    if (appKeyOf(object) !== key) continue;
    if (object.metadata.deletionTimestamp) deleted.add(entry.id);
    else entries.set(entry.id, entry);
    if (stored && isPropagated(stored) && entryOf(type, stored, path).digest === entry.digest)
      running.add(entry.id);
  }
  return {
    entries: [...entries.values()],
    isDeleted: (id: string) => deleted.has(id),
    isRunning: (id: string) => running.has(id),
  };
}

function stagesOf(
  strategy: AppStrategy,
  record: RolloutRecord,
  clusters: readonly ClusterLabels[],
  placed: ReadonlySet<string>,
) {
  const taking = clusters
    .filter(
      ({ name }) =>
        placed.has(name) || (!strategy.placement && record.clusters.some((each) => each.name === name)),
    )
    .map(({ name, labels }) => ({ name, stage: strategy.stageOf(labels), health: "Pending" as const }));
  return planRollout({ strategy, rollout: startRollout(record.rollout, 0), clusters: taking, nowMs: 0 })
    .stages;
}

async function forecastRollout(
  host: EditedHost,
  { ref, app, stored }: Pick<AppForecast, "ref" | "stored"> & { app: FleetApp },
  { view, objects }: { view: FleetView; objects: readonly Affected[] },
): Promise<Pick<AppForecast, "pins" | "starts" | "preview" | "moves" | "warnings">> {
  const [strategy, { clusters }] = [readStrategy(app), view];
  const { store, record, revisions } = await readRollout(host, ref);
  const { rollout } = record ?? {};
  const latest = revisions.get(rollout?.revision ?? 0);
  const { entries, ...states } = contentAfter(view, keyOf(ref), latest, objects);
  if (!record && entries.length === 0) return { pins: appPinsOf(record, revisions) };
  const item = historyItemOf(record, entries);
  const next =
    (item && (revisions.get(item.revision) ?? (await store.readRevision(item)))) ??
    nextRevision(entries, { app, record, revisions, nowMs: Date.now() });
  const { number: revision } = next;
  const isNew = revision !== rollout?.revision;
  const isReturn =
    revision === rollout?.lastGood || (record && latest && writesNothing(record, latest, next, states));

  const now = appPinsOf(record, revisions.set(revision, next));
  const attempt = (rollout?.attempt ?? 0) + Number(isNew);
  const layersIn = (name: string): readonly Layer[] => {
    const layers = now.layers.get(name);
    // Only a halted rollout stays where it is.
    if (!isNew && rollout.halt)
      return layers ?? [{ revision: rollout.lastGood, attempt, occasion: "install" }];
    if (!isNew && layers?.[0]?.revision === revision) return [{ ...layers[0], through: undefined }];
    return [{ revision, attempt, occasion: !layers ? "install" : isReturn ? "return" : "upgrade" }];
  };
  const { placement: rules } = strategy;
  const { chosen, moves, warnings } = rules ? forecastChoice(view, app, rules, record?.choice) : {};
  const start = !isNew ? "None" : !record || isReturn ? "AtOnce" : "Stages";
  return {
    pins: {
      ...now,
      chosen,
      rollout: isNew ? { revision, lastGood: revision, isHalted: false } : now.rollout,
      layers: new Map(clusters.map(({ name }) => [name, layersIn(name)])),
    },
    starts: isNew,
    moves,
    warnings: warnings?.map((warning) => `App ${keyOf(ref)}: ${warning}.`),
    preview: (placed) => ({
      ...ref,
      revision,
      start,
      ...(moves && { moves }),
      stages: record && start === "Stages" ? stagesOf(strategy, record, clusters, placed) : [],
      message:
        isNew || !stored || stored.status?.phase === "Complete" ? undefined : reportOnApp(stored).message,
    }),
  };
}

/** By key, the apps that are edited, or that the objects are in before or after the edits. */
export async function forecastApps(
  host: EditedHost,
  view: FleetView,
  objects: readonly Affected[],
): Promise<Map<string, AppForecast>> {
  const edits = new Map(host.edits.filter(isOfType(fleetApps)).map((edit) => [keyOf(edit.ref), edit]));
  const named = objects.flatMap(({ stored, object }) => [stored && appOf(stored), appOf(object)]);
  const keys = new Set([...edits.keys(), ...named.flatMap((ref) => (ref ? keyOf(ref) : []))]);

  const forecasts = await inParallel([...keys], async (key): Promise<AppForecast> => {
    const [ref, edit] = [refOf(key), edits.get(key)];
    let stored: Stored<FleetApp> | undefined;
    let app: FleetApp | undefined;

    try {
      stored =
        ref.namespace && ref.name
          ? await host.federation.apps.find(ref, { signal: host.federation.signal })
          : undefined;
      app = edit ? edit.next : stored;
      if (!app) return { ref, stored, app, pins: missingApp(ref) };
      return { ref, stored, app, ...(await forecastRollout(host, { ref, app, stored }, { view, objects })) };
    } catch (error) {
      if (!(error instanceof KubeError && (isForbidden(error) || error instanceof InputError))) throw error;
      const why =
        app && isForbidden(error) ? "You may not read its revisions" : error.message.replace(/\.$/, "");
      const warnings = [`The rollout of app ${key} can't be foreseen: ${why}.`];
      const starts = isForbidden(error) && changesContent(view, key, objects);
      return { ref, stored, app, pins: choiceOf(stored), warnings, ...(starts && { starts }) };
    }
  });
  return new Map(forecasts.map((forecast) => [keyOf(forecast.ref), forecast]));
}

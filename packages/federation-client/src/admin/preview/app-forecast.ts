import {
  annotationOf,
  appKeyOf,
  appOf,
  fleetApps,
  isDrained,
  listSome,
  type ClusterLabels,
  type FleetApp,
} from "@fedkit/federation-core/api";
import {
  appPinsOf,
  changeFinder,
  choiceFor,
  clustersWithRelease,
  describeEntry,
  isRestartFrom,
  missingApp,
  placementRules,
  readStrategy,
  untestedStages,
  type AppPins,
  type AppStrategy,
  type Layer,
  type Revisions,
  type RolloutRecord,
  type SurveyedObject,
} from "@fedkit/federation-core/apps";
import { isWorkloadType } from "@fedkit/federation-core/health";
import { choiceOf, placesOf, type FleetView } from "@fedkit/federation-core/view";
import { InputError, KubeError, keyOf, refOf, type ObjectRef, type Stored } from "@fedkit/kube-client";
import { planRollout, startRollout, type StagePlan } from "@fedkit/rollout-planner";
import { isForbidden } from "../../client/requests/forbidden.js";
import { inParallel } from "../../client/requests/in-parallel.js";
import { isOfType } from "../host/edit.js";
import type { EditedHost } from "../host/host.js";
import { reportOnApp } from "../reports/app-report.js";
import type { Affected } from "./affected.js";
import { forecastChoice, type Move } from "./choice-forecast.js";
import { changesRelease, entryFor, forecastRevision, type Views } from "./revision-forecast.js";

/** What some edits do to one app. */
export interface RolloutPreview extends ObjectRef {
  revision: number;
  /**
   * "Stages" starts a rollout. "AtOnce" is for a first revision, the last good one, or one that changes no copy.
   * "None" is for content that is the latest revision already.
   */
  start: "Stages" | "AtOnce" | "None";
  /** Those that it would pass through, each with the clusters that it changes. */
  stages: StagePlan[];
  /** What the app says now, if nothing would start since its revision has failed or was undone, or what an install waits for. */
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
  preview?: RolloutPreview | undefined;
  /** Present if it has a placement. */
  moves?: Move[] | undefined;

  warnings?: string[] | undefined;
}

function stagesOf(strategy: AppStrategy, { rollout }: RolloutRecord, changed: readonly ClusterLabels[]) {
  const clusters = changed.map(({ name, labels }) => ({
    name,
    stage: strategy.stageOf(labels),
    health: "Pending" as const,
  }));
  return planRollout({ strategy, rollout: startRollout(rollout, 0), clusters, nowMs: 0 }).stages;
}

/** Says which stages will not be able to try the revision, as far as the host can tell. */
function waitsForPerson(
  { clusters }: FleetView,
  objects: readonly SurveyedObject[],
  { record, ...terms }: { strategy: AppStrategy; record: RolloutRecord; revisions: Revisions },
  revision: number,
): string[] {
  const sites = clusters.map((cluster) => ({
    ...cluster,
    role: record.clusters.some(({ name }) => name === cluster.name) ? ("placed" as const) : undefined,
    isDrained: isDrained(cluster.object),
  }));
  const started = { ...record, rollout: startRollout(record.rollout, revision) };
  const untested = untestedStages({ ...terms, record: started, survey: { sites, objects, isStale: false } });
  return [...untested].map(
    ([stage, why]) => `Stage ${stage} can't try this revision, and will wait for a person. ${why}`,
  );
}

async function forecastRollout(
  host: EditedHost,
  { ref, app, stored }: Pick<AppForecast, "ref" | "stored"> & { app: FleetApp },
  { objects, ...views }: Views & { objects: readonly Affected[] },
): Promise<Pick<AppForecast, "pins" | "starts" | "preview" | "moves" | "warnings">> {
  const [strategy, view] = [readStrategy(app), views.after];
  const { record, revisions, next, isBaselineNew } = await forecastRevision(host, app, views, objects);
  const now = appPinsOf(record, revisions);
  if (!next) return { pins: now };
  const { rollout } = record ?? {};
  const { number: revision, groups } = next;
  const isNew = revision !== rollout?.revision;
  // Only a halted rollout stays where it is.
  const isHalted = !isNew && rollout.halt !== undefined;

  const settled = revisions.get(rollout?.lastGood ?? 0);
  const choice =
    record &&
    (record.choice ??
      (isNew ? undefined : choiceFor(record, next)) ??
      (settled?.groups && choiceFor(record, settled)));
  const choosing =
    groups && !isHalted ? forecastChoice(view, app, placementRules(app, groups), choice) : undefined;
  const { chosen, moves, warnings = [] } = choosing ?? {};
  const ending: AppPins = isHalted
    ? now
    : {
        ...now,
        chosen,
        choices: chosen ? new Map(now.choices).set(revision, chosen) : now.choices,
        without: new Map([...now.without].filter(([number]) => number !== revision)),
        rollout: { revision, lastGood: revision, isHalted: false },
      };

  const own = objects
    .filter(({ object }) => appKeyOf(object) === keyOf(ref))
    .map((each): SurveyedObject => ({
      entry: entryFor(view, each),
      places: placesOf(view, each, ending),
      isWorkload: isWorkloadType({ target: each.type.target, paths: each.paths }),
      progressIn: () => undefined,
      hasLapsedIn: () => false,
    }));
  const changesIn = changeFinder(own, revisions, revision);
  const changed = view.clusters.filter((cluster) =>
    [rollout?.lastGood ?? 0, ...(now.layers.get(cluster.name) ?? []).map((layer) => layer.revision)].some(
      (from) => changesIn(cluster, from).length > 0,
    ),
  );
  const attempt = (rollout?.attempt ?? 0) + Number(isNew);
  const withRelease = clustersWithRelease(app, record);
  function layersIn(cluster: ClusterLabels): readonly Layer[] {
    const layers = now.layers.get(cluster.name);
    if (isHalted) return layers ?? [{ revision: rollout.lastGood, attempt, occasion: "install" }];
    if (!isNew && layers?.[0]?.revision === revision)
      return [{ ...layers[0], through: undefined, deleting: undefined }];
    if (withRelease.has(cluster.name)) return [{ revision, attempt, occasion: "upgrade" }];
    const isInstalled = layers?.some(({ isEmpty }) => !isEmpty);
    const isBack = revision === rollout?.lastGood;
    const isChanged = changed.some(({ name }) => name === cluster.name);
    const later = isBack ? "return" : "upgrade";
    const isRestart = (isInstalled === true && isRestartFrom(layers ?? [], revision, revisions)) || undefined;
    return [
      { revision, attempt, isRestart, occasion: !isInstalled ? "install" : isChanged ? later : "skip" },
    ];
  }

  const isAtOnce = !record || revision === rollout?.lastGood || changed.length === 0;
  const start = isNew || isBaselineNew ? (isAtOnce ? "AtOnce" : "Stages") : "None";
  const dropped = (isNew ? (record?.restored ?? []) : []).flatMap((id) => {
    const entry = next.entries.has(id) ? undefined : settled?.entries.get(id);
    return entry ? describeEntry(entry) : [];
  });
  const dropping =
    dropped.length > 0 ? [`It also deletes ${listSome(dropped)}, which an undo had brought back`] : [];
  const awaited =
    !record && app.spec?.dependsOn?.length
      ? "Each cluster first waits for the apps that it depends on"
      : undefined;
  const isEmptied = isNew && next.entries.size === 0 && own.length === 0;
  const emptied = isEmptied
    ? ["Its objects all leave it, so it will be empty. If you did not mean to rename it, check app.name"]
    : [];
  const isHeld = annotationOf(app, "paused") && revision !== rollout?.lastGood && record && !isHalted;
  const pause = isHeld
    ? [`It is paused, so revision ${revision} reaches no further cluster until "fedkit rollout resume"`]
    : [];
  const waits =
    record && start === "Stages" ? waitsForPerson(view, own, { strategy, record, revisions }, revision) : [];
  return {
    pins: { ...ending, layers: new Map(view.clusters.map((cluster) => [cluster.name, layersIn(cluster)])) },
    starts: start !== "None",
    moves,
    warnings: [...warnings, ...pause, ...waits, ...dropping, ...emptied].map(
      (warning) => `App ${keyOf(ref)}: ${warning}.`,
    ),
    preview: isEmptied
      ? undefined
      : {
          ...ref,
          revision,
          start,
          ...(moves && { moves }),
          stages: record && start === "Stages" ? stagesOf(strategy, record, changed) : [],
          message: isHalted && stored ? reportOnApp(stored).message : awaited,
        },
  };
}

/** By key, the apps that are edited, or that the objects are in before or after the edits. */
export async function forecastApps(
  host: EditedHost,
  views: Views,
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
      return {
        ref,
        stored,
        app,
        ...(await forecastRollout(host, { ref, app, stored }, { ...views, objects })),
      };
    } catch (error) {
      if (!(error instanceof KubeError && (isForbidden(error) || error instanceof InputError))) throw error;
      const why =
        app && isForbidden(error) ? "You may not read its revisions" : error.message.replace(/\.$/, "");
      const warnings = [`The rollout of app ${key} can't be foreseen: ${why}.`];
      const starts = isForbidden(error) && changesRelease(views, key, objects);
      return { ref, stored, app, pins: choiceOf(stored), warnings, ...(starts && { starts }) };
    }
  });
  return new Map(forecasts.map((forecast) => [keyOf(forecast.ref), forecast]));
}

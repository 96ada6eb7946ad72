import {
  appKeyOf,
  fleetApps,
  isStopped,
  kubefedTypes,
  memoize,
  type FederatedObject,
  type FleetApp,
  type ReplicaSchedulingPreference,
} from "@fedkit/federation-core/api";
import { copyNameOf } from "@fedkit/federation-core/render";
import { reportedTakeover } from "@fedkit/federation-core/safety";
import {
  ConnectionError,
  jsonEqual,
  keyOf,
  type ObjectRef,
  type ResourceType,
  type Stored,
} from "@fedkit/kube-client";
import { waitFor } from "@fedkit/wait-utils";
import { StalledError, failureOf } from "../../client/stalled.js";
import { bearingOf } from "../host/edit.js";
import type { Progress, WaitingOptions } from "../host/follow-report.js";
import { directLister, finderOver, readingController, watchingLister, type Lister } from "../host/lister.js";
import type { Affected } from "../preview/affected.js";
import type { AppForecast } from "../preview/app-forecast.js";
import type { Forecast } from "../preview/forecast.js";
import { reportOnApp } from "../reports/app-report.js";
import { reportOn, unreported } from "../reports/object-report.js";

function whyNotGone(object: Stored<FederatedObject>): string {
  const { message = "" } = reportOn(object);
  return object.status?.clusters?.some(isStopped) ? message : "It is being deleted";
}

const reasonsForNoRevision = [
  "AwaitingRevision",
  "InputIncomplete",
  "InvalidSpec",
  "RecordLost",
  "StorageFailed",
  "Suspended",
  "TypeNotRunning",
];

/** Until the app has started the rollout that the edits call for, its status is about the one before. */
function stateOfApp(
  { stored, starts }: AppForecast,
  app: Stored<FleetApp> | undefined,
): Pick<Progress, "waitingFor" | "failed"> {
  if (!app) return { waitingFor: "It does not exist" };
  const { ready, failed, reason, message, phase, rollout } = reportOnApp(app);
  const isOutdated =
    starts && rollout === stored?.status?.rollout && !reasonsForNoRevision.includes(reason ?? "");
  if (isOutdated) return { waitingFor: unreported.message };
  const isEmpty = reason === "NoObjects" || (phase === "Complete" && reason === "NoClusters");
  return { waitingFor: ready || isEmpty ? undefined : message, failed };
}

/** Rejects with a `StalledError` as soon as a copy of what was applied has failed, or its app's rollout has. */
export async function waitForEdits(future: Forecast, options: WaitingOptions): Promise<void> {
  const { federation, edits } = future;
  const { timeoutMs = 300_000, onProgress } = options;
  const isEdited = bearingOf(edits);
  const awaited = future.affected.filter(({ type, ref }) => isEdited(type.federated, ref));
  const named = new Set(awaited.map(({ object }) => appKeyOf(object)));
  const apps = [...future.apps]
    .filter(([key, { ref, app }]) => app && (named.has(key) || isEdited(fleetApps, ref)))
    .map(([, app]) => app);

  /** A change to a preference, a namespace or a cluster moves no generation of the object's own. */
  function unheededChange(
    affected: Affected,
    object: Stored<FederatedObject>,
    preference: Stored<ReplicaSchedulingPreference> | undefined,
  ) {
    if (affected.preference)
      return (preference?.status?.observedGeneration ?? Infinity) < (preference?.metadata.generation ?? 0)
        ? unreported.message
        : undefined;
    // An app that chooses its clusters is not ready until it has them, and may choose others than were foreseen.
    if (future.isHidden || future.apps.get(appKeyOf(object))?.app?.spec?.placement) return undefined;
    const { intent } = future.desiredStateOf(affected);
    const placed = object.status?.clusters?.map(({ name }) => name).sort() ?? [];
    return intent.goal === "propagate" && !jsonEqual(placed, intent.selected)
      ? "Its placement is changing"
      : undefined;
  }

  function stateOf(
    affected: Affected,
    object: Stored<FederatedObject> | undefined,
    preference: Stored<ReplicaSchedulingPreference> | undefined,
  ): Pick<Progress, "waitingFor" | "failed"> {
    if (affected.object.metadata.deletionTimestamp) return { waitingFor: object && whyNotGone(object) };
    if (!object) return { waitingFor: "It does not exist" };
    const waiting = object.status?.clusters?.find(({ name }) => reportedTakeover(object, name));
    if (waiting) return { waitingFor: `${waiting.name}: ${waiting.message ?? ""}`, failed: true };
    const change = unheededChange(affected, object, preference);
    // An app has the last word on its objects, once it has rolled them back.
    const failure =
      change || apps.some(({ ref }) => keyOf(ref) === appKeyOf(object)) ? undefined : failureOf(object);
    if (failure) return { waitingFor: failure, failed: true };
    const { ready, message } = reportOn(object);
    return { waitingFor: ready ? change : (message ?? unreported.message) };
  }

  async function look(list: Lister): Promise<Progress[]> {
    const finderOf = memoize((type: ResourceType) =>
      finderOver((namespace) => list(federation.host.resource(type), { namespace })),
    );
    const find = <T>(type: ResourceType, ref: ObjectRef) =>
      finderOf(type)(ref) as Promise<Stored<T> | undefined>;
    const objects: Progress[] = [];
    for (const affected of awaited) {
      const { type, ref } = affected;
      // The scheduler writes the object first, so the preference is read first.
      const preference =
        affected.preference && (await find<ReplicaSchedulingPreference>(kubefedTypes.preferences, ref));
      const object = await find<FederatedObject>(type.federated, ref);
      objects.push({
        kind: type.federated.kind,
        key: keyOf({ namespace: ref.namespace, name: copyNameOf(affected.object) }),
        ...stateOf(affected, object, preference),
      });
    }
    for (const app of apps)
      objects.push({
        kind: fleetApps.kind,
        key: keyOf(app.ref),
        ...stateOfApp(app, await find<FleetApp>(fleetApps, app.ref)),
      });
    return objects;
  }

  const watching = readingController(options.signal);
  const watched = watchingLister(watching.signal);
  const pending = (objects: Progress[]) => objects.filter((object) => object.waitingFor);
  const check = async (signal: AbortSignal) => {
    const seen = await look(watched);
    // Caches can disagree for a moment, so the host has the last word.
    const isOver = pending(seen).length === 0 || seen.some(({ failed }) => failed);
    const objects = isOver ? await look(directLister({ signal })) : seen;
    onProgress?.(objects);
    const failures = objects.flatMap(({ kind, key, failed, waitingFor: message = "" }) =>
      failed ? { kind, key, message } : [],
    );
    if (failures.length > 0) throw new StalledError(failures);
    return pending(objects);
  };
  await waitFor(check, ({ length }) => length === 0, {
    description:
      awaited.every(({ object }) => object.metadata.deletionTimestamp) && awaited.length > 0
        ? "the copies to be removed"
        : "everything to be ready",
    describe: (objects) =>
      objects
        .toSorted((a, b) => Number(b.kind === fleetApps.kind) - Number(a.kind === fleetApps.kind))
        .slice(0, 5)
        .map(({ kind, key, waitingFor = "" }) => `${kind} ${key} (${waitingFor})`)
        .join(", "),
    tolerate: (error) => error instanceof ConnectionError,
    intervalMs: 250,
    timeoutMs,
    signal: options.signal,
  }).finally(() => watching.abort());
}

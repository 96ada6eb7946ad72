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
import type { Doubt } from "../../client/freshness/doubts.js";
import { Witness, type DoubtOf } from "../../client/freshness/witness.js";
import { StalledError, failureOf } from "../../client/stalled.js";
import { bearingOf, idOf } from "../host/edit.js";
import type { Progress, WaitingOptions } from "../host/follow-report.js";
import { directLister, finderOver, readingController, watchingLister, type Lister } from "../host/lister.js";
import type { Affected } from "../preview/affected.js";
import type { AppForecast } from "../preview/app-forecast.js";
import type { Forecast } from "../preview/forecast.js";
import { isBetweenRevisions, reportOnApp } from "../reports/app-report.js";
import { inDoubt } from "../reports/doubted.js";
import { reportOn, unreported } from "../reports/object-report.js";
import type { Written } from "./host-writes.js";
import { replacementOf } from "./replacement.js";

type State = Pick<Progress, "waitingFor" | "failed">;

function doubted(state: State, doubt: Doubt | undefined): State {
  const { waitingFor: message, failed } = state;
  const verdict = inDoubt({ ready: message === undefined, failed, message }, doubt);
  return verdict ? { waitingFor: verdict.message } : state;
}

function whyNotGone(object: Stored<FederatedObject>): string {
  const { message = "" } = reportOn(object);
  return object.status?.clusters?.some(isStopped) ? message : "It is being deleted";
}

/** Until the app has started the rollout that the edits call for, its status is about the one before. */
function stateOfApp({ stored, starts }: AppForecast, app: Stored<FleetApp>): State {
  const report = reportOnApp(app);
  const { ready, failed, reason, message, phase, rollout, revision, history } = report;
  const isOutdated = starts && rollout === stored?.status?.rollout && !isBetweenRevisions(report);
  if (isOutdated) return { waitingFor: unreported.message };
  const isUndone = history?.some((item) => item.revision === revision && item.result === "Undone");
  const isNews = rollout !== stored?.status?.rollout;
  if (isUndone && isNews && !ready && !isBetweenRevisions(report) && (failed || reason === "RollingBack"))
    return { waitingFor: `It was replaced by "fedkit rollout undo". ${message ?? ""}`, failed: true };
  const isEmpty = reason === "NoObjects" || (phase === "Complete" && reason === "NoClusters");
  return { waitingFor: ready || isEmpty ? undefined : message, failed };
}

/**
 * Rejects with a `StalledError` as soon as a copy of what was applied has failed, or its app's rollout has, or someone
 * has replaced what was `written`.
 */
export async function waitForEdits(
  future: Forecast,
  options: WaitingOptions,
  written?: Written,
): Promise<void> {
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
    object: Stored<FederatedObject>,
    preference: Stored<ReplicaSchedulingPreference> | undefined,
  ): State {
    if (affected.object.metadata.deletionTimestamp) return { waitingFor: whyNotGone(object) };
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

  /** The state of an object whose status no longer matters. */
  function fateOf(
    { type, ref, object: meant, preference, paths }: Affected,
    object: Stored<object> | undefined,
  ) {
    if (!meant.metadata.deletionTimestamp)
      return replaced(type.federated, ref, object, preference && paths?.replicasPath);
    if (!object) return {};
    return object.metadata.uid === meant.metadata.uid
      ? undefined
      : { waitingFor: "It was replaced by a new object of its name", failed: true };
  }

  function replaced(type: ResourceType, ref: ObjectRef, now: Stored<object> | undefined, path?: string) {
    const ours = written?.get(idOf(type, ref));
    const waitingFor = ours && replacementOf(ours, now, path);
    return waitingFor ? { waitingFor, failed: true } : undefined;
  }

  async function look(list: Lister, doubtOf: DoubtOf): Promise<Progress[]> {
    const reported = <T>(
      type: ResourceType,
      object: Stored<T> | undefined,
      read: (object: Stored<T>) => State,
    ) =>
      object
        ? doubted(read(object), doubtOf({ type, uid: object.metadata.uid }))
        : { waitingFor: "It does not exist" };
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
        ...(fateOf(affected, object) ??
          reported(type.federated, object, (now) => stateOf(affected, now, preference))),
      });
    }
    for (const app of apps) {
      const stored = await find<FleetApp>(fleetApps, app.ref);
      objects.push({
        kind: fleetApps.kind,
        key: keyOf(app.ref),
        ...(replaced(fleetApps, app.ref, stored) ??
          reported(fleetApps, stored, (now) => stateOfApp(app, now))),
      });
    }
    return objects;
  }

  const watching = readingController(options.signal);
  const watched = watchingLister(watching.signal);
  const pending = (objects: Progress[]) => objects.filter((object) => object.waitingFor);
  const witness = new Witness(federation);
  const check = async (signal: AbortSignal) => {
    const doubtOf = await witness.listen({ signal });
    const seen = await look(watched, doubtOf);
    // Caches can disagree for a moment, so the host has the last word.
    const isOver = pending(seen).length === 0 || seen.some(({ failed }) => failed);
    const objects = isOver ? await look(directLister({ signal }), doubtOf) : seen;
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

// Which clusters an apply takes its app out of.
import {
  appKeyOf,
  collecting,
  fleetApps,
  kubefedTypes,
  type FederatedObject,
  type FleetApp,
  type ReplicaSchedulingPreference,
} from "@fedkit/federation-core/api";
import { isWorkloadType } from "@fedkit/federation-core/health";
import { isContainer } from "@fedkit/federation-core/safety";
import { assignedTo, candidatesOf, maximumIn, wishOf } from "@fedkit/federation-core/scheduling";
import { jsonEqual } from "@fedkit/kube-client";
import { bearingOf, idOf } from "../host/edit.js";
import type { Affected } from "../preview/affected.js";
import type { Forecast } from "../preview/forecast.js";

/** The clusters that run replicas now, and that the edits no longer let the scheduler use. */
function unscheduled(future: Forecast, affected: Affected): string[] {
  const { edits, settings } = future;
  const { object, stored, namespace, preference, paths, ref, holders } = affected;
  if (!stored || !preference || !paths || future.isHidden) return [];
  const { clusters } = future.view;
  const usable = (workload: FederatedObject, { spec }: ReplicaSchedulingPreference) =>
    spec &&
    collecting([], () => {
      const input = { object: workload, namespace, clusters, scope: settings.scope, teams: settings.teams };
      const wish = wishOf(spec, clusters);
      const candidates = candidatesOf(input, settings.scheduler.mode, spec.intersectWithClusterSelector);
      return candidates.filter((name) => maximumIn(wish, name) > 0);
    });
  const edit = edits.find((each) => idOf(each.type, each.ref) === idOf(kubefedTypes.preferences, ref));
  const earlier = edit ? (edit.stored as ReplicaSchedulingPreference | undefined) : preference;
  const [before = holders, after = holders] = [
    earlier && usable(stored, earlier),
    usable(object, preference),
  ];
  return holders.filter(
    (name) =>
      before.includes(name) && !after.includes(name) && assignedTo(stored, name, paths.replicasPath) !== 0,
  );
}

const placementOf = (object: FederatedObject | undefined) => object?.spec.placement;

/** A move that the app would make anyway, such as a failover, is not the input's doing. */
function movesAnyway({ edits, apps }: Forecast, { object, stored }: Affected, cluster: string): boolean {
  const { ref, moves = [] } = apps.get(appKeyOf(object)) ?? {};
  const edit = ref && edits.find((each) => idOf(each.type, each.ref) === idOf(fleetApps, ref));
  const [before, after] = [edit?.stored, edit?.next].map(
    (app) => (app as FleetApp | undefined)?.spec?.placement,
  );
  const isPlacedAsBefore = jsonEqual(before, after) && jsonEqual(placementOf(object), placementOf(stored));
  return isPlacedAsBefore && moves.some((move) => move.cluster === cluster);
}

/**
 * The clusters that lose a workload which stays in the input, or lose all that they have of the input. Pruning alone
 * takes the app out of no cluster, unless it replaces every object.
 */
export function departuresIn(future: Forecast): string[] {
  const isInInput = bearingOf(future.edits);
  const objects = future.affected.filter(
    ({ type, ref }) => isInInput(type.federated, ref) && !isContainer(type.target),
  );
  const goalIn = (state: ReturnType<Forecast["storedStateOf"]>, cluster: string) =>
    state?.copies.get(cluster)?.goal;
  const isReplaced = objects.every(({ stored, isDeletedNow }) => !stored || isDeletedNow);

  const lost = new Map<string, Affected[]>();
  for (const affected of objects) {
    if (affected.isDeletedNow && !isReplaced) continue;
    const absent = affected.holders.filter((name) => {
      const copy = future.desiredStateOf(affected).copies.get(name);
      // What a rollback removes is not the input's doing.
      return copy?.goal === "absent" && !copy.spares;
    });
    const before = absent.length > 0 ? future.storedStateOf(affected) : undefined;
    const leaving = absent.filter(
      (name) => goalIn(before, name) === "present" && !movesAnyway(future, affected, name),
    );
    for (const name of [...leaving, ...unscheduled(future, affected)])
      lost.set(name, [...(lost.get(name) ?? []), affected]);
  }
  const keepsSome = (cluster: string) =>
    objects.some((each) => goalIn(future.desiredStateOf(each), cluster) === "present");
  const stopsRunning = ({ type, paths, isDeletedNow }: Affected) =>
    !isDeletedNow && isWorkloadType({ target: type.target, paths });
  return [...lost]
    .flatMap(([cluster, gone]) => (gone.some(stopsRunning) || !keepsSome(cluster) ? cluster : []))
    .sort();
}

import { fleetApps as appType, isSuspended, uniqueBy, withAnnotations } from "@fedkit/federation-core/api";
import { ConnectionError, InputError, keyOf, type Connectable } from "@fedkit/kube-client";
import { waitFor } from "@fedkit/wait-utils";
import { Witness } from "../../client/freshness/witness.js";
import { AdminClient, managedNamespace } from "../host/admin-client.js";
import { listApps } from "../host/apps.js";
import type { AdminOptions, AdminResult } from "../host/changes.js";
import { takeInventory } from "../host/inventory.js";
import { directLister } from "../host/lister.js";
import { forecastEdit } from "../preview/forecast.js";
import { foreseeLosses, type Deletion } from "../preview/losses.js";
import { heldRemovals } from "../safety/held-removals.js";
import { appsIn, pinnedTo, workloadsIn, type Pinned, type PlacedApp, type Workload } from "./occupancy.js";

export interface DrainOptions extends AdminOptions {
  clusterName: string;
  /** Default ten minutes. */
  timeoutMs?: number | undefined;
  /** Called about twice a second. */
  onProgress?: ((workloads: Workload[]) => void) | undefined;
}

type HeldCopy = Pick<Deletion, "kind" | "namespace" | "name" | "contents">;

export interface DrainResult extends AdminResult {
  workloads: Workload[];
  /** What the cluster keeps because no preference governs it. */
  pinned: Pinned[];
  /** The apps that have nowhere else to go, or in a dry run all that have chosen the cluster. */
  apps?: PlacedApp[];
  /** The copies that stay in the cluster until their removal is approved. */
  held: HeldCopy[];
}

async function mark(federation: AdminClient, clusterName: string, drained: boolean): Promise<AdminResult> {
  const { changes, signal } = federation;
  const cluster = await federation.cluster(clusterName, { signal });
  if (drained && isSuspended(cluster))
    throw new InputError(`Cluster ${clusterName} is suspended, so no replica can leave it. Resume it first.`);
  await changes.annotate(federation.clusters, cluster.metadata, { drained });
  return changes.result;
}

/** What the guard holds in the cluster already, and what it will hold once the apps have left. */
async function foreseeHolds(federation: AdminClient, options: DrainOptions): Promise<HeldCopy[]> {
  const { clusterName } = options;
  const stored = await federation.cluster(clusterName, options);
  const next = withAnnotations(stored, { drained: true });
  const future = await forecastEdit(federation, { type: federation.clusters.type, stored, next });
  const losses = await foreseeLosses(future);
  const { removals } = await heldRemovals(federation.host, { ...options, cluster: clusterName });
  const copies = [
    ...removals,
    ...losses.flatMap(({ deletion, staysHeld }) =>
      staysHeld && deletion.cluster === clusterName ? deletion : [],
    ),
  ].map(({ kind, namespace, name, contents }) => ({ kind, namespace, name, contents }));
  return uniqueBy(copies, (copy) => `${copy.kind} ${keyOf(copy)}`);
}

/**
 * Marks a cluster as drained, and resolves once every scheduled replica and every app that can move has moved. A timeout rejects
 * with a `WaitTimeoutError`, and leaves the mark.
 */
export async function drain(host: Connectable, options: DrainOptions): Promise<DrainResult> {
  const federation = new AdminClient(host, options, { clusterName: "string" });
  const { clusterName, timeoutMs = 600_000, signal, dryRun, onProgress } = options;
  const settings = await federation.settings(options);
  const held = await foreseeHolds(federation, options);
  const { changes, warnings } = await mark(federation, clusterName, true);
  if (!settings.scheduler.enabled)
    warnings.push("Feature gate SchedulerPreferences is off, so nothing moves.");

  const moving = <T extends Workload | PlacedApp>(all: T[]) => all.filter(({ state }) => state === "moving");
  const within = managedNamespace(federation, settings.scope);
  const witness = new Witness(federation);
  const look = async (looking: AbortSignal) => {
    const doubtOf = dryRun ? undefined : await witness.listen({ signal: looking });
    const cluster = await federation.cluster(clusterName, { signal: looking });
    const inventory = await takeInventory(federation, settings, { signal: looking, onlySchedulable: true });
    const workloads = workloadsIn(cluster, inventory);
    onProgress?.(workloads);
    const fleetApps = await listApps(federation, directLister({ signal: looking }), within);
    // That something has moved, or has nowhere to go, is the controller's word.
    const [doubt] = [
      ...inventory
        .filter((item) => workloadsIn(cluster, [item]).length > 0)
        .map(({ type, object }) => ({ type: type.federated, uid: object.metadata.uid })),
      ...fleetApps
        .filter(({ spec }) => spec?.placement)
        .map(({ metadata }) => ({ type: appType, uid: metadata.uid })),
    ].flatMap((subject) => doubtOf?.(subject) ?? []);
    return { workloads, fleetApps, apps: appsIn(clusterName, fleetApps), doubt };
  };
  const isOver = (seen: Awaited<ReturnType<typeof look>>) =>
    dryRun === true || (!seen.doubt && moving([...seen.workloads, ...seen.apps]).length === 0);
  const { workloads, apps, fleetApps } = await waitFor(look, isOver, {
    description: `the replicas in ${clusterName} to be replaced (it stays drained)`,
    describe: (seen) =>
      moving(seen.workloads)
        .map(
          ({ kind, key, replicas, suspended }) =>
            `${replicas} of ${kind} ${key}${suspended ? ", which is suspended" : ""}`,
        )
        .concat(
          moving(seen.apps).map(({ key }) => `app ${key}`),
          seen.doubt?.message ?? [],
        )
        .join(", "),
    tolerate: (error) => error instanceof ConnectionError,
    intervalMs: 500,
    timeoutMs,
    signal,
  });
  return {
    changes,
    warnings,
    workloads,
    pinned: pinnedTo(clusterName, await takeInventory(federation, settings), fleetApps),
    apps,
    held,
  };
}

/** Makes a drained cluster eligible again. Running replicas move back only where a preference says `rebalance`. */
export async function undrain(
  host: Connectable,
  options: AdminOptions & { clusterName: string },
): Promise<AdminResult> {
  const federation = new AdminClient(host, options, { clusterName: "string" });
  return mark(federation, options.clusterName, false);
}

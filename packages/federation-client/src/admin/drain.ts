import { ConnectionError, InputError, type Connectable } from "@fedkit/kube-client";
import { waitFor } from "@fedkit/wait-utils";
import { isSuspended } from "../api/metadata.js";
import { annotations } from "../api/names.js";
import type { FederationClient } from "../client/federation-client.js";
import { withNotes } from "../plan/notes.js";
import { listApps } from "./app-placements.js";
import { ChangeSet, type AdminOptions, type AdminResult } from "./changes.js";
import { checkOptions } from "./check-options.js";
import { takeInventory } from "./inventory.js";
import { directLister } from "./lister.js";
import { appsIn, pinnedTo, workloadsIn, type Pinned, type PlacedApp, type Workload } from "./occupancy.js";
import { openFederation } from "./open-federation.js";

export interface DrainOptions extends AdminOptions {
  clusterName: string;
  /** Default ten minutes. */
  timeoutMs?: number | undefined;
  /** Called about twice a second. */
  onProgress?: ((workloads: Workload[]) => void) | undefined;
}

export interface DrainResult extends AdminResult {
  workloads: Workload[];
  /** What the cluster keeps because no preference governs it. */
  pinned: Pinned[];
  /** The apps that have nowhere else to go, or in a dry run all that have chosen the cluster. */
  apps?: PlacedApp[];
}

async function mark(
  federation: FederationClient,
  drained: boolean,
  options: DrainOptions,
): Promise<AdminResult> {
  const changes = new ChangeSet(options);
  const cluster = await federation.cluster(options.clusterName, options);
  if (drained && isSuspended(cluster))
    throw new InputError(
      `Cluster ${options.clusterName} is suspended, so no replica can leave it. Resume it first.`,
    );
  await changes.edit(federation.clusters, cluster.metadata, (stored) =>
    withNotes(stored, { [annotations.drained]: drained ? "true" : undefined }),
  );
  return changes.result;
}

/**
 * Marks a cluster as drained, and resolves once every scheduled replica and every app that can move has moved. A timeout rejects
 * with a `WaitTimeoutError`, and leaves the mark.
 */
export async function drain(host: Connectable, options: DrainOptions): Promise<DrainResult> {
  checkOptions(options, { clusterName: "string" });
  const { clusterName, timeoutMs = 600_000, signal, dryRun, onProgress } = options;
  const federation = openFederation(host, options);
  const settings = await federation.settings(options);
  const { changes, warnings } = await mark(federation, true, options);
  if (!settings.scheduler.enabled)
    warnings.push("Feature gate SchedulerPreferences is off, so nothing moves.");

  const moving = <T extends Workload | PlacedApp>(all: T[]) => all.filter(({ state }) => state === "moving");
  const within = settings.scope === "Namespaced" ? federation.systemNamespace : undefined;
  const look = async (looking: AbortSignal) => {
    const cluster = await federation.cluster(clusterName, { signal: looking });
    const workloads = workloadsIn(
      cluster,
      await takeInventory(federation, settings, { signal: looking, onlySchedulable: true }),
    );
    onProgress?.(workloads);
    const fleetApps = await listApps(federation, directLister({ signal: looking }), within);
    return { workloads, fleetApps, apps: appsIn(clusterName, fleetApps) };
  };
  const isOver = (seen: Awaited<ReturnType<typeof look>>) =>
    dryRun === true || moving([...seen.workloads, ...seen.apps]).length === 0;
  const { workloads, apps, fleetApps } = await waitFor(look, isOver, {
    description: `the replicas in ${clusterName} to be replaced (it stays drained)`,
    describe: (seen) =>
      moving(seen.workloads)
        .map(
          ({ kind, key, replicas, suspended }) =>
            `${replicas} of ${kind} ${key}${suspended ? ", which is suspended" : ""}`,
        )
        .concat(moving(seen.apps).map(({ key }) => `app ${key}`))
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
    pinned: pinnedTo(clusterName, await takeInventory(federation, settings, { signal }), fleetApps),
    apps,
  };
}

/** Makes a drained cluster eligible again. Running replicas move back only where a preference says `rebalance`. */
export async function undrain(
  host: Connectable,
  options: AdminOptions & { clusterName: string },
): Promise<AdminResult> {
  checkOptions(options, { clusterName: "string" });
  return mark(openFederation(host, options), false, options);
}

import { setMaxListeners } from "node:events";
import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { childController, type Cancellable } from "@fedkit/wait-utils";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import { startBackend, type Backend } from "../servers/backend.js";
import { findBinaries, type BinaryOptions } from "../binaries/binaries.js";
import { ControlPlane, type LocalCluster } from "../servers/control-plane.js";
import { applyCrds, readCrds, type CrdSource } from "../access/crds.js";
import { Janitor } from "../processes/janitor.js";
import { kubeconfigFor } from "../access/kubeconfig.js";

export interface FleetOptions extends BinaryOptions {
  /** Names, or a count for `cluster1`, `cluster2` and so on. */
  clusters: number | readonly string[];
  /** CRDs to install in every cluster, before its controllers start. */
  crds?: readonly CrdSource[] | undefined;
  /** kube-controller-manager's controllers. With none, it is not started. */
  controllers?: readonly string[];
  /** More flags for each kube-controller-manager, without the dashes. */
  controllerManagerFlags?: Readonly<Record<string, string>> | undefined;
  /** More flags for each API server, without the dashes. */
  apiServerFlags?: Readonly<Record<string, string>>;
}

/** What a fleet can choose for itself, even on API servers that it shares. */
export type OwnOptions = Pick<
  FleetOptions,
  "clusters" | "crds" | "controllers" | "controllerManagerFlags" | "signal"
>;

export interface Fleet {
  readonly clusters: readonly LocalCluster[];
  /** A context per cluster, named after it. The first is current. */
  readonly kubeconfigPath: string;
  /** Where the programs are. An installed set includes kubectl. */
  readonly binDir: string;
  cluster(name: string): LocalCluster;
  /** Drops etcd's history, for every cluster. */
  compactStorage(): Promise<void>;
  /** Ends every process and removes every file. */
  stop(): Promise<void>;
}

/** Add to these to run more. */
export const defaultControllers: readonly string[] = [
  "garbagecollector",
  "namespace",
  "serviceaccount",
  "serviceaccount-token",
  "deployment",
  "replicaset",
  "statefulset",
  // Without it, the ClusterRoles "admin", "edit" and "view" would allow nothing.
  "clusterrole-aggregation",
];

export function namesOf(options: OwnOptions): readonly string[] {
  checkArguments({ options }, { options: { "controllers?": ["string"] } });
  const { clusters } = options;
  if (typeof clusters !== "number") checkArguments({ options }, { options: { clusters: ["string"] } });
  const names =
    typeof clusters === "number"
      ? Array.from({ length: clusters }, (_, index) => `cluster${index + 1}`)
      : clusters;
  if (names.length === 0) throw new RangeError("A fleet needs at least one cluster");
  for (const [index, name] of names.entries()) {
    if (!/^[a-z0-9][a-z0-9.-]*$/.test(name)) {
      throw new RangeError(`Cluster name "${name}" must be lower-case letters, digits, "-" and "."`);
    }
    if (names.indexOf(name) !== index) throw new RangeError(`Cluster name "${name}" is given twice`);
  }
  return names;
}

/** Starts real control planes on loopback. If any fails to start, nothing is left behind. */
export async function startFleet(options: FleetOptions): Promise<Fleet> {
  const names = namesOf(options);
  const binDir = await findBinaries(options);
  options.onProgress?.(`Starting ${names.join(", ")}`);
  return assembleFleet(names, options, binDir, (janitor, starting) =>
    startBackend(binDir, janitor, options.apiServerFlags, starting),
  );
}

/** Builds a fleet on the backend that `obtainBackend` gives, and stops that once when the fleet stops. */
export async function assembleFleet(
  names: readonly string[],
  { crds = [], controllers = defaultControllers, controllerManagerFlags, signal }: OwnOptions,
  binDir: string,
  obtainBackend: (janitor: Janitor, starting: Cancellable) => Promise<Backend>,
): Promise<Fleet> {
  const manifests = await readCrds(crds);
  const janitor = await Janitor.start(join(tmpdir(), "fedkit-clusters-"));
  const kubeconfigPath = join(janitor.folder, "kubeconfig");
  const clusters: ControlPlane[] = [];
  const starting = childController(signal);
  setMaxListeners(0, starting.signal);
  let backend: Backend | undefined;
  let starts: Promise<void>[] = [];
  let stopped: Promise<void> | undefined;

  async function end() {
    await Promise.all(clusters.filter(Boolean).map((cluster) => cluster.retire()));
    await backend?.stop();
    await janitor.cleanUp();
  }
  const stop = () => (stopped ??= end());

  function cluster(name: string) {
    const found = clusters.find((candidate) => candidate.name === name);
    if (!found) throw new RangeError(`No cluster "${name}" in this fleet; it has ${names.join(", ")}`);
    return found;
  }

  try {
    backend = await obtainBackend(janitor, starting);
    const { etcd, apiServerFor } = backend;
    starts = names.map(async (name, index) => {
      const apiServer = await apiServerFor(name, starting);
      const cluster = new ControlPlane({
        name,
        apiServer,
        binDir,
        janitor,
        controllers,
        controllerManagerFlags,
      });
      clusters[index] = cluster;
      // The garbage collector looks for new types when it starts, and after that only every 30 s.
      await apiServer.start(starting);
      await applyCrds(cluster, manifests, starting);
      await cluster.start(starting);
    });
    await Promise.all(starts);
    await writeFile(kubeconfigPath, kubeconfigFor(clusters), { mode: 0o600 });
    starting.abort();
    return { clusters, kubeconfigPath, binDir, cluster, compactStorage: () => etcd.compact(), stop };
  } catch (error) {
    starting.abort();
    await Promise.allSettled(starts);
    await stop();
    throw error;
  }
}

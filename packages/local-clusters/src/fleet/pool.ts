import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { poll, waitFor, type Cancellable } from "@fedkit/wait-utils";
import { send } from "../access/api-access.js";
import type { ApiServer } from "../servers/api-server.js";
import { startBackend, type Backend } from "../servers/backend.js";
import { findBinaries } from "../binaries/binaries.js";
import type { Etcd } from "../servers/etcd.js";
import { assembleFleet, namesOf, type Fleet, type FleetOptions, type OwnOptions } from "./fleet.js";
import { Janitor } from "../processes/janitor.js";

export type FleetPoolOptions = Omit<
  FleetOptions,
  "clusters" | "crds" | "controllers" | "controllerManagerFlags"
>;

export interface FleetPool {
  /** As `startFleet`, but the fleet's `stop` leaves its API servers to a later fleet, which finds them empty. */
  startFleet(options: OwnOptions): Promise<Fleet>;
  /** Ends every process and removes every file, those of its fleets too. */
  stop(): Promise<void>;
}

/** An API server makes these by itself, but may call itself ready first. */
const ownObjects = [
  ...["kube-system", "kube-public", "kube-node-lease"].map((name) => `/api/v1/namespaces/${name}`),
  "/api/v1/namespaces/default/services/kubernetes",
];

async function groupsOf(server: ApiServer, signal?: AbortSignal): Promise<string[]> {
  const answer = await json(await send(server, { path: "/apis", signal }));
  return (answer as { groups: { name: string }[] }).groups.map(({ name }) => name);
}

/**
 * Resolves with a function that returns a new API server to its present state. It works in etcd, where no finalizer
 * or webhook can object, and the server learns of it as of another replica's writes.
 */
async function remember(server: ApiServer, etcd: Etcd, { signal }: Cancellable) {
  await poll((checking) => server.serves(ownObjects, checking), { description: "the first objects", signal });
  const groups = await groupsOf(server, signal);
  const restore = await etcd.snapshot(`/${server.name}/`);

  return async ({ signal }: Cancellable) => {
    await restore();
    await server.start({ signal });
    await waitFor(
      (checking) => groupsOf(server, checking),
      (served) => served.every((group) => groups.includes(group)),
      { description: "the last fleet's API groups to go", intervalMs: 50, signal },
    );
    // A request of the last fleet may still have been under way.
    await restore();
  };
}

/** Starts an etcd, for fleets that take their API servers from those that have stopped. */
export async function startFleetPool(options: FleetPoolOptions = {}): Promise<FleetPool> {
  const binDir = await findBinaries(options);
  const janitor = await Janitor.start(join(tmpdir(), "fedkit-pool-"));
  const backend = await startBackend(binDir, janitor, options.apiServerFlags, options).catch(
    async (error: unknown) => {
      await janitor.cleanUp();
      throw error;
    },
  );
  const { etcd } = backend;
  const idle: ApiServer[] = [];
  const resets = new Map<ApiServer, (options: Cancellable) => Promise<void>>();
  const fleets = new Set<Promise<Fleet>>();
  let serverCount = 0;
  let isStopped = false;

  async function stop() {
    isStopped = true;
    await Promise.allSettled([...fleets].map(async (fleet) => (await fleet).stop()));
    await backend.stop();
    await janitor.cleanUp();
  }

  async function take(starting: Cancellable): Promise<ApiServer> {
    const server = idle.shift() ?? (await backend.apiServerFor(`server${++serverCount}`, starting));
    try {
      const reset = resets.get(server);
      if (reset) await reset(starting);
      else {
        await server.start(starting);
        resets.set(server, await remember(server, etcd, starting));
      }
      return server;
    } catch (error) {
      // Its state is unknown, so it is not used again.
      await server.process.stop();
      throw error;
    }
  }

  const startFleet: FleetPool["startFleet"] = async (fleetOptions) => {
    if (isStopped) throw new Error("This pool has been stopped");
    const names = namesOf(fleetOptions);
    const taken: ApiServer[] = [];
    const lent: Backend = {
      etcd,
      async apiServerFor(name, starting) {
        return (taken[names.indexOf(name)] = await take(starting));
      },
      stop() {
        fleets.delete(fleet);
        // In the same order, so that the next host has served the same kinds.
        idle.unshift(...taken.filter(Boolean));
        return Promise.resolve();
      },
    };
    const fleet = assembleFleet(names, fleetOptions, binDir, () => Promise.resolve(lent));
    fleets.add(fleet);
    return fleet;
  };

  return { startFleet, stop };
}

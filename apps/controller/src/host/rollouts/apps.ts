import { entryIn } from "@fedkit/federation-core/api";
import type { WorkQueue } from "@fedkit/wait-utils";
import { startQueue } from "../../runtime/queue.js";
import { StatusWriter } from "../../runtime/status-writer.js";
import { AppLoop } from "./app-loop.js";
import type { AppObject } from "./app-objects.js";
import type { AppParts } from "./app-parts.js";
import { Neighbourhood } from "./neighbourhood.js";
import { RevisionRoom } from "./revision-room.js";
import { lapseOf } from "./survey.js";

const appsAtOnce = 16;
/** Copies change in bursts, and one look serves all the changes of this long. */
const gatherMs = 50;
/** A large app gathers for this many times the cost of a look, so that looking leaves time for writing. */
const gatherFactor = 8;
const longestGatherMs = 500;

/** Runs a loop for each FleetApp, and deletes the revisions of one that is gone. */
export class Apps {
  readonly #parts: AppParts;
  readonly #loops = new Map<string, AppLoop>();
  #queue: WorkQueue | undefined;

  constructor(parts: Omit<AppParts, "room" | "status" | "neighbourhood">) {
    const { tasks, context, objects, appStore } = parts;
    const status = new StatusWriter(appStore.watch, tasks.signal);
    const room = new RevisionRoom((context.federation.host.limits?.maxCacheBytes ?? Infinity) / 2);
    this.#parts = { ...parts, room, status, neighbourhood: new Neighbourhood(appStore) };
    // The objects of an app that went while no controller ran are the only sign that it has revisions to delete.
    objects.changes.subscribe(tasks, (change) => change && this.#loopOf(change.app));
    tasks.keepIn(context.metrics.apps, appStore.watch.objects);
  }

  /** Call it once `objects` has every type. On a host without the CRD it waits for that. */
  async start(): Promise<void> {
    const { tasks, context, members, objects, neighbourhood, measurer } = this.#parts;
    const { watch } = this.#parts.appStore;
    await watch.listed();
    const queue: WorkQueue = startQueue(tasks, context, {
      name: "fleetapp",
      concurrency: appsAtOnce,
      handle: async (key) => {
        const recheckInMs = await this.#reconcile(key);
        if (recheckInMs < Infinity) queue.addAfter(key, Math.max(1, recheckInMs), "urgent");
      },
    });
    this.#queue = queue;
    const add = (key: string) => {
      const costMs = gatherFactor * (this.#loops.get(key)?.lookMs ?? 0);
      queue.addAfter(key, Math.max(gatherMs, Math.min(costMs, longestGatherMs)), "urgent");
    };
    const addAll = () => new Set([...watch.objects.keys(), ...this.#loops.keys()]).forEach(add);
    watch.changes.subscribe(tasks, ({ key }) => {
      if (!watch.isEchoing) queue.add(key, "urgent");
    });
    members.changes.subscribe(tasks, addAll);
    neighbourhood.changes.subscribe(tasks, add);
    this.#parts.notifier.changes.subscribe(tasks, add);
    measurer.changes.subscribe(tasks, add);
    context.settings.onChange(tasks, ({ freezes }) => freezes ?? [], addAll);
    objects.changes.subscribe(tasks, (change) => {
      if (change?.copy) this.#noteLapse(change.copy.of, change.copy.cluster);
      if (change) add(change.app);
      else addAll();
    });
    addAll();
  }

  /** The apps that are about to be looked at. `undefined` while none can be. */
  due(): Iterable<string> | undefined {
    return this.#parts.objects.isListed ? this.#queue?.unfinished(longestGatherMs) : undefined;
  }

  #loopOf(key: string): AppLoop {
    return entryIn(this.#loops, key, () => new AppLoop(this.#parts, key));
  }

  /** A copy can fail and recover between two looks. */
  #noteLapse({ app, key, entry, source: { probe } }: AppObject, cluster: string) {
    const [lapsed, claim] = [this.#loops.get(app)?.lapsed, probe?.claimOf(key)];
    const lapse = lapseOf(cluster, entry);
    if (!lapsed || !claim || lapsed.has(lapse)) return;
    if ((probe?.progressOf(key, claim, cluster)?.state ?? "Healthy") !== "Healthy") lapsed.add(lapse);
  }

  async #reconcile(key: string): Promise<number> {
    const { objects, appStore } = this.#parts;
    if (!objects.isListed) return Infinity;
    const [app, loop] = [appStore.app(key), this.#loopOf(key)];
    if (app) return loop.reconcile(app);

    // The pins outlast an app that is deleted by mistake, so that making it again releases nothing.
    loop.forgetTimers();
    this.#parts.neighbourhood.forget(key);
    if (objects.onHost(key).length > 0 || objects.isBeingLeft(key)) return Infinity;
    objects.standIns.set(key, []);
    this.#loops.delete(key);
    appStore.set(key, undefined);
    await loop.stored.delete();
    return Infinity;
  }
}

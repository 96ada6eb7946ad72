import {
  appOf,
  isSuspended,
  type ChosenClusters,
  type FederatedObject,
  type FleetApp,
} from "@fedkit/federation-core/api";
import { entryIdOf, missingApp, type AppProblem, type AppPins } from "@fedkit/federation-core/apps";
import { isNotFound, keyOf, type Stored } from "@fedkit/kube-client";
import type { TaskGroup } from "../../runtime/task-group.js";
import { Topic } from "../../runtime/topic.js";
import type { Watch } from "../../runtime/watch.js";

type Pins = Omit<AppPins, "app">;

/** Where each app stands, for the loops that act on it. It has only pins that have been stored. */
export class AppStore {
  /** The key of an app whose objects must be planned again. */
  readonly changes = new Topic<string>();
  /** Some app has been suspended or resumed, or may have been. */
  readonly suspensionChanges = new Topic();
  readonly #watch: Watch<FleetApp>;
  readonly #pins = new Map<string, Pins | AppProblem>();
  /** The apps that were asked for before the first list. */
  readonly #awaited = new Set<string>();
  readonly #deletedWhileSuspended = new Set<string>();

  constructor(tasks: TaskGroup, watch: Watch<FleetApp>) {
    this.#watch = watch;
    const gistOf = (app: FleetApp | undefined) =>
      app && !app.metadata.deletionTimestamp ? isSuspended(app) : undefined;
    watch.changes.subscribe(tasks, ({ key, object, previous }) => {
      if (gistOf(object) === gistOf(previous)) return;
      if (gistOf(object) === undefined && gistOf(previous)) this.#deletedWhileSuspended.add(key);
      else this.#deletedWhileSuspended.delete(key);
      this.changes.publish(key);
      if ([object, previous].some((app) => app && isSuspended(app))) this.suspensionChanges.publish();
    });
    watch.stateChanges.subscribe(tasks, () => {
      for (const key of this.#awaited) this.changes.publish(key);
      if (this.#awaited.size > 0) this.suspensionChanges.publish();
      if (watch.synced) this.#awaited.clear();
    });
  }

  /** One that is being deleted counts as missing. */
  app(key: string): Stored<FleetApp> | undefined {
    const app = this.#watch.get(key);
    return app?.metadata.deletionTimestamp ? undefined : app;
  }

  appOf(object: FederatedObject): Stored<FleetApp> | undefined {
    const ref = appOf(object);
    return ref && this.app(keyOf(ref));
  }

  /** Whether the object names an app, and the host has yet to say which there are. */
  isUnknown(object: FederatedObject): boolean {
    const ref = this.#watch.synced ? undefined : appOf(object);
    if (ref) this.#awaited.add(keyOf(ref));
    return ref !== undefined && !this.#watch.refusal;
  }

  /** `undefined` for an object that is in no app. */
  of(object: FederatedObject): AppPins | AppProblem | "pending" | undefined {
    const ref = appOf(object);
    if (!ref) return undefined;
    if (this.isUnknown(object)) return "pending";
    const { synced, refusal } = this.#watch;
    if (!synced && refusal && !isNotFound(refusal))
      return { problem: { reason: "AppUnknown", message: `Its app can't be read: ${refusal.message}` } };
    const app = this.app(keyOf(ref));
    if (!app)
      return {
        ...missingApp(ref),
        ...(this.#deletedWhileSuspended.has(keyOf(ref)) && { wasSuspended: true }),
      };
    const pins = this.#pins.get(keyOf(ref)) ?? "pending";
    return pins === "pending" || "problem" in pins ? pins : { ...pins, app };
  }

  /** The clusters that the object's app has chosen. `undefined` if it is in no app, or in one with no placement. */
  chosenFor(object: FederatedObject): ChosenClusters | "unknown" | undefined {
    const standing = this.of(object);
    if (standing === undefined) return undefined;
    if (standing === "pending" || "problem" in standing) return "unknown";
    return standing.chosen ?? (standing.app.spec?.placement && "unknown");
  }

  /** Whether some cluster is pinned to a revision that has the object, which may be about to be made again. */
  isPinned(typeName: string, key: string): boolean {
    const id = entryIdOf(typeName, key);
    return [...this.#pins].some(
      ([app, pins]) =>
        this.app(app) &&
        "revisions" in pins &&
        [...pins.revisions.values()].some(({ entries }) => entries.has(id)),
    );
  }

  set(key: string, pins: Pins | AppProblem | undefined): void {
    if (pins) this.#pins.set(key, pins);
    else this.#pins.delete(key);
    this.changes.publish(key);
  }
}

import { isSuspended, type FleetApp } from "@fedkit/federation-core/api";
import { entryIdOf, missingApp, type AppPins, type AppProblem } from "@fedkit/federation-core/apps";
import { isNotFound, keyOf, type ObjectRef, type Stored } from "@fedkit/kube-client";
import { watchedNamespace, type Context } from "../../runtime/context.js";
import type { TaskGroup } from "../../runtime/task-group.js";
import { Topic } from "../../runtime/topic.js";
import { Watch } from "../../runtime/watch.js";

/** The apps and their pins, for the loops that act on them. It has only pins that have been stored. */
export class AppStore {
  /** The key of an app whose objects must be planned again. */
  readonly changes = new Topic<string>();
  /** Some app has been suspended or resumed, or may have been. */
  readonly suspensionChanges = new Topic();
  readonly watch: Watch<FleetApp>;
  readonly #pins = new Map<string, AppPins | AppProblem>();
  /** The apps that were asked for before the first list. */
  readonly #awaited = new Set<string>();
  readonly #deletedWhileSuspended = new Set<string>();

  constructor(tasks: TaskGroup, context: Context) {
    const watch = new Watch(tasks, context, context.federation.apps, {
      namespace: watchedNamespace(context),
    });
    this.watch = watch;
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
    const app = this.watch.get(key);
    return app?.metadata.deletionTimestamp ? undefined : app;
  }

  /** Whether the host has yet to say if there is such an app. `changes` names it once it has. */
  isUnknown(key: string): boolean {
    if (!this.watch.synced) this.#awaited.add(key);
    return !this.watch.synced && !this.watch.refusal;
  }

  pinsOf(ref: ObjectRef): AppPins | AppProblem | "pending" {
    const key = keyOf(ref);
    if (this.isUnknown(key)) return "pending";
    const { synced, refusal } = this.watch;
    if (!synced && refusal && !isNotFound(refusal))
      return { problem: { reason: "AppUnknown", message: `Its app can't be read: ${refusal.message}` } };
    if (this.app(key)) return this.#pins.get(key) ?? "pending";
    return { ...missingApp(ref), ...(this.#deletedWhileSuspended.has(key) && { wasSuspended: true }) };
  }

  /** Whether some cluster may be pinned to a revision that has the object, which may be about to be made again. */
  isPinned(typeName: string, key: string): boolean {
    const id = entryIdOf(typeName, key);
    const { synced, refusal, objects } = this.watch;
    if (synced ? [...objects.keys()].some((app) => this.app(app) && !this.#pins.has(app)) : !refusal)
      return true;
    return [...this.#pins].some(
      ([app, pins]) =>
        this.app(app) &&
        "revisions" in pins &&
        [...pins.revisions.values()].some(({ entries }) => entries.has(id)),
    );
  }

  set(key: string, pins: AppPins | AppProblem | undefined): void {
    if (pins) this.#pins.set(key, pins);
    else this.#pins.delete(key);
    this.changes.publish(key);
  }
}

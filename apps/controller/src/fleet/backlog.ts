import {
  appKeyOf,
  fleetApps,
  heartbeatIdOf,
  qualifiedName,
  type FederatedObject,
  type Heartbeat,
} from "@fedkit/federation-core/api";
import type { ObjectLike, Stored } from "@fedkit/kube-client";
import type { TaskGroup } from "../runtime/task-group.js";
import { Topic } from "../runtime/topic.js";
import type { Watch } from "../runtime/watch.js";

/** One kind's objects. `due` gives the keys of those whose status may be out of date, or nothing if any may be. */
interface Source<T extends ObjectLike> {
  objects: Pick<Watch<T>, "objects" | "error" | "resource">;
  due(): Iterable<string> | undefined;
}

interface AppSource extends Source<ObjectLike> {
  objectsOf(app: string): { object: Stored<FederatedObject> }[];
}

/** Beyond this many, a heartbeat says that the whole kind is behind, and so stays small. */
const mostNamed = 500;

const dueIn = (source: Source<ObjectLike>) => (source.objects.error ? undefined : source.due());

/** Any other status shows by itself that it is old, or is not what a wait goes by. */
const looksCurrent = ({ metadata, status }: FederatedObject) =>
  status?.observedGeneration === metadata.generation && !metadata.deletionTimestamp;

function named(objects: readonly Stored<object>[] | undefined): string[] | "all" {
  const ids = new Set(objects?.map(({ metadata }) => heartbeatIdOf(metadata.uid)));
  return objects && ids.size <= mostNamed ? [...ids].sort() : "all";
}

/** Knows which reports the loops have yet to bring up to date. Asking costs nothing for the objects at rest. */
export class Backlog {
  /** A report on new goals has been completed. */
  readonly reports = new Topic();
  readonly #types = new Set<Source<FederatedObject>>();
  readonly #apps: AppSource;

  constructor(apps: AppSource) {
    this.#apps = apps;
  }

  /** The type counts as propagated until the task group stops. */
  add(tasks: TaskGroup, type: Source<FederatedObject>): void {
    tasks.keepIn(this.#types, type);
  }

  /** An app's status follows from its objects' and theirs from its pins, so either being due puts the other behind. */
  behind(): NonNullable<Heartbeat["behind"]> {
    const dueApps = dueIn(this.#apps);
    const apps = new Set(dueApps);
    const followers = [...apps].flatMap((app) => this.#apps.objectsOf(app).map(({ object }) => object));
    const kinds = [...this.#types].map((source) => {
      const { objects, resource } = source.objects;
      const keys = dueIn(source);
      const due = [...(keys ?? objects.keys())].flatMap((key) => objects.get(key) ?? []);
      for (const object of due) if (!object.metadata.deletionTimestamp) apps.add(appKeyOf(object));
      const all = [...due, ...followers.filter(({ kind }) => kind === resource.type.kind)];
      return [qualifiedName(resource.type), named(keys && all.filter(looksCurrent))] as const;
    });
    const stored = [...apps].flatMap((key) => this.#apps.objects.objects.get(key) ?? []);
    return Object.fromEntries([...kinds, [qualifiedName(fleetApps), named(dueApps && stored)]]);
  }
}

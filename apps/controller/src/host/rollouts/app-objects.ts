import { appKeyOf, appLabel, type FederatedObject, type Problem } from "@fedkit/federation-core/api";
import {
  describeEntry,
  entryIdOf,
  entryOf,
  formerAppOf,
  partsOfId,
  type Entry,
  type Revisions,
} from "@fedkit/federation-core/apps";
import type { HealthRules } from "@fedkit/federation-core/health";
import { namesForeignApp } from "@fedkit/federation-core/placement";
import { keyOf, type ObjectRef, type Stored } from "@fedkit/kube-client";
import type { TypeCaches } from "../../fleet/member-copies.js";
import { KeyIndex } from "../../runtime/key-index.js";
import type { LiveSettings } from "../../runtime/live-settings.js";
import type { TaskGroup } from "../../runtime/task-group.js";
import { Topic } from "../../runtime/topic.js";
import type { CopyProbe } from "./copy-probe.js";
import { StandIns } from "./stand-ins.js";

/** One type that is being propagated. It has a probe once its loops have started. */
interface AppType {
  caches: TypeCaches;
  rules: HealthRules;
  probe?: CopyProbe;
  /** By key, the type's objects that name an app. */
  named: Map<string, AppObject>;
}

export interface AppObject {
  /** The key of its app. */
  app: string;
  key: string;
  object: Stored<FederatedObject>;
  entry: Entry;
  source: AppType;
}

export const entriesOf = (revisions: Revisions) =>
  [...revisions.values()].flatMap(({ entries }) => [...entries.values()]);

const formerAppsOf = ({ object }: AppObject) => [formerAppOf(object) ?? []].flat();

/** The federated objects of each app, across all types. */
export class AppObjects {
  /** An app whose objects or copies have changed, or nothing if any app's may have. `copy` names a copy that has. */
  readonly changes = new Topic<
    { app: string; copy?: { of: AppObject; cluster: string } | undefined } | undefined
  >();
  readonly standIns = new StandIns();
  readonly #sources = new Set<AppType>();
  readonly #byApp = new KeyIndex<AppObject>();
  readonly #byFormerApp = new KeyIndex<AppObject>();
  readonly #settings: LiveSettings;

  constructor(settings: LiveSettings) {
    this.#settings = settings;
  }

  /** Follows one type until the task group stops. Returns the function that gives the type its probe. */
  add(tasks: TaskGroup, { caches, rules }: Pick<AppType, "caches" | "rules">): (probe: CopyProbe) => void {
    const source: AppType = { caches, rules, named: new Map() };
    const { objects } = caches;
    const fileAll = () => {
      for (const [key, object] of objects.objects) this.#file(source, key, object);
      this.changes.publish(undefined);
    };
    this.#sources.add(source);
    objects.changes.subscribe(tasks, ({ key, object }) => this.#file(source, key, object));
    objects.stateChanges.subscribe(tasks, fileAll);
    this.#settings.onChange(tasks, ({ teams }) => teams, fileAll);
    fileAll();
    tasks.onStop(() => {
      this.#sources.delete(source);
      for (const key of source.named.keys()) this.#file(source, key, undefined);
    });
    return (probe) => {
      source.probe = probe;
      probe.onChange(tasks, (key, cluster) => {
        const of = source.named.get(key) ?? this.#standingIn(entryIdOf(caches.type.name, key));
        if (of)
          this.changes.publish({ app: of.app, copy: cluster === undefined ? undefined : { of, cluster } });
      });
    };
  }

  /** Whether every type has been listed or has failed to be. One that fails delays only the apps that have it. */
  get isListed(): boolean {
    return [...this.#sources].every(({ caches: { objects } }) => objects.synced || objects.error);
  }

  onHost(app: string): AppObject[] {
    return [...this.#byApp.keys(app)];
  }

  /** Whether an object has left the app for one that has yet to take over its last good revision. */
  isBeingLeft(app: string): boolean {
    return [...this.#byFormerApp.keys(app)].length > 0;
  }

  /** With its stand-ins. */
  of(app: string): AppObject[] {
    const standing = this.standIns.of(app).flatMap(({ entry }) => this.#standingIn(entry.id) ?? []);
    return [...this.onHost(app), ...standing];
  }

  /** The running type of an entry's id, with the host's object of that id, whatever app it is in. */
  find(id: string): { source: AppType; key: string; object: FederatedObject | undefined } | undefined {
    const [typeName, key] = partsOfId(id);
    const source = [...this.#sources].find(({ caches }) => caches.type.name === typeName);
    return source && { source, key, object: source.caches.objects.get(key) };
  }

  /** Names an object that would not be seen if it existed, since its type is disabled or can't be listed. */
  firstHidden(revisions: Revisions): Problem | undefined {
    const prefixes = this.#listed().map(({ caches }) => entryIdOf(caches.type.name, ""));
    const hidden = entriesOf(revisions).find(({ id }) => !prefixes.some((prefix) => id.startsWith(prefix)));
    return (
      hidden && {
        reason: "TypeNotRunning",
        message: `${describeEntry(hidden)}: Its type is disabled, or can't be listed`,
      }
    );
  }

  /** Whether the host itself has just these objects in the app. Each type comes by its own watch, and one can lag. */
  async confirm(
    known: readonly AppObject[],
    app: ObjectRef,
    selection: { namespace: string | undefined; signal: AbortSignal },
  ): Promise<boolean> {
    const labelSelector = `${appLabel}=${app.name}`;
    const generations = new Map(known.map(({ object: { metadata } }) => [metadata.uid, metadata.generation]));
    // No page is kept, since the objects may take much of their namespace's memory already.
    const matchesIn = async ({ caches }: AppType) => {
      const matches: boolean[] = [];
      for await (const { items } of caches.objects.resource.pages({ ...selection, labelSelector }))
        for (const { metadata } of items.filter((object) => this.#appOf(object) === keyOf(app)))
          matches.push(
            generations.has(metadata.uid) && generations.get(metadata.uid) === metadata.generation,
          );
      return matches;
    };
    const matches = (await Promise.all(this.#listed().map(matchesIn))).flat();
    return matches.length === known.length && matches.every(Boolean);
  }

  #standingIn(id: string): AppObject | undefined {
    const standIn = this.standIns.get(id);
    const found = standIn && this.find(id);
    return found && !found.object ? { ...found, ...standIn } : undefined;
  }

  #appOf(object: FederatedObject): string {
    return namesForeignApp(object, this.#settings.current.teams) ? "" : appKeyOf(object);
  }

  #listed(): AppType[] {
    return [...this.#sources].filter(({ caches }) => caches.objects.synced && !caches.objects.refusal);
  }

  #file(source: AppType, key: string, object: Stored<FederatedObject> | undefined) {
    const app = object && this.#appOf(object);
    const before = source.named.get(key);
    if (before) {
      this.#byApp.set(before, []);
      this.#byFormerApp.set(before, []);
      source.named.delete(key);
      for (const each of [before.app, ...formerAppsOf(before)]) this.changes.publish({ app: each });
    }
    if (!app) return;
    const entry = entryOf(source.caches.type, object, source.rules.paths?.replicasPath);
    const filed = { app, key, object, entry, source };
    source.named.set(key, filed);
    this.#byApp.set(filed, [app]);
    this.#byFormerApp.set(filed, formerAppsOf(filed));
    for (const each of [app, ...formerAppsOf(filed)]) this.changes.publish({ app: each });
  }
}

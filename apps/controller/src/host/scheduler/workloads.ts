import {
  appKeyOf,
  isDrained,
  isSuspended,
  type FederatedObject,
  type PreferenceSpec,
  type SchedulingPaths,
} from "@fedkit/federation-core/api";
import { scaleOf, type ReplicaCount, type Scale } from "@fedkit/federation-core/scheduling";
import { jsonEqual, type Stored } from "@fedkit/kube-client";
import type { Cluster, ClusterChange } from "../../fleet/cluster.js";
import type { Members } from "../../member/connections/members.js";
import { PlacementIndex, dependenciesOf } from "../../fleet/placement-index.js";
import type { AppStore } from "../rollouts/app-store.js";
import type { Context } from "../../runtime/context.js";
import { KeyIndex } from "../../runtime/key-index.js";
import type { TaskGroup } from "../../runtime/task-group.js";
import { Topic } from "../../runtime/topic.js";
import { namespaceAffectedBy, namespaceKeyOf, type FederatedObjects } from "../../fleet/federated-objects.js";
import type { MemberCache, TypeCaches } from "../../member/caches/copy-caches.js";
import { PodCounter } from "../../member/pods/pod-counter.js";

interface WorkloadParts {
  caches: TypeCaches;
  members: Members;
  namespaces: FederatedObjects;
  paths: SchedulingPaths;
  appStore: AppStore;
}

/** What every split depends on, since any cluster may be a candidate for it. */
const fitnessOf = (cluster: Cluster | undefined) =>
  cluster && [isDrained(cluster.object), isSuspended(cluster.object), cluster.object.status?.conditions];

/** The objects of one type that preferences can govern, and what their copies run. */
export class Workloads {
  readonly caches: TypeCaches;
  readonly paths: SchedulingPaths;
  readonly appStore: AppStore;
  /** The key of an object that may need scheduling again, or nothing if any may. */
  readonly changes = new Topic<string | undefined>();
  readonly #tasks: TaskGroup;
  readonly #context: Context;
  readonly #namespaces: FederatedObjects;
  readonly #index = new PlacementIndex();
  readonly #byApp = new KeyIndex();
  readonly #weighedByRoom = new Set<string>();
  readonly #counters = new WeakMap<MemberCache, PodCounter>();

  constructor(
    tasks: TaskGroup,
    context: Context,
    { caches, members, namespaces, paths, appStore }: WorkloadParts,
  ) {
    this.appStore = appStore;
    this.caches = caches;
    this.paths = paths;
    this.#tasks = tasks;
    this.#context = context;
    this.#namespaces = namespaces;
    for (const topic of [caches.objects.changes, caches.copyChanges])
      topic.subscribe(tasks, ({ key }: { key: string }) => this.changes.publish(key));
    for (const topic of [
      caches.memberChanges,
      caches.cacheChanges,
      caches.objects.stateChanges,
      namespaces.stateChanges,
      appStore.suspensionChanges,
    ])
      topic.subscribe(tasks, () => this.changes.publish(undefined));
    appStore.changes.subscribe(tasks, (app) => this.#publishEach(this.#byApp.keys(app)));
    members.changes.subscribe(tasks, (change) => this.#onClusterChange(change));
    namespaces.changes.subscribe(tasks, (change) =>
      this.#publishEach(this.#index.inNamespace(namespaceAffectedBy(change) ?? "")),
    );
  }

  get synced(): boolean {
    return this.caches.objects.synced && this.#namespaces.synced;
  }

  /** Returns the object's FederatedNamespace. From now on, a change to what its split depends on names the key. */
  follow(
    key: string,
    object: FederatedObject,
    spec: PreferenceSpec | undefined,
  ): Stored<FederatedObject> | undefined {
    const namespace = this.#namespaces.get(namespaceKeyOf(object.metadata.namespace));
    const dependencies = dependenciesOf(object, namespace, this.#context.settings.current.teams);
    dependencies.selectors.push(...(spec?.clustersByLabel ?? []).map((entry) => entry.clusterSelector));
    this.#index.set(key, dependencies);
    this.#byApp.set(key, [appKeyOf(object)].filter(Boolean));
    this.#weighedByRoom[spec?.weighBy === "Room" ? "add" : "delete"](key);
    return namespace;
  }

  /** `undefined` while a ready member has yet to list its copies, since a sum without them would be false. */
  scaleOf(key: string): Scale | undefined {
    const object = this.caches.objects.get(key);
    const caches = [...this.caches.members.values()]
      .map(({ copies }) => copies)
      .filter(({ error }) => !error);
    if (!object) return { replicas: 0 };
    if (caches.some(({ synced }) => !synced)) return undefined;
    return scaleOf(
      object,
      caches.flatMap((copies) => copies.get(key) ?? []),
      this.paths,
    );
  }

  /** By cluster. `isPending` means that some ready member has yet to answer. */
  measure(key: string): { counts: Map<string, ReplicaCount>; isPending: boolean } {
    const readings = [...this.caches.members].map(([name, member]) => ({
      name,
      ...this.#counterOf(member).read(key),
    }));
    return {
      counts: new Map(readings.flatMap(({ name, count }) => (count ? [[name, count]] : []))),
      isPending: readings.some(({ isPending }) => isPending),
    };
  }

  forget(key: string): void {
    this.#index.set(key, undefined);
    this.#byApp.set(key, []);
    this.#weighedByRoom.delete(key);
    for (const member of this.caches.members.values()) this.#counters.get(member)?.forget(key);
  }

  #onClusterChange(change: ClusterChange) {
    const [had, has] = [change.before, change.after].map(
      (cluster) => cluster?.object.status?.room !== undefined,
    );
    if (had !== has) this.#publishEach(this.#weighedByRoom);
    if (jsonEqual(fitnessOf(change.before), fitnessOf(change.after)))
      this.#publishEach(this.#index.concernedBy(change));
    else this.changes.publish(undefined);
  }

  #publishEach(keys: Iterable<string>) {
    for (const key of keys) this.changes.publish(key);
  }

  #counterOf(member: MemberCache): PodCounter {
    const counter =
      this.#counters.get(member) ??
      new PodCounter(this.#tasks.childWithin(member.tasks), this.#context, member, this.paths, (key) =>
        this.changes.publish(key),
      );
    this.#counters.set(member, counter);
    return counter;
  }
}

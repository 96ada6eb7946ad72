import {
  hasAnnotation,
  haveSameAnnotation,
  isDrained,
  isSuspended,
  type FederatedObject,
  type PreferenceSpec,
  type SchedulingPaths,
} from "@fedkit/federation-core/api";
import { replicaCountOf, scaleOf, type Scale, type Workload } from "@fedkit/federation-core/scheduling";
import type { ObjectKey } from "@fedkit/federation-core/view";
import { isNotFound, jsonEqual, refOf } from "@fedkit/kube-client";
import {
  isSameGeneration,
  namespaceAffectedBy,
  type FederatedObjects,
} from "../../fleet/federated-objects.js";
import type { ReplicaCounter, TypeCaches } from "../../fleet/member-copies.js";
import type { Cluster, ClusterChange } from "../../fleet/member-list.js";
import type { Pipeline } from "../../fleet/pipeline.js";
import { PlacementIndex } from "../../fleet/placement-index.js";
import { KeyIndex } from "../../runtime/key-index.js";
import type { TaskGroup } from "../../runtime/task-group.js";
import { Topic } from "../../runtime/topic.js";
import type { AppStore } from "../rollouts/app-store.js";

interface WorkloadParts extends Pick<Pipeline, "caches" | "members" | "view"> {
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
  readonly replicas: ReplicaCounter;
  readonly appStore: AppStore;
  /** The key of an object that may need scheduling again, or nothing if any may. */
  readonly changes = new Topic<string | undefined>();
  /** One whose pods may be divided differently, as it was and as it is, or nothing if any may be. */
  readonly shareChanges = new Topic<Workload[] | undefined>();
  readonly #byNamespace = new KeyIndex();
  readonly #parts: WorkloadParts;
  readonly #index: PlacementIndex;
  readonly #weighedByRoom = new Set<string>();

  constructor(tasks: TaskGroup, parts: WorkloadParts) {
    const { caches, members, namespaces, paths, appStore } = parts;
    this.#parts = parts;
    this.#index = new PlacementIndex(parts.view);
    this.appStore = appStore;
    this.caches = caches;
    this.replicas = caches.copies.countReplicas(tasks, paths, (key) => this.changes.publish(key));
    for (const topic of [caches.objects.changes, caches.copies.changes])
      topic.subscribe(tasks, ({ key }: { key: string }) => this.changes.publish(key));
    for (const topic of [
      caches.copies.stateChanges,
      caches.objects.stateChanges,
      namespaces.stateChanges,
      appStore.suspensionChanges,
    ])
      topic.subscribe(tasks, () => this.changes.publish(undefined));
    appStore.changes.subscribe(tasks, (app) => this.#publishEach(this.#index.inApp(app)));
    members.changes.subscribe(tasks, (change) => this.#onClusterChange(change));
    namespaces.changes.subscribe(tasks, (change) =>
      this.#publishEach(this.#index.inNamespace(namespaceAffectedBy(change) ?? "")),
    );
    this.#followShares(tasks);
  }

  /** Whether there may be objects that have not been listed. A type without its CRD has none. */
  get isUnknown(): boolean {
    const { synced, error } = this.caches.objects;
    return !synced && !isNotFound(error);
  }

  in(namespace: string): (ObjectKey & Workload)[] {
    const [{ type, objects, copies }, { paths }] = [this.caches, this.#parts];
    return [...this.#byNamespace.keys(namespace)].flatMap((key) => {
      const object = objects.get(key);
      const replicasIn = (cluster: string) => {
        const cache = copies.cacheIn(cluster);
        if (!cache || cache.error) return undefined;
        return cache.synced ? replicaCountOf(copies.get(cluster, key), paths).replicas : "pending";
      };
      return object ? { type, key, object, paths, replicasIn } : [];
    });
  }

  get synced(): boolean {
    return this.caches.objects.synced && this.#parts.namespaces.synced;
  }

  /** From now on, a change to what its split depends on names the key. */
  follow(key: string, object: FederatedObject, spec: PreferenceSpec | undefined): void {
    this.#index.set(key, object, spec?.clustersByLabel);
    this.#weighedByRoom[spec?.weighBy === "Room" ? "add" : "delete"](key);
  }

  /** `undefined` while a ready member has yet to list its copies, since a sum without them would be false. */
  scaleOf(key: string): Scale | undefined {
    const object = this.caches.objects.get(key);
    if (!object) return { replicas: 0 };
    const { copies } = this.caches;
    const clusters = copies.clusters().filter((name) => !copies.cacheIn(name)?.error);
    if (clusters.some((name) => !copies.cacheIn(name)?.synced)) return undefined;
    return scaleOf(
      object,
      clusters.flatMap((name) => copies.get(name, key) ?? []),
      this.#parts.paths,
    );
  }

  forget(key: string): void {
    this.#index.delete(key);
    this.#weighedByRoom.delete(key);
    this.replicas.forget(key);
  }

  #followShares(tasks: TaskGroup) {
    const [{ objects, copies }, { paths }] = [this.caches, this.#parts];
    const file = (key: string) =>
      this.#byNamespace.set(key, objects.get(key) ? [refOf(key).namespace ?? ""] : []);
    const fileAll = () => {
      for (const key of objects.objects.keys()) file(key);
      this.shareChanges.publish(undefined);
    };
    objects.stateChanges.subscribe(tasks, fileAll);
    objects.changes.subscribe(tasks, ({ key, object, previous }) => {
      file(key);
      const isSame =
        object &&
        previous &&
        isSameGeneration(object, previous) &&
        (["split", "holders"] as const).every((name) => haveSameAnnotation(object, previous, name));
      if (!isSame)
        this.shareChanges.publish(
          [previous, object].flatMap((each) => (each ? { object: each, paths } : [])),
        );
    });
    copies.stateChanges.subscribe(tasks, () => this.shareChanges.publish(undefined));
    copies.changes.subscribe(tasks, ({ key }) => {
      const object = objects.get(key);
      if (object && hasAnnotation(object, "autoscaled")) this.shareChanges.publish([{ object, paths }]);
    });
    fileAll();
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
}

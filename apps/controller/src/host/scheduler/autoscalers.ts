import { annotationOf, hasAnnotation, type FederatedObject } from "@fedkit/federation-core/api";
import { scaleTargetOf } from "@fedkit/federation-core/scheduling";
import type { ObjectKey } from "@fedkit/federation-core/view";
import { excessOf, refOf, type Stored } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import type { TypeCaches } from "../../fleet/member-copies.js";
import { KeyIndex } from "../../runtime/key-index.js";
import type { TaskGroup } from "../../runtime/task-group.js";
import { Topic } from "../../runtime/topic.js";

/** The federated HorizontalPodAutoscalers, by the workloads that they scale. There are none unless the type is enabled. */
export class Autoscalers {
  /** The key of a workload whose autoscaler may have changed, or nothing if any's may have. */
  readonly changes = new Topic<string | undefined>();
  #caches: TypeCaches | undefined;
  #byWorkload = new KeyIndex();
  /** By namespace, those that are cut down, and so no longer say what they scale. */
  #cutDown = new KeyIndex();

  /** Follows the type's objects until the task group stops. */
  follow(tasks: TaskGroup, caches: TypeCaches): void {
    const { objects } = caches;
    const fileAll = () => {
      this.#byWorkload = new KeyIndex();
      this.#cutDown = new KeyIndex();
      for (const [key, object] of this.#caches?.objects.objects ?? []) this.#file(key, object);
      this.changes.publish(undefined);
    };
    this.#caches = caches;
    objects.stateChanges.subscribe(tasks, fileAll);
    objects.changes.subscribe(tasks, ({ key, object, previous }) => {
      this.#file(key, object);
      if ((object && excessOf(object)) !== (previous && excessOf(previous))) this.changes.publish(undefined);
      for (const workload of [object, previous].flatMap(workloadKeysOf)) this.changes.publish(workload);
    });
    tasks.onStop(() => {
      if (this.#caches !== caches) return;
      this.#caches = undefined;
      fileAll();
    });
    fileAll();
  }

  /** Whether it can't be told yet if the workload has one. A list that fails delays only those that had one. */
  isUnknown(workload: FederatedObject): boolean {
    const { synced = true, error } = this.#caches?.objects ?? {};
    return !synced && (!error || hasAnnotation(workload, "autoscaled"));
  }

  /** Why it can't be told whether a workload in this namespace has one. */
  excessIn(namespace = ""): string | undefined {
    const [key] = this.#cutDown.keys(namespace);
    const autoscaler = key === undefined ? undefined : this.#caches?.objects.get(key);
    return autoscaler && excessOf(autoscaler);
  }

  /** All that name a workload with this key, in the order of their names. */
  of(workloadKey: string): ObjectKey[] {
    const type = this.#caches?.type;
    return type ? [...this.#byWorkload.keys(workloadKey)].sort().map((key) => ({ type, key })) : [];
  }

  async storeDivision(autoscaler: FederatedObject, options: Cancellable): Promise<void> {
    const bounds = annotationOf(autoscaler, "bounds");
    await this.#caches?.objects.annotate(autoscaler as Stored<FederatedObject>, { bounds }, options);
  }

  #file(key: string, autoscaler: FederatedObject | undefined) {
    this.#byWorkload.set(key, workloadKeysOf(autoscaler));
    this.#cutDown.set(key, autoscaler && excessOf(autoscaler) ? [refOf(key).namespace ?? ""] : []);
  }
}

function workloadKeysOf(autoscaler: FederatedObject | undefined): string[] {
  const target = autoscaler && scaleTargetOf(autoscaler);
  return target ? [target.key] : [];
}

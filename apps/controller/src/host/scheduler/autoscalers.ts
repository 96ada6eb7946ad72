import {
  annotationOf,
  annotationPatch,
  hasAnnotation,
  type FederatedObject,
} from "@fedkit/federation-core/api";
import { scaleTargetOf } from "@fedkit/federation-core/scheduling";
import { excessOf, refOf, unlessNotFound, type Stored } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import type { FederatedObjects } from "../../fleet/federated-objects.js";
import { KeyIndex } from "../../runtime/key-index.js";
import type { TaskGroup } from "../../runtime/task-group.js";
import { Topic } from "../../runtime/topic.js";

/** The federated HorizontalPodAutoscalers, by the workloads that they scale. There are none unless the type is enabled. */
export class Autoscalers {
  /** The key of a workload whose autoscaler may have changed, or nothing if any's may have. */
  readonly changes = new Topic<string | undefined>();
  #objects: FederatedObjects | undefined;
  #byWorkload = new KeyIndex();
  /** By namespace, those that are cut down, and so no longer say what they scale. */
  #cutDown = new KeyIndex();

  /** Follows the type's objects until the task group stops. */
  follow(tasks: TaskGroup, objects: FederatedObjects): void {
    const fileAll = () => {
      this.#byWorkload = new KeyIndex();
      this.#cutDown = new KeyIndex();
      for (const [key, object] of this.#objects?.objects ?? []) this.#file(key, object);
      this.changes.publish(undefined);
    };
    this.#objects = objects;
    objects.stateChanges.subscribe(tasks, fileAll);
    objects.changes.subscribe(tasks, ({ key, object, previous }) => {
      this.#file(key, object);
      if ((object && excessOf(object)) !== (previous && excessOf(previous))) this.changes.publish(undefined);
      for (const workload of [object, previous].flatMap(workloadKeysOf)) this.changes.publish(workload);
    });
    tasks.onStop(() => {
      if (this.#objects !== objects) return;
      this.#objects = undefined;
      fileAll();
    });
    fileAll();
  }

  /** Whether it can't be told yet if the workload has one. A list that fails holds up only those that had one. */
  isUnknown(workload: FederatedObject): boolean {
    const { synced = true, error } = this.#objects ?? {};
    return !synced && (!error || hasAnnotation(workload, "autoscaled"));
  }

  /** Why it can't be told whether a workload in this namespace has one. */
  excessIn(namespace = ""): string | undefined {
    const [key] = this.#cutDown.keys(namespace);
    const autoscaler = key === undefined ? undefined : this.#objects?.get(key);
    return autoscaler && excessOf(autoscaler);
  }

  /** The keys of all that name a workload with this key. */
  keysFor(workloadKey: string): Iterable<string> {
    return this.#byWorkload.keys(workloadKey);
  }

  /** Kubernetes heeds none of several for one workload, so the first by name will do. */
  of(kind: string, key: string): Stored<FederatedObject> | undefined {
    const named = [...this.keysFor(key)].sort().flatMap((each) => this.#objects?.get(each) ?? []);
    return named.find((autoscaler) => scaleTargetOf(autoscaler)?.kind === kind);
  }

  async storeDivision(autoscaler: FederatedObject, { signal }: Cancellable): Promise<void> {
    const objects = this.#objects;
    if (!objects) return;
    const annotations = annotationPatch({ bounds: annotationOf(autoscaler, "bounds") });
    const stored = await unlessNotFound(
      objects.resource.patch({ name: "", ...autoscaler.metadata }, { metadata: { annotations } }, { signal }),
    );
    if (stored) objects.remember(stored);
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

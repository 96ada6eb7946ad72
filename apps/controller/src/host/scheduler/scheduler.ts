import { appKeyOf, hasAnnotation, type ReplicaSchedulingPreference } from "@fedkit/federation-core/api";
import type { Split } from "@fedkit/federation-core/health";
import { refusal, type ReplicaCount, type Schedule, type Workload } from "@fedkit/federation-core/scheduling";
import { chosenFor, planSchedule, type FleetView, type ObjectKey } from "@fedkit/federation-core/view";
import {
  excessOf,
  jsonEqual,
  keyOf,
  unlessNotFound,
  type ObjectMeta,
  type Stored,
} from "@fedkit/kube-client";
import type { WorkQueue } from "@fedkit/wait-utils";
import { watchedNamespace, type Context, type LoopParts } from "../../runtime/context.js";
import { startQueue } from "../../runtime/queue.js";
import type { TaskGroup } from "../../runtime/task-group.js";
import { Topic } from "../../runtime/topic.js";
import { Watch } from "../../runtime/watch.js";
import { Autoscalers } from "./autoscalers.js";
import { PreferenceReporter } from "./preference-reporter.js";
import type { Workloads } from "./workloads.js";

const basisOf = ({ metadata }: Stored<object>, target: ObjectMeta | undefined) =>
  [metadata.uid, metadata.generation, target?.uid].join();

/** Turns each ReplicaSchedulingPreference into placement and overrides. It writes to the host alone. */
export class Scheduler {
  /** The key of an object whose split has changed, or nothing if any may have. */
  readonly splitChanges = new Topic<string | undefined>();
  /** The key of a workload that may have gained or lost its preference, or nothing if any may have. */
  readonly preferenceChanges = new Topic<string | undefined>();
  /** A workload whose pods may be divided differently, as it was and as it is, or nothing if any may be. */
  readonly workloadChanges = new Topic<Workload[] | undefined>();
  readonly autoscalers = new Autoscalers();
  readonly #splits = new Map<string, Split & { basis: string }>();
  readonly #parts: LoopParts & { view: FleetView };
  readonly #preferences: Watch<ReplicaSchedulingPreference>;
  readonly #reporter: PreferenceReporter;
  readonly #types = new Set<Workloads>();
  #queue: WorkQueue | undefined;

  constructor(tasks: TaskGroup, context: Context, view: FleetView) {
    this.#parts = { tasks, context, view };
    this.#preferences = new Watch(tasks, context, context.federation.preferences, {
      namespace: watchedNamespace(context),
    });
    this.#preferences.stateChanges.subscribe(tasks, () => this.splitChanges.publish(undefined));
    this.#preferences.stateChanges.subscribe(tasks, () => this.preferenceChanges.publish(undefined));
    this.#preferences.changes.subscribe(tasks, ({ key, object, previous }) => {
      if (object?.spec?.targetKind !== previous?.spec?.targetKind) this.preferenceChanges.publish(key);
    });
    this.autoscalers.changes.subscribe(tasks, (key) => this.#enqueue(key));
    context.hostReads.expect(tasks, this.#preferences);
    this.#reporter = new PreferenceReporter(this.#parts, this.#preferences, () => this.#enqueue(undefined));
    tasks.spawn(() => this.#start());
  }

  async #start() {
    const { tasks, context } = this.#parts;
    await this.#preferences.listed();
    const queue = (this.#queue = startQueue(tasks, context, {
      name: "replicaschedulingpreference",
      concurrency: () => context.settings.current.statusConcurrency,
      handle: (key) => this.#reconcile(key),
    }));
    this.#preferences.changes.subscribe(tasks, ({ key }) => queue.add(key));
    context.settings.onChange(
      tasks,
      ({ scheduler, teams }) => [scheduler, teams],
      () => this.#enqueue(undefined),
    );
    this.#enqueue(undefined);
  }

  /** Schedules one type until the task group stops. Add the enabled types at once, or their preferences are reported as having none. */
  add(tasks: TaskGroup, workloads: Workloads): void {
    this.#types.add(workloads);
    workloads.changes.subscribe(tasks, (key) => this.#enqueue(key));
    workloads.shareChanges.subscribe(tasks, (versions) => this.workloadChanges.publish(versions));
    this.preferenceChanges.publish(undefined);
    tasks.onStop(() => {
      this.#types.delete(workloads);
      this.preferenceChanges.publish(undefined);
      this.#enqueue(undefined);
    });
  }

  /** `undefined` if no preference governs the object. */
  splitOf({ kind, metadata }: Stored<object>): Split | "pending" | undefined {
    const preference = this.preference(keyOf(metadata));
    if (preference === "pending") return preference;
    if (preference?.spec?.targetKind !== kind || metadata.deletionTimestamp) return undefined;
    const split = this.#splits.get(keyOf(metadata));
    return split?.basis === basisOf(preference, metadata) ? split : "pending";
  }

  preference(key: string): Stored<ReplicaSchedulingPreference> | "pending" | undefined {
    const { synced, error } = this.#preferences;
    return synced || error ? this.#preferences.get(key) : "pending";
  }

  workloadsIn(namespace: string): ReturnType<FleetView["workloads"]> {
    const types = [...this.#types];
    return types.some(({ isUnknown }) => isUnknown) ? "pending" : types.flatMap((each) => each.in(namespace));
  }

  replicaCounts({ type, key }: ObjectKey): ReadonlyMap<string, ReplicaCount> | undefined {
    return [...this.#types].find(({ caches }) => caches.type.name === type.name)?.replicas.read(key).counts;
  }

  #workloadsFor(preference: ReplicaSchedulingPreference | undefined): Workloads | undefined {
    return [...this.#types].find(({ caches }) => caches.type.federated.kind === preference?.spec?.targetKind);
  }

  #remember(key: string, split: Split & { basis: string }) {
    if (jsonEqual(split, this.#splits.get(key))) return;
    this.#splits.set(key, split);
    this.splitChanges.publish(key);
  }

  #enqueue(key: string | undefined) {
    const { objects } = this.#preferences;
    if (key === undefined) for (const each of objects.keys()) this.#queue?.add(each);
    else if (objects.has(key)) this.#queue?.add(key);
  }

  async #reconcile(key: string) {
    const preference = this.#preferences.get(key);
    const kind = preference?.spec?.targetKind;
    const workloads = this.#workloadsFor(preference);
    for (const other of this.#types) if (other !== workloads) other.forget(key);
    if (!preference) {
      this.#reporter.forget(key);
      this.#splits.delete(key);
      this.splitChanges.publish(key);
      return;
    }
    const target = workloads?.caches.objects.get(key)?.metadata;
    const excess = excessOf(preference);
    const schedule = workloads
      ? await this.#schedule(key, preference, workloads)
      : excess
        ? refusal("TooLarge", excess)
        : refusal(
            "UnsupportedTargetKind",
            `targetKind "${kind ?? ""}" is not a federated kind that is enabled and can be scheduled. Other than Deployments and ReplicaSets, a type needs spec.scheduling in its type config`,
          );
    if (!schedule) return;
    const { clusters, failures, warnings } = schedule;
    this.#remember(key, { clusters, failures, warnings, basis: basisOf(preference, target) });
    await this.#reporter.report(preference, schedule, workloads?.scaleOf(key));
  }

  /** `undefined` while too little is known. What is awaited then names the key again. */
  async #schedule(
    key: string,
    preference: Stored<ReplicaSchedulingPreference>,
    workloads: Workloads,
  ): Promise<Schedule | undefined> {
    const { caches, replicas, appStore } = workloads;
    const { tasks, context, view } = this.#parts;
    const { log, clock } = context;
    if (!workloads.synced) return undefined;
    const object = caches.objects.get(key);
    if (!object || object.metadata.deletionTimestamp) {
      workloads.forget(key);
      return refusal("TargetNotFound", `There is no ${caches.type.federated.kind} ${key}`);
    }
    workloads.follow(key, object, preference.spec);
    const [appKey, namespace] = [appKeyOf(object), view.namespace(object.metadata.namespace ?? "")];
    if ((appKey && appStore.isUnknown(appKey)) || this.autoscalers.isUnknown(object)) return undefined;
    const app = appStore.app(appKey);
    // After a start, or before its first revision, an app needs a moment to read its record and to choose.
    if (app && chosenFor(view, object) === "unknown" && app.status?.phase !== "Failed") return undefined;

    const excess =
      excessOf(object) ??
      (namespace && excessOf(namespace)) ??
      (app && excessOf(app)) ??
      this.autoscalers.excessIn(object.metadata.namespace);
    if (excess) return refusal("TooLarge", excess);
    const { isPending } = replicas.read(key);
    // With no split of ours to go by, or one that autoscalers depart from, only the members know what runs.
    if (isPending && (!hasAnnotation(object, "split") || hasAnnotation(object, "autoscaled")))
      return undefined;

    const schedule = planSchedule(view, { type: caches.type, key }, clock.date());
    if (!schedule) return undefined;
    if (schedule.recheckAtMs) this.#queue?.addAfter(key, Math.max(1, schedule.recheckAtMs - clock.date()));
    if (schedule.autoscalerUpdate) await this.autoscalers.storeDivision(schedule.autoscalerUpdate, tasks);
    if (!schedule.update) return schedule;

    const stored = await unlessNotFound(caches.objects.resource.replace(schedule.update, tasks));
    if (!stored) return undefined;
    caches.objects.remember(stored);
    if (stored.metadata.generation !== object.metadata.generation) {
      const split = Object.fromEntries(schedule.clusters.map(({ name, replicas }) => [name, replicas]));
      log.info({ type: caches.type.name, key, split }, "replicas scheduled");
    }
    return schedule;
  }
}

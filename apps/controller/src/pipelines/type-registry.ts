import {
  finalizers,
  namespacesTypeName,
  resolveTypeConfig,
  withFinalizer,
  type FederatedType,
  type FederatedTypeConfig,
} from "@fedkit/federation-core/api";
import { mistakeInRule } from "@fedkit/federation-core/health";
import { jsonEqual, keyOf, refOf, type Stored } from "@fedkit/kube-client";
import type { WorkQueue } from "@fedkit/wait-utils";
import type { Backlog } from "../fleet/backlog.js";
import { FederatedObjects } from "../fleet/federated-objects.js";
import { Scheduler } from "../host/scheduler/scheduler.js";
import type { Members } from "../member/connections/members.js";
import type { Context } from "../runtime/context.js";
import { startQueue } from "../runtime/queue.js";
import { Supervisor } from "../runtime/supervisor.js";
import type { TaskGroup } from "../runtime/task-group.js";
import { Watch } from "../runtime/watch.js";
import { RunningType } from "./running-type.js";
import { startSharedParts, type SharedParts } from "./shared-parts.js";
import { dutiesOf, isInScope } from "./type-duties.js";
import { VersionLoader } from "./version-loader.js";

/** Starts and stops each type as its type config and the settings change, and tells in its status how it does. */
export class TypeRegistry {
  readonly #configs: Watch<FederatedTypeConfig>;
  readonly #tasks: TaskGroup;
  readonly #context: Context;
  readonly #shared: SharedParts;
  readonly #queue: WorkQueue;

  readonly #scheduler: Supervisor<Scheduler>;
  readonly #namespaces: Supervisor<FederatedObjects>;
  readonly #versionLoaders: Record<"namespaced" | "cluster", VersionLoader>;
  readonly #running = new Map<string, Supervisor<RunningType>>();

  constructor(tasks: TaskGroup, context: Context, members: Members) {
    const { typeConfigs, systemNamespace } = context.federation;
    this.#tasks = tasks;
    this.#context = context;
    this.#shared = startSharedParts(tasks, context, members, {
      namespaces: () => this.#namespaces.value,
      scheduler: () => this.#scheduler.value,
    });
    this.#scheduler = new Supervisor(tasks);
    this.#namespaces = new Supervisor(tasks);
    this.#versionLoaders = {
      namespaced: new VersionLoader(tasks, context),
      cluster: new VersionLoader(tasks, context),
    };
    this.#configs = new Watch(tasks, context, typeConfigs, { namespace: systemNamespace });
    context.hostReads.require(tasks, this.#configs);
    this.#queue = startQueue(tasks, context, {
      name: "federatedtypeconfig",
      concurrency: 4,
      handle: (key) => this.#store(key),
    });
  }

  /** Resolves with the backlog, once that knows every type. */
  async start(): Promise<Backlog> {
    await this.#configs.listed();
    const followAll = () => this.#follow([...this.#configs.objects.keys()]);
    this.#configs.changes.subscribe(this.#tasks, ({ key }) => this.#follow([key]));
    this.#context.settings.onChange(
      this.#tasks,
      ({ remoteStatus, scheduler }) => [remoteStatus, scheduler.enabled, scheduler.mode],
      followAll,
    );
    followAll();
    this.#shared.holds.start();
    this.#shared.notifier.start(this.#shared.holdRecords);
    // Only now is every type known, whose objects a revision must not miss.
    this.#tasks.spawn(() => this.#shared.apps.start());
    return this.#shared.backlog;
  }

  #follow(changed: string[]) {
    const context = this.#context;
    const config = this.#active(namespacesTypeName);
    const namespacesType = config && resolveTypeConfig(config);
    const affectsAll = this.#namespaces.ensure(
      namespacesType,
      (tasks, type) => new FederatedObjects(tasks, context, type),
    );
    this.#scheduler.ensure(
      context.settings.current.scheduler.enabled || undefined,
      (tasks) => new Scheduler(tasks, context, this.#shared.view),
    );
    for (const key of new Set([...changed, ...(affectsAll ? this.#configs.objects.keys() : [])])) {
      this.#run(refOf(key).name, namespacesType);
      this.#queue.add(key);
    }
  }

  #run(name: string, namespacesType: FederatedType | undefined) {
    const config = this.#active(name);
    const duties = config && dutiesOf(config, this.#context.settings.current, namespacesType);
    const supervisor = this.#running.get(name) ?? new Supervisor<RunningType>(this.#tasks);
    if (duties) this.#running.set(name, supervisor);
    else this.#running.delete(name);
    if (supervisor.ensure(duties?.type, (tasks, type) => this.#start(tasks, type)))
      this.#context.log.info({ type: name }, duties ? "type started" : "type stopped");
    if (!duties) return;
    supervisor.value?.assign(duties, {
      namespaces: duties.namespacesType && this.#namespaces.value,
      scheduler: duties.isScheduled ? this.#scheduler.value : undefined,
    });
  }

  #start(tasks: TaskGroup, type: FederatedType): RunningType {
    const context = { ...this.#context, log: this.#context.log.child({ type: type.name }) };
    const objects =
      (type.name === namespacesTypeName ? this.#namespaces.value : undefined) ??
      new FederatedObjects(tasks, context, type);
    const versionLoader = this.#versionLoaders[type.federated.namespaced ? "namespaced" : "cluster"];
    const key = keyOf(context.federation.systemRef(type.name));
    for (const { stateChanges } of [objects, versionLoader])
      stateChanges.subscribe(tasks, () => this.#queue.add(key));
    return new RunningType({ ...this.#shared, tasks, context, type, objects, versionLoader });
  }

  #active(name: string) {
    const config = this.#configs.get(this.#context.federation.systemRef(name));
    return config?.metadata.deletionTimestamp ? undefined : config;
  }

  /** The finalizer keeps a deleted type config until its loops have stopped. */
  async #store(key: string) {
    let config: Stored<FederatedTypeConfig> | undefined = this.#configs.get(key);
    if (!config) return;
    const { resource } = this.#configs;
    const { signal } = this.#tasks;
    const { name, deletionTimestamp, resourceVersion, generation = 0 } = config.metadata;

    const needsFinalizer = !deletionTimestamp && isInScope(config, this.#context.settings.current);
    const wanted = withFinalizer(config.metadata, finalizers.typeConfig, needsFinalizer);
    if (wanted !== config.metadata.finalizers)
      config = await resource.patch(
        config.metadata,
        { metadata: { finalizers: wanted, resourceVersion } },
        { signal },
      );
    if (deletionTimestamp) return;

    const working = this.#running.get(name)?.value?.working;
    const state = (isRunning: boolean | undefined) =>
      isRunning ? ("Running" as const) : ("NotRunning" as const);
    const status =
      working === "unknown"
        ? config.status
        : {
            observedGeneration: generation,
            propagationController: state(working?.propagates),
            statusController: state(working?.collectsStatus),
            healthRuleError: mistakeInRule(config.spec.health),
          };
    if (!jsonEqual(status, config.status))
      config = await resource.replace({ ...config, status }, { subresource: "status", signal });
    this.#configs.remember(config);
  }
}

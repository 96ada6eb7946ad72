import type { FederatedType } from "@fedkit/federation-core/api";
import { isJobType } from "@fedkit/federation-core/copies";
import { isAutoscalerType } from "@fedkit/federation-core/scheduling";
import { ApiError } from "@fedkit/kube-client";
import type { Members } from "../member/connections/members.js";
import type { Apps } from "../host/rollouts/apps.js";
import type { Context } from "../runtime/context.js";
import { Supervisor } from "../runtime/supervisor.js";
import type { TaskGroup } from "../runtime/task-group.js";
import type { Scheduler } from "../host/scheduler/scheduler.js";
import { Workloads } from "../host/scheduler/workloads.js";
import { JobRuns } from "../kinds/job-runs.js";
import type { HoldLoop } from "../host/holds/hold-loop.js";
import { startSync } from "./start-sync.js";
import type { FederatedObjects } from "../fleet/federated-objects.js";
import { keepServiceStatus } from "../kinds/service-status.js";
import { TypeCaches } from "../member/caches/copy-caches.js";
import type { Duties } from "./type-duties.js";
import type { VersionLoader, VersionRecords } from "./version-loader.js";

interface TypeParts {
  tasks: TaskGroup;
  context: Context;
  members: Members;
  type: FederatedType;
  objects: FederatedObjects;
  versionLoader: VersionLoader;
  apps: Apps;
  holds: HoldLoop;
}

/** One type's caches, and the loops that read them. The loops can restart without anything being listed again. */
export class RunningType {
  readonly #parts: TypeParts;
  readonly #caches: TypeCaches;
  readonly #records: VersionRecords;
  readonly #jobRuns: JobRuns | undefined;
  readonly #loops: Supervisor<Duties>;

  constructor(parts: TypeParts) {
    const { tasks, context, members, type, objects, versionLoader } = parts;
    this.#parts = parts;
    this.#caches = new TypeCaches(tasks, context, members, type, objects);
    this.#records = versionLoader.load(type);
    this.#jobRuns = isJobType(type.target) ? new JobRuns(tasks, this.#caches) : undefined;
    this.#loops = new Supervisor(tasks);
  }

  /** Which of its duties it can do. That is "unknown" until the host has first answered. */
  get working(): Pick<Duties, "propagates" | "serviceStatus"> | "unknown" | undefined {
    const { objects, versionLoader } = this.#parts;
    if (objects.refusal || (!this.#records.isLoaded() && versionLoader.error instanceof ApiError))
      return undefined;
    return objects.synced ? this.#loops.value : "unknown";
  }

  assign(
    duties: Duties,
    shared: { namespaces: FederatedObjects | undefined; scheduler: Scheduler | undefined },
  ): void {
    const { context, members, apps, holds } = this.#parts;
    const { appStore, objects: appObjects } = apps;
    const { namespaces, scheduler } = shared;
    const { type, remoteStatus, conditionType, paths } = duties;
    const caches = this.#caches;
    const divisions = isAutoscalerType(type.target) ? scheduler : undefined;
    this.#loops.ensure(duties, (tasks) => {
      divisions?.autoscalers.follow(tasks, caches.objects);
      if (duties.propagates) {
        const { versions, loaded } = this.#records;
        const rules = { target: type.target, conditionType, paths };
        const parts = {
          tasks,
          context,
          caches,
          members,
          namespaces,
          versions,
          jobRuns: this.#jobRuns,
          splits: scheduler,
          divisions,
          appStore,
          appObjects,
          holds,
          rules,
          remoteStatus,
        };
        tasks.spawn(() => startSync(parts, loaded));
      }
      if (paths && namespaces)
        scheduler?.add(
          tasks,
          new Workloads(tasks, context, { caches, members, namespaces, paths, appStore }),
        );
      const statusType = duties.serviceStatus && type.status;
      if (statusType) tasks.spawn(() => keepServiceStatus(tasks, context, caches, statusType));
      return duties;
    });
  }
}

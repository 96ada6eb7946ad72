import type { FederatedType } from "@fedkit/federation-core/api";
import { ApiError } from "@fedkit/kube-client";
import type { FederatedObjects } from "../fleet/federated-objects.js";
import type { KindHooks, KindParts } from "../fleet/kind-hooks.js";
import type { Scheduler } from "../host/scheduler/scheduler.js";
import { Workloads } from "../host/scheduler/workloads.js";
import { kindRowOf } from "../kinds/kinds.js";
import { CopyCaches } from "../member/caches/copy-caches.js";
import { memberCopiesOf } from "../member/member-side.js";
import type { LoopParts } from "../runtime/context.js";
import { Supervisor } from "../runtime/supervisor.js";
import { Topic } from "../runtime/topic.js";
import type { SharedParts } from "./shared-parts.js";
import { startSync } from "./start-sync.js";
import type { Duties } from "./type-duties.js";
import type { VersionLoader, VersionRecords } from "./version-loader.js";

interface TypeParts extends SharedParts, LoopParts {
  type: FederatedType;
  objects: FederatedObjects;
  versionLoader: VersionLoader;
}

/** One type's caches, and the loops that read them. The loops can restart without anything being listed again. */
export class RunningType {
  readonly #parts: TypeParts & KindParts & { copyCaches: CopyCaches };
  readonly #records: VersionRecords;
  readonly #kind: KindHooks;
  readonly #loops: Supervisor<Duties>;

  constructor(parts: TypeParts) {
    const { tasks, context, type, objects, versionLoader } = parts;
    const copyCaches = new CopyCaches(parts);
    const caches = { type, objects, copies: memberCopiesOf(context, copyCaches) };
    this.#parts = { ...parts, caches, copyCaches, wakes: { claims: new Topic(), reports: new Topic() } };
    this.#records = versionLoader.load(type);
    this.#kind = kindRowOf(type).hooks?.(this.#parts) ?? {};
    this.#loops = new Supervisor(tasks);
  }

  /** Which of its duties it can do. That is "unknown" until the host has first answered. */
  get working(): Pick<Duties, "propagates" | "collectsStatus"> | "unknown" | undefined {
    const { objects, versionLoader } = this.#parts;
    if (objects.refusal || (!this.#records.isLoaded() && versionLoader.error instanceof ApiError))
      return undefined;
    return objects.synced ? this.#loops.value : "unknown";
  }

  assign(
    duties: Duties,
    { namespaces, scheduler }: { namespaces: FederatedObjects | undefined; scheduler: Scheduler | undefined },
  ): void {
    const { type, remoteStatus, rules } = duties;
    const { paths } = rules;
    const { withScheduler, collectStatus } = kindRowOf(type);
    const { versions, loaded } = this.#records;

    this.#loops.ensure(duties, (tasks) => {
      const parts = {
        ...this.#parts,
        tasks,
        namespaces,
        versions,
        rules,
        remoteStatus,
        kind: this.#kind,
        splits: scheduler,
      };
      if (scheduler) withScheduler?.(parts, scheduler);
      if (duties.propagates) tasks.spawn(() => startSync(parts, loaded));
      if (paths && namespaces) scheduler?.add(tasks, new Workloads(tasks, { ...parts, namespaces, paths }));
      const statusType = duties.collectsStatus && type.status;
      if (statusType && collectStatus) tasks.spawn(() => collectStatus(parts, statusType));
      return duties;
    });
  }
}

import type { EnabledType, FleetView, ObjectKey } from "@fedkit/federation-core/view";
import { keyOf } from "@fedkit/kube-client";
import { namespaceKeyOf, type FederatedObjects } from "../fleet/federated-objects.js";
import type { MemberList } from "../fleet/member-list.js";
import type { Context } from "../runtime/context.js";
import type { TaskGroup } from "../runtime/task-group.js";
import type { ClaimInputs } from "./claims/claim-inputs.js";
import type { AppObjects } from "./rollouts/app-objects.js";
import type { AppStore } from "./rollouts/app-store.js";
import type { Scheduler } from "./scheduler/scheduler.js";

export interface ViewSources {
  context: Context;
  members: MemberList;
  appStore: AppStore;
  appObjects: AppObjects;
  /** These two come and go with the type configs and the settings. */
  namespaces: () => FederatedObjects | undefined;
  scheduler: () => Scheduler | undefined;
}

interface CachedView extends FleetView {
  /** Shows one type's objects until the task group stops. */
  add(tasks: TaskGroup, type: EnabledType & { inputs: ClaimInputs }): void;
}

/** The fleet as the controller's caches have it. */
export function cachedView({
  context,
  members,
  appStore,
  appObjects,
  namespaces,
  scheduler,
}: ViewSources): CachedView {
  const types = new Map<string, EnabledType & { inputs: ClaimInputs }>();
  const inputsOf = ({ type }: ObjectKey) => types.get(type.name)?.inputs;
  return {
    systemNamespace: context.federation.systemNamespace,
    failoverBrake: context.failoverBrake,
    get settings() {
      return context.settings.current;
    },
    get clusters() {
      return members.clusters;
    },
    get types() {
      return [...types.values()];
    },
    object: (at) => inputsOf(at)?.object(at.key),
    holders: (at) => inputsOf(at)?.holders(at.key) ?? [],
    facts: (at) => inputsOf(at)?.facts(at.key) ?? {},
    namespace: (name) => namespaces()?.get(namespaceKeyOf(name)),
    app: (ref) => appStore.app(keyOf(ref)),
    pins: (ref) => appStore.pinsOf(ref),
    objectsIn: (ref) =>
      appObjects.of(keyOf(ref)).map(({ key, source }) => ({ type: source.caches.type, key })),
    preference: (key) => scheduler()?.preference(key),
    autoscalers: (key) => scheduler()?.autoscalers.of(key) ?? [],
    workloads: (namespace) => scheduler()?.workloadsIn(namespace) ?? [],
    replicaCounts: (at) => scheduler()?.replicaCounts(at) ?? new Map(),
    add(tasks, added) {
      types.set(added.type.name, added);
      tasks.onStop(() => types.delete(added.type.name));
    },
  };
}

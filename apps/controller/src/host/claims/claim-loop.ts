import { appKeyOf, hostMarkOf, isSuspended, type FederatedObject } from "@fedkit/federation-core/api";
import { isSameGoal } from "@fedkit/federation-core/copies";
import { claimedHolders, isLeftover } from "@fedkit/federation-core/placement";
import { planDesiredState } from "@fedkit/federation-core/view";
import { jsonEqual, type CacheChange, type Stored } from "@fedkit/kube-client";
import type { VersionManager } from "@fedkit/version-manager";
import type { Priority, WorkQueue } from "@fedkit/wait-utils";
import { ClaimStore, type Claim, type Claims } from "../../fleet/claim-store.js";
import type { ClusterChange } from "../../fleet/cluster.js";
import { namespaceAffectedBy, namespaceKeyOf } from "../../fleet/federated-objects.js";
import { PlacementIndex, dependenciesOf } from "../../fleet/placement-index.js";
import { priorityByStatus, priorityOf } from "../../fleet/priorities.js";
import { KeyIndex } from "../../runtime/key-index.js";
import { startQueue } from "../../runtime/queue.js";
import type { Topic } from "../../runtime/topic.js";
import type { AppStore } from "../rollouts/app-store.js";
import { outranClaim } from "./claim-patch.js";
import { letGo, storeClaim, type WriterParts } from "./claim-writer.js";
import { hostFactsOf } from "./host-facts.js";
import { HostReleases } from "./host-releases.js";
import { storedFleetOf } from "./lasting-decisions.js";

/** Which autoscalers wait for the scheduler to divide their bounds. */
export interface Divisions {
  awaitsDivision(autoscaler: Stored<FederatedObject>): boolean | "pending";
  readonly divisionChanges: Topic<string | undefined>;
}

interface ClaimParts extends Omit<WriterParts, "storedFleet"> {
  versions: Pick<VersionManager, "clusters">;
  appStore: AppStore;
  divisions?: Divisions | undefined;
}

const claimsAtOnce = 16;

/** Plans each object's desired state, and stores its finalizer and holders before any member may act on it. */
export class ClaimLoop {
  readonly #parts: ClaimParts & WriterParts & { releases: HostReleases };
  readonly #claims = new ClaimStore();
  readonly #index = new PlacementIndex();
  readonly #byApp = new KeyIndex();
  readonly #queue: WorkQueue;
  /** Objects that the host removed without waiting for our finalizer, as if they were still terminating. */
  readonly #unfinalized = new Map<string, Stored<FederatedObject>>();
  #lastGoalId = 0;

  constructor(parts: ClaimParts) {
    const { tasks, context, caches, members, namespaces, confirmations, appStore } = parts;
    this.#parts = {
      ...parts,
      storedFleet: storedFleetOf(parts),
      releases: new HostReleases(context.federation.host, caches.type, tasks),
    };
    this.#queue = startQueue(tasks, context, {
      name: caches.type.federated.kind.toLowerCase(),
      concurrency: claimsAtOnce,
      handle: (key, priority) => this.#reconcile(key, priority),
    });

    const addAll = () => this.#addEach(caches.objects.objects.keys());
    caches.objects.changes.subscribe(tasks, (change) => this.#onObjectChange(change));
    members.changes.subscribe(tasks, (change) => this.#onClusterChange(change));
    appStore.changes.subscribe(tasks, (app) => this.#addEach(this.#byApp.keys(app), "urgent"));
    parts.divisions?.divisionChanges.subscribe(tasks, (key) => (key ? this.#queue.add(key) : addAll()));
    confirmations.onConfirmation(tasks, (key, priority) => this.#queue.add(key, priority));
    parts.holdRecords.watch.stateChanges.subscribe(tasks, () => {
      for (const [key, { metadata }] of caches.objects.objects)
        if (metadata.deletionTimestamp) this.#queue.add(key);
    });
    caches.copyChanges.subscribe(tasks, ({ cluster, key, copy, isEcho }) => {
      if (copy && !isEcho) this.#addIfLeftover(cluster, key);
    });
    caches.cacheChanges.subscribe(tasks, (cluster) => this.#addLeftovers(cluster));
    context.settings.onChange(
      tasks,
      (each) => [each.templateAnnotations, each.adoptResources, each.deletionGuard],
      addAll,
    );
    context.settings.onTeamChange(tasks, (namespace) => this.#addEach(this.#keysIn(namespace), "normal"));
    if (caches.type.target.namespaced) {
      namespaces?.stateChanges.subscribe(tasks, addAll);
      namespaces?.changes.subscribe(tasks, (change) =>
        this.#addEach(this.#index.inNamespace(namespaceAffectedBy(change) ?? ""), "normal"),
      );
    }
    addAll();
  }

  get claims(): Claims {
    return this.#claims;
  }

  #addEach(keys: Iterable<string>, priority?: Priority) {
    for (const key of keys)
      this.#queue.add(key, priority ?? priorityByStatus(this.#parts.caches.objects.get(key)));
  }

  /** No index has the claims that are being stored just now, and a team's limits must reach those too. */
  #keysIn(namespace: string): string[] {
    return [...this.#parts.caches.objects.objects.keys()].filter((key) => key.startsWith(`${namespace}/`));
  }

  #onObjectChange(change: CacheChange<FederatedObject>) {
    const { key, object, lastState } = change;
    if (object) this.#unfinalized.delete(key);
    else if (lastState && outranClaim(lastState)) {
      const deletionTimestamp = new Date(this.#parts.context.clock.date()).toISOString();
      this.#unfinalized.set(key, { ...lastState, metadata: { ...lastState.metadata, deletionTimestamp } });
    }
    const priority = priorityOf(change);
    if (priority !== "background" || !this.#parts.caches.objects.isEchoing) this.#queue.add(key, priority);
  }

  #onClusterChange(change: ClusterChange) {
    const { name, before, after } = change;
    // No index has the claims that are being stored just now, and a suspension must reach those too.
    const isSwitched = before && after && isSuspended(before.object) !== isSuspended(after.object);
    this.#addEach(isSwitched ? this.#parts.caches.objects.objects.keys() : this.#index.concernedBy(change));
    if (before && (!after || hostMarkOf(before) !== hostMarkOf(after))) {
      this.#addEach(this.#claims.keysIn(name));
      this.#addLeftovers(name);
    }
  }

  #addLeftovers(cluster: string) {
    const { caches } = this.#parts;
    for (const copyKey of caches.members.get(cluster)?.copies.objects.keys() ?? [])
      this.#addIfLeftover(cluster, caches.keyFor(copyKey));
  }

  #addIfLeftover(cluster: string, key: string) {
    if (this.#claims.get(key)?.goalIds.has(cluster) || !this.#parts.caches.objects.get(key)) return;
    if (this.#hasLeftover(cluster, key)) this.#queue.add(key, "background");
  }

  #hasLeftover(name: string, key: string): boolean {
    const [copy, cluster] = [this.#parts.caches.copy(name, key), this.#parts.members.get(name)];
    return copy !== undefined && cluster !== undefined && isLeftover(copy, cluster);
  }

  async #reconcile(key: string, priority: Priority) {
    const { context, caches, members, namespaces, appStore } = this.#parts;
    const cached = caches.objects.get(key);
    const object = cached ?? this.#unfinalized.get(key);
    this.#index.set(
      key,
      cached &&
        dependenciesOf(
          cached,
          namespaces?.get(namespaceKeyOf(cached.metadata.namespace)),
          context.settings.current.teams,
        ),
    );
    const appKey = cached && appKeyOf(cached);
    this.#byApp.set(key, appKey ? [appKey] : []);
    if (!object) {
      this.#claims.set(key, undefined, priority);
      return;
    }

    const stored = this.#claims.get(key);
    const previous = stored?.object.metadata.uid === object.metadata.uid ? stored : undefined;
    const facts = await hostFactsOf(this.#parts, object, previous?.facts);
    // An object that has outrun its claim is in no revision, and there is nothing to keep its copies for.
    const app = cached && appStore.of(cached);
    const awaitsDivision = cached && this.#parts.divisions?.awaitsDivision(cached);
    if (app === "pending" || awaitsDivision === "pending") return;
    const planned = {
      facts,
      app,
      outlivesObject: !cached,
      ...this.#plan(key, { object, facts, app, awaitsDivision }, previous),
    };
    if (!cached && (await letGo(this.#parts, key, object, planned))) {
      this.#unfinalized.delete(key);
      this.#claims.set(key, undefined, priority);
      return;
    }
    if (cached && !(await storeClaim(this.#parts, key, cached, planned))) return;
    this.#claims.set(key, { object, ...planned }, priority);
    // One was unjoined during the write, when no index had this claim yet.
    if (planned.holders.some((name) => !members.get(name))) this.#queue.add(key, priority);
  }

  /** A cluster stops being a holder only when it confirms that it has no copy, or is unjoined. */
  #plan(
    key: string,
    {
      object,
      facts,
      ...bearings
    }: Pick<Claim, "object" | "facts" | "app"> & { awaitsDivision: boolean | undefined },
    previous: Claim | undefined,
  ) {
    const { context, caches, members, versions, confirmations } = this.#parts;
    const { clusters, joins } = members;
    const isKnown = (name: string) => (members.get(name)?.joinNumber ?? Infinity) <= (previous?.joins ?? 0);
    const claimed = new Set(
      previous?.holders.filter(isKnown) ?? claimedHolders(object, clusters, versions.clusters(object)),
    );
    const desired = planDesiredState({
      type: caches.type,
      object,
      clusters,
      holders: clusters
        .map(({ name }) => name)
        .filter((name) => claimed.has(name) || this.#hasLeftover(name, key)),
      ...facts,
      ...bearings,
      settings: context.settings.current,
      systemNamespace: context.federation.systemNamespace,
    });

    const isSameWriter = jsonEqual(previous?.desired.writer, desired.writer);
    const newGoalId = ++this.#lastGoalId;
    const goalIds = new Map<string, number>();
    const holders: string[] = [];
    for (const [name, copy] of desired.copies) {
      const stands = isKnown(name) && isSameWriter && isSameGoal(previous?.desired.copies.get(name), copy);
      const goalId = (stands ? previous?.goalIds.get(name) : undefined) ?? newGoalId;
      goalIds.set(name, goalId);
      if (copy.goal !== "absent" || !confirmations.isAbsent(name, key, goalId)) holders.push(name);
    }
    return { desired, goalIds, holders, joins };
  }
}

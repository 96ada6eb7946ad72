import { annotations, isSuspended, type FederatedObject } from "@fedkit/federation-client";
import {
  appKeyOf,
  claimedHolders,
  guardAnnotations,
  holdersJoinedOf,
  hostMarkOf,
  isLeftover,
  isSameGoal,
  planDesiredState,
  redacting,
  stopOf,
  type Hold,
} from "@fedkit/federation-client/internal";
import {
  isConflict,
  jsonEqual,
  messageOf,
  unlessNotFound,
  type CacheChange,
  type Stored,
} from "@fedkit/kube-client";
import type { VersionManager } from "@fedkit/version-manager";
import type { Priority, WorkQueue } from "@fedkit/wait-utils";
import type { ClusterChange } from "../../members/cluster.js";
import type { Members } from "../../members/members.js";
import { PlacementIndex, dependenciesOf } from "../../members/placement-index.js";
import type { Standings } from "../../rollouts/standings.js";
import { KeyIndex } from "../../runtime/key-index.js";
import { startQueue } from "../../runtime/queue.js";
import type { TaskGroup } from "../../runtime/task-group.js";
import type { Topic } from "../../runtime/topic.js";
import { namespaceKeyOf, namespaceAffectedBy } from "../../types/federated-objects.js";
import type { TypeCaches } from "../../types/type-caches.js";
import type { HoldRecords } from "../holds/hold-records.js";
import { claimPatch, outranClaim } from "./claim-patch.js";
import { ClaimStore, type Claim, type Claims } from "./claim-store.js";
import { hostFactsOf, type FactSources } from "./host-facts.js";
import { HostReleases } from "./host-releases.js";
import { confirmPlannedInputs, decidesForGood, newRecipients } from "./lasting-decisions.js";
import { priorityByStatus, priorityOf } from "./priorities.js";

/** All that a claim needs from the members: which have confirmed that they have no copy, or one that is held. */
export interface Confirmations {
  isAbsent(cluster: string, key: string, goalId: number | undefined): boolean;
  holdIn(cluster: string, key: string, goalId: number | undefined): Hold | undefined;
  onConfirmation(tasks: TaskGroup, enqueue: (key: string, priority: Priority) => void): void;
}

/** Which autoscalers wait for the scheduler to divide their bounds. */
export interface Divisions {
  awaitsDivision(autoscaler: Stored<FederatedObject>): boolean | "pending";
  readonly divisionChanges: Topic<string | undefined>;
}

interface ClaimParts extends FactSources {
  caches: TypeCaches;
  members: Members;
  versions: Pick<VersionManager, "clusters">;
  confirmations: Confirmations;
  holdRecords: Pick<HoldRecords, "take" | "watch">;
  standings: Standings;
  divisions?: Divisions | undefined;
}

const claimsAtOnce = 16;

/** Plans each object's desired state, and stores its finalizer and holders before any member may act on it. */
export class ClaimLoop {
  readonly #parts: ClaimParts & { releases: HostReleases };
  readonly #claims = new ClaimStore();
  readonly #index = new PlacementIndex();
  readonly #byApp = new KeyIndex();
  readonly #queue: WorkQueue;
  /** Objects that the host removed without waiting for our finalizer, as if they were still terminating. */
  readonly #unfinalized = new Map<string, Stored<FederatedObject>>();
  #lastGoalId = 0;

  constructor(parts: ClaimParts) {
    const { tasks, context, caches, members, namespaces, confirmations, standings } = parts;
    this.#parts = { ...parts, releases: new HostReleases(context.federation.host, caches.type, tasks) };
    this.#queue = startQueue(tasks, context, {
      name: caches.type.federated.kind.toLowerCase(),
      concurrency: claimsAtOnce,
      handle: (key, priority) => this.#reconcile(key, priority),
    });

    const addAll = () => this.#addEach(caches.objects.objects.keys());
    caches.objects.changes.subscribe(tasks, (change) => this.#onObjectChange(change));
    members.changes.subscribe(tasks, (change) => this.#onClusterChange(change));
    standings.changes.subscribe(tasks, (app) => this.#addEach(this.#byApp.keys(app), "urgent"));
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
    const { context, caches, members, namespaces, standings } = this.#parts;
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
    const app = cached && standings.of(cached);
    const awaitsDivision = cached && this.#parts.divisions?.awaitsDivision(cached);
    if (app === "pending" || awaitsDivision === "pending") return;
    const planned = {
      facts,
      app,
      outlivesObject: !cached,
      ...this.#plan(key, { object, facts, app, awaitsDivision }, previous),
    };
    const holds = this.#holdsOf(key, planned);
    const isRecorded = await this.#recordHolds(object, planned, holds);
    // With the object gone, nobody can resume a removal, so such a copy is left behind.
    const isLeft = (name: string) => holds.has(name) || stopOf(planned.desired.copies.get(name));
    if (!cached && planned.holders.every(isLeft)) {
      this.#unfinalized.delete(key);
      this.#claims.set(key, undefined, priority);
      return;
    }
    if (cached && !(await this.#store(cached, planned, { holds, isRecorded }))) return;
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

  /** By cluster. A member that is ready confirms its hold, and one that is away is taken to have its copy. */
  #holdsOf(key: string, { desired, goalIds, holders }: Pick<Claim, "desired" | "goalIds" | "holders">) {
    const { caches, confirmations } = this.#parts;
    const holds = new Map<string, Hold>();
    for (const name of desired.guard ? holders : []) {
      const hold = caches.members.has(name)
        ? confirmations.holdIn(name, key, goalIds.get(name))
        : stopOf(desired.copies.get(name))?.hold;
      if (hold) holds.set(name, hold);
    }
    return holds;
  }

  /** Whether a deleted object can leave the host, since all that is left of it is in a record. */
  async #recordHolds(
    object: Stored<FederatedObject>,
    { desired: { intent, staging }, holders }: Pick<Claim, "desired" | "holders">,
    holds: ReadonlyMap<string, Hold>,
  ): Promise<boolean> {
    const { caches, holdRecords } = this.#parts;
    const isAllHeld = intent.goal === "delete" && holds.size > 0 && holds.size === holders.length;
    return isAllHeld && !staging?.keepsFinalizer && holdRecords.take(caches.type, object, holds);
  }

  /** False if the object has gone, which the cache may not show yet. A copy made now would be nobody's. */
  async #store(
    object: Stored<FederatedObject>,
    { desired, holders, facts }: Pick<Claim, "desired" | "holders" | "facts">,
    { holds, isRecorded }: { holds: ReadonlyMap<string, Hold>; isRecorded: boolean },
  ): Promise<boolean> {
    const { tasks, context, caches, members } = this.#parts;
    const { clusters } = members;
    const isDeleted = object.metadata.deletionTimestamp !== undefined;
    // During a deletion, the list is worth storing only once no ready member is left to shorten it.
    const mayShortenList = (name: string) =>
      caches.members.has(name) &&
      !holds.has(name) &&
      !stopOf(desired.copies.get(name)) &&
      !desired.staging?.lags.has(name);
    if (isDeleted ? holders.some(mayShortenList) : desired.intent.goal === "ignore") return true;
    const joined = holdersJoinedOf(
      object,
      holders.flatMap((name) => members.get(name) ?? []),
    );
    // While it is not known what is wanted, the guard's notes stand.
    const notes =
      desired.intent.goal === "hold"
        ? undefined
        : guardAnnotations(desired.guard, holders, [...holds.values()]);
    const { isAppSuspended } = desired;
    const patch = claimPatch(
      object,
      isRecorded ? [] : holders,
      {
        [annotations.holdersJoined]: joined,
        ...(isAppSuspended !== undefined && {
          [annotations.appSuspended]: isAppSuspended ? "true" : undefined,
        }),
        ...notes,
      },
      desired.staging?.keepsFinalizer,
    );
    if (!patch) return true;
    const inputs = { clusters, namespace: facts.namespace, settings: context.settings.current };
    const recipients = newRecipients(caches.type.target, object, desired);
    if (notes && decidesForGood(object, { desired, holders }))
      await confirmPlannedInputs(this.#parts, object, inputs);
    else if (recipients.length > 0) await confirmPlannedInputs(this.#parts, object, inputs, recipients);
    try {
      const patching = caches.objects.resource.patch(object.metadata, patch, { signal: tasks.signal });
      const claimed = await unlessNotFound(redacting(patching, caches.type.federated, object));
      if (!object.metadata.finalizers) context.burst.noteStep();
      if (claimed && !isDeleted) caches.objects.remember(claimed);
      return claimed !== undefined;
    } catch (error) {
      if (!isConflict(error))
        context.events.warn(object, { reason: "EnsureFinalizerError", message: messageOf(error) });
      throw error;
    }
  }
}

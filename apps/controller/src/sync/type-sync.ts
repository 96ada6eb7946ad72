import { isNamespaceType, type FederatedObject } from "@fedkit/federation-client";
import {
  inputsVersionOf,
  isJobType,
  renderHashes,
  type HealthRules,
  type Intent,
} from "@fedkit/federation-client/plan";
import { isConflict, jsonEqual, messageOf, unlessNotFound, type Stored } from "@fedkit/kube-client";
import { VersionManager } from "@fedkit/version-manager";
import { abortable, type Priority, type WorkQueue } from "@fedkit/wait-utils";
import type { Members } from "../members/members.js";
import { watchedNamespace, type Context } from "../runtime/context.js";
import { startQueue } from "../runtime/queue.js";
import type { Scope } from "../runtime/scope.js";
import type { Scheduler } from "../scheduler/scheduler.js";
import type { FederatedNamespaces } from "../types/federated-namespaces.js";
import type { TypeView } from "../types/type-view.js";
import { isSelected, type Assignment, type Outcome } from "./assignment.js";
import { claimPatch, namedHolders, outranClaim } from "./claim.js";
import { intentFor } from "./intents.js";
import { JobRuns } from "./job-runs.js";
import { MemberSync } from "./member-sync.js";
import { priorityInSweep, priorityOf } from "./priorities.js";
import { Reporter } from "./reporter.js";
import type { VersionLoader } from "./version-loader.js";

export interface SyncParts {
  scope: Scope;
  context: Context;
  view: TypeView;
  members: Members;
  namespaces: FederatedNamespaces | undefined;
  versionLoader: VersionLoader;
  remoteStatus: boolean;
  health: HealthRules;
  /** Present if preferences can govern the type. */
  scheduler: Scheduler | undefined;
}

/** What lanes and the reporter may ask of the type's loop. */
export interface Board {
  readonly parts: SyncParts;
  readonly versions: VersionManager;
  /** Present for Jobs. */
  readonly jobRuns: JobRuns | undefined;
  /** `undefined` while the cached object is newer than its assignment. */
  assignment(key: string): Assignment | undefined;
  outcome(cluster: string, key: string, assignment: Assignment): Outcome | undefined;
  answered(key: string, outcome: Outcome, priority: Priority): void;
}

const claimsAtOnce = 16;

/** Propagates one type: decides each object's intent, claims it, and hands it to the members' lanes. */
export class TypeSync implements Board {
  readonly parts: SyncParts;
  readonly versions: VersionManager;
  readonly jobRuns: JobRuns | undefined;
  readonly #assignments = new Map<string, Assignment>();
  readonly #members = new Map<string, MemberSync>();
  readonly #queue: WorkQueue;
  readonly #reporter: Reporter;
  #lastId = 0;

  constructor(parts: SyncParts) {
    const { scope, context, view } = parts;
    const { target, federated } = view.type;
    this.parts = parts;
    this.versions = new VersionManager(context.federation.host, {
      targetKind: target.kind,
      namespaced: federated.namespaced,
      namespace: watchedNamespace(context),
    });
    this.jobRuns = isJobType(target) ? new JobRuns(view) : undefined;
    const handle = (key: string, priority: Priority) => this.#reconcile(key, priority);
    this.#queue = startQueue(scope, context, {
      name: federated.kind.toLowerCase(),
      concurrency: claimsAtOnce,
      handle,
    });
    this.#reporter = new Reporter(this);
  }

  async start(): Promise<void> {
    const { scope, view, members, namespaces, versionLoader } = this.parts;
    await Promise.all([
      view.objects.listed(),
      namespaces?.watch.tried(),
      abortable(versionLoader.load(this.versions), scope),
    ]);

    const addAll = (prefix = "", priority?: Priority) => {
      for (const [key, object] of view.objects.objects)
        if (key.startsWith(prefix)) this.#queue.add(key, priority ?? priorityInSweep(object));
    };
    view.objects.changes.subscribe(scope, (change) => {
      if (change.lastState && outranClaim(change.lastState))
        this.#finishDeletion(change.key, change.lastState);
      const priority = priorityOf(change);
      if (priority !== "background" || !view.objects.isEchoing) this.#queue.add(change.key, priority);
    });
    view.copyChanges.subscribe(scope, ({ cluster, key, lastState }) => {
      if (lastState) this.jobRuns?.noteRemoval(key, cluster, lastState);
      this.#members.get(cluster)?.copyChanged(key);
    });
    view.cacheChanges.subscribe(scope, (cluster) => this.#members.get(cluster)?.addAll(this.#assignments));
    view.clusterChanges.subscribe(scope, (cluster) => {
      this.#follow(cluster);
      addAll();
    });
    if (view.type.target.namespaced) {
      namespaces?.watch.stateChanges.subscribe(scope, () => addAll());
      namespaces?.watch.changes.subscribe(scope, (change) => {
        if (priorityOf(change) !== "background") addAll(change.key.replace(/\/.*/, "/"), "normal");
      });
    }
    for (const { name } of members.clusters) this.#follow(name);
    addAll();
  }

  assignment(key: string): Assignment | undefined {
    const assignment = this.#assignments.get(key);
    return sameGeneration(assignment?.object, this.parts.view.objects.get(key)) ? assignment : undefined;
  }

  outcome(cluster: string, key: string, assignment: Assignment): Outcome | undefined {
    return this.#members.get(cluster)?.outcome(key, assignment);
  }

  answered(key: string, { state }: Outcome, priority: Priority): void {
    if (state === "gone") this.#queue.add(key, priority);
    else this.#reporter.add(key, priority);
  }

  #follow(cluster: string) {
    const view = this.parts.view.members.get(cluster);
    if (!view) this.#members.delete(cluster);
    else if (this.#members.get(cluster)?.member !== view) {
      const member = new MemberSync(this, view);
      this.#members.set(cluster, member);
      member.addAll(this.#assignments);
    }
  }

  async #reconcile(key: string, priority: Priority) {
    const object = this.parts.view.objects.get(key);
    if (this.#assignments.get(key)?.object.metadata.uid !== object?.metadata.uid) this.#forget(key);
    if (!object) {
      for (const member of this.#members.values()) member.add(key, undefined, priority);
      return;
    }

    const previous = this.#assignments.get(key);
    const intent = await intentFor(this.parts, object, previous?.intent);
    const stands = previous && this.#rendersAlike(previous, object) && jsonEqual(previous.intent, intent);
    const standing = stands ? previous : undefined;
    const assignment = standing ?? (await this.#assign(object, intent, previous));
    const holders = intent.goal === "ignore" ? [] : this.#holders(key, object, assignment);
    const newHolders = holders.filter((cluster) => !standing?.holders.includes(cluster));
    const claimed = await this.#claim(object, intent, holders);
    if (!claimed) return;
    assignment.object = claimed;
    assignment.holders = holders;
    this.#assignments.set(key, assignment);

    for (const [cluster, member] of this.#members) {
      if (!standing || newHolders.includes(cluster)) member.add(key, assignment, priority);
    }
    this.#reporter.add(key, priority);
  }

  /** An annotation or a cluster's label can change how copies are rendered, and moves no generation. */
  #rendersAlike({ object: assigned, hashes }: Assignment, object: Stored<FederatedObject>): boolean {
    const { context, view, members } = this.parts;
    const source = { type: view.type, object, templateAnnotations: context.settings.templateAnnotations };
    return (
      sameGeneration(assigned, object) && inputsVersionOf(source, members.clusters) === hashes.inputsVersion
    );
  }

  async #assign(
    object: Stored<FederatedObject>,
    intent: Intent,
    previous: Assignment | undefined,
  ): Promise<Assignment> {
    const { context, view, scope } = this.parts;
    const { type } = view;
    let hostNamespaceUid = previous?.hostNamespaceUid;
    if (isNamespaceType(type) && intent.goal !== "ignore") {
      const namespaces = context.federation.host.resource(type.target);
      hostNamespaceUid ??= (await namespaces.find({ name: object.metadata.name }, scope))?.metadata.uid;
    }
    const { clusters } = this.parts.members;
    const hashes = renderHashes(
      { type, object, templateAnnotations: context.settings.templateAnnotations },
      clusters,
    );
    return {
      id: ++this.#lastId,
      intent,
      hashes,
      clusters,
      hostNamespaceUid,
      object,
      holders: [],
      wrote: previous?.wrote ?? false,
    };
  }

  /** A cluster stops being a holder only when it confirms that it has no copy, or is unjoined. */
  #holders(key: string, object: Stored<FederatedObject>, assignment: Assignment): string[] {
    const { view, members } = this.parts;
    const named = [...namedHolders(object), ...this.versions.clusters(object)];
    const mayHold = (cluster: string) =>
      isSelected(assignment, cluster) ||
      (this.outcome(cluster, key, assignment)?.state !== "gone" &&
        (named.includes(cluster) || view.copy(cluster, key) !== undefined));
    return members.clusters.map(({ name }) => name).filter(mayHold);
  }

  /** `undefined` if the object has gone, which the cache may not show yet. A copy made now would be nobody's. */
  async #claim(
    object: Stored<FederatedObject>,
    intent: Intent,
    holders: string[],
  ): Promise<Stored<FederatedObject> | undefined> {
    const { context, view, scope } = this.parts;
    const deleting = object.metadata.deletionTimestamp !== undefined;
    // During a deletion, the list is worth storing only once no ready member is left to shorten it.
    const premature = deleting && holders.some((cluster) => this.#members.has(cluster));
    const unclaimed = intent.goal === "ignore" && !deleting;
    const patch = premature || unclaimed ? undefined : claimPatch(object, holders);
    if (!patch) return object;
    try {
      const claimed = await unlessNotFound(
        view.objects.resource.patch(object.metadata, patch, { signal: scope.signal }),
      );
      if (!object.metadata.finalizers) context.rush.noteStep();
      if (claimed && !deleting) view.objects.remember(claimed);
      return claimed;
    } catch (error) {
      if (!isConflict(error))
        context.events.warn(object, { reason: "EnsureFinalizerError", message: messageOf(error) });
      throw error;
    }
  }

  /** Runs within the event, before any lane can take the copies for strays and release them. */
  #finishDeletion(key: string, lastState: Stored<FederatedObject>) {
    const assignment = this.#assignments.get(key);
    if (assignment?.object.metadata.uid !== lastState.metadata.uid) return;
    const { holders, hostNamespaceUid } = assignment;
    const metadata = { ...lastState.metadata, deletionTimestamp: new Date().toISOString() };
    const deletion = { object: { ...lastState, metadata }, hostNamespaceUid };
    for (const cluster of holders) this.#members.get(cluster)?.finishDeletion(key, deletion);
  }

  #forget(key: string) {
    const object = this.#assignments.get(key)?.object;
    if (!object) return;
    this.#assignments.delete(key);
    this.#reporter.forget(object);
    for (const member of this.#members.values()) member.forget(key);
  }
}

function sameGeneration(one: Stored<object> | undefined, other: Stored<object> | undefined): boolean {
  return (
    one !== undefined &&
    one.metadata.uid === other?.metadata.uid &&
    one.metadata.generation === other.metadata.generation
  );
}

import { isNamespaceType, managedLabel, type FederatedType } from "@fedkit/federation-core/api";
import { copyNameOf, federatedNameOf, locateCopies } from "@fedkit/federation-core/render";
import { excessOf, keyOf, refOf, type Stored } from "@fedkit/kube-client";
import { namespaceKeyOf, type FederatedObjects } from "../../fleet/federated-objects.js";
import type { CopyEvent } from "../../fleet/member-copies.js";
import { shareEqual } from "../../fleet/share-equal.js";
import { watchedNamespace, type LoopParts } from "../../runtime/context.js";
import { memberSharing } from "../../runtime/memory.js";
import type { TaskGroup } from "../../runtime/task-group.js";
import { Topic } from "../../runtime/topic.js";
import { Watch } from "../../runtime/watch.js";
import type { Members, ReadyMember } from "../connections/members.js";
import { SurroundingsCache } from "./copy-surroundings.js";

/** One type in one ready member. */
export interface MemberCache extends ReadyMember {
  /** Stops with the type too. */
  tasks: TaskGroup;
  /** The managed copies. */
  copies: Watch;
  /** This member's part of the type's `copyChanges`. */
  copyChanges: Topic<CopyEvent>;
}

/** One federated type's copies in each ready member. */
export class CopyCaches {
  readonly type: FederatedType;
  readonly objects: FederatedObjects;
  /** The name of a cluster that has entered or left `members`. */
  readonly memberChanges = new Topic<string>();
  /** That, or a member whose cache has been filled, is failing, or has recovered. */
  readonly cacheChanges = new Topic<string>();
  readonly copyChanges = new Topic<CopyEvent>();
  readonly surroundings: SurroundingsCache;
  readonly #members = new Map<string, MemberCache>();
  /** The keys of the copies whose names no federated object can have, by their federated objects' keys. */
  readonly #copyKeys = new Map<string, string>();
  /** By its own key, the copy that any member has shown last. It goes if no cache keeps it whole. */
  readonly #latestCopies = new Map<string, WeakRef<Stored>>();
  readonly #parts: LoopParts;

  constructor(parts: LoopParts & Pick<CopyCaches, "type" | "objects"> & { members: Members }) {
    const { tasks, members, type, objects } = parts;
    this.type = type;
    this.objects = objects;
    this.#parts = parts;
    this.surroundings = new SurroundingsCache(parts, type.target);
    objects.knownCopy = (key) => this.#latestCopies.get(key)?.deref();
    members.changes.subscribe(tasks, ({ name }) => this.#follow(name, members.ready(name)));
    for (const { name } of members.clusters) this.#follow(name, members.ready(name));
  }

  get members(): ReadonlyMap<string, MemberCache> {
    return this.#members;
  }

  /** The cached copy of the federated object with this key. */
  copy(cluster: string, key: string): Stored | undefined {
    const copies = this.#members.get(cluster)?.copies;
    if (isNamespaceType(this.type)) {
      const { namespace, name } = refOf(key);
      return namespace === name ? copies?.get(name) : undefined;
    }
    const object = this.objects.get(key);
    if (!object) return copies?.get(this.#copyKeys.get(key) ?? key);
    // Building the same key again would cost more than the lookup.
    return copies?.get(copyNameOf(object) === object.metadata.name ? key : locateCopies(this.type, object));
  }

  /** The key of the federated object that a copy comes from. */
  keyFor(copyKey: string): string {
    if (isNamespaceType(this.type)) return namespaceKeyOf(copyKey);
    // This also covers a hand-written object whose name only looks derived.
    const namesake = this.objects.get(copyKey);
    if (namesake && copyNameOf(namesake) === namesake.metadata.name) return copyKey;
    const { namespace, name } = refOf(copyKey);
    const key = keyOf({ namespace, name: federatedNameOf(name) });
    if (key !== copyKey) this.#copyKeys.set(key, copyKey);
    return key;
  }

  #follow(cluster: string, member: ReadyMember | undefined) {
    const existing = this.#members.get(cluster);
    if (existing?.queue === member?.queue) return;
    existing?.tasks.stop();
    this.#members.delete(cluster);
    for (const copyKey of existing?.copies.objects.keys() ?? []) this.#latestCopies.delete(copyKey);
    if (member) this.#members.set(cluster, this.#open(member));
    this.memberChanges.publish(cluster);
    this.cacheChanges.publish(cluster);
  }

  #open(member: ReadyMember): MemberCache {
    const { cluster, client } = member;
    const tasks = this.#parts.tasks.child();
    const context = { ...this.#parts.context, log: this.#parts.context.log.child({ cluster }) };
    const copies: Watch = new Watch(tasks, context, client.resource(this.type.target), {
      namespace: watchedNamespace(context),
      labelSelector: `${managedLabel}=true`,
      turn: member.queue.turnToOpen(() => copies.tried()),
      sharing: memberSharing,
      trim: (copy) => this.#trim(copy),
    });
    this.surroundings.open({ ...member, tasks, copies }, (key) => this.keyFor(key));
    const copyChanges = new Topic<CopyEvent>();
    copies.changes.subscribe(tasks, ({ key, object: copy, lastState }) => {
      if (!copy) this.#latestCopies.delete(key);
      const change = { cluster, key: this.keyFor(key), copy, lastState, isEcho: copies.isEchoing };
      this.copyChanges.publish(change);
      copyChanges.publish(change);
    });
    copies.stateChanges.subscribe(tasks, () => this.cacheChanges.publish(cluster));
    return { ...member, tasks, copies, copyChanges };
  }

  #trim(copy: Stored): Stored {
    const { managedFields, ...metadata } = copy.metadata;
    if (excessOf(copy)) return { ...copy, metadata };
    const key = keyOf(metadata);
    const latest = this.#latestCopies.get(key)?.deref();
    const trimmed = shareEqual(
      shareEqual({ ...copy, metadata }, this.objects.get(key)?.spec.template),
      latest,
    );
    this.#latestCopies.set(key, new WeakRef(trimmed));
    return trimmed;
  }
}

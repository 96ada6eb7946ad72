import {
  isNamespaceType,
  managedLabel,
  type FederatedObject,
  type FederatedType,
} from "@fedkit/federation-client";
import { federatedNameOf, locateCopies } from "@fedkit/federation-client/plan";
import { keyOf, refOf, type Stored } from "@fedkit/kube-client";
import type { Members, Session } from "../members/members.js";
import { watchedNamespace, type Context } from "../runtime/context.js";
import type { Scope } from "../runtime/scope.js";
import { Topic } from "../runtime/topic.js";
import { Watch } from "../runtime/watch.js";

/** One type in one ready member. */
export interface MemberView extends Session {
  scope: Scope;
  /** The managed copies. */
  copies: Watch;
}

/** The caches of one federated type: its objects in the host, and their copies in each ready member. */
export class TypeView {
  readonly type: FederatedType;
  readonly objects: Watch<FederatedObject>;
  readonly members = new Map<string, MemberView>();
  /** The name of a cluster that has changed, after `members` has followed. */
  readonly clusterChanges = new Topic<string>();
  /** A member's cache has been filled, is failing, or has recovered. */
  readonly cacheChanges = new Topic<string>();
  readonly copyChanges = new Topic<{ cluster: string; key: string; lastState: Stored | undefined }>();
  /** The keys of the copies whose names no federated object can have, by their federated objects' keys. */
  readonly #copyKeys = new Map<string, string>();
  readonly #scope: Scope;
  readonly #context: Context;

  constructor(scope: Scope, context: Context, members: Members, type: FederatedType) {
    this.type = type;
    this.#scope = scope;
    this.#context = context;
    this.objects = new Watch(scope, context, context.federation.host.resource(type.federated), {
      namespace: watchedNamespace(context),
    });
    members.changes.subscribe(scope, (cluster) => this.#follow(cluster, members.session(cluster)));
    for (const { name } of members.clusters) this.#follow(name, members.session(name));
  }

  /** The cached copy of the federated object with this key. */
  copy(cluster: string, key: string): Stored | undefined {
    const copies = this.members.get(cluster)?.copies;
    if (isNamespaceType(this.type)) {
      const { namespace, name } = refOf(key);
      return namespace === name ? copies?.get(name) : undefined;
    }
    const object = this.objects.get(key);
    if (!object) return copies?.get(this.#copyKeys.get(key) ?? key);
    const ref = locateCopies(this.type, object);
    // Building the same key again would cost more than the lookup.
    return copies?.get(ref.name === object.metadata.name ? key : ref);
  }

  /** The key of the federated object that a copy comes from. A FederatedNamespace lives inside its namespace. */
  keyFor(copyKey: string): string {
    if (isNamespaceType(this.type)) return `${copyKey}/${copyKey}`;
    const { namespace, name } = refOf(copyKey);
    const key = keyOf({ namespace, name: federatedNameOf(name) });
    if (key === copyKey) return key;
    // A hand-written object may have a name that only looks derived.
    const namesake = this.objects.get(copyKey);
    if (namesake && locateCopies(this.type, namesake).name === name) return copyKey;
    this.#copyKeys.set(key, copyKey);
    return key;
  }

  #follow(cluster: string, session: Session | undefined) {
    const existing = this.members.get(cluster);
    if (existing?.lane !== session?.lane) {
      existing?.scope.stop();
      this.members.delete(cluster);
      if (session) this.members.set(cluster, this.#open(session));
    }
    this.clusterChanges.publish(cluster);
  }

  #open(session: Session): MemberView {
    const { cluster, client } = session;
    const scope = this.#scope.child();
    const context = { ...this.#context, log: this.#context.log.child({ cluster }) };
    const selection = { namespace: watchedNamespace(context), labelSelector: `${managedLabel}=true` };
    const copies = new Watch(scope, context, client.resource(this.type.target), selection);
    copies.changes.subscribe(scope, ({ key, lastState }) =>
      this.copyChanges.publish({ cluster, key: this.keyFor(key), lastState }),
    );
    copies.stateChanges.subscribe(scope, () => this.cacheChanges.publish(cluster));
    return { ...session, scope, copies };
  }
}

import { withAnnotations, type AnnotationValues } from "@fedkit/federation-core/api";
import { redacting } from "@fedkit/federation-core/render";
import {
  jsonEqual,
  unlessNotFound,
  type ObjectLike,
  type ObjectRef,
  type ResourceClient,
  type ResourceType,
  type Stored,
} from "@fedkit/kube-client";
import { retryOnConflict, type Cancellable } from "@fedkit/wait-utils";
import type { CredentialProvider } from "../../client/members/credential-providers.js";

export interface AdminOptions extends Cancellable {
  /** Default `kube-federation-system`. */
  systemNamespace?: string | undefined;
  /** The exec plugins that members may name. Default: none, and such a member is unknown. */
  credentialProviders?: readonly CredentialProvider[] | undefined;
  /** Reads and checks as usual, and reports the changes without making them. */
  dryRun?: boolean | undefined;
}

export interface Change extends ObjectRef {
  action: "created" | "updated" | "unchanged" | "deleted";
  type: ResourceType;
  /** The member that holds the object. Absent for the host. */
  cluster?: string | undefined;
}

export interface AdminResult {
  changes: Change[];
  /** What the operator should know, in whole sentences. */
  warnings: string[];
}

/** Every write of an admin command goes through here, so that each is repeatable, listed, and left out of a dry run. */
export class ChangeSet {
  readonly changes: Change[];
  readonly warnings: string[];
  readonly signal: AbortSignal | undefined;
  readonly dryRun: boolean | undefined;
  readonly #undo: (() => Promise<unknown>)[];
  readonly #where: Pick<Change, "cluster">;

  constructor(options: AdminOptions, part?: { of: ChangeSet; cluster: string }) {
    this.signal = options.signal;
    this.dryRun = options.dryRun;
    this.changes = part?.of.changes ?? [];
    this.warnings = part?.of.warnings ?? [];
    this.#undo = part ? part.of.#undo : [];
    this.#where = part ? { cluster: part.cluster } : {};
  }

  /** The same set, for writes to a member. */
  inMember(cluster: string): ChangeSet {
    return new ChangeSet(this, { of: this, cluster });
  }

  get result(): AdminResult {
    return { changes: this.changes, warnings: this.warnings };
  }

  /** Creates `desired`, or lets `merge` say what the stored object should become. By default it stays as it is. */
  async ensure<T extends ObjectLike>(
    resource: ResourceClient<T>,
    desired: T,
    merge: (stored: Stored<T>) => T = (stored) => stored,
  ): Promise<void> {
    const { signal, dryRun } = this;
    const { name = "", namespace } = desired.metadata ?? {};
    const change = this.#record("created", resource.type, { name, namespace });

    const attempt = async () => {
      const stored = await resource.find({ name, namespace }, { signal });
      if (stored) change.action = await this.#update(resource, stored, merge(stored));
      else if (!dryRun) {
        const { metadata } = await redacting(resource.create(desired, { signal }), resource.type, desired);
        this.#undo.push(() => resource.delete(metadata, { preconditions: { uid: metadata.uid } }));
      }
    };
    await retryOnConflict(attempt, { signal }).catch((error: unknown) => {
      this.changes.splice(this.changes.indexOf(change), 1);
      throw error;
    });
  }

  /** Creates the object, or replaces the version that it names. A conflict is the caller's to deal with. */
  async store<T extends ObjectLike>(resource: ResourceClient<T>, object: T): Promise<void> {
    const { signal, dryRun } = this;
    const { name = "", namespace, resourceVersion } = object.metadata ?? {};
    if (!dryRun) await resource[resourceVersion ? "replace" : "create"](object, { signal });
    this.#record(resourceVersion ? "updated" : "created", resource.type, { name, namespace });
  }

  /** As `ensure`, but an object that is gone stays gone. */
  async edit<T extends ObjectLike>(
    resource: ResourceClient<T>,
    { name, namespace }: ObjectRef,
    merge: (stored: Stored<T>) => T,
  ): Promise<Change["action"] | undefined> {
    const { signal } = this;
    const attempt = async () => {
      const stored = await resource.get({ name, namespace }, { signal });
      return this.#update(resource, stored, merge(stored));
    };
    const action = await unlessNotFound(retryOnConflict(attempt, { signal }));
    if (action) this.#record(action, resource.type, { name, namespace });
    return action;
  }

  /** An `edit` that sets or removes annotations of ours. */
  async annotate<T extends ObjectLike>(
    resource: ResourceClient<T>,
    ref: ObjectRef,
    values: AnnotationValues,
  ) {
    await this.edit(resource, ref, (stored) => withAnnotations(stored, values));
  }

  /** An object that is already gone is no error, and no change. */
  async remove(resource: ResourceClient<ObjectLike>, ref: ObjectRef): Promise<void> {
    const { signal, dryRun } = this;
    if (!(await resource.find(ref, { signal }))) return;
    if (!dryRun) await unlessNotFound(resource.delete(ref, { signal }));
    this.#record("deleted", resource.type, ref);
  }

  /** If `work` fails, deletes what this set has created, as far as the servers allow. */
  async allOrNothing<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      for (const undo of this.#undo.toReversed()) await undo().catch(() => undefined);
      throw error;
    }
  }

  async #update<T extends ObjectLike>(resource: ResourceClient<T>, stored: Stored<T>, next: T) {
    const { signal, dryRun } = this;
    if (jsonEqual(next, stored)) return "unchanged";
    if (!dryRun) await redacting(resource.replace(next, { signal }), resource.type, next, stored);
    return "updated";
  }

  #record(action: Change["action"], type: ResourceType, { name, namespace }: ObjectRef): Change {
    const change = { action, type, name, namespace, ...this.#where };
    this.changes.push(change);
    return change;
  }
}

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

export interface Change {
  action: "created" | "updated" | "unchanged" | "deleted";
  type: ResourceType;
  name: string;
  namespace?: string | undefined;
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
  ensure<T extends ObjectLike>(
    resource: ResourceClient<T>,
    desired: T,
    merge: (stored: Stored<T>) => T = (stored) => stored,
  ): Promise<Change> {
    const { signal, dryRun } = this;
    const { name = "", namespace } = desired.metadata ?? {};
    const change: Change = { action: "created", type: resource.type, name, namespace, ...this.#where };
    this.changes.push(change);

    const attempt = async () => {
      const stored = await resource.find({ name, namespace }, { signal });
      if (stored) {
        const merged = merge(stored);
        change.action = jsonEqual(merged, stored) ? "unchanged" : "updated";
        if (change.action === "updated" && !dryRun)
          await redacting(resource.replace(merged, { signal }), resource.type, merged, stored);
      } else if (!dryRun) {
        const { metadata } = await redacting(resource.create(desired, { signal }), resource.type, desired);
        this.#undo.push(() => resource.delete(metadata, { preconditions: { uid: metadata.uid } }));
      }
      return change;
    };
    return retryOnConflict(attempt, { signal }).catch((error: unknown) => {
      this.changes.splice(this.changes.indexOf(change), 1);
      throw error;
    });
  }

  /** Creates the object, or replaces the version that it names. A conflict is the caller's to deal with. */
  async store<T extends ObjectLike>(resource: ResourceClient<T>, object: T): Promise<void> {
    const { signal, dryRun } = this;
    const { name = "", namespace, resourceVersion } = object.metadata ?? {};
    if (!dryRun) await resource[resourceVersion ? "replace" : "create"](object, { signal });
    this.changes.push({
      action: resourceVersion ? "updated" : "created",
      type: resource.type,
      name,
      namespace,
      ...this.#where,
    });
  }

  /** As `ensure`, but an object that is gone stays gone. */
  async edit<T extends ObjectLike>(
    resource: ResourceClient<T>,
    { name, namespace }: ObjectRef,
    merge: (stored: Stored<T>) => T,
  ): Promise<Change["action"] | undefined> {
    const { signal, dryRun } = this;
    const attempt = async () => {
      const stored = await resource.get({ name, namespace }, { signal });
      const merged = merge(stored);
      if (jsonEqual(merged, stored)) return "unchanged";
      if (!dryRun) await redacting(resource.replace(merged, { signal }), resource.type, merged, stored);
      return "updated";
    };
    const action = await unlessNotFound(retryOnConflict(attempt, { signal }));
    if (action) this.changes.push({ action, type: resource.type, name, namespace, ...this.#where });
    return action;
  }

  /** An object that is already gone is no error, and no change. */
  async remove(resource: ResourceClient<ObjectLike>, ref: ObjectRef): Promise<void> {
    const { signal, dryRun } = this;
    if (!(await resource.find(ref, { signal }))) return;
    if (!dryRun) await unlessNotFound(resource.delete(ref, { signal }));
    this.changes.push({
      action: "deleted",
      type: resource.type,
      name: ref.name,
      namespace: ref.namespace,
      ...this.#where,
    });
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
}

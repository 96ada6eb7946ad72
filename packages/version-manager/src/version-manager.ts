import {
  ApiError,
  InputError,
  KubeError,
  clientFor,
  isAlreadyExists,
  isConflict,
  isNotFound,
  jsonEqual,
  keyOf,
  type Connectable,
  type ResourceClient,
  type Stored,
} from "@fedkit/kube-client";
import { retry, type Cancellable } from "@fedkit/wait-utils";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import { clusterPropagatedVersions, propagatedVersions } from "./crds.js";
import type { Hashes } from "./hashes.js";
import {
  belongsToAnother,
  looksSuffixed,
  nextStatus,
  plainName,
  suffixedName,
  versionsUnder,
  type ClusterVersion,
  type Owner,
  type PropagatedVersion,
  type VersionUpdate,
} from "./records.js";

export interface VersionManagerOptions {
  /** The kind of the copies, such as `Deployment`. Record names start with it. */
  targetKind: string;
  /** Whether the owners are namespaced. */
  namespaced: boolean;
  /** Default: every namespace. */
  namespace?: string | undefined;
}

export interface SyncOptions extends Cancellable {
  /** Called after each failed try. By default, each new error becomes a warning of the process. */
  onError?: (error: KubeError) => void;
  /** Other managers on the same cluster, to be filled from the one listing. The server can't select by kind. */
  alongWith?: readonly VersionManager[];
}

const lostRace = (error: unknown) => isConflict(error) || isAlreadyExists(error) || isNotFound(error);
const mayPass = (error: unknown) => lostRace(error) || !(error instanceof ApiError) || error.code >= 500;

function warningOnce() {
  let warned: string | undefined;
  return ({ message }: KubeError) => {
    if (message !== warned)
      process.emitWarning(`VersionManager.sync() is waiting for its records: ${message}`);
    warned = message;
  };
}

/** Remembers what was last written to each member, for the owners of one target kind. */
export class VersionManager {
  readonly #resource: ResourceClient<PropagatedVersion>;
  readonly #options: VersionManagerOptions;
  readonly #records = new Map<string, Stored<PropagatedVersion>>();
  /** An owner is looked up once for each of its clusters. */
  readonly #plainKeys = new WeakMap<Owner, string>();
  #hasSuffixedNames = false;

  constructor(cluster: Connectable, options: VersionManagerOptions) {
    const client = clientFor(cluster);
    checkArguments({ options }, { options: { targetKind: "string", namespaced: "boolean" } });
    this.#resource = client.resource(options.namespaced ? propagatedVersions : clusterPropagatedVersions, {
      whenNotServed: 'Create the CRDs from versionCrds(), or run "fedkit install".',
    });
    this.#options = options;
  }

  /** Loads the stored records once, trying every second until it succeeds or the signal aborts. */
  async sync({ signal, onError = warningOnce(), alongWith = [] }: SyncOptions = {}): Promise<void> {
    const { namespaced, namespace } = this.#options;
    const seesOthers = (other: VersionManager) =>
      other.#options.namespaced !== namespaced || other.#options.namespace !== namespace;
    if (alongWith.some(seesOthers))
      throw new InputError("Managers that sync together need the same `namespaced` and `namespace`");

    const load = async () => {
      for await (const { items } of this.#resource.pages({ namespace, signal })) {
        for (const manager of [this, ...alongWith]) manager.#commitOwn(items);
      }
    };
    await retry(load, {
      attempts: Infinity,
      initialMs: 1000,
      factor: 1,
      retriable: (error) => error instanceof KubeError,
      onFailedAttempt: ({ error }) => error instanceof KubeError && onError(error),
      signal,
    });
  }

  /** By cluster name. Empty if there is no record, or if it was made under other hashes. */
  get(owner: Owner, hashes: Hashes): Map<string, ClusterVersion> {
    checkArguments({ hashes }, { hashes: {} });
    return new Map(
      versionsUnder(hashes, this.#recordOf(owner)?.status).map((entry) => [entry.clusterName, entry]),
    );
  }

  /** One cluster's entry, if it was rendered from the same. An entry with no `renderVersion` goes by the hashes. */
  find(
    owner: Owner,
    cluster: string,
    hashes: Hashes | undefined,
    renderVersion: string,
  ): ClusterVersion | undefined {
    const status = this.#recordOf(owner)?.status;
    const entry = status?.clusterVersions?.find(({ clusterName }) => clusterName === cluster);
    const isCurrent = entry?.renderVersion
      ? entry.renderVersion === renderVersion
      : hashes && versionsUnder(hashes, status).length > 0;
    return isCurrent ? entry : undefined;
  }

  /** The UID of the copy that this very owner has had in the cluster, whatever it was rendered from. */
  uidIn(owner: Owner, cluster: string): string | undefined {
    const record = this.#recordOf(owner);
    const entries = record && ownedBy(record, owner) ? record.status?.clusterVersions : undefined;
    return entries?.find(({ clusterName }) => clusterName === cluster)?.uid;
  }

  /** The clusters in the record, under whatever hashes. */
  clusters(owner: Owner): string[] {
    return this.#recordOf(owner)?.status?.clusterVersions?.map(({ clusterName }) => clusterName) ?? [];
  }

  /** Stores the versions, unless nothing would change. If it rejects, a later call writes again. */
  async update(owner: Owner, update: VersionUpdate, { signal }: Cancellable = {}): Promise<void> {
    checkArguments({ update }, { update: { hashes: {}, versions: [{}] } });
    let record = this.#recordOf(owner);
    const status = nextStatus(record?.status, update);
    if (record && ownedBy(record, owner) && jsonEqual(record.status, status)) return;

    const write = async (attempt: number) => {
      if (attempt > 1 && record) record = await this.#resource.find(record.metadata, { signal });
      record ??= await this.#createOrFetch(owner, signal);
      if (!ownedBy(record, owner)) {
        const metadata = {
          ownerReferences: [referenceTo(owner)],
          resourceVersion: record.metadata.resourceVersion,
        };
        record = await this.#resource.patch(record.metadata, { metadata }, { signal });
      }
      const stored = await this.#resource.replace({ ...record, status }, { subresource: "status", signal });
      // What was sent, since KubeFed's own CRDs prune our fields, and those must not look unwritten.
      this.#commit({ ...stored, status });
    };
    await retry(write, { attempts: 6, initialMs: 20, factor: 3, retriable: mayPass, signal });
  }

  /** Drops the record from memory. Garbage collection deletes the stored one. */
  forget(owner: Owner): void {
    const record = this.#recordOf(owner);
    if (record) this.#records.delete(keyOf(record.metadata));
  }

  #recordOf(owner: Owner) {
    const { targetKind } = this.#options;
    const keyFor = (name: string | undefined) => (name ? keyOf(this.#refFor(owner, name)) : "");
    let plainKey = this.#plainKeys.get(owner);
    if (plainKey === undefined) {
      checkArguments({ owner }, { owner: { metadata: { name: "string" } } });
      this.#plainKeys.set(owner, (plainKey = keyFor(plainName(targetKind, owner))));
    }
    const plain = this.#records.get(plainKey);
    if (plain && !belongsToAnother(plain, owner)) return plain;
    // That name takes a hash, and most hosts have no record that needs it.
    return this.#hasSuffixedNames ? this.#records.get(keyFor(suffixedName(targetKind, owner))) : undefined;
  }

  async #createOrFetch(owner: Owner, signal: AbortSignal | undefined) {
    const obtain = (name: string) => {
      const ref = this.#refFor(owner, name);
      return this.#resource
        .create({ metadata: { ownerReferences: [referenceTo(owner)], ...ref } }, { signal })
        .catch((error: unknown) => {
          if (!isAlreadyExists(error)) throw error;
          return this.#resource.get(ref, { signal });
        });
    };
    const name = plainName(this.#options.targetKind, owner);
    const plain = name === undefined ? undefined : await obtain(name);
    return plain && !belongsToAnother(plain, owner)
      ? plain
      : obtain(suffixedName(this.#options.targetKind, owner));
  }

  #refFor(owner: Owner, name: string) {
    return { name, namespace: this.#options.namespaced ? owner.metadata.namespace : undefined };
  }

  #commitOwn(records: readonly Stored<PropagatedVersion>[]) {
    const prefix = `${this.#options.targetKind.toLowerCase()}-`;
    for (const record of records) if (record.metadata.name.startsWith(prefix)) this.#commit(record);
  }

  /** Keeps only what a status write needs. */
  #commit({ apiVersion, kind, metadata, status }: Stored<PropagatedVersion>) {
    const { name, namespace, uid, resourceVersion, ownerReferences } = metadata;
    const kept = { name, namespace, uid, resourceVersion, ownerReferences };
    this.#hasSuffixedNames ||= looksSuffixed(name);
    this.#records.set(keyOf(kept), { apiVersion, kind, metadata: kept, status });
  }
}

function ownedBy(record: PropagatedVersion, owner: Owner): boolean {
  return record.metadata.ownerReferences?.some(({ uid }) => uid === owner.metadata.uid) ?? false;
}

function referenceTo({ apiVersion, kind, metadata: { name, uid } }: Owner) {
  return { apiVersion, kind, name, uid };
}

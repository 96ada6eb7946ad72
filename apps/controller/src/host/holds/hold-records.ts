import { isRefusal } from "@fedkit/federation-client/internal";
import {
  annotationOf,
  catching,
  formatAnnotations,
  qualifiedName,
  unlessError,
  type FederatedObject,
  type FederatedType,
  type Hold,
  type RemovalHold,
} from "@fedkit/federation-core/api";
import { holdRecordFor, noticeRefOf } from "@fedkit/federation-core/safety";
import {
  isAlreadyExists,
  jsonEqual,
  keyOf,
  unlessNotFound,
  type ResourceType,
  type Stored,
} from "@fedkit/kube-client";
import { watchedNamespace, type LoopParts } from "../../runtime/context.js";
import { KeyIndex } from "../../runtime/key-index.js";
import { Watch } from "../../runtime/watch.js";

const tagOf = (federated: ResourceType, key: string) => `${qualifiedName(federated)} ${key}`;
const none: ReadonlySet<string> = new Set();

/** The RemovalHolds: the controller's records in the system namespace, and their notices in the objects' namespaces. */
export class HoldRecords {
  readonly watch: Watch<RemovalHold>;
  readonly #parts: LoopParts;
  readonly #byObject = new KeyIndex();

  constructor(parts: LoopParts) {
    const { tasks, context } = parts;
    this.#parts = parts;
    this.watch = new Watch(tasks, context, context.federation.removalHolds, {
      namespace: watchedNamespace(context),
    });
    this.watch.changes.subscribe(tasks, ({ key }) => this.#index(key));
    this.watch.stateChanges.subscribe(tasks, () => {
      for (const key of this.watch.objects.keys()) this.#index(key);
    });
  }

  #index(key: string) {
    const { object } = this.record(key)?.spec ?? {};
    this.#byObject.set(key, object ? [tagOf(object.federated, keyOf(object))] : []);
  }

  /** `undefined` for a notice too. */
  record(key: string): Stored<RemovalHold> | undefined {
    const found = this.watch.get(key);
    const { systemNamespace } = this.#parts.context.federation;
    const places = [found?.metadata.namespace, found?.spec.object.systemNamespace];
    return places.every((place) => place === systemNamespace) ? found : undefined;
  }

  /** The keys of the records that deleted objects of this key have left. */
  keysFor({ federated }: FederatedType, key: string): ReadonlySet<string> {
    return this.watch.objects.size > 0 ? this.#byObject.keys(tagOf(federated, key)) : none;
  }

  /** Whether a copy that has no federated object may have a record instead. */
  mayHold(type: FederatedType, key: string): boolean {
    return this.watch.synced ? this.keysFor(type, key).size > 0 : !this.watch.refusal;
  }

  /** Whether a deleted object of this key had a Helm policy. */
  async neededPolicy(type: FederatedType, key: string): Promise<boolean> {
    await this.watch.tried();
    return [...this.keysFor(type, key)].some((each) => this.record(each)?.spec.object.neededPolicy);
  }

  /**
   * Takes over the holds of a deleted object, which can then leave the host. False if the host lacks the CRD, or the
   * controller the right to write it.
   */
  async take(
    type: FederatedType,
    object: FederatedObject,
    holds: ReadonlyMap<string, Hold>,
  ): Promise<boolean> {
    if (!this.watch.synced || this.watch.refusal) return false;
    const record = holdRecordFor(type, object, holds, this.#parts.context.federation.systemNamespace);
    const isStored = await unlessError(
      isRefusal,
      this.store(record).then(() => true),
    );
    if (!isStored) return false;
    await this.notify(record);
    return true;
  }

  /** Writes the spec, and leaves alone what people have annotated. */
  async store({ metadata, spec }: RemovalHold): Promise<void> {
    const { namespace, name = "", labels } = metadata;
    const annotations = formatAnnotations({ appNamespace: annotationOf({ metadata }, "appNamespace") });
    const { resource } = this.watch;
    const { signal } = this.#parts.tasks;
    const stored = this.watch.get({ namespace, name });
    if (jsonEqual(stored?.spec, spec)) return;
    const patch = () => resource.patch({ namespace, name }, { spec }, { signal });
    const create = () =>
      resource
        .create({ metadata: { namespace, name, ...(labels && { labels, annotations }) }, spec }, { signal })
        .catch(catching(isAlreadyExists, patch));
    this.watch.remember(await (stored ? patch() : create()));
  }

  /** A namespace that is being deleted, or is gone, takes no notice. */
  async notify(record: RemovalHold): Promise<void> {
    const metadata = noticeRefOf(record);
    if (metadata) await unlessError(isRefusal, this.store({ metadata, spec: record.spec }));
  }

  async delete({ metadata }: Stored<RemovalHold>): Promise<void> {
    const options = { preconditions: { uid: metadata.uid }, signal: this.#parts.tasks.signal };
    await unlessNotFound(this.watch.resource.delete(metadata, options));
  }
}

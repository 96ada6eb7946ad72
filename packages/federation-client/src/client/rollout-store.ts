// An app's record and revisions are Secrets in the system namespace, so that tenants can neither read nor forge them.
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import {
  KubeError,
  isAlreadyExists,
  keyOf,
  maxInputBytes,
  parseJson,
  refOf,
  stringifyJson,
  unlessNotFound,
  valueAt,
  type KubeClient,
  type KubeObject,
  type ObjectRef,
  type ResourceClient,
  type Stored,
} from "@fedkit/kube-client";
import { hashJson } from "@fedkit/version-manager";
import type { Cancellable } from "@fedkit/wait-utils";
import { builtInTypes } from "../api/resource-types.js";
import type { Entry } from "../plan/apps/content.js";
import type { HistoryItem, RolloutRecord } from "../plan/apps/record.js";
import type { Revision } from "../plan/apps/revision.js";

const types = { record: "fedkit.io/rollout.v1", revision: "fedkit.io/revision.v1" };
/** A label with a digest of the app's key, and an annotation with the key itself. */
const ownerMark = "fedkit.io/rollout-of";
/** A Secret holds 1 MiB, and its base64 must fit in a request too. */
const partBytes = 768 * 1024;

export interface StoredRecord {
  record: RolloutRecord;
  resourceVersion: string;
}

interface Host {
  host: KubeClient;
  systemNamespace: string;
}

const pack = (value: unknown) => promisify(gzip)(stringifyJson(value));

async function unpack(secrets: readonly Stored[]): Promise<unknown> {
  try {
    const parts = secrets.map((secret) => Buffer.from(String(valueAt(secret, "data", "content")), "base64"));
    const text = await promisify(gunzip)(Buffer.concat(parts), { maxOutputLength: 4 * maxInputBytes });
    return parseJson(text.toString());
  } catch {
    // The cause is left out, since a parser's message quotes the text.
    throw new KubeError(`The Secret ${secrets.map(({ metadata }) => keyOf(metadata)).join(", ")} is damaged`);
  }
}

/** What is stored of one app's rollouts. Only the controller writes it. */
export class RolloutStore {
  readonly #secrets: ResourceClient;
  readonly #namespace: string;
  readonly #app: string;
  readonly #owner: string;
  readonly #options: Cancellable;

  /** The apps that have a record, each with the time when that was stored. */
  static async list({ host, systemNamespace: namespace }: Host, { signal }: Cancellable = {}) {
    const selection = { namespace, labelSelector: ownerMark, fieldSelector: `type=${types.record}`, signal };
    return (await host.resource(builtInTypes.secrets).list(selection)).map(({ metadata }) => ({
      app: refOf(metadata.annotations?.[ownerMark] ?? ""),
      storedAtMs: Date.parse(metadata.creationTimestamp ?? ""),
    }));
  }

  constructor({ host, systemNamespace }: Host, app: ObjectRef, { signal }: Cancellable = {}) {
    this.#secrets = host.resource(builtInTypes.secrets);
    this.#namespace = systemNamespace;
    this.#app = keyOf(app);
    this.#owner = hashJson(this.#app).slice(0, 16);
    this.#options = { signal };
  }

  async readRecord(): Promise<StoredRecord | undefined> {
    const secret = await this.#secrets.find(this.#recordRef, this.#options);
    if (!secret) return undefined;
    return {
      record: (await unpack([secret])) as RolloutRecord,
      resourceVersion: secret.metadata.resourceVersion,
    };
  }

  /** It rejects if another has been stored since `previous`. One that has been deleted since is made again. */
  async writeRecord(record: RolloutRecord, previous: StoredRecord | undefined): Promise<StoredRecord> {
    const secret = this.#secretFor(this.#recordRef, types.record, await pack(record));
    const metadata = { ...secret.metadata, resourceVersion: previous?.resourceVersion };
    const replaced =
      previous && (await unlessNotFound(this.#secrets.replace({ ...secret, metadata }, this.#options)));
    const stored = replaced ?? (await this.#secrets.create(secret, this.#options));
    return { record, resourceVersion: stored.metadata.resourceVersion };
  }

  /** `undefined` if a part of it has been deleted. */
  async readRevision(item: HistoryItem): Promise<Revision | undefined> {
    const parts = await Promise.all(this.#refsOf(item).map((ref) => this.#secrets.find(ref, this.#options)));
    if (!parts.every((part) => part !== undefined)) return undefined;
    const entries = (await unpack(parts)) as Entry[];
    return {
      number: item.revision,
      digest: item.digest,
      entries: new Map(entries.map((entry) => [entry.id, entry])),
    };
  }

  /** Resolves with the number of its parts. What a killed controller has left under the same names is replaced. */
  async writeRevision({ number, digest, entries }: Revision): Promise<number> {
    const packed = await pack([...entries.values()]);
    const parts = Math.ceil(packed.length / partBytes);
    for (const [index, ref] of this.#refsOf({ revision: number, digest, parts }).entries()) {
      const part = packed.subarray(index * partBytes, (index + 1) * partBytes);
      const secret = { ...this.#secretFor(ref, types.revision, part), immutable: true };
      await this.#secrets.create(secret, this.#options).catch(async (error: unknown) => {
        if (!isAlreadyExists(error)) throw error;
        await this.#secrets.delete(ref, this.#options);
        await this.#secrets.create(secret, this.#options);
      });
    }
    return parts;
  }

  /** Deletes the revisions that the record does not list. Given none, it deletes the record too, last. */
  async keepOnly(record: RolloutRecord | undefined): Promise<void> {
    const kept = new Set(record?.history.flatMap((item) => this.#refsOf(item)).map(({ name }) => name));
    const labelSelector = `${ownerMark}=${this.#owner}`;
    const stored = await this.#secrets.list({ namespace: this.#namespace, labelSelector, ...this.#options });
    const surplus = stored.filter(
      ({ type, metadata }) => type === types.revision && !kept.has(metadata.name),
    );
    for (const ref of [...surplus.map(({ metadata }) => metadata), ...(record ? [] : [this.#recordRef])])
      await unlessNotFound(this.#secrets.delete(ref, this.#options));
  }

  get #recordRef(): ObjectRef {
    return { namespace: this.#namespace, name: `fedkit-rollout-${this.#owner}` };
  }

  #refsOf({ revision, digest, parts }: Pick<HistoryItem, "revision" | "digest" | "parts">): ObjectRef[] {
    return Array.from({ length: parts }, (_, index) => ({
      namespace: this.#namespace,
      name: `fedkit-revision-${this.#owner}-${revision}-${digest.slice(0, 8)}-${index}`,
    }));
  }

  #secretFor(ref: ObjectRef, type: string, content: Buffer): KubeObject {
    const metadata = {
      ...ref,
      labels: { [ownerMark]: this.#owner },
      annotations: { [ownerMark]: this.#app },
    };
    return { metadata, type, data: { content: content.toString("base64") } };
  }
}

// An app's record and revisions are Secrets in the system namespace, so that tenants can neither read nor forge them.
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import { memoize } from "@fedkit/federation-core/api";
import {
  byId,
  digestOf,
  withPlacements,
  withSources,
  withClusterValues,
  type Entry,
  type Revision,
  type RolloutRecord,
} from "@fedkit/federation-core/apps";
import { redacting } from "@fedkit/federation-core/render";
import {
  KubeError,
  LimitError,
  builtInTypes,
  keyOf,
  maxInputBytes,
  parseJson,
  stringifyJson,
  unlessNotFound,
  valueAt,
  type KubeObject,
  type ObjectRef,
  type ResourceClient,
  type Stored,
} from "@fedkit/kube-client";
import { hashJson } from "@fedkit/version-manager";
import type { Cancellable } from "@fedkit/wait-utils";
import type { FederationClient } from "./federation-client.js";

const types = {
  /**
   * fedkit sets this type on a Secret in the system namespace. The Secret records one app's rollout, including the
   * revision that each cluster runs and the clusters that the app has chosen.
   */
  record: "fedkit.io/rollout.v1",
  /**
   * fedkit sets this type on a Secret in the system namespace. The Secret holds one revision of an app, or a part of
   * a large revision.
   */
  revision: "fedkit.io/revision.v1",
};
/**
 * fedkit sets this label and annotation on the Secrets that store an app's rollout and revisions. The annotation
 * holds the app's `namespace/name`, and the label holds a digest of that text.
 */
const ownerMark = "fedkit.io/rollout-of";
/** A Secret holds 1 MiB, and its base64 must fit in a request too. */
const partBytes = 768 * 1024;

export interface StoredRecord {
  record: RolloutRecord;
  resourceVersion: string;
}

const pack = (value: unknown) => promisify(gzip)(stringifyJson(value));

async function unpack(secrets: readonly Stored[], maxBytes = Infinity): Promise<unknown> {
  const maxOutputLength = Math.floor(Math.min(maxBytes, 4 * maxInputBytes));
  try {
    const parts = secrets.map((secret) => Buffer.from(String(valueAt(secret, "data", "content")), "base64"));
    const text = await promisify(gunzip)(Buffer.concat(parts), { maxOutputLength });
    return parseJson(text.toString());
  } catch (error) {
    if (valueAt(error, "code") === "ERR_BUFFER_TOO_LARGE")
      throw new LimitError(`A revision passes the limit of ${Math.floor(maxOutputLength / 2 ** 20)} MiB`);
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

  constructor({ host, systemNamespace }: FederationClient, app: ObjectRef, { signal }: Cancellable = {}) {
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

  /** `undefined` if a part of it has been deleted, or holds another revision of that number, as after a partial restore. */
  async readRevision(
    record: RolloutRecord,
    number: number,
    maxBytes?: number,
  ): Promise<Revision | undefined> {
    const { digest, parts, values, restartOf, restart } =
      record.history.find(({ revision }) => revision === number) ?? {};
    if (digest === undefined || parts === undefined) return undefined;
    const secrets = await Promise.all(
      Array.from({ length: parts }, (_, index) =>
        this.#secrets.find(this.#partRef(number, index), this.#options),
      ),
    );
    if (!secrets.every((secret) => secret !== undefined)) return undefined;
    const entries = (await unpack(secrets, maxBytes)) as Entry[];
    if (digestOf(entries) !== digest) return undefined;
    return withClusterValues(
      withSources(
        withPlacements({ number, digest, restartOf, restart, entries: byId(entries) }, record),
        record,
      ),
      values,
    );
  }

  /** Returns a function that finds an object in the newest good revision that has it. It reads each revision once. */
  goodEntryFinder(maxBytes?: number): (id: string) => Promise<Entry | undefined> {
    let reading: Promise<StoredRecord | undefined> | undefined;
    const readRecord = async () => (await (reading ??= this.readRecord()))?.record;
    const read = memoize(async (number: number) => {
      const record = await readRecord();
      return record && this.readRevision(record, number, maxBytes);
    });
    return async (id) => {
      const good = (await readRecord())?.history.filter(({ wasGood }) => wasGood) ?? [];
      for (const { revision } of good.toReversed()) {
        const entry = (await read(revision))?.entries.get(id);
        if (entry) return entry;
      }
      return undefined;
    };
  }

  /** Resolves with the number of its parts. What a killed controller has left under that number is replaced. */
  async writeRevision({ number, entries }: Revision): Promise<number> {
    const packed = await pack([...entries.values()].map(({ values, ...entry }) => entry));
    const parts = Math.ceil(packed.length / partBytes);
    await this.deleteRevision(number);
    for (let index = 0; index < parts; index++) {
      const part = packed.subarray(index * partBytes, (index + 1) * partBytes);
      const secret = this.#secretFor(this.#partRef(number, index), types.revision, part);
      await redacting(
        this.#secrets.create({ ...secret, immutable: true }, this.#options),
        builtInTypes.secrets,
        secret,
      );
    }
    return parts;
  }

  /** The last part goes first, so that what an interruption leaves can still be found. The controller may not list Secrets. */
  async deleteRevision(number: number): Promise<void> {
    let parts = 0;
    while (await this.#secrets.find(this.#partRef(number, parts), this.#options)) parts++;
    while (parts > 0)
      await unlessNotFound(this.#secrets.delete(this.#partRef(number, --parts), this.#options));
  }

  /** Deletes the record and its revisions, with those that may have been stored and never recorded. */
  async deleteAll(): Promise<void> {
    const { history = [], lastNumber = 0 } = (await this.readRecord())?.record ?? {};
    for (const number of [...history.map(({ revision }) => revision), lastNumber + 1, lastNumber + 2])
      await this.deleteRevision(number);
    await unlessNotFound(this.#secrets.delete(this.#recordRef, this.#options));
  }

  get #recordRef(): ObjectRef {
    return { namespace: this.#namespace, name: `fedkit-rollout-${this.#owner}` };
  }

  #partRef(revision: number, index: number): ObjectRef {
    return { namespace: this.#namespace, name: `fedkit-revision-${this.#owner}-${revision}-${index}` };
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

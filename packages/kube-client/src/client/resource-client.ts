import { retryOnConflict, type Cancellable } from "@fedkit/wait-utils";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import { parseEvent, parseObject } from "../limits/bounded-json.js";
import { CacheBudget } from "../limits/cache-budget.js";
import { edited } from "./edit.js";
import type { Request, Requester } from "../transport/request.js";
import { ApiError, InputError, LimitError, notAnApiServer, unlessNotFound } from "../errors/errors.js";
import { excessOf } from "../limits/excess.js";
import { isJsonObject, jsonEqual, valueAt } from "../json/json.js";
import type { Limits } from "../limits/limits.js";
import { pagesOf } from "./listing.js";
import {
  apiVersionOf,
  type KubeObject,
  type ObjectLike,
  type ObjectRef,
  type ResourceType,
  type Stored,
} from "../objects/objects.js";
import { collectionPath, objectPath } from "./paths.js";
import { formatSelector, type LabelSelector } from "../objects/selectors.js";

export interface ResourceOptions {
  /** A sentence that tells the user what to do if the cluster does not serve the type. */
  whenNotServed?: string | undefined;
}

export interface CallOptions extends Cancellable {
  timeoutMs?: number | undefined;
}

export interface WriteOptions extends CallOptions {
  /** The server checks the write and stores nothing. */
  dryRun?: boolean | undefined;
  /** Such as `status`. */
  subresource?: string | undefined;
  /** Whose fields these are. Default: the user agent. A patch of the type "apply" needs it. */
  fieldManager?: string;
  /** What the server does about an unknown field. Default "Warn". */
  fieldValidation?: "Ignore" | "Warn" | "Strict";
  /** Called with each warning of a server that accepts the write, such as `unknown field "spec.replica"`. */
  onWarning?: ((text: string) => void) | undefined;
}

export interface PatchOptions extends WriteOptions {
  /** Default "merge". */
  type?: keyof typeof patchTypes;
  /** Lets an apply take fields from other managers. */
  force?: boolean;
}

export interface DeleteOptions extends Pick<WriteOptions, "signal" | "timeoutMs" | "dryRun"> {
  /** Default "Background". Some kinds' own default, a Job's for one, leaves their pods behind. */
  propagationPolicy?: "Background" | "Foreground" | "Orphan" | undefined;
  gracePeriodSeconds?: number | undefined;
  preconditions?: { uid?: string; resourceVersion?: string } | undefined;
}

export interface ListOptions extends CallOptions {
  /** Default: every namespace. */
  namespace?: string | undefined;
  labelSelector?: string | LabelSelector | undefined;
  fieldSelector?: string | undefined;
  /** Objects per request. Default 500. A page that does not arrive whole is asked for again, smaller. */
  pageSize?: number | undefined;
}

/** A bookmark's object holds only a resourceVersion. */
export interface WatchEvent<T = KubeObject> {
  type: "ADDED" | "MODIFIED" | "DELETED" | "BOOKMARK";
  object: Stored<T>;
}

interface WatchOptions extends ListOptions {
  resourceVersion: string;
  /** The server ends the watch after this long. */
  timeoutSeconds?: number;
  onOpen?: () => void;
}

const patchTypes = {
  merge: "application/merge-patch+json",
  json: "application/json-patch+json",
  strategic: "application/strategic-merge-patch+json",
  apply: "application/apply-patch+yaml",
};

const typeShape = { version: "string", plural: "string" } as const;
const listShape = { "namespace?": "string", "fieldSelector?": "string" } as const;

/** What an API server says about a path that it does not know. Neither names the type. */
const unknownPath = /^(HTTP 404: 404 page not found|the server could not find the requested resource)/;

function selectors(options: ListOptions) {
  // A namespace given in place of the options would otherwise mean every namespace.
  checkArguments({ options }, { options: listShape });
  const { labelSelector: labels, fieldSelector } = options;
  return { labelSelector: typeof labels === "object" ? formatSelector(labels) : labels, fieldSelector };
}

/** Writing a cut-down object would erase what was cut. The status subresource takes nothing but the status. */
function refuseIfCutDown(body: unknown, { subresource }: WriteOptions) {
  const excess = isJsonObject(body) && subresource !== "status" ? excessOf(body) : undefined;
  if (excess) throw new LimitError(`${excess} Only part of it was read, so it can't be written back.`);
}

/** The verbs of one resource type. Every field passes through untouched. */
export class ResourceClient<T extends ObjectLike = KubeObject> {
  readonly type: ResourceType;
  readonly #client: Requester;
  readonly #whenNotServed: string;

  constructor(client: Requester, type: ResourceType, { whenNotServed }: ResourceOptions = {}) {
    checkArguments({ type }, { type: typeShape });
    this.#whenNotServed = whenNotServed ?? "Install its CRD, or check its version.";
    this.#client = client;
    this.type = type;
  }

  /** The client's limits, if it has any. */
  get clientLimits(): Limits | undefined {
    return this.#client.limits;
  }

  async get(ref: ObjectRef, options: CallOptions & { subresource?: string } = {}): Promise<Stored<T>> {
    return this.#object({ path: this.#pathOf(ref, options.subresource) }, options);
  }

  /** As `get`, but `undefined` for a 404. */
  find(ref: ObjectRef, options?: CallOptions): Promise<Stored<T> | undefined> {
    return unlessNotFound(this.get(ref, options));
  }

  async list(options?: ListOptions): Promise<Stored<T>[]> {
    const items: Stored<T>[] = [];
    const { limits } = this.#client;
    const budget = limits && new CacheBudget(limits, `The list of ${this.type.plural}`);
    const leave = budget?.join();
    try {
      for await (const page of this.pages(options)) {
        for (const item of page.items) {
          const key = String(items.length);
          const { object, bytes } = budget?.admit(budget.stored, key, item) ?? { object: item, bytes: 0 };
          budget?.stored.set(key, bytes);
          items.push(object);
        }
      }
    } finally {
      leave?.();
    }
    return items;
  }

  /** One consistent listing, a page at a time. With limits, a large page comes in several parts. */
  async *pages(options: ListOptions = {}): AsyncGenerator<{ items: Stored<T>[]; resourceVersion: string }> {
    const { namespace, signal, timeoutMs, pageSize = 500 } = options;
    const request = {
      path: collectionPath(this.type, namespace),
      query: selectors(options),
      signal,
      timeoutMs,
    };
    try {
      for await (const { items, resourceVersion } of pagesOf(this.#client, this.type, request, pageSize)) {
        yield { items: items.map((item) => this.#typed(this.#checked(item))), resourceVersion };
      }
    } catch (error) {
      throw this.#explained(error);
    }
  }

  /** One watch request. An `ERROR` event is thrown as an `ApiError`. For a lasting watch, see `WatchCache`. */
  async *watch(options: WatchOptions): AsyncGenerator<WatchEvent<T>> {
    const { namespace, resourceVersion, timeoutSeconds, signal, timeoutMs = Infinity, onOpen } = options;
    const query = {
      ...selectors(options),
      watch: true,
      // From no particular version, bookmarks would ask for a streamed list, which not every server has.
      allowWatchBookmarks: !["", "0"].includes(resourceVersion),
      resourceVersion,
      timeoutSeconds,
    };
    const path = collectionPath(this.type, namespace);
    const parse = this.#withinLimits(parseEvent);
    for await (const event of this.#client.stream({ path, query, signal, timeoutMs, onOpen, parse })) {
      const { type, object } = isJsonObject(event) ? event : {};
      if (type === "ERROR") throw new ApiError(Number(valueAt(object, "code") ?? 500), object);
      yield { type: type as WatchEvent["type"], object: this.#checked(object) };
    }
  }

  async create(object: T, options: Omit<WriteOptions, "subresource"> = {}): Promise<Stored<T>> {
    checkArguments({ object }, { object: {} });
    const namespace = object.metadata?.namespace;
    if (this.type.namespaced && !namespace) throw new InputError(`A new ${this.type.kind} needs a namespace`);
    const path = collectionPath(this.type, namespace);
    return this.#object({ method: "POST", path, body: this.#typed(object) }, options);
  }

  async replace(object: T, options: WriteOptions = {}): Promise<Stored<T>> {
    checkArguments({ object }, { object: {} });
    const path = objectPath(this.type, object.metadata ?? {}, options.subresource);
    return this.#object({ method: "PUT", path, body: this.#typed(object) }, options);
  }

  async patch(ref: ObjectRef, patch: unknown, options: PatchOptions = {}): Promise<Stored<T>> {
    const path = this.#pathOf(ref, options.subresource);
    if (!Array.isArray(patch)) checkArguments({ patch }, { patch: {} });
    return this.#object(
      {
        method: "PATCH",
        path,
        query: { force: options.force },
        body: patch,
        contentType: patchTypes[options.type ?? "merge"],
      },
      options,
    );
  }

  /**
   * Reads the object, calls `edit`, and writes the result if it differs. `edit` may change its argument or return
   * a new object. After a conflict it is called again with the newer object.
   */
  async update(
    ref: ObjectRef,
    edit: (object: Stored<T>) => unknown,
    options: WriteOptions = {},
  ): Promise<Stored<T>> {
    checkArguments({ edit }, { edit: "function" });
    const attempt = async () => {
      const stored = await this.get(ref, { signal: options.signal, timeoutMs: options.timeoutMs });
      refuseIfCutDown(stored, options);
      const next = await edited(stored, edit);
      return jsonEqual(next, stored) ? stored : this.replace(next, options);
    };
    return retryOnConflict(attempt, { signal: options.signal });
  }

  /** Resolves once the server accepts; finalizers may keep the object for longer. */
  async delete(ref: ObjectRef, options: DeleteOptions = {}): Promise<void> {
    await this.#delete({ path: this.#pathOf(ref), maxBytes: this.clientLimits?.maxObjectBytes }, options);
  }

  async deleteCollection(options: DeleteOptions & ListOptions = {}): Promise<void> {
    await this.#delete(
      { path: collectionPath(this.type, options.namespace), query: selectors(options) },
      options,
    );
  }

  #delete(request: Request, options: DeleteOptions) {
    const {
      propagationPolicy = "Background",
      gracePeriodSeconds,
      preconditions,
      signal,
      timeoutMs,
    } = options;
    const body = {
      propagationPolicy,
      gracePeriodSeconds,
      preconditions,
      dryRun: options.dryRun ? ["All"] : undefined,
    };
    return this.#client
      .text({ ...request, method: "DELETE", body, signal, timeoutMs })
      .catch((error: unknown) => {
        throw this.#explained(error);
      });
  }

  #pathOf(ref: ObjectRef, subresource?: string): string {
    checkArguments({ ref }, { ref: { "name?": "string" } });
    if (!("name" in ref)) throw new InputError(`The argument "ref" needs the name of a ${this.type.kind}`);
    return objectPath(this.type, ref, subresource);
  }

  #explained(error: unknown): unknown {
    if (!(error instanceof ApiError && unknownPath.test(error.message))) return error;
    const kind = `${this.type.kind} (${apiVersionOf(this.type)})`;
    const message = `${this.#client.server} does not serve the kind ${kind}. ${this.#whenNotServed}`;
    return new ApiError(error.code, { message, reason: error.reason, details: error.details });
  }

  async #object(request: Request, options: WriteOptions): Promise<Stored<T>> {
    const { signal, timeoutMs, dryRun, fieldManager, fieldValidation, onWarning } = options;
    const { method, path, body, contentType } = request;
    const query = { dryRun: dryRun ? "All" : undefined, fieldManager, fieldValidation, ...request.query };
    const maxBytes = this.clientLimits?.maxObjectBytes;
    const parse = this.#withinLimits(parseObject);
    refuseIfCutDown(body, options);
    const message = { method, path, query, body, contentType, signal, timeoutMs, maxBytes, parse, onWarning };
    try {
      return this.#checked(await this.#client.request(message));
    } catch (error) {
      // There the same answer may mean that only the subresource is missing.
      throw options.subresource ? error : this.#explained(error);
    }
  }

  #withinLimits(parse: (text: string, limits: Limits) => unknown): Request["parse"] {
    const { limits } = this.#client;
    return limits && ((text) => parse(text, limits));
  }

  /** Built-in kinds leave these two fields out of list items. */
  #typed<Item extends ObjectLike>(object: Item): Item {
    if (object.apiVersion && object.kind) return object;
    const { apiVersion, kind, ...rest } = object;
    return {
      apiVersion: apiVersion ?? apiVersionOf(this.type),
      kind: kind ?? this.type.kind,
      ...rest,
    } as Item;
  }

  #checked(answer: unknown): Stored<T> {
    if (!valueAt(answer, "metadata")) throw notAnApiServer(this.#client.server, "an object");
    return answer as Stored<T>;
  }
}

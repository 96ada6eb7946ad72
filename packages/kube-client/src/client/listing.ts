import { parsePage } from "../limits/bounded-json.js";
import type { Request, Requester } from "../transport/request.js";
import { IncompleteAnswerError, LimitError, notAnApiServer } from "../errors/errors.js";
import { heapSizeOf } from "../limits/heap-size.js";
import { valueAt } from "../json/json.js";
import { formatBytes, formatCount } from "../limits/limits.js";
import type { ResourceType } from "../objects/objects.js";

interface Page {
  items: unknown[];
  resourceVersion: string;
}

/** With limits, a page is handed over in parts of about this much memory, so that all of it is never parsed at once. */
const partBytes = 16 * 2 ** 20;

const isIterable = (value: unknown): value is Iterable<unknown> =>
  typeof value === "object" && value !== null && Symbol.iterator in value;

/** Follows one list from page to page. */
export class Listing {
  readonly #client: Requester;
  readonly #type: ResourceType;
  readonly #request: Request;
  #pageSize: number;
  #objects = 0;
  #bytes = 0;
  #shortPages = 0;

  constructor(client: Requester, type: ResourceType, request: Request, pageSize: number) {
    this.#client = client;
    this.#type = type;
    this.#request = request;
    this.#pageSize = pageSize;
  }

  async *pages(): AsyncGenerator<Page> {
    let next: string | undefined;
    do {
      const page = await this.#read(next);
      const metadata = valueAt(page, "metadata") as
        { resourceVersion?: string; continue?: string } | undefined;
      const objectsBefore = this.#objects;
      for (const items of this.#partsOf(this.#itemsOf(page))) {
        this.#objects += items.length;
        this.#checkLimits();
        yield { items, resourceVersion: metadata?.resourceVersion ?? "" };
      }
      if (this.#objects - objectsBefore < Math.max(1, this.#pageSize)) this.#shortPages++;
      next = metadata?.continue;
    } while (next);
  }

  async #read(next: string | undefined): Promise<unknown> {
    const { limits } = this.#client;
    const query = { ...this.#request.query, limit: this.#pageSize, continue: next };
    const parse =
      limits &&
      ((text: string) => {
        this.#bytes += text.length;
        return parsePage(text, limits);
      });
    // The larger limit is a last resort, for a server that ignores the page size.
    const maxBytes = this.#pageSize > 1 ? limits?.maxObjectBytes : undefined;
    try {
      return await this.#client.request({ ...this.#request, query, maxBytes, parse });
    } catch (error) {
      const mayBeTooLarge = error instanceof IncompleteAnswerError || error instanceof LimitError;
      if (!mayBeTooLarge || this.#pageSize <= 1) throw error;
      this.#pageSize = Math.ceil(this.#pageSize / 5);
      return this.#read(next);
    }
  }

  #itemsOf(page: unknown): Iterable<unknown> {
    const items = valueAt(page, "items");
    if (isIterable(items)) return items;
    // Go writes an empty list as null, or leaves it out.
    if (items === null || (!items && valueAt(page, "kind") === `${this.#type.kind}List`)) return [];
    throw notAnApiServer(this.#client.server, "a list");
  }

  *#partsOf(items: Iterable<unknown>): Generator<unknown[]> {
    if (Array.isArray(items)) {
      yield items;
      return;
    }
    let part: unknown[] = [];
    let bytes = 0;
    try {
      for (const item of items) {
        if (bytes >= partBytes) {
          yield part;
          [part, bytes] = [[], 0];
        }
        part.push(item);
        bytes += heapSizeOf(item);
      }
    } catch (error) {
      throw error instanceof SyntaxError ? notAnApiServer(this.#client.server, "JSON") : error;
    }
    yield part;
  }

  #checkLimits() {
    const { limits, server } = this.#client;
    if (!limits) return;
    const past = (limit: string) =>
      new LimitError(`The list of ${this.#type.plural} from ${server} passes the limit of ${limit}`);
    if (this.#objects > limits.maxObjects) throw past(`${formatCount(limits.maxObjects)} objects`);
    if (this.#bytes > limits.maxListBytes) throw past(formatBytes(limits.maxListBytes));
    if (this.#shortPages > limits.maxShortPages) {
      throw past(`${formatCount(limits.maxShortPages)} pages that are not full`);
    }
  }
}

import { parsePage } from "../limits/bounded-json.js";
import type { Request, Requester } from "../transport/request.js";
import { IncompleteAnswerError, LimitError, notAnApiServer } from "../errors/errors.js";
import { heapSizeOf } from "../limits/heap-size.js";
import { valueAt } from "../json/json.js";
import { formatBytes, formatCount, type Limits } from "../limits/limits.js";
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
export async function* pagesOf(
  client: Requester,
  type: ResourceType,
  request: Request,
  pageSize: number,
): AsyncGenerator<Page> {
  const { limits, server } = client;
  const seen = { objects: 0, bytes: 0, shortPages: 0 };

  async function read(next: string | undefined): Promise<unknown> {
    const query = { ...request.query, limit: pageSize, continue: next };
    const parse =
      limits &&
      ((text: string) => {
        seen.bytes += text.length;
        return parsePage(text, limits);
      });
    // The larger limit is a last resort, for a server that ignores the page size.
    const maxBytes = pageSize > 1 ? limits?.maxObjectBytes : undefined;
    try {
      return await client.request({ ...request, query, maxBytes, parse });
    } catch (error) {
      const mayBeTooLarge = error instanceof IncompleteAnswerError || error instanceof LimitError;
      if (!mayBeTooLarge || pageSize <= 1) throw error;
      pageSize = Math.ceil(pageSize / 5);
      return read(next);
    }
  }

  function checkLimits({ maxObjects, maxListBytes, maxShortPages }: Limits) {
    const past = (limit: string) =>
      new LimitError(`The list of ${type.plural} from ${server} passes the limit of ${limit}`);
    if (seen.objects > maxObjects) throw past(`${formatCount(maxObjects)} objects`);
    if (seen.bytes > maxListBytes) throw past(formatBytes(maxListBytes));
    if (seen.shortPages > maxShortPages) throw past(`${formatCount(maxShortPages)} pages that are not full`);
  }

  let next: string | undefined;
  do {
    const page = await read(next);
    const metadata = valueAt(page, "metadata") as { resourceVersion?: string; continue?: string } | undefined;
    const objectsBefore = seen.objects;
    for (const items of partsOf(itemsIn(page, type, server), server)) {
      seen.objects += items.length;
      if (limits) checkLimits(limits);
      yield { items, resourceVersion: metadata?.resourceVersion ?? "" };
    }
    if (seen.objects - objectsBefore < Math.max(1, pageSize)) seen.shortPages++;
    next = metadata?.continue;
  } while (next);
}

function itemsIn(page: unknown, { kind }: ResourceType, server: string): Iterable<unknown> {
  const items = valueAt(page, "items");
  if (isIterable(items)) return items;
  // Go writes an empty list as null, or leaves it out.
  if (items === null || (!items && valueAt(page, "kind") === `${kind}List`)) return [];
  throw notAnApiServer(server, "a list");
}

function* partsOf(items: Iterable<unknown>, server: string): Generator<unknown[]> {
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
    throw error instanceof SyntaxError ? notAnApiServer(server, "JSON") : error;
  }
  yield part;
}

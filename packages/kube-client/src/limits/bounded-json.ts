/** Parses what a server sent within limits. Malformed text throws a `SyntaxError`. */
import { LimitError } from "../errors/errors.js";
import { withExcess } from "./excess.js";
import { fieldsAt, itemsOf, spanOf, type Span } from "../json/json-scan.js";
import { parseJson, type JsonObject } from "../json/json.js";
import { formatCount, type Limits } from "./limits.js";

/** In the order in which they are kept, if they don't all fit. */
const metadataFields = [
  "name",
  "namespace",
  "uid",
  "resourceVersion",
  "generation",
  "creationTimestamp",
  "deletionTimestamp",
  "deletionGracePeriodSeconds",
  "generateName",
  "selfLink",
  "finalizers",
  "ownerReferences",
  "annotations",
  "labels",
];

/** Text of this length takes little time and memory to parse, whatever it holds. */
const shortText = 64 * 1024;

const parseSpan = (text: string, { start, end }: Span) => parseJson(text.slice(start, end));

function isWithinDepth(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  if (depth === 0) return false;
  if (Array.isArray(value)) return value.every((item) => isWithinDepth(item, depth - 1));
  for (const key in value) if (!isWithinDepth((value as JsonObject)[key], depth - 1)) return false;
  return true;
}

/** The usual case, in which walking the result costs less than scanning the text. Otherwise `undefined`. */
function parseIfSmall(text: string, maxDepth: number, maxValues: number): unknown {
  // Each value takes at least two characters.
  if (text.length > Math.min(shortText, 2 * maxValues)) return undefined;
  const value = parseJson(text);
  return isWithinDepth(value, maxDepth) ? value : undefined;
}

/** The end of a sentence about the limit that is passed, if one is. */
function excessIn({ depth, values }: Span, maxDepth: number, maxValues: number): string | undefined {
  if (depth > maxDepth) return `is nested deeper than the limit of ${formatCount(maxDepth)} levels`;
  return values > maxValues ? `holds more than the limit of ${formatCount(maxValues)} values` : undefined;
}

/** Parses the named fields in turn, and leaves out each that would pass a limit. */
function parseFields(
  text: string,
  spans: Map<string, Span>,
  names: string[],
  { maxDepth, maxObjectValues }: Limits,
): JsonObject {
  const fields: JsonObject = {};
  let room = maxObjectValues;
  for (const name of names) {
    const span = spans.get(name);
    if (!span || excessIn(span, maxDepth - 1, room)) continue;
    room -= span.values;
    fields[name] = parseSpan(text, span);
  }
  return fields;
}

function objectAt(text: string, span: Span, limits: Limits): unknown {
  const excess = excessIn(span, limits.maxDepth, limits.maxObjectValues);
  if (!excess) return parseSpan(text, span);
  const spans = fieldsAt(text, span.start, ["apiVersion", "kind", "metadata", "status"]);
  const object = parseFields(text, spans, ["apiVersion", "kind", "status"], limits);
  const metadata = spans.get("metadata");
  if (metadata) {
    object.metadata = parseFields(
      text,
      fieldsAt(text, metadata.start, metadataFields),
      metadataFields,
      limits,
    );
  }
  return withExcess(object, `The object ${excess}.`);
}

/** One object, cut down if it is past a limit. */
export function parseObject(text: string, limits: Limits): unknown {
  return parseIfSmall(text, limits.maxDepth, limits.maxObjectValues) ?? objectAt(text, spanOf(text), limits);
}

/** A watch's line, with its object cut down if that is past a limit. */
export function parseEvent(text: string, limits: Limits): unknown {
  const small = parseIfSmall(text, limits.maxDepth + 1, limits.maxObjectValues);
  if (small !== undefined) return small;
  const spans = fieldsAt(text, 0, ["type", "object"]);
  const object = spans.get("object");
  return { ...parseFields(text, spans, ["type"], limits), object: object && objectAt(text, object, limits) };
}

function* objectsIn(text: string, list: Span, limits: Limits) {
  for (const item of itemsOf(text, list)) yield objectAt(text, item, limits);
}

/** A list's page. If its `items` are too much to parse at once, they are an iterable that parses each in turn. */
export function parsePage(text: string, limits: Limits): unknown {
  const spans = fieldsAt(text, 0, ["kind", "metadata", "items"]);
  const page = parseFields(text, spans, ["kind", "metadata"], limits);
  const items = spans.get("items");
  if (spans.has("metadata") && !("metadata" in page)) throw new SyntaxError("Not a list's metadata");
  if (!items) return page;
  if (!excessIn(items, limits.maxDepth + 1, limits.maxObjectValues)) page.items = parseSpan(text, items);
  else page.items = text[items.start] === "[" ? objectsIn(text, items, limits) : {};
  return page;
}

/** A slice would keep all of the text in memory, so this makes a copy. */
const clipped = (text: string) => Buffer.from(text.slice(0, 4096)).toString();

/** A Status, or else the text. Callers keep errors, so of a long one only the reason and a short message remain. */
export function parseRefusal(text: string, limits: Limits): unknown {
  try {
    const small = parseIfSmall(text, limits.maxDepth, limits.maxObjectValues);
    if (small !== undefined) return small;
    const strings = [...fieldsAt(text, 0, ["reason", "message"])].filter(
      ([, { start }]) => text[start] === '"',
    );
    if (strings.length === 0) return clipped(text);
    return Object.fromEntries(
      strings.map(([name, span]) => [name, clipped(parseSpan(text, span) as string)]),
    );
  } catch {
    return clipped(text);
  }
}

/** JSON of any shape. Nothing can be cut from it, so past a limit it throws a `LimitError`. */
export function parseAnswer(text: string, { maxDepth, maxReplyValues }: Limits, server: string): unknown {
  const small = parseIfSmall(text, maxDepth, maxReplyValues);
  if (small !== undefined) return small;
  const excess = excessIn(spanOf(text), maxDepth, maxReplyValues);
  if (excess) throw new LimitError(`The answer of ${server} ${excess}`);
  return parseJson(text);
}

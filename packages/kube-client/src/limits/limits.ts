/** How much one server may make a client read and hold. */
export interface Limits {
  /** Levels of maps and lists. A deeper object is cut down: see `excessOf`. */
  readonly maxDepth: number;
  /** Maps, lists and scalars in one object. A larger object is cut down. */
  readonly maxObjectValues: number;
  /** A watch's line, a refusal, or a reply that holds one object. A longer page is asked for again, smaller. */
  readonly maxObjectBytes: number;
  /** Any other reply, and a page that can be made no smaller. Replies are measured unpacked. */
  readonly maxReplyBytes: number;
  /** Values in an answer of `request` or a line of `stream`. */
  readonly maxReplyValues: number;
  /** All of a client's unfinished replies and lines together. The largest one fails. */
  readonly maxBufferedBytes: number;
  /** Objects in one list or cache. */
  readonly maxObjects: number;
  /** Pages of one list that promise more, yet hold fewer objects than were asked for. */
  readonly maxShortPages: number;
  /** The text of all the pages of one list. */
  readonly maxListBytes: number;
  /** Estimated memory of all of a client's running caches, after `trim`, and unfinished `list` calls together. */
  readonly maxCacheBytes: number;
}

const mebibyte = 2 ** 20;

export const defaultLimits: Limits = Object.freeze({
  maxDepth: 256,
  maxObjectValues: 200_000,
  maxObjectBytes: 16 * mebibyte,
  maxReplyBytes: 64 * mebibyte,
  maxReplyValues: 1_000_000,
  maxBufferedBytes: 96 * mebibyte,
  maxObjects: 200_000,
  maxShortPages: 1000,
  maxListBytes: 2048 * mebibyte,
  maxCacheBytes: 256 * mebibyte,
});

export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function formatBytes(bytes: number): string {
  if (bytes % mebibyte === 0) return `${formatCount(bytes / mebibyte)} MiB`;
  return bytes % 1024 === 0 ? `${formatCount(bytes / 1024)} KiB` : `${formatCount(bytes)} bytes`;
}

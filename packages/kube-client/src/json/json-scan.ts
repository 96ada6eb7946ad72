/** Finds and measures values in JSON text without building them. It checks little: only what is parsed is validated. */

export interface Span {
  start: number;
  end: number;
  /** Levels of maps and lists. A scalar has none. */
  depth: number;
  /** Maps, lists and scalars, itself included. */
  values: number;
}

const quote = 0x22;
const comma = 0x2c;
const backslash = 0x5c;
const space = 0x20;
const opens = (code: number) => code === 0x5b || code === 0x7b;
const closes = (code: number) => code === 0x5d || code === 0x7d;

const malformed = () => new SyntaxError("Malformed JSON");

function skipSpace(text: string, index: number): number {
  while (text.charCodeAt(index) <= space) index++;
  return index;
}

/** The index after the string that opens at `start`. */
export function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let before = end - 1;
    while (text.charCodeAt(before) === backslash) before--;
    if ((end - before) % 2 === 1) return end + 1;
  }
  throw malformed();
}

/** The value that begins at `from`, or after white space there. */
function spanAt(text: string, from: number): Span {
  const start = skipSpace(text, from);
  let depth = 0;
  let level = 0;
  let values = 1;
  let previous = 0;
  let index = start;
  for (; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code <= space) continue;
    if (code === quote) index = endOfString(text, index) - 1;
    else if (opens(code)) {
      values++;
      if (++level > depth) depth = level;
    } else if (code === comma) {
      if (level === 0) break;
      values++;
    } else if (closes(code)) {
      if (level === 0) break;
      if (opens(previous)) values--;
      if (--level === 0) return { start, end: index + 1, depth, values };
    }
    previous = code;
  }
  if (level > 0 || index === start) throw malformed();
  return { start, end: index, depth, values };
}

/** The one value that is the whole text. */
export function spanOf(text: string): Span {
  const span = spanAt(text, 0);
  if (skipSpace(text, span.end) < text.length) throw malformed();
  return span;
}

/** The items of a list. */
export function* itemsOf(text: string, list: Span): Generator<Span> {
  if (list.values === 1) return;
  for (let index = list.start + 1; index < list.end;) {
    const item = spanAt(text, index);
    yield item;
    index = skipSpace(text, item.end) + 1;
  }
}

/** Those fields of the map at `from` that have one of these names. Any other value has none. */
export function fieldsAt(text: string, from: number, names: readonly string[]): Map<string, Span> {
  const fields = new Map<string, Span>();
  let index = skipSpace(text, from);
  if (text[index] !== "{" || text[skipSpace(text, index + 1)] === "}") return fields;
  do {
    const nameStart = skipSpace(text, index + 1);
    const nameEnd = endOfString(text, nameStart);
    const colon = skipSpace(text, nameEnd);
    if (text[nameStart] !== '"' || text[colon] !== ":") throw malformed();
    const name = text.slice(nameStart + 1, nameEnd - 1);
    const value = spanAt(text, colon + 1);
    if (names.includes(name)) fields.set(name, value);
    index = skipSpace(text, value.end);
  } while (text[index] === ",");
  if (text[index] !== "}") throw malformed();
  return fields;
}

/**
 * JSON with `bigint`. Nothing here recurses, so no depth overflows the stack. lossless-json overflows it in both
 * directions, and takes about five times as long to parse a list: see the benchmark's scenario `plumbing`.
 */
import { randomUUID } from "node:crypto";
import { endOfString } from "./json-scan.js";

type Container = Record<string, unknown>;

const isContainer = (value: unknown): value is Container => typeof value === "object" && value !== null;

/** No Kubernetes number is nearly so long, and making a `bigint` of millions of digits takes seconds. */
const longInteger = /^-?[1-9]\d{15,999}$/;

/** Turns each integer beyond 2^53 into a string that starts with `mark`. */
function quoteLongIntegers(text: string, mark: string): string {
  const token = /"|[-\d][-+.\deE]{15,}(?!\s*:)/g;
  let [quoted, copied] = ["", 0];
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [found] = match;
    if (found === '"') token.lastIndex = endOfString(text, match.index);
    else if (longInteger.test(found) && !Number.isSafeInteger(Number(found))) {
      quoted += `${text.slice(copied, match.index)}"${mark}${found}"`;
      copied = token.lastIndex;
    }
  }
  return quoted + text.slice(copied);
}

export function parseExactly(text: string): unknown {
  const mark = randomUUID();
  const root: Container = { value: JSON.parse(quoteLongIntegers(text, mark)) };
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    for (const key of Object.keys(node)) {
      const value = node[key];
      if (isContainer(value)) pending.push(value);
      else if (typeof value === "string" && value.startsWith(mark))
        node[key] = BigInt(value.slice(mark.length));
    }
  }
  return root.value;
}

interface OpenContainer {
  node: Container;
  isList: boolean;
  keys: Iterator<string | number, undefined>;
  isEmpty: boolean;
}

function jsonOf(value: unknown): unknown {
  if (value instanceof Number || value instanceof String || value instanceof Boolean) return value.valueOf();
  return isContainer(value) && typeof value.toJSON === "function" ? (value.toJSON as () => unknown)() : value;
}

const isOmitted = (value: unknown) => ["undefined", "function", "symbol"].includes(typeof value);

export function stringifyExactly(root: unknown, indent = 0): string {
  const step = " ".repeat(Math.max(0, Math.min(10, indent)));
  const open: OpenContainer[] = [];
  const ancestors = new Set<Container>();
  const lineBreak = () => step && `\n${step.repeat(open.length)}`;
  const begin = (value: unknown): string => {
    if (typeof value === "bigint") return String(value);
    if (!isContainer(value)) return isOmitted(value) ? "null" : JSON.stringify(value);
    if (ancestors.has(value)) throw new TypeError("A circular structure can't be written as JSON");
    ancestors.add(value);
    const isList = Array.isArray(value);
    open.push({
      node: value,
      isList,
      keys: isList ? value.keys() : Object.keys(value).values(),
      isEmpty: true,
    });
    return isList ? "[" : "{";
  };

  let text = begin(jsonOf(root));
  for (let top = open.at(-1); top; top = open.at(-1)) {
    const key = top.keys.next().value;
    if (key === undefined) {
      open.pop();
      ancestors.delete(top.node);
      text += (top.isEmpty ? "" : lineBreak()) + (top.isList ? "]" : "}");
      continue;
    }
    const value = jsonOf(top.node[key]);
    if (!top.isList && isOmitted(value)) continue;
    text += (top.isEmpty ? "" : ",") + lineBreak();
    if (!top.isList) text += JSON.stringify(key) + (step ? ": " : ":");
    top.isEmpty = false;
    text += begin(value);
  }
  return text;
}

import { entryIn } from "../../api/memoize.js";
import { loadRe2 } from "./libraries.js";
import type { Meter } from "./meter.js";

type Pattern = ReturnType<typeof compile>;

const longest = 256;
const compile = (text: string) => loadRe2().RE2JS.compile(text);
const paidFor = new WeakMap<Meter, Map<string, Pattern>>();

/** RE2 folds a range one character at a time, and a range beyond ASCII can have a hundred thousand. */
const foldsWideRange = (text: string) => /\(\?[a-zA-Z]*i/.test(text) && /-(\\x\{|[^ -~])/.test(text);

/** An evaluation pays once for compiling each of its patterns. */
export function patternOf(text: string, meter: Meter): Pattern {
  const known = entryIn(paidFor, meter, () => new Map<string, Pattern>());
  return entryIn(known, text, () => {
    if (text.length > longest) throw new Error(`A pattern may have ${longest} characters at most`);
    if (foldsWideRange(text)) throw new Error("A pattern that ignores case may have only ranges of ASCII");
    meter.charge(1000 + 400 * text.length);
    const pattern = compile(text);
    meter.charge(20 * pattern.programSize());
    return pattern;
  });
}

export function matches(text: string, patternText: string, meter: Meter): boolean {
  const pattern = patternOf(patternText, meter);
  meter.charge(pattern.programSize() * (1 + text.length / 2));
  return pattern.test(text);
}

import { parseJson } from "../json/json.js";
import { maxDepth, tooDeep } from "./limits.js";

/** JSON objects one after another, as jq prints them. `undefined` for any other text. */
export function parseJsonStream(text: string): unknown[] | undefined {
  if (!/^\s*\{/.test(text)) return undefined;
  const ends: number[] = [];
  for (let index = 0, depth = 0, inString = false; index < text.length; index++) {
    const mark = text[index];
    if (inString) {
      if (mark === "\\") index++;
      inString = mark !== '"';
    } else if (mark === '"') inString = true;
    else if ((mark === "{" || mark === "[") && ++depth > maxDepth) throw tooDeep(index);
    else if ((mark === "}" || mark === "]") && --depth === 0) ends.push(index + 1);
  }
  if (text.slice(ends.at(-1)).trim()) return undefined;
  try {
    return ends.map((end, index) => parseJson(text.slice(ends[index - 1], end)));
  } catch {
    return undefined;
  }
}

// Puts a cluster's variables into a PromQL query, so that no value can change what the query asks.
import { RenderError } from "../api/failure.js";
import { fillText, type Values } from "../render/variables.js";

/** A string or a comment that is still open at the end of the text is the group. */
const token =
  /("(?:[^"\\]|\\.)*\\?$|'(?:[^'\\]|\\.)*\\?$|`[^`]*$|#[^\r\n]*$)|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|#[^\r\n]*|[=!]~|\w+|\S/gs;

const asPattern = (value: string) => value.replace(/[\\.+*?()|[\]{}^$-]/g, "\\$&");
/** By the index of an argument of `label_replace`. */
const replacing: Partial<Record<number, (value: string) => string>> = {
  2: (value) => value.replaceAll("$", "$$$$"),
  4: asPattern,
};

/** What is open at the end of the text, and how a string there is read once its quotes are off. */
function placeAfter(text: string) {
  const brackets: { after: string; argument: number }[] = [];
  let previous = "";
  for (const [word, open] of text.matchAll(token)) {
    const inner = brackets.at(-1);
    if (open) {
      const asArgument = inner?.after === "label_replace" ? replacing[inner.argument] : undefined;
      return { open, escape: previous.endsWith("~") ? asPattern : asArgument };
    }
    if ("({[".includes(word)) brackets.push({ after: previous, argument: 0 });
    else if (")}]".includes(word)) brackets.pop();
    else if (word === "," && inner) inner.argument++;
    if (!word.startsWith("#")) previous = word;
  }
  return { open: "" };
}

function escapeAfter(text: string, name: string, value: string): string {
  const refusal = (why: string) => new RenderError("NotRendered", `\${fedkit.${name}} ${why}`);
  const { open, escape = String } = placeAfter(text);
  const [mark] = open;
  if (mark === "#") return value.replace(/[\r\n]/g, " ");
  if (mark === undefined) {
    if (/^([\w.:]+|-?[\d.]+(e[-+]?\d+)?)$/i.test(value)) return value;
    throw refusal("is outside a string, so its value must be a number, a duration or a name");
  }
  if (mark === "`") {
    if (value.includes("`")) throw refusal("has a backtick in its value, so it needs other quotes");
    return escape(value);
  }
  if (open.replaceAll("\\\\", "").endsWith("\\")) throw refusal("can't follow a backslash");
  return escape(value)
    .replace(mark === '"' ? /[\\"]/g : /[\\']/g, "\\$&")
    .replace(/\p{Cc}/gu, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Throws a `RenderError`. */
export const fillQuery = (query: string, values: Values) =>
  fillText(query, values, (value, name, offset) => escapeAfter(query.slice(0, offset), name, value));

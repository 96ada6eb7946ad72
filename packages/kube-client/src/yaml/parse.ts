import { checkArguments } from "@fedkit/wait-utils/arguments";
import { Composer, Lexer, Parser, isMap, isNode, isScalar, parseDocument, type CST } from "yaml";
import { InputError } from "../errors/errors.js";
import { parseJsonStream } from "./json-stream.js";
import { Flaw, maxDepth, tooDeep } from "./limits.js";
import { scalarTags } from "./scalars.js";
import { ValueBuilder } from "./values.js";

export interface YamlOptions {
  /** What the text is, for messages. */
  what?: string;
  /** "text" keeps names such as `no` and `123` as they are written. Default "kubectl". */
  scalars?: "kubectl" | "text";
  /** kubectl lets the last of two equal keys win, and charts rely on that. Default "refuse". */
  duplicateKeys?: "refuse" | "lastWins";
}

/** Slips that the parser's own words would not point to. */
const slips: [pattern: RegExp, advice: string][] = [
  [/^```/m, "Remove its Markdown code fence."],
  [/(:|^[ -]*)\u00a0/m, "Replace its no-break spaces with plain ones."],
];

/** The library takes a bare CR for text, so a file that starts with a comment would read as empty. */
const withLineFeeds = (text: string) => text.replace(/\r(?!\n)/g, "\n");

function placeOf(text: string, offset: number): { line: number; column: number } {
  const lines = text.slice(0, offset).split("\n");
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}

/** Stops at the first token that is too deep, before the composer's recursion meets it. */
function* tokensOf(text: string): Generator<CST.Token> {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > maxDepth + 2) throw tooDeep(parser.offset);
  }
  yield* parser.end();
}

function parseDocuments(
  text: string,
  { scalars = "kubectl", duplicateKeys = "refuse" }: YamlOptions,
): unknown[] {
  const composer = new Composer({
    schema: "failsafe",
    customTags: scalarTags[scalars],
    uniqueKeys: false,
    resolveKnownTags: false,
  });
  const builder = new ValueBuilder(duplicateKeys === "refuse");
  const values: unknown[] = [];
  for (const { errors, contents } of composer.compose(tokensOf(text), true)) {
    const [error] = errors;
    if (error) throw new Flaw(error.code.toLowerCase().replace(/_/g, " "), error.pos[0]);
    values.push(builder.build(contents));
  }
  return values.filter((value) => value !== null);
}

/**
 * The non-empty documents of a YAML or JSON text, read as kubectl reads them: `0644` is octal, `no` is false and `<<`
 * merges. Integers beyond 2^53 are `bigint`. Errors give the place and never quote the text.
 */
export function parseYaml(source: string, options: YamlOptions = {}): unknown[] {
  checkArguments({ source }, { source: "string" });
  const text = withLineFeeds(source);
  try {
    return (options.duplicateKeys === "lastWins" && parseJsonStream(text)) || parseDocuments(text, options);
  } catch (flaw) {
    if (!(flaw instanceof Flaw)) throw flaw;
    const { line, column } = placeOf(text, flaw.offset);
    const advice = slips.find(([pattern]) => pattern.test(text))?.[1] ?? "Correct it there.";
    throw new InputError(
      `${options.what ?? "The input"} is not valid YAML: ${flaw.message} at line ${line}, column ${column}. ${advice}`,
    );
  }
}

/** The line of a key or list item in a one-document text, or of the nearest one above it that exists. */
export function lineInYaml(source: string, path: readonly PropertyKey[]): number {
  const text = withLineFeeds(source);
  const document = parseDocument(text);
  for (let length = path.length; length > 0; length--) {
    const parent: unknown = document.getIn(path.slice(0, length - 1), true);
    const node: unknown = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === path[length - 1])?.key
      : document.getIn(path.slice(0, length), true);
    if (isNode(node) && node.range) return placeOf(text, node.range[0]).line;
  }
  return 1;
}

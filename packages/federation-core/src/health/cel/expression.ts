import { InputError, isJsonObject, messageOf } from "@fedkit/kube-client/offline";
import type { ASTNode, Environment } from "@marcbachmann/cel-js";
import { loadCel } from "./libraries.js";
import { Meter, tooCostly } from "./meter.js";
import { growthOf, linearMatch, meteredSource, meterMacro } from "./metered-source.js";
import { matches, patternOf } from "./patterns.js";

/** An object's top-level fields, from `variablesOf`. */
type Variables = Record<string, unknown>;

/** Gives an `Error` if the expression throws, costs too much, or is not a bool. */
type Expression = (variables: Variables) => boolean | Error;

/** It is at `offset` in the expression. */
class Mistake extends Error {
  constructor(
    readonly offset: number,
    cause: unknown,
  ) {
    super(summaryOf(cause));
  }
}

/** The library's messages go on to quote the source. */
const summaryOf = (error: unknown) =>
  error instanceof Error && "summary" in error ? String(error.summary) : messageOf(error);

/** That of the check or the evaluation that is going on. Both are synchronous. */
let meter = new Meter();
let environment: Environment | undefined;

function metered({ args: [place, part] }: { args: [ASTNode, ASTNode] }) {
  const growth = growthOf(part);
  return {
    async: false,
    typeCheck(checker: { check(node: ASTNode, context: unknown): unknown }, _: unknown, context: unknown) {
      try {
        const pattern =
          part.op === "call" && part.args[0] === linearMatch ? literalIn(part.args[1][1]) : undefined;
        if (typeof pattern === "string") patternOf(pattern, meter);
        return checker.check(part, context);
      } catch (error) {
        throw error instanceof Mistake ? error : new Mistake(Number(place.args), error);
      }
    },
    evaluate: (evaluator: { run(node: ASTNode, context: unknown): unknown }, _: unknown, context: unknown) =>
      meter.measure(growth, () => evaluator.run(part, context)),
  };
}

function literalIn(wrapped: ASTNode | undefined): unknown {
  const part = wrapped?.op === "call" ? wrapped.args[1][1] : undefined;
  return part?.op === "value" ? part.args : undefined;
}

function checked(source: string) {
  const cel = loadCel();
  environment ??= new cel.Environment({
    unlistedVariablesAreDyn: true,
    enableOptionalTypes: true,
    homogeneousAggregateLiterals: false,
  })
    .registerFunction(`${meterMacro}(ast, ast): dyn`, metered)
    .registerFunction(`${linearMatch}(string, string): bool`, (text: string, pattern: string) =>
      matches(text, pattern, meter),
    );
  let ast: ASTNode;
  try {
    ({ ast } = environment.parse(source));
  } catch (error) {
    throw new Mistake(error instanceof cel.ParseError ? (error.range?.start ?? source.length) : 0, error);
  }
  const program = environment.parse(meteredSource(ast, source));
  meter = new Meter();
  const { error, type = "" } = program.check();
  if (error) throw error;
  if (!/^(bool|dyn)/.test(type)) throw new Error(`It gives a value of the type ${type}, and not a bool`);
  return program;
}

function positionIn(source: string, offset: number): string {
  const lines = source.slice(0, offset).split("\n");
  return `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}

/** Throws an `InputError` that gives the line and column of the mistake. `name` is the expression's. */
export function compileExpression(source: string, name: string): Expression {
  let program: (variables: Variables) => unknown;
  try {
    program = checked(source);
  } catch (cause) {
    const position = positionIn(source, cause instanceof Mistake ? cause.offset : 0);
    const mistake = summaryOf(cause).replace(linearMatch, "matches");
    throw new InputError(`${name} does not compile at ${position}: ${mistake}`, { cause });
  }
  return (variables) => {
    meter = new Meter();
    try {
      const result = program(variables);
      // `costly || true` is true in CEL, but would be so only by luck.
      if (meter.isExhausted) return tooCostly;
      return typeof result === "boolean" ? result : new Error("It does not give a bool");
    } catch (error) {
      return meter.isExhausted ? tooCostly : new Error(summaryOf(error).replace(linearMatch, "matches"));
    }
  };
}

/** CEL's integers are bigints. A `Map` keeps a key such as `constructor` from confusing the library. */
function toCel(value: unknown): unknown {
  if (typeof value === "number" && Number.isSafeInteger(value)) return BigInt(value);
  if (Array.isArray(value)) return value.map(toCel);
  return isJsonObject(value) ? new Map(celEntriesOf(value)) : value;
}

const celEntriesOf = (object: object) =>
  Object.entries(object).map(([key, value]): [string, unknown] => [key, toCel(value)]);

export const variablesOf = (object: object): Variables => Object.fromEntries(celEntriesOf(object));

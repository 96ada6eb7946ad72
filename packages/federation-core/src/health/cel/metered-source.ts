// The library has no limit on cost. So an expression is written out again, with each of its parts inside a macro that counts.
import type { ASTNode } from "@marcbachmann/cel-js";
import type { Growth } from "./meter.js";

export const meterMacro = "metered_";
/** CEL's `matches` is RE2's, which takes linear time. The library's is JavaScript's, which backtracks. */
export const linearMatch = "matchesRe2_";

/** The methods whose first argument declares a variable. */
const binders = ["all", "exists", "exists_one", "filter", "map", "bind"];
const namespaces = ["cel", "optional"];
/** The library reads these from text with patterns that backtrack. */
const parsers = ["duration", "double", "int", "uint"];

export function growthOf(node: ASTNode): Growth {
  if (node.op === "call") return parsers.includes(node.args[0]) ? "cube" : "sum";
  if (node.op === "rcall") return [...binders, "or", "orValue"].includes(node.args[0]) ? "sum" : "product";
  return [".", ".?", "?:", "&&", "||"].includes(node.op) ? "constant" : "sum";
}

function call([name, args]: [string, ASTNode[]], source: string): string {
  const [first, second] = args;
  const of = (node: ASTNode) => meteredSource(node, source);
  // The library's own `has` takes only a chain of names.
  if (name === "has" && first?.op === "." && !second)
    return `${of(first.args[0])}.?${first.args[1]}.hasValue()`;
  if (name === "matches" && first && second) return `${linearMatch}(${args.map(of).join(", ")})`;
  return `${name}(${args.map(of).join(", ")})`;
}

function method([name, receiver, args]: [string, ASTNode, ASTNode[]], source: string): string {
  if (name === "matches") return call([name, [receiver, ...args]], source);
  const plain = (node: ASTNode) => (node.op === "id" ? node.args : meteredSource(node, source));
  const isNamespace = receiver.op === "id" && namespaces.includes(receiver.args);
  const given = args.map((arg, index) =>
    index === 0 && binders.includes(name) ? plain(arg) : meteredSource(arg, source),
  );
  return `${isNamespace ? plain(receiver) : meteredSource(receiver, source)}.${name}(${given.join(", ")})`;
}

function bare(node: ASTNode, source: string): string {
  const of = (part: ASTNode) => meteredSource(part, source);
  switch (node.op) {
    case "value":
      return source.slice(node.start, node.end);
    case "id":
      return node.args;
    case ".":
    case ".?":
      return `${of(node.args[0])}${node.op}${node.args[1]}`;
    case "[]":
    case "[?]":
      return `${of(node.args[0])}${node.op.slice(0, -1)}${of(node.args[1])}]`;
    case "call":
      return call(node.args, source);
    case "rcall":
      return method(node.args, source);
    case "list":
      return `[${node.args.map(of).join(", ")}]`;
    case "map":
      return `{${node.args.map(([key, value]) => `${of(key)}: ${of(value)}`).join(", ")}}`;
    case "?:":
      return `${of(node.args[0])} ? ${of(node.args[1])} : ${of(node.args[2])}`;
    case "!_":
    case "-_":
      return `${node.op.slice(0, 1)}${of(node.args)}`;
    default:
      return `${of(node.args[0])} ${node.op} ${of(node.args[1])}`;
  }
}

/**
 * The macro also gets the part's place in `source`. Each part is on a line of its own, since the library quotes the
 * whole line in every error.
 */
export function meteredSource(node: ASTNode, source: string): string {
  return `${meterMacro}(${node.pos},\n${bare(node, source)})`;
}

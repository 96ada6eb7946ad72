import { cloneJson, isJsonObject, type JsonObject } from "@fedkit/kube-client/offline";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import { RenderError } from "../api/failure.js";
import { keysOf } from "../api/fields.js";
import type { Patch } from "../api/resources/federated.js";

/** A document that has nothing but the value, at that path. */
export function documentWith(path: string, value: unknown): unknown {
  return keysOf(path).reduceRight((inner, key) => ({ [key]: inner }), value);
}

/** `undefined` unless the key is one of `slots` positions, counted from the end if negative. */
function positionOf(key: string, slots: number): number | undefined {
  const index = /^[-+]?\d+$/.test(key) ? Number(key) : NaN;
  return index >= -slots && index < slots ? (index < 0 ? index + slots : index) : undefined;
}

function childOf(node: unknown, key: string): unknown {
  if (Array.isArray(node)) return node[positionOf(key, node.length) ?? node.length];
  return isJsonObject(node) && Object.hasOwn(node, key) ? node[key] : undefined;
}

/** Each returns what is wrong, if anything. */
function patchList(list: unknown[], key: string, op: string, value: unknown): string | undefined {
  const adding = op === "add";
  const index = adding && key === "-" ? list.length : positionOf(key, list.length + Number(adding));
  if (index === undefined) return `the index is out of range for a list of ${list.length}`;
  list.splice(index, adding ? 0 : 1, ...(op === "remove" ? [] : [value]));
  return undefined;
}

function patchObject(object: JsonObject, key: string, op: string, value: unknown): string | undefined {
  if (op === "remove" && !Object.hasOwn(object, key)) return "there is no such field";
  if (op === "remove") Reflect.deleteProperty(object, key);
  // Assignment would treat `__proto__` as special.
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
  return undefined;
}

/** Applies one patch in KubeFed's dialect, in place. Returns the document, which is a new one for the empty path. */
export function patchInPlace(document: JsonObject, patch: Patch): JsonObject {
  const op = patch.op === undefined || patch.op === "" ? "replace" : patch.op;
  const value: unknown = cloneJson(patch.value ?? null);
  const failure = (why: string) =>
    new RenderError("ApplyOverridesFailed", `Can't ${op} ${JSON.stringify(patch.path)}: ${why}`);

  if (!["add", "remove", "replace"].includes(op)) throw failure("the op must be add, remove or replace");
  if (patch.path === "" && op === "replace") {
    if (isJsonObject(value)) return value;
    throw failure("the value is not an object");
  }
  const keys = keysOf(patch.path);
  const key = keys.pop();
  if (key === undefined) throw failure('the path must start with "/"');

  const parent = keys.reduce(childOf, document);
  let problem: string | undefined = "its parent is missing, or is no object or list";
  if (Array.isArray(parent)) problem = patchList(parent, key, op, value);
  else if (isJsonObject(parent)) problem = patchObject(parent, key, op, value);
  if (problem) throw failure(problem);
  return document;
}

/**
 * A patched copy of `object`. The dialect is KubeFed's, looser than RFC 6902: the default op is `replace`, which also
 * adds a missing key, and a negative index counts from the end. Throws a `RenderError`.
 */
export function applyOverrides(object: JsonObject, patches: readonly Patch[]): JsonObject {
  checkArguments({ object, patches }, { object: {}, patches: [{ path: "string" }] });
  return patches.reduce(patchInPlace, cloneJson(object));
}

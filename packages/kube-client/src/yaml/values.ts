import { isAlias, isMap, isScalar, type ParsedNode, type YAMLMap } from "yaml";
import { isJsonObject, parseJson, stringifyJson, type JsonObject } from "../json/json.js";
import { Flaw, maxAliasBytes, maxDepth, tooDeep, valueCost } from "./limits.js";

/** A value, and its size and height once its aliases are written out. */
interface Built {
  value: unknown;
  cost: number;
  height: number;
}

/** Assignment would treat `__proto__` as special. */
const put = (object: JsonObject, key: string, value: unknown) =>
  Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });

/**
 * Turns documents into JSON values as kubectl does: of two equal keys the later wins, merged or not. The library's own
 * conversion takes quadratic time on aliases, and refuses an anchor that is merely used often.
 */
export class ValueBuilder {
  readonly #refusesDuplicates: boolean;
  readonly #anchors = new Map<string, Built>();
  #aliasBytes = 0;

  constructor(refusesDuplicates: boolean) {
    this.#refusesDuplicates = refusesDuplicates;
  }

  build(root: ParsedNode | null): unknown {
    this.#anchors.clear();
    const before = this.#aliasBytes;
    const { value } = this.#node(root);
    // Callers edit what they read, so no part of it may be shared.
    return this.#aliasBytes > before ? parseJson(stringifyJson(value)) : value;
  }

  #node(node: ParsedNode | null): Built {
    if (!node) return { value: null, cost: valueCost, height: 0 };
    const [offset] = node.range;
    if (isAlias(node)) {
      const target = this.#anchors.get(node.source);
      if (!target) throw new Flaw("an alias with no finished anchor before it", offset);
      this.#aliasBytes += target.cost;
      if (this.#aliasBytes > maxAliasBytes)
        throw new Flaw(`aliases that expand past the limit of ${maxAliasBytes / 2 ** 20} MiB`, offset);
      return target;
    }

    const built: Built = { value: null, cost: valueCost, height: 0 };
    const child = (inner: ParsedNode | null) => {
      const { value, cost, height } = this.#node(inner);
      built.cost += cost;
      built.height = Math.max(built.height, height + 1);
      return value;
    };
    if (isScalar(node)) {
      built.value = node.tag?.endsWith(":float") ? Number(node.value) : node.value;
      built.cost += node.source.length;
      if (Number.isNaN(built.value)) throw new Flaw("a number that JSON can't hold", offset);
    } else built.value = isMap(node) ? this.#object(node, child) : node.items.map(child);

    if (built.height > maxDepth) throw tooDeep(offset);
    if (node.anchor) this.#anchors.set(node.anchor, built);
    return built;
  }

  #object(map: YAMLMap.Parsed, child: (node: ParsedNode | null) => unknown): JsonObject {
    const object: JsonObject = {};
    const written = new Set<string>();
    for (const pair of map.items) {
      const [offset] = pair.key.range;
      const [key, value] = [child(pair.key), child(pair.value)];
      if (typeof key === "object")
        throw new Flaw("a key that is not text, as in an unrendered {{ template }}", offset);
      const name = (key as string | number | bigint | boolean).toString();
      if (name === "<<" && isScalar(pair.key) && pair.key.type === "PLAIN") {
        for (const source of [value].flat().reverse()) {
          if (!isJsonObject(source)) throw new Flaw("a merge of something that is not a map", offset);
          for (const [inherited, item] of Object.entries(source)) put(object, inherited, item);
        }
        continue;
      }
      if (this.#refusesDuplicates && written.has(name)) throw new Flaw("duplicate key", offset);
      written.add(name);
      put(object, name, value);
    }
    return object;
  }
}

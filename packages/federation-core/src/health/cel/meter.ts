// Counts the work of one evaluation. It reads no clock, so a rule gives the same answer on a busy machine.
import { entryIn } from "../../api/memoize.js";

/** A unit is about the work of comparing two small values. */
const budget = 300_000;
const stepCost = 10;
const errorCost = 100;

/** How the work of an operation grows with the sizes of its operands. */
export type Growth = "constant" | "sum" | "product" | "cube";

/** It is made once, because a comprehension swallows errors and meets this one again for each item that is left. */
export const tooCostly = new Error("It costs too much");

export class Meter {
  #spent = 0;
  #operation: { growth: Growth; product: number } = { growth: "constant", product: 1 };
  /** A value can hold another many times over, and is then far larger than the work of building it. */
  readonly #sizes = new WeakMap<object, number>();

  get isExhausted(): boolean {
    return this.#spent > budget;
  }

  charge(cost: number): void {
    this.#spent += cost;
    if (this.isExhausted) throw tooCostly;
  }

  /** Evaluates one operand. The operation that takes it pays for its size before that operation runs. */
  measure(growth: Growth, evaluate: () => unknown): unknown {
    this.charge(stepCost);
    const outer = this.#operation;
    this.#operation = { growth, product: 1 };
    try {
      const value = evaluate();
      this.charge(this.#priceOf(value, outer));
      return value;
    } catch (error) {
      this.#spent += errorCost;
      throw error;
    } finally {
      this.#operation = outer;
    }
  }

  #priceOf(value: unknown, operation: { growth: Growth; product: number }): number {
    if (operation.growth === "constant") return 0;
    if (operation.growth === "product") return (operation.product *= this.#sizeOf(value));
    if (operation.growth === "cube" && typeof value === "string") return value.length ** 3 / 50;
    return this.#sizeOf(value);
  }

  #sizeOf(value: unknown): number {
    if (typeof value === "string" || value instanceof Uint8Array) return 1 + value.length / 8;
    // A time's methods look up time zones, which is slow.
    if (value instanceof Date) return 300;
    if (typeof value !== "object" || value === null) return 1;
    return entryIn(this.#sizes, value, () =>
      partsOf(value).reduce<number>((sum, part) => sum + this.#sizeOf(part), 1),
    );
  }
}

function partsOf(value: object): unknown[] {
  if (Array.isArray(value)) return value;
  if (value instanceof Map) return [...(value as Map<unknown, unknown>)].flat();
  if (isOptional(value)) return [value.orValue(null)];
  return Object.entries(value).flat();
}

const isOptional = (value: object): value is { orValue(fallback: null): unknown } =>
  "orValue" in value && typeof value.orValue === "function";

import fc from "fast-check";
import { expect, it } from "vitest";
import { fieldsAt, itemsOf, spanOf } from "./json-scan.js";

function measure(value) {
  if (typeof value !== "object" || value === null) return { depth: 0, values: 1 };
  const parts = Object.values(value).map(measure);
  return {
    depth: 1 + Math.max(0, ...parts.map(({ depth }) => depth)),
    values: parts.reduce((sum, { values }) => sum + values, 1),
  };
}

it("finds and measures the values that a parser would build", () => {
  const tricky = fc.string({ unit: fc.constantFrom(...'\\"[]{},: ') });
  const property = fc.property(fc.array(fc.oneof(fc.jsonValue(), tricky)), fc.nat(2), (items, indent) => {
    const page = { before: items, items, after: 1 };
    const text = JSON.stringify(page, null, indent);
    expect(spanOf(text)).toMatchObject(measure(page));
    const spans = [...itemsOf(text, fieldsAt(text, 0, ["items"]).get("items"))];
    expect(spans.map(({ start, end }) => JSON.parse(text.slice(start, end)))).toEqual(JSON.parse(text).items);
    expect(spans).toMatchObject(items.map(measure));
  });
  fc.assert(property, { seed: 6, numRuns: 300 });
});

it("ends on any text, with a result or a SyntaxError", () => {
  const property = fc.property(fc.string({ unit: fc.constantFrom(...'\\"[]{},: a') }), (inner) => {
    const text = `{${inner}}`;
    try {
      fieldsAt(text, 0, ["a"]);
      Array.from(itemsOf(text, spanOf(text)));
    } catch (error) {
      expect(error).toBeInstanceOf(SyntaxError);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 2000 });
});

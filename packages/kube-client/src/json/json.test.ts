import fc from "fast-check";
import { expect, it } from "vitest";
import { cloneJson, jsonEqual, parseJson, stringifyJson, valueAt } from "../index.js";

it.each([
  "9223372036854775807",
  '{"a":[-9007199254740993,1.5,9007199254740991]}',
  '{"__proto__":{"x":9223372036854775807}}',
  '{"isLosslessNumber":true,"text":"12345678901234567890","n":9223372036854775807}',
])("round-trips %s", (text) => {
  expect(stringifyJson(parseJson(text))).toBe(text);
});

it("uses bigint only where a number would round", () => {
  expect(parseJson("[9007199254740991, 9007199254740993, 1000000000000000.5]")).toEqual([
    9007199254740991,
    9007199254740993n,
    1000000000000000.5,
  ]);
});

it("reads back any JSON written beside a large integer", () => {
  const property = fc.property(fc.jsonValue(), (value) => {
    const text = stringifyJson([value, 2n ** 62n]);
    expect(stringifyJson(parseJson(text))).toBe(text);
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});

it("compares by content, without order or inherited keys", () => {
  expect(jsonEqual({ a: [1n], b: null, c: undefined }, { b: null, a: [1n] })).toBe(true);
  expect(jsonEqual({ a: [1, 2] }, { a: [2, 1] })).toBe(false);
  expect(jsonEqual({}, [])).toBe(false);
  expect(valueAt({}, "constructor")).toBeUndefined();
});

it("clones deeply, with __proto__ as an ordinary key", () => {
  const text = '{"list":[{"big":9223372036854775807}],"nothing":null}';
  const original = parseJson(text);
  const copy = cloneJson(original);
  copy.list[0].big = 0;
  expect(stringifyJson(original)).toBe(text);
  expect(stringifyJson(cloneJson(JSON.parse('{"__proto__":{"a":1}}')))).toBe('{"__proto__":{"a":1}}');
});

it.each(["1", "1234567890123456", "9223372036854775807"])(
  "round-trips %s in lists nested 20,000 deep",
  (core) => {
    const text = "[".repeat(20_000) + core + "]".repeat(20_000);
    expect(stringifyJson(parseJson(text))).toBe(text);
  },
);

it("writes what JSON.stringify does around a bigint, with any indent", () => {
  const odd = { gone: undefined, list: [undefined, () => {}], date: new Date(0), empty: { gone: undefined } };
  const property = fc.property(fc.jsonValue(), fc.nat(4), (value, indent) => {
    expect(stringifyJson([value, odd, 7n], indent)).toBe(JSON.stringify([value, odd, 7], null, indent));
  });
  fc.assert(property, { seed: 5, numRuns: 200 });
});

it.each(["{12345678901234567890:1}", "[012345678901234567890]", '[12345678901234567890,"'])(
  "refuses %s",
  (text) => {
    expect(() => parseJson(text)).toThrow(SyntaxError);
  },
);

it("refuses to write a circular structure", () => {
  const list = [1n];
  list.push(list);
  expect(() => stringifyJson(list)).toThrow(TypeError);
});

import { expect, it } from "vitest";
import { InputError, compileSelector, formatSelector } from "../index.js";

const term = (key, operator, ...values) => ({ matchExpressions: [{ key, operator, values }] });

it.each([
  [{}, true, ""],
  [{ matchLabels: { region: "eu", tier: "" } }, true, "region in (eu),tier in ()"],
  [{ matchLabels: { region: "us" } }, false, "region in (us)"],
  [term("region", "In", "us", "eu"), true, "region in (us,eu)"],
  [term("region", "NotIn", "eu"), false, "region notin (eu)"],
  [term("example.com/zone", "NotIn", "a"), true, "example.com/zone notin (a)"],
  [term("tier", "Exists"), true, "tier"],
  [term("constructor", "DoesNotExist"), true, "!constructor"],
])("%j gives %s", (selector, matches, text) => {
  expect(compileSelector(selector)({ region: "eu", tier: "" })).toBe(matches);
  expect(formatSelector(selector)).toBe(text);
});

it.each([
  [term("a", "Equals", "b"), 'operator "Equals"'],
  [term("a", "In"), "needs values"],
  [term("a", "Exists", "b"), "takes no values"],
  [term("a/b/c", "Exists"), "not a valid label key"],
  [{ matchLabels: { a: "b),c in (d" } }, "not a valid label value"],
])("refuses %j", (selector, problem) => {
  expect(() => compileSelector(selector)).toThrow(InputError);
  expect(() => formatSelector(selector)).toThrow(problem);
});

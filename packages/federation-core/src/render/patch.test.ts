import { readFileSync } from "node:fs";
import { parseJson } from "@fedkit/kube-client";
import { expect, it } from "vitest";
import { RenderError } from "../api/failure.js";
import { applyOverrides } from "./patch.js";

const vectors = readFileSync(new URL("../../../../vectors/overrides.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map(parseJson);

it.for(vectors.map((vector, index) => [index + 1, vector]))(
  "gives KubeFed's answer for vector %i",
  ([, { object, overrides, result, fails }]) => {
    const untouched = structuredClone(object);
    if (fails) expect(() => applyOverrides(object, overrides)).toThrow(RenderError);
    else expect(applyOverrides(object, overrides)).toEqual(result);
    expect(object).toEqual(untouched);
  },
);

it("treats __proto__ as an ordinary key", () => {
  const patched = applyOverrides({}, [{ path: "/__proto__", value: { polluted: true } }]);
  expect(JSON.stringify(patched)).toBe('{"__proto__":{"polluted":true}}');
  expect(() => applyOverrides({}, [{ path: "/__proto__/polluted", value: true }])).toThrow(RenderError);
});

it("keeps large integers exact", () => {
  expect(applyOverrides({}, [{ path: "/n", value: 2n ** 63n - 1n }])).toEqual({ n: 9223372036854775807n });
});

import fc from "fast-check";
import { expect, it } from "vitest";
import { shareEqual } from "./share-equal.js";

it("shares what is equal", () => {
  const model = { metadata: { uid: "1", labels: { a: "b" } }, spec: { ports: [{ port: 80 }] } };
  const shared = shareEqual({ ...structuredClone(model), metadata: { uid: "2", labels: { a: "b" } } }, model);
  expect(shared.spec).toBe(model.spec);
  expect(shared.metadata.labels).toBe(model.metadata.labels);
});

it("never changes the meaning of either value", () => {
  const key = fc.constantFrom("0", "a", "length", "__proto__");
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 1, "a"),
      fc.array(tie("json"), { maxLength: 2 }),
      fc.dictionary(key, tie("json")),
    ),
  }));
  const texts = json.map((value) => JSON.stringify(value));
  const keepsBoth = (text, modelText) => {
    const model = JSON.parse(modelText);
    expect([shareEqual(JSON.parse(text), model), model]).toEqual([JSON.parse(text), JSON.parse(modelText)]);
  };
  fc.assert(fc.property(texts, texts, keepsBoth), { seed: 3, numRuns: 2000 });
});

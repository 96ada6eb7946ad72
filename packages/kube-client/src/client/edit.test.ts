import { expect, it } from "vitest";
import { edited } from "./edit.js";

const metadata = { namespace: "shop", name: "web", uid: "1", resourceVersion: "7" };
const stored = { apiVersion: "v1", kind: "Widget", metadata, spec: { size: 1 } };
const spec = { size: 2 };

it.for([
  (object) => ({ ...object, spec }),
  async (object) => ({ ...object, spec }),
  (object) => void (object.spec = spec),
  (object) => (object.spec = spec),
  (object) => object.spec.size++,
  (object) => Object.assign(object, { spec }),
  (object) => ((object.spec = spec), { unrelated: true }),
])("takes the edit %s", async (edit) => {
  expect(await edited(stored, edit)).toEqual({ ...stored, spec });
  expect(stored.spec.size).toBe(1);
});

it("doesn't take an assigned template of the same name for the object", async () => {
  const template = { metadata: { name: "web" } };
  expect(await edited(stored, ({ spec }) => (spec.template = template))).toEqual({
    ...stored,
    spec: { size: 1, template },
  });
});

it("keeps the version that was read, so that a new object still meets a conflict", async () => {
  expect(await edited(stored, () => ({ metadata: { name: "web" }, spec }))).toEqual({
    metadata: { namespace: "shop", name: "web", resourceVersion: "7" },
    spec,
  });
});

it.for([() => ({ spec }), (object) => ({ ...object, metadata: { name: "other" } })])(
  "refuses %s",
  async (edit) => {
    await expect(edited(stored, edit)).rejects.toThrow('something other than Widget "web"');
  },
);

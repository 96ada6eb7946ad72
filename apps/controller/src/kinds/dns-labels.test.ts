import { expect, it } from "vitest";
import { withLabelsOf } from "./dns-labels.js";

const object = (labels, templateLabels) => ({
  metadata: { labels },
  spec: { template: { metadata: { labels: templateLabels } } },
});

it("carries the template's labels and the object's, which win", () => {
  const source = object(
    { zone: "public" },
    { zone: "private", app: "shop", count: 1, "kubefed.io/managed": "true" },
  );
  expect(withLabelsOf(source, {}).labels).toEqual({ zone: "public", app: "shop" });
});

it("removes only the labels that it carried", () => {
  const theirs = { labels: { team: "web" }, annotations: { note: "theirs" } };
  const labelled = withLabelsOf(object({ zone: "public" }), theirs);
  expect(withLabelsOf(object({ zone: "public" }), labelled)).toEqual(labelled);
  expect(withLabelsOf(object(), labelled)).toEqual(theirs);
});

it("changes nothing for an object with no labels", () => {
  expect(withLabelsOf(object(), { name: "a" })).toEqual({ name: "a" });
});

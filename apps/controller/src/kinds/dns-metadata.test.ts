import { expect, it } from "vitest";
import { withMetadataOf } from "./dns-metadata.js";

const object = (labels, templateLabels) => ({
  metadata: { labels },
  spec: { template: { metadata: { labels: templateLabels } } },
});

it("carries the template's labels and the object's, which win", () => {
  const source = object(
    { zone: "public" },
    { zone: "private", app: "shop", count: 1, "kubefed.io/managed": "true" },
  );
  expect(withMetadataOf(source, {}).labels).toEqual({ zone: "public", app: "shop" });
});

it("removes only the labels that it carried", () => {
  const theirs = { labels: { team: "web" }, annotations: { note: "theirs" } };
  const labelled = withMetadataOf(object({ zone: "public" }), theirs);
  expect(withMetadataOf(object({ zone: "public" }), labelled)).toEqual(labelled);
  expect(withMetadataOf(object(), labelled)).toEqual(theirs);
});

it("changes nothing for an object with no labels", () => {
  expect(withMetadataOf(object(), { name: "a" })).toEqual({ name: "a" });
});

it("carries annotations too, but not those of fedkit or of the tool that applied the object", () => {
  const own = {
    zone: "public",
    "fedkit.io/holders": "a",
    "kubefed.io/orphan": "true",
    "kubectl.kubernetes.io/last-applied-configuration": "{}",
    "argocd.argoproj.io/tracking-id": "shop",
    "meta.helm.sh/release-name": "shop",
    "kapp.k14s.io/original": "{}",
  };
  const inTemplate = { zone: "private", "kubernetes.io/ingress.class": "edge" };
  const source = {
    metadata: { annotations: own },
    spec: { template: { metadata: { annotations: inTemplate } } },
  };
  const theirs = { annotations: { note: "theirs" } };
  const annotated = withMetadataOf(source, theirs);
  expect(annotated.annotations).toEqual({
    note: "theirs",
    zone: "public",
    "kubernetes.io/ingress.class": "edge",
    "fedkit.io/owned-annotations": "kubernetes.io/ingress.class,zone",
  });
  expect(withMetadataOf(source, annotated)).toEqual(annotated);
  expect(withMetadataOf(object(), annotated)).toEqual(theirs);
});

it("leaves out a variable, which the host would refuse as a label", () => {
  expect(withMetadataOf(object({}, { site: "${fedkit.cluster.name}" }), {})).toEqual({});
});

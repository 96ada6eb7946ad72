import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { annotationOf, annotationPatch, formatAnnotations, withAnnotations } from "./annotations.js";
import { annotations } from "./names.js";

const carrying = (name, text) => ({ metadata: { annotations: { [annotations[name]]: text } } });
const plainTexts =
  "agentName appliedTotal appNamespace autoscaled clusterName deleteOptions holdersJoined host hostId input invitation lastApp memberId notCarried rebalance replacedBy restart restartedFor runFor source sourceProblem templateAnnotations tlsServerName updateStrategy";
const lists =
  "adopt approved approvedRemovals dns heldRemovals holders notOwnedBy ownedAnnotations ownedLabels ownedPullSecrets retry undo";
const flags =
  "applying appSuspended createdByJoin createOnly drained hadPolicy hostCopy needsPolicy orphan paused recreate suspended team";
const documents = {
  uninstall: { id: "1", phase: "pre-delete" },
  check: { id: "1", cluster: "a" },
  alsoHook: { events: ["pre-install"], weight: -1 },
  ownedKeys: { "spec.selector": ["app"] },
  bounds: {
    min: 1,
    max: 4,
    kind: "Deployment",
    key: "shop/web",
    clusters: [{ min: 1, max: 4, name: "a", preference: { weight: 1 } }],
  },
  heartbeat: { by: "leader", answers: true, behind: { "fleetapps.fedkit.io": ["0a1b2c3d"] } },
  formerMarks: { "east.example.test": "hub-1" },
  runs: { a: { uid: "1", specVersion: "2", result: "Complete" } },
  selectedBy: [{ own: { matchLabels: { tier: "edge" } }, namespace: {} }],
  split: { basis: "1/1/KubeFed", clusters: [{ target: 2, name: "a" }] },
};

/** As `[name, text, value]`. */
const samples = [
  ...plainTexts.split(" ").map((name) => [name, "some text", "some text"]),
  ...lists.split(" ").map((name) => [name, "a,b", ["a", "b"]]),
  ...flags.split(" ").map((name) => [name, "true", true]),
  ...Object.entries(documents).map(([name, value]) => [name, JSON.stringify(value), value]),
  ["dnsTtl", "30", 30],
  ["signatures", "a,b\nc", ["a,b", "c"]],
  ["madeBy", "shop/set shop/web", { set: "shop/set", object: "shop/web" }],
  ["origin", "Adopted", "Adopted"],
];

it("has a sample of every annotation", () =>
  expect(samples.map(([name]) => name).sort()).toEqual(Object.keys(annotations).sort()));

it.for(samples)("reads and writes %s as it is stored", ([name, text, value]) => {
  const object = carrying(name, text);
  expect(annotationOf(object, name)).toEqual(value);
  expect(withAnnotations({ metadata: {} }, { [name]: value })).toEqual(object);
  expect(withAnnotations(object, { [name]: value })).toBe(object);
  expect(annotationPatch({ [name]: undefined }, object)).toEqual({ [annotations[name]]: null });
});

it.for([
  ["adopt", " a , b,", ["a", "b"]],
  ["dns", " Shop.Example.com. ,b.test", ["shop.example.com", "b.test"]],
  ["dns", " False ", undefined],
  ["drained", "ture", true],
  ["suspended", "", true],
  ["suspended", "false", false],
  ["orphan", "yes", false],
  ["origin", "created", "Adopted"],
  ["split", "{", undefined],
  ["selectedBy", '[{"own":{"matchExpressions":[{"key":"a","operator":"Near"}]},"namespace":{}}]', undefined],
])("reads %s: %j", ([name, text, value]) => expect(annotationOf(carrying(name, text), name)).toEqual(value));

it.for([1, 2])("opens every annotation that format %i stored, and loses nothing", (format) => {
  const found = [];
  const path = new URL(`../../../../apps/e2e/releases/${format}/stored.json`, import.meta.url);
  JSON.parse(readFileSync(path, "utf8"), (key, value) => {
    const name = Object.keys(annotations).find((each) => annotations[each] === key);
    if (name) found.push([name, value]);
    return value;
  });
  expect(found.length).toBeGreaterThan(0);
  for (const [name, text] of found)
    expect(formatAnnotations({ [name]: annotationOf(carrying(name, text), name) })).toEqual({
      [annotations[name]]: text,
    });
});

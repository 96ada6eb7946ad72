import { expect, it } from "vitest";
import { replacementOf } from "./replacement.js";

const stored = (spec, metadata = {}, kind = "FederatedDeployment") => ({
  kind,
  metadata: { uid: "u", generation: 2, ...metadata },
  spec,
});
const template = { image: "web:1" };
const ours = stored({ template }, { generation: 1 });
const patched = (path) => ({
  template,
  placement: { clusters: [{ name: "a" }] },
  overrides: [{ clusterName: "a", clusterOverrides: [{ path, value: 2 }] }],
});

it.for([
  ["the same content", stored({ template }), undefined, undefined],
  [
    "the same content in a new object",
    stored({ template }, { uid: "v", generation: 1 }),
    undefined,
    undefined,
  ],
  ["other content in a new object", stored({}, { uid: "v", generation: 1 }), undefined, "replaced"],
  ["another template", stored({ template: { image: "web:2" } }), "/spec/replicas", "replaced"],
  ["the scheduler's split", stored(patched("/spec/replicas")), "/spec/replicas", undefined],
  ["that split by hand", stored(patched("/spec/replicas")), undefined, "replaced"],
  ["another override beside the split", stored(patched("/spec/paused")), "/spec/replicas", "replaced"],
  ["a deletion under way", stored({ template }, { deletionTimestamp: "now" }), undefined, "deleted"],
  ["no object", undefined, undefined, "deleted"],
])("judges %s", ([, now, replicasPath, fate]) => {
  expect(replacementOf(ours, now, replicasPath)).toEqual(fate && expect.stringContaining(fate));
});

it("goes by an app's input, and not by its settings", () => {
  const app = (spec, generation) => stored(spec, { generation }, "FleetApp");
  const first = app({ input: ["a"] }, 1);
  expect(replacementOf(first, app({ input: ["a"], rollout: {} }, 2))).toBeUndefined();
  expect(replacementOf(first, app({ input: ["a", "b"] }, 2))).toContain("replaced");
});

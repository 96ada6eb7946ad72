import { expect, it } from "vitest";
import { fightIn, withRepair } from "./fights.js";
import { changesUndone } from "../render/managed-fields.js";

const replicas = [{ field: "spec.replicas", manager: "autoscaler" }];
const history = (...repairs) =>
  repairs.reduce(
    (earlier, [seconds, undone = replicas]) => withRepair(earlier, { atMs: seconds * 1000, undone }),
    [],
  );

it("names the field and its manager at the third repair, until three of its periods have passed in peace", () => {
  const repairs = history([0, []], [15], [30]);
  expect(fightIn(repairs.slice(0, 2), 15_000)).toBeUndefined();
  expect(fightIn(repairs, 74_999).message).toContain('"autoscaler" keeps changing spec.replicas');
  expect(fightIn(repairs, 75_000)).toBeUndefined();
});

it("takes neither unrelated nor rare edits for a fight", () => {
  expect(fightIn(history([0], [1], [2, [{ field: "data.a", manager: "kubectl" }]]), 2000)).toBeUndefined();
  expect(fightIn(history([0], [3600], [7200]), 7_200_000)).toBeUndefined();
});

it("reads from the owners of the fields what a write has undone", () => {
  const image = { "f:spec": { "f:containers": { 'k:{"name":"app"}': { "f:image": {} } } } };
  const copy = (...managedFields) => ({ metadata: { managedFields } });
  const ours = (fieldsV1) => ({ manager: "fedkit", operation: "Apply", fieldsV1 });
  const field = "spec.containers[name=app].image";
  const theirs = { manager: "mirror", operation: "Update", fieldsV1: image };
  expect(changesUndone(copy(ours({}), theirs), copy(ours(image)))).toEqual([{ field, manager: "mirror" }]);
  expect(changesUndone(copy(ours({})), copy(ours(image)))).toEqual([{ field }]);
  expect(changesUndone(copy(ours({}), theirs), copy(ours(image), theirs))).toEqual([]);
});
